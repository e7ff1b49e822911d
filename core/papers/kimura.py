"""Kimura and Miyamori: three measures of a pair of tags, and a decision tree over them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import rel_entr

from ..corpus import Corpus
from ..ml.sparse import Array, Matrix, largest, matrix, numbered, one_hot
from ..relations.types import Relation
from .inoue import MAX_TAGS

MEASURES = ("AEMI over users", "AEMI over words", "topic divergence")
TOPICS = 20
MAX_DEPTH = 4

# {"measure", "at most", "then", "else"}, or a leaf: {"relation", "confidence"}.
Tree = Mapping[str, Any]


def aemi(both: Array, first: Array, second: Array, total: float) -> Array:
    """Augmented expected mutual information, from how many users or words go with each tag."""
    p, a, b = both / total, first / total, second / total
    agreeing = rel_entr(p, a * b) + rel_entr(
        (total - first - second + both) / total, (1 - a) * (1 - b)
    )
    return agreeing - rel_entr(a - p, a * (1 - b)) - rel_entr(b - p, (1 - a) * b)


def jensen_shannon(one: Array, others: Array) -> Array:
    """(others,): the Jensen-Shannon divergence, which is the square of SciPy's distance."""
    from scipy.spatial.distance import cdist

    # Rounding can put the divergence of near-equal rows below zero, whose root SciPy gives as NaN.
    return np.nan_to_num(cdist([one], others, "jensenshannon")[0]) ** 2


@dataclass(frozen=True)
class Measures:
    """Each table has a row for each tag."""

    numbers: dict[str, int]
    users: Matrix
    words: Matrix
    topics: Array

    @classmethod
    def of(cls, corpus: Corpus) -> "Measures":
        from sklearn.decomposition import LatentDirichletAllocation

        chosen = largest(corpus.uses.sum(axis=0), MAX_TAGS)
        posts_of = corpus.uses[:, chosen].T.tocsr()
        documents = posts_of @ corpus.word_counts
        if not documents.nnz:  # LDA needs a word
            documents = matrix(np.zeros(1), np.zeros(1), (len(chosen), 1))
        topics = LatentDirichletAllocation(TOPICS, random_state=0).fit_transform(documents)
        users = (posts_of @ one_hot(corpus.authors)).sign()
        return cls(numbered(corpus.tags[tag] for tag in chosen), users, documents.sign(), topics)

    def with_all(self, tag: str) -> Array:
        """(tags, MEASURES): the measures between one tag and each tag."""
        row = self.numbers[tag]

        def over(table: Matrix) -> Array:
            sizes = np.diff(table.indptr).astype(float)
            both = (table @ table[[row]].T).toarray()[:, 0].astype(float)
            return aemi(both, sizes[row], sizes, table.shape[1])

        divergence = jensen_shannon(self.topics[row], self.topics)
        return np.c_[over(self.users), over(self.words), divergence]


def grow(measures: Array, labels: list[Relation]) -> Tree:
    """A decision tree over `measures` (pairs, MEASURES), as nested dicts for a weights file."""
    from sklearn.tree import DecisionTreeClassifier

    fitted = DecisionTreeClassifier(
        criterion="entropy", max_depth=MAX_DEPTH, class_weight="balanced", random_state=0
    ).fit(measures, labels)
    nodes: Any = fitted.tree_

    def branch(node: int) -> Tree:
        if nodes.children_left[node] < 0:
            shares = nodes.value[node][0]
            relation = sorted(set(labels))[shares.argmax()]
            return {"relation": relation, "confidence": round(float(shares.max()), 3)}
        return {
            "measure": MEASURES[nodes.feature[node]],
            "at most": float(f"{nodes.threshold[node]:.4g}"),
            "then": branch(nodes.children_left[node]),
            "else": branch(nodes.children_right[node]),
        }

    return branch(0)


def decide(tree: Tree, measures: Array) -> tuple[Relation, float]:
    while "measure" in tree:
        low = measures[MEASURES.index(tree["measure"])] <= tree["at most"]
        tree = tree["then" if low else "else"]
    return Relation(tree["relation"]), tree["confidence"]
