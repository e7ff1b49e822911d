"""Recognising a cluster from week to week, although every training numbers them afresh."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

RANK_DECAY = 0.5  # a tag's weight, relative to that of the next more used tag in its cluster


def match_cluster_ids(
    clusters: Sequence[Sequence[str]], known: Mapping[int, Sequence[str]]
) -> list[int | None]:
    """For each cluster, the known identity that it continues, or None if it is new.

    A cluster with the same tags as before keeps its identity. Otherwise each tag, most used first,
    weighs half as much as the one before, so an identity follows its main tag however many rare
    tags go elsewhere. One that was lost when two clusters joined returns if they come apart.
    """
    holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for identity, tags in known.items():
        for rank, tag in enumerate(tags):
            holders[tag].append((identity, RANK_DECAY**rank))

    overlaps: defaultdict[tuple[int, int], float] = defaultdict(float)
    for position, tags in enumerate(clusters):
        for rank, tag in enumerate(tags):
            for identity, weight in holders[tag]:
                overlaps[position, identity] += weight * RANK_DECAY**rank

    def precedence(pair: tuple[int, int]) -> tuple[bool, float, tuple[int, int]]:
        position, identity = pair
        return set(clusters[position]) != set(known[identity]), -overlaps[pair], pair

    found: list[int | None] = [None] * len(clusters)
    taken = set()
    for position, identity in sorted(overlaps, key=precedence):
        if found[position] is None and identity not in taken:
            found[position] = identity
            taken.add(identity)
    return found
