"""Average linkage on a sparse graph, with pairs that must stay apart.

Two groups join on the mean of all the pairs between them, where a pair with no link counts as
zero. One weak link therefore joins no two topics, and no group can grow into a catch-all.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

Pair = tuple[int, int]


def agglomerate(
    start: Sequence[Sequence[int]], links: Mapping[Pair, float], apart: Iterable[Pair], least: float
) -> list[list[int]]:
    """Join the groups in `start` for as long as two have a mean link of `least` or more."""
    members = {number: list(group) for number, group in enumerate(start)}
    home = {item: number for number, group in members.items() for item in group}
    sums: defaultdict[int, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for (one, two), weight in (*links.items(), *((pair, -float("inf")) for pair in apart)):
        if home[one] != home[two]:
            sums[home[one]][home[two]] += weight
            sums[home[two]][home[one]] += weight

    def strong(group: int) -> list[tuple[float, int, int]]:
        size = len(members[group])
        means = (
            (total / size / len(members[other]), other) for other, total in sums[group].items()
        )
        return [(-mean, group, other) for mean, other in means if mean >= least]

    waiting = sorted(entry for group in members for entry in strong(group))
    joined = len(members)
    while waiting:
        _, one, two = heapq.heappop(waiting)
        if one in members and two in members:
            members[joined] = members.pop(one) + members.pop(two)
            for old in (one, two):
                for other, total in sums.pop(old).items():
                    if other in members:
                        del sums[other][old]
                        sums[other][joined] = sums[joined][other] = sums[joined][other] + total
            for entry in strong(joined):
                heapq.heappush(waiting, entry)
            joined += 1
    return sorted(sorted(group) for group in members.values())
