"""Judging every candidate pair, then forming groups of synonyms and clusters that agree with it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..corpus import Corpus
from ..sparse import Array
from .candidates import candidates
from .grouping import Pair, agglomerate
from .judging import TUNING, Judge
from .links import Facts, Link, Member, Relation
from .profiles import Profiles
from .reasons import facts
from .signals import Signals, signals

# The chance from which each relation is stated. Rivals are few, so theirs is lower.
SYNONYM, CONFLICT, RELEVANT = 0.4, 0.3, 0.45
SAME_TOPIC = 0.3  # the mean affinity of two clusters that join


@dataclass(frozen=True)
class Learned:
    members: list[Member]  # most used first
    links: list[tuple[Link, Facts]]


def learn(
    corpus: Corpus,
    reading: Callable[[str], str],
    judge: Judge,
    labels: Mapping[tuple[str, str], Relation],
) -> Learned:
    """`labels` are curators' decisions. They teach the judge, and hold for their own pairs."""
    profiles = Profiles(corpus, reading)
    if not profiles.tags:
        return Learned([], [])
    decided = _numbered(labels, profiles)
    one, two = np.unique(np.c_[np.array(candidates(profiles)), _columns(decided)], axis=1)
    measured = signals(profiles, one, two)
    row_of = {pair: row for row, pair in enumerate(zip(one.tolist(), two.tolist(), strict=True))}
    if decided:
        rows = [row_of[pair] for pair in decided]
        judge = judge.taught(_rows(measured, rows), list(decided.values()), **TUNING)
    chances = judge.chances(measured)
    for pair, relation in decided.items():
        for question, chance in chances.items():
            chance[row_of[pair]] = question == relation

    def pairs(where: Array, values: Array) -> dict[Pair, float]:
        keys = zip(one[where].tolist(), two[where].tolist(), strict=True)
        return dict(zip(keys, values[where].tolist(), strict=True))

    synonym, conflict, relevant = chances.values()
    opposed = (conflict >= CONFLICT) & (synonym < SYNONYM)
    apart = [*pairs(opposed, conflict), *(p for p, r in decided.items() if r is Relation.UNRELATED)]
    alone = [[tag] for tag in range(len(profiles.tags))]
    groups = agglomerate(alone, pairs(synonym > SYNONYM / 4, synonym), apart, SYNONYM)
    affinity = _affinity(measured, synonym, relevant)
    clusters = agglomerate(groups, pairs(affinity > SAME_TOPIC / 4, affinity), apart, SAME_TOPIC)

    group_of, cluster_of = _homes(groups), _homes(clusters)
    stated = {
        Relation.SYNONYM: (merged := group_of[one] == group_of[two], synonym),
        Relation.CONFLICT: (opposed & ~merged, conflict),
        Relation.RELEVANT: (
            ~opposed & ~merged & ((relevant >= RELEVANT) | (synonym >= SYNONYM)),
            np.maximum(relevant, synonym),
        ),
    }
    known = facts(profiles, one, two, measured)
    links = [
        (Link(profiles.tags[a], profiles.tags[b], relation, chance), known(row_of[a, b]))
        for relation, (where, values) in stated.items()
        for (a, b), chance in pairs(where, values).items()
    ]
    members = [
        Member(tag, int(cluster_of[row]), int(profiles.uses[row]), profiles.names[row].romaji)
        for row, tag in enumerate(profiles.tags)
    ]
    return Learned(members, links)


def _affinity(pairs: Signals, synonym: Array, relevant: Array) -> Array:
    """Relevant tags are one topic only as far as each one's posts read like the other's."""
    return synonym + (1 - synonym) * relevant * np.sqrt(
        pairs["words_low"].clip(0, 1) * pairs["subject"]
    )


def _numbered(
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


def _rows(pairs: Signals, rows: list[int]) -> Signals:
    return {name: values[rows] for name, values in pairs.items()}


def _homes(groups: list[list[int]]) -> Array:
    homes = np.zeros(sum(map(len, groups)), np.int64)
    for number, group in enumerate(groups):
        homes[group] = number
    return homes
