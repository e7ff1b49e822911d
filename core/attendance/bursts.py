"""The occasions on which a tag was used far more than usual: a broadcast, a game, a conference."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammainc

from ..corpus import DAY, HOUR, WEEK
from ..ml.sparse import Array
from ..periods import Period

MINUTE = 60.0
SEVERAL_PEOPLE = 3  # Fewer are a conversation, however lively.
CONTEXT = 2 * WEEK  # "Usual" is measured over this much time on either side.
MIN_CONTEXT = 2 * DAY  # A store that holds one event and nothing else still shows it.
BUSY_SHARE = 0.25  # Everyday talk fills about this share of a week's hours: the working ones.
PEAK_SHARE = 0.15  # Events, even a game every night, fill less than this.
LIFT = 1.5  # A burst lasts while the tag runs this much above its usual busy hour.
MAX_SILENCE = 6 * HOUR  # A rare tag's burst ends after this long without a post.
CHANCE = 1e-3  # How unlikely a burst must be at the usual rate.
MIN_BURST = HOUR  # Three posts in one minute are no stronger evidence than in one hour.
SEASON = 26 * WEEK  # Whether a tag is a standing topic is judged over this, on either side.
WORKING_DAY = 8 * HOUR
CROWD = 5  # So many more people than a standing topic usually has are not just a conversation.
ECHO = 0.25  # A burst near an event with under this share of its people is its echo.
NIGHT = 20 * HOUR  # A long day and any other this close to it are one conference.
AFTERGLOW = 2.0  # An event's echo lasts a night and this many times its own length.
SESSION_SHARE = 0.1  # A run with under this share of the peak's people is talk between sessions.
EDGE_SHARE = 0.3  # A first or last day with under this share of the peak's people is travel.
FULL_DAY_SHARE = 0.5  # With this share of the busiest day's posts it is no travel, whoever wrote.
RUNNING_REPORT = 30  # So many usual days' posts in one burst are people reporting from an event.
LONG_DAY = 4 * HOUR  # Longer than a game or a broadcast, which stay apart from the next day's.
GRAIN = 5 * MINUTE

_Span = tuple[float, float]


@dataclass(frozen=True)
class Burst:
    """One occasion: `since` is inclusive, `until` exclusive, both in seconds since the epoch."""

    since: float
    until: float
    posts: int
    people: int
    peak: int  # the most people in one hour
    sessions: tuple[Period, ...]  # its days, or just itself

    def is_near(self, since: float, until: float) -> bool:
        """Whether a time lies in its build-up or afterglow, which grow with its length."""
        reach = NIGHT + AFTERGLOW * (self.until - self.since)
        return since < self.until + reach and until > self.since - reach


@dataclass(frozen=True)
class _Activity:
    """A tag's posts in order of time. A person's posts in one clock hour share a weight of one."""

    times: Array
    authors: Array
    weights: Array

    def between(self, since: float, until: float) -> slice:
        first, last = self.times.searchsorted((since, until))
        return slice(int(first), int(last))

    def people(self, since: float, until: float) -> int:
        return len(set(self.authors[self.between(since, until)].tolist()))

    def burst(self, runs: Sequence[_Span]) -> Burst:
        since, until = runs[0][0], runs[-1][1]
        inside = self.between(since, until)
        hours = (self.times[inside] - since) // HOUR
        peak = np.bincount(np.unique(_pairs(hours, self.authors[inside])) >> 32).max(initial=0)
        sessions = tuple(Period(*run) for run in runs)
        return Burst(since, until, len(hours), self.people(since, until), int(peak), sessions)


def find_bursts(times: ArrayLike, authors: ArrayLike, observed: tuple[float, float]) -> list[Burst]:
    """Return the bursts among one tag's posts, oldest first. A standing topic has none.

    `observed` is the period in which a post would have been seen, usually from the oldest stored
    post to now: silence inside it is evidence, silence outside it is not.
    """
    if not np.size(times):
        return []
    activity = _weigh(np.asarray(times, np.float64), np.asarray(authors, np.int64))
    bursts = _bursts(activity, observed)
    if any(len(each.sessions) > 1 and 2 * each.posts > len(activity.times) for each in bursts):
        # In posts collected for one conference, its quieter days would pass for the usual rate.
        bursts = _bursts(activity, (observed[0] - CONTEXT, observed[1]))
    return bursts


def _bursts(activity: _Activity, observed: tuple[float, float]) -> list[Burst]:
    usual = _usual_rates(activity, observed)
    bursts = [
        activity.burst(runs)
        for runs in _occasions(_busy_runs(activity, usual), activity)
        if _unlikely(runs, activity, usual)
    ]
    bursts = _above_everyday_talk([b for b in bursts if b.people >= SEVERAL_PEOPLE], activity)
    return [_with_margin(burst, activity) for burst in _without_echoes(bursts)]


def _weigh(times: Array, authors: Array) -> _Activity:
    order = np.argsort(times, kind="stable")
    times, authors = times[order], authors[order]
    _, visit, posts = np.unique(
        _pairs(times // HOUR, authors), return_inverse=True, return_counts=True
    )
    return _Activity(times, authors, 1 / posts[visit])


def _pairs(periods: Array, authors: Array) -> Array:
    """One number for each (period, author), with the period in the upper half."""
    return (periods.astype(np.int64) << 32) + authors


def _usual_rates(activity: _Activity, observed: tuple[float, float]) -> Array:
    """For each post, the people a second who use the tag in a usual busy hour around that time."""
    first, last = min(observed[0], activity.times[0]), max(observed[1], activity.times[-1])
    rates = np.empty(len(activity.times))
    for week in np.unique(activity.times // WEEK) * WEEK:
        since, until = max(week - CONTEXT, first), min(week + WEEK + CONTEXT, last + 1)
        around = activity.between(since, until)
        hourly = np.bincount(
            (activity.times[around] // HOUR - since // HOUR).astype(int),
            activity.weights[around],
            minlength=int(max(until - since, MIN_CONTEXT) // HOUR),
        )
        without_peaks = np.minimum(hourly, np.quantile(hourly, 1 - PEAK_SHARE) + 1)
        rates[activity.between(week, week + WEEK)] = without_peaks.mean() / BUSY_SHARE / HOUR
    return rates


def _busy_runs(activity: _Activity, usual: Array) -> list[_Span]:
    """The stretches in which posts arrive faster than the threshold drains them (a CUSUM test)."""
    slots, firsts = np.unique(activity.times // GRAIN * GRAIN, return_index=True)
    arrivals = np.add.reduceat(activity.weights, firsts)
    drains = np.maximum(LIFT * usual[firsts], 1 / MAX_SILENCE)
    runs: list[_Span] = []
    level = peak = 0.0
    start = end = previous = -np.inf
    for slot, arrived, drain in zip(
        slots.tolist(), arrivals.tolist(), drains.tolist(), strict=True
    ):
        level -= drain * (slot - previous)
        if level <= 0 or peak - level > drain * MAX_SILENCE or slot - end > MAX_SILENCE:
            if peak:
                runs.append((start, end))
            start, level, peak = slot, 0.0, 0.0
        level += arrived
        if level >= peak:
            end, peak = slot + GRAIN, level
        previous = slot
    return [*runs, (start, end)]


def _occasions(runs: list[_Span], activity: _Activity) -> list[list[_Span]]:
    """Group the days of a conference; every other run is an occasion of its own."""

    def long_day(run: _Span) -> bool:
        if run[1] - run[0] < LONG_DAY:
            return False
        early, late = np.quantile(activity.times[activity.between(*run)], [0.1, 0.9])
        return late - early >= LONG_DAY

    def trimmed(days: list[_Span]) -> list[_Span]:
        if len(days) == 1:
            return days
        people = np.array([activity.people(*day) for day in days])
        posts = np.array([len(activity.times[activity.between(*day)]) for day in days])
        full = np.flatnonzero(
            (people >= EDGE_SHARE * people.max()) | (posts >= FULL_DAY_SHARE * posts.max())
        )
        inside = range(full[0], full[-1] + 1)
        return [days[n] for n in inside if people[n] >= SESSION_SHARE * people.max()]

    occasions: list[list[_Span]] = []
    long_day_ended = ended = -np.inf
    for run in runs:
        if activity.people(*run) < 2:
            continue
        is_long = long_day(run)
        # Two long days are one event even with a quiet day between them.
        reach = (
            max(ended + NIGHT, long_day_ended + NIGHT + DAY) if is_long else long_day_ended + NIGHT
        )
        if run[0] > reach:
            occasions.append([])
        occasions[-1].append(run)
        ended, long_day_ended = run[1], run[1] if is_long else long_day_ended
    return [trimmed(days) for days in occasions]


def _unlikely(runs: list[_Span], activity: _Activity, usual: Array) -> bool:
    """Whether a Poisson process at the usual rate would hardly ever bring so many people."""
    inside = activity.between(runs[0][0], runs[-1][1])
    if inside.stop - inside.start < SEVERAL_PEOPLE:  # Most runs: one stray post.
        return False
    length = max(sum(until - since for since, until in runs), MIN_BURST)
    return bool(gammainc(activity.weights[inside].sum(), usual[inside].mean() * length) < CHANCE)


def _above_everyday_talk(bursts: list[Burst], activity: _Activity) -> list[Burst]:
    """Of a tag that is mostly used outside its bursts, keep only those that drew a crowd.

    Chat comes in conversations, so a standing channel beats a Poisson process every few weeks.
    """
    outside = np.ones(len(activity.times), bool)
    for burst in bursts:
        outside[activity.between(burst.since, burst.until)] = False
    visits = np.unique(_pairs(activity.times[outside] // DAY, activity.authors[outside]))
    days, people = np.unique(visits >> 32, return_counts=True)
    _, daily_posts = np.unique(activity.times[outside] // DAY, return_counts=True)
    starts, crowds = np.array([b.since for b in bursts]), np.array([b.people for b in bursts])

    def stands_out(burst: Burst) -> bool:
        everyday = people[np.abs(days * DAY - burst.since) <= SEASON]
        if (
            len(everyday) < 2
            or everyday.sum() < crowds[np.abs(starts - burst.since) <= SEASON].sum()
        ):
            return True
        if burst.posts >= RUNNING_REPORT * np.median(daily_posts):
            return True
        lively = 2 * everyday.mean() * min((burst.until - burst.since) / WORKING_DAY, 1)
        return burst.people >= lively + np.sqrt(lively) + CROWD

    return [burst for burst in bursts if stands_out(burst)]


def _without_echoes(bursts: list[Burst]) -> list[Burst]:
    """Drop the thin talk before and after an event, which would otherwise be "the latest"."""

    def is_echo(burst: Burst) -> bool:
        larger = (other for other in bursts if burst.people < ECHO * other.people)
        return any(other.is_near(burst.since, burst.until) for other in larger)

    return [burst for burst in bursts if not is_echo(burst)]


def _with_margin(burst: Burst, activity: _Activity) -> Burst:
    """Widen a burst by a typical silence, since the first tagged post is not the first post."""
    silence = max(burst.until - burst.since, MIN_BURST) / burst.posts
    margin = min(silence, HOUR) // GRAIN * GRAIN
    return activity.burst([(run.since - margin, run.until + margin) for run in burst.sessions])
