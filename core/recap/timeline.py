"""How many people wrote when, and an event's peaks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from itertools import pairwise

import numpy as np

from ..corpus import DAY, HOUR
from ..ml.sparse import Array
from ..periods import Period

MINUTE = 60.0
STEPS = (10 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY)
MAX_STEPS = 64  # bars that can still be told apart on a phone
MAX_PEAKS = 3
SHORT_EVENT = 5 * HOUR  # Its peaks are ten minutes long, and a longer one's an hour.
PEAK_DISTANCE = 3  # in lengths of a peak; a busy stretch closer to one is its shoulder
MIN_PEAK_PEOPLE = 4
MIN_PROMINENCE = 1.5  # times the people of the median stretch in which anyone wrote


@dataclass(frozen=True)
class Stretch:
    since: float
    until: float  # exclusive
    posts: int
    people: int


class Timeline:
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
        longest = DAY * -(-length // (DAY * MAX_STEPS))
        return self._cut(window, next((s for s in STEPS if length <= s * MAX_STEPS), longest))

    def days(self, window: Period) -> list[Stretch]:
        """The local days of a window on which anyone wrote."""
        return [day for day in self._cut(window, DAY) if day.posts]

    def peaks(self, window: Period) -> list[Stretch]:
        """The stretches in which most people wrote, in order of time (non-maximum suppression)."""
        if not len(self._times):
            return []
        length = 10 * MINUTE if window.until - window.since <= SHORT_EVENT else HOUR
        written = Period(self._times[0], self._times[-1] + 1)
        active = [each for each in self._cut(written, length) if each.posts]
        usual = float(np.median([each.people for each in active]))
        found: list[Stretch] = []
        for each in sorted(active, key=lambda each: (-each.people, -each.posts)):
            if len(found) == MAX_PEAKS or each.people < max(
                MIN_PEAK_PEOPLE, MIN_PROMINENCE * usual
            ):
                break
            if all(abs(each.since - peak.since) > PEAK_DISTANCE * length for peak in found):
                found.append(each)
        return sorted(found, key=lambda peak: peak.since)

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
