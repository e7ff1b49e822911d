"""How many people wrote when, and an event's peaks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from itertools import pairwise
from statistics import median

import numpy as np

from ..corpus import DAY, HOUR
from ..ml.sparse import Array
from ..periods import Period

MINUTE = 60.0
STEPS = (10 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY)
MIN_STEPS, MAX_STEPS = 16, 64  # More bars cannot be told apart on a phone.
POSTS_PER_STEP = 3  # With fewer, the bars show only chance.
MAX_PEAKS = 3
MIN_PEAK_POSTS, MIN_PEAK_PEOPLE = 8, 3
MIN_PROMINENCE = 1.5  # times the posts of the median step in which anyone wrote


@dataclass(frozen=True)
class Stretch:
    since: float
    until: float  # exclusive
    posts: int
    people: int


class EventTimeline:
    """The times and authors of some posts, in any order."""

    def __init__(self, times: Sequence[float], authors: Sequence[int], zone: tzinfo) -> None:
        order = np.argsort(times)
        self._times: Array = np.asarray(times, float)[order]
        self._authors: Array = np.asarray(authors, int)[order]
        self._zone = zone

    def during(self, since: float, until: float) -> Stretch:
        start, end = self._times.searchsorted([since, until]).tolist()
        return Stretch(since, until, end - start, len(np.unique(self._authors[start:end])))

    def steps(self, window: Period) -> list[Stretch]:
        """Equal stretches by the local clock that cover a window: about `MAX_STEPS` at most."""
        length = window.until - window.since
        wanted = min(max(len(self._times) // POSTS_PER_STEP, MIN_STEPS), MAX_STEPS)
        days = DAY * math.ceil(length / DAY / wanted)
        return self._cut(window, next((step for step in STEPS if length <= step * wanted), days))

    def days(self, window: Period) -> list[Stretch]:
        """The local days of a window on which anyone wrote."""
        return [day for day in self._cut(window, DAY) if day.posts]

    def _cut(self, window: Period, step: float) -> list[Stretch]:
        """Edges follow the wall clock from midnight, so a day stays one when the clocks change."""
        start = datetime.fromtimestamp(window.since, self._zone)
        midnight = start.replace(hour=0, minute=0, second=0, microsecond=0)
        edges, number = [], (start - midnight).total_seconds() // step
        while not edges or edges[-1] < window.until:
            edge = (midnight + timedelta(seconds=number * step)).timestamp()
            if not edges or edge > edges[-1]:  # an hour that the clocks skip has no edge
                edges.append(edge)
            number += 1
        return [self.during(since, until) for since, until in pairwise(edges)]


def peaks(steps: Sequence[Stretch]) -> list[Stretch]:
    """The busiest steps that stand out, in order of time (non-maximum suppression)."""
    usual = median([step.posts for step in steps if step.posts] or [0])
    found: list[int] = []
    for n in sorted(range(len(steps)), key=lambda n: -steps[n].posts):
        stands_out = steps[n].posts >= max(MIN_PEAK_POSTS, MIN_PROMINENCE * usual)
        apart = all(abs(n - other) > 1 for other in found)
        is_summit = steps[n].posts == max(step.posts for step in steps[max(n - 1, 0) : n + 2])
        if stands_out and apart and is_summit and steps[n].people >= MIN_PEAK_PEOPLE:
            found.append(n)
    return [steps[n] for n in sorted(found[:MAX_PEAKS])]
