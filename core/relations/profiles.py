"""Each tag as it is used: in which words, by whom, when, and in whose company."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..corpus import DAY, Corpus
from ..ml.sparse import (
    Array,
    Matrix,
    count_matrix,
    largest,
    normalize_rows,
    numbered,
    one_hot,
    top_k_per_row,
    with_values,
)
from ..ml.vectors import truncated_svd, unit, without_diagonal
from ..text.vectorizer import document_frequencies
from .mentions import Mentions, find_mentions
from .name_forms import NameForms, WordSplitter, with_full_years

MIN_USES = 3  # below it there is only the name to go by, and that is read when someone asks
MAX_TAGS = 10_000
MAX_WORDS = 100  # of a tag, for its subject
SUBJECTS = 60  # latent dimensions: enough to tell React from Rails, too few for React from Vue
CAMPS = 8


class Profiles:
    """Tables with a row for each tag that is used enough, the most used first."""

    def __init__(self, corpus: Corpus, reading: Callable[[str], str]) -> None:
        totals = corpus.uses.sum(axis=0)
        chosen = largest(totals, MAX_TAGS)
        chosen = chosen[totals[chosen] >= MIN_USES]
        self.tags = [corpus.tags[number] for number in chosen]
        self.numbers = numbered(self.tags)
        self.uses: Array = totals[chosen].astype(np.float64)
        self._corpus, self._reading = corpus, reading
        # Untagged posts are left out: workspaces differ in little else as much as in their share.
        self._rows = np.flatnonzero(np.diff(corpus.uses.indptr))
        self.post_tags: Matrix = corpus.uses[self._rows][:, chosen]
        self.posts_of: Matrix = self.post_tags.T.tocsr()

    @cached_property
    def names(self) -> list[NameForms]:
        split = WordSplitter.fit(self._bodies)
        return [NameForms.of(tag, self._reading, split) for tag in with_full_years(self.tags)]

    @cached_property
    def mentions(self) -> Mentions:
        return find_mentions(self._bodies, self.tags)

    @cached_property
    def post_words(self) -> Matrix:
        words = self._corpus.word_counts[self._rows].sign()
        return words[:, document_frequencies(words) > 1]

    @cached_property
    def post_days(self) -> Matrix:
        return one_hot(self._corpus.times[self._rows] // DAY)

    @cached_property
    def authors(self) -> Matrix:
        """Tags x authors: posts."""
        return self.posts_of @ one_hot(self._corpus.authors[self._rows])

    @cached_property
    def people(self) -> Array:
        return np.diff(self.authors.indptr).astype(np.float64)

    @cached_property
    def together(self) -> Matrix:
        """Tags x tags: posts that carry both."""
        return without_diagonal(self.posts_of @ self.post_tags)

    @cached_property
    def naming(self) -> Matrix:
        """Tags x tags: posts of the first that spell out the second."""
        return self.posts_of @ self.mentions.named

    # Unit vectors, so that the product of two tags' rows is a cosine.

    @cached_property
    def text(self) -> Matrix:
        return normalize_rows(top_k_per_row(weighted(self.posts_of @ self.post_words), MAX_WORDS))

    @cached_property
    def subject(self) -> Array:
        return unit(truncated_svd(self.text, SUBJECTS))

    @cached_property
    def co_occurrence(self) -> Matrix:
        return normalize_rows(self.together.sqrt())

    @cached_property
    def things_named(self) -> Matrix:
        return normalize_rows(weighted(self.naming))

    @cached_property
    def name_parts(self) -> Matrix:
        stems = [name.stems for name in self.names]
        columns = numbered(stem for each in stems for stem in each)
        return normalize_rows(weighted(count_matrix(stems, columns).sign()))

    @cached_property
    def audience_embedding(self) -> Array:
        """Where a tag's authors stand among all authors, judged by everything that they tag.

        Two small tags rarely share an author even within one camp. This still tells them from
        tags of opposite camps, whose product is negative.
        """
        # The first direction is what everybody has in common.
        stances = truncated_svd(normalize_rows(weighted(self.authors.T.tocsr())), CAMPS + 1)[:, 1:]
        return unit(self.authors.log1p() @ unit(stances - stances.mean(axis=0)))

    @cached_property
    def _bodies(self) -> list[str]:
        return [self._corpus.posts[row].body for row in self._rows]


def weighted(table: Matrix) -> Matrix:
    """Damped counts times an IDF that leaves next to nothing of what every row has."""
    idf = np.log((1 + table.shape[0]) / (0.5 + document_frequencies(table)))
    return with_values(table, np.log1p(table.data) * idf[table.indices])
