"""Judging every candidate pair, then forming groups of synonyms and clusters that agree with it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..clusters.linkage import Pair, agglomerate
from ..corpus import Corpus
from ..ml.sparse import Array, matrix, numbered, top_k_per_row
from .candidates import candidates
from .classifier import TUNING, RelationClassifier
from .explanations import facts
from .features import PairFeatures, pair_features
from .profiles import Profiles
from .types import ClusterAssignment, PairFacts, RelatedPair, Relation

# The probability from which each relation is offered as a guess. Few candidate pairs are
# synonyms and fewer are rivals, so among pairs that people ask about these are about even odds.
SYNONYM, CONFLICT, RELEVANT = 0.2, 0.09, 0.45
FIRM_SYNONYM, FIRM_CONFLICT = 0.55, 0.6
UNLIKE_NAMES = 0.7
NEAREST_GUESSES, MIN_GUESS_SIMILARITY = 3, 0.02
SAME_TOPIC = 0.3  # the mean affinity of two clusters that join


@dataclass(frozen=True)
class LearnedRelations:
    members: list[ClusterAssignment]  # most used first
    links: list[tuple[RelatedPair, PairFacts]]


def learn(
    corpus: Corpus,
    reading: Callable[[str], str],
    classifier: RelationClassifier,
    labels: Mapping[tuple[str, str], Relation],
) -> LearnedRelations:
    """`labels` are curators' decisions. They teach the classifier, and hold for their own pairs."""
    profiles = Profiles(corpus, reading)
    if not profiles.tags:
        return LearnedRelations([], [])
    decided = labels_by_row(labels, profiles)
    measured, row_of = measure(profiles, decided)
    one, two = _columns(row_of)
    if decided:
        examples = select_rows(measured, [row_of[pair] for pair in decided])
        classifier = classifier.fine_tune(examples, list(decided.values()), **TUNING)
    probabilities = classifier.probabilities(measured)
    certain = np.zeros(len(one))
    for pair, relation in decided.items():
        certain[row_of[pair]] = 1
        for question, probability in probabilities.items():
            probability[row_of[pair]] = question == relation

    def pairs(where: Array, values: Array) -> dict[Pair, float]:
        keys = zip(one[where].tolist(), two[where].tolist(), strict=True)
        return dict(zip(keys, values[where].tolist(), strict=True))

    synonym, conflict, relevant = probabilities.values()
    alike, opposed = synonym >= SYNONYM, (conflict >= CONFLICT) & (synonym < SYNONYM)
    rivals = (conflict >= FIRM_CONFLICT) & (conflict > synonym) & _mutual_best(one, two, conflict)
    split = [pair for pair, relation in decided.items() if relation is Relation.UNRELATED]
    alone = [[tag] for tag in range(len(profiles.tags))]
    apart = [*pairs(opposed | rivals, conflict), *split]
    # Tags that always come together look alike in every way but their names.
    same = synonym * np.where(measured["alike"] + measured["short_form"] + certain, 1, UNLIKE_NAMES)
    groups = agglomerate(alone, pairs(same > SYNONYM / 2, same), apart, FIRM_SYNONYM)
    affinity = _affinity(measured, synonym, relevant)
    clusters = agglomerate(groups, pairs(affinity > SAME_TOPIC / 4, affinity), apart, SAME_TOPIC)

    group_of, cluster_of = _group_labels(groups), _group_labels(clusters)
    merged = group_of[one] == group_of[two]
    alike = merged | (alike & (cluster_of[one] == cluster_of[two]))
    connected = np.maximum(relevant, synonym)
    linked = alike | opposed | rivals | (connected >= RELEVANT)
    linked |= _link_isolated_tags(one, two, linked & ~opposed, measured["text"] * (certain == 0))
    stated = (
        (Relation.SYNONYM, alike, synonym, merged),
        (Relation.CONFLICT, opposed | rivals, conflict, rivals),
        (
            Relation.RELEVANT,
            linked & ~(alike | opposed | rivals),
            connected,
            connected >= 0.5,
        ),
    )
    known = facts(profiles, one, two, measured)
    links = [
        (
            RelatedPair(
                profiles.tags[one[k]],
                profiles.tags[two[k]],
                relation,
                float(probability[k]),
                bool(firm[k]),
            ),
            known(k),
        )
        for relation, where, probability, firm in stated
        for k in np.flatnonzero(where).tolist()
    ]
    members = [
        ClusterAssignment(
            tag, int(cluster_of[row]), int(profiles.uses[row]), profiles.names[row].romaji
        )
        for row, tag in enumerate(profiles.tags)
    ]
    return LearnedRelations(members, links)


def measure(
    profiles: Profiles, also: Mapping[Pair, object]
) -> tuple[PairFeatures, dict[Pair, int]]:
    """The features of every candidate pair and of some more, and the row of each pair."""
    one, two = np.unique(np.c_[np.array(candidates(profiles)), _columns(also)], axis=1)
    return pair_features(profiles, one, two), numbered(zip(one.tolist(), two.tolist(), strict=True))


def _link_isolated_tags(one: Array, two: Array, linked: Array, similarity: Array) -> Array:
    """Channels share no posts, so few are linked. Each still gets its nearest, as guesses."""
    size = two.max(initial=0) + 1
    isolated = np.bincount(np.r_[one[linked], two[linked]], minlength=size) == 0
    near = np.flatnonzero(similarity >= MIN_GUESS_SIMILARITY)
    ends, rows = np.r_[one[near], two[near]], np.r_[near, near]
    table = matrix(ends, rows, (size, len(one)), similarity[rows] * isolated[ends])
    table.eliminate_zeros()
    return np.isin(np.arange(len(one)), top_k_per_row(table, NEAREST_GUESSES).indices)


def _mutual_best(one: Array, two: Array, values: Array) -> Array:
    """The pairs that have the highest value of either tag. A camp has many tags, and few rivals."""
    best = np.zeros(two.max(initial=0) + 1, values.dtype)
    np.maximum.at(best, np.r_[one, two], np.r_[values, values])
    return (values == best[one]) & (values == best[two])


def _affinity(pairs: PairFeatures, synonym: Array, relevant: Array) -> Array:
    """Relevant tags are one topic only as far as each one's posts read like the other's."""
    return synonym + (1 - synonym) * relevant * np.sqrt(
        pairs["words_low"].clip(0, 1) * pairs["subject"]
    )


def labels_by_row(
    labels: Mapping[tuple[str, str], Relation], profiles: Profiles
) -> dict[Pair, Relation]:
    rows = profiles.numbers
    return {
        (min(rows[tag], rows[other]), max(rows[tag], rows[other])): relation
        for (tag, other), relation in labels.items()
        if tag in rows and other in rows
    }


def _columns(pairs: Mapping[Pair, object]) -> Array:
    return np.array(list(pairs), np.int64).reshape(-1, 2).T


def select_rows(pairs: PairFeatures, rows: list[int]) -> PairFeatures:
    return {name: values[rows] for name, values in pairs.items()}


def _group_labels(groups: list[list[int]]) -> Array:
    homes = np.zeros(sum(map(len, groups)), np.int64)
    for number, group in enumerate(groups):
        homes[group] = number
    return homes
