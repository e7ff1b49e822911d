"""Average linkage on a sparse graph, with pairs that must stay apart.

Two groups join on the mean of all the pairs between them, where a pair with no link counts as
zero. One weak link therefore joins no two topics, and no group can grow into a catch-all.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

Pair = tuple[int, int]


def agglomerate(
    start: Sequence[Sequence[int]],
    links: Mapping[Pair, float],
    apart: Iterable[Pair],
    min_mean: float,
) -> list[list[int]]:
    """Sorted groups: those of `start`, joined while two have a mean link of `min_mean` or more.

    No join puts a pair of `apart` into one group.
    """
    members = {number: list(group) for number, group in enumerate(start)}
    group_of = {item: number for number, group in members.items() for item in group}
    sums: defaultdict[int, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for (one, two), weight in (*links.items(), *((pair, -float("inf")) for pair in apart)):
        if group_of[one] != group_of[two]:
            sums[group_of[one]][group_of[two]] += weight
            sums[group_of[two]][group_of[one]] += weight

    def strong(group: int) -> list[tuple[float, int, int]]:
        size = len(members[group])
        return [
            (-mean, group, other)
            for other, total in sums[group].items()
            if total > 0 and (mean := total / size / len(members[other])) >= min_mean
        ]

    heap = sorted(entry for group in members for entry in strong(group))
    joined = len(members)
    while heap:
        _, one, two = heapq.heappop(heap)
        if one in members and two in members:
            members[joined] = members.pop(one) + members.pop(two)
            for old in (one, two):
                for other, total in sums.pop(old).items():
                    if other in members:
                        del sums[other][old]
                        sums[other][joined] = sums[joined][other] = sums[joined][other] + total
            for entry in strong(joined):
                heapq.heappush(heap, entry)
            joined += 1
    return sorted(sorted(group) for group in members.values())
