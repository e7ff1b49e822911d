import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagyose.core.attendance.bursts import DAY, HOUR, MINUTE, WEEK, find_bursts

MONDAY = 1_793_577_600  # 2026-11-02 00:00 UTC
MONTH = (MONDAY, MONDAY + 4 * WEEK)


def talk(since, length, posts, people, seed=0):
    random = np.random.default_rng([seed, int(since)])
    return random.uniform(since, since + length, posts), random.integers(0, people, posts)


def bursts_of(*parts, observed=MONTH):
    times, authors = map(np.concatenate, zip(*parts, strict=True))
    return find_bursts(times, authors, observed)


def assert_covers(burst, since, length, slack=30 * MINUTE):
    assert burst.since == pytest.approx(since, abs=slack)
    assert burst.until == pytest.approx(since + length, abs=slack)


def test_each_weeks_half_hour_episode_stands_apart_from_steady_chatter():
    starts = [MONDAY + week * WEEK + 6 * DAY + 8.5 * HOUR for week in range(4)]
    episodes = [talk(start, 30 * MINUTE, 600, 200) for start in starts]
    bursts = bursts_of(talk(MONDAY, 4 * WEEK, 3000, 1000), *episodes)
    assert len(bursts) == 4
    for burst, start in zip(bursts, starts, strict=True):
        assert_covers(burst, start, 30 * MINUTE, slack=15 * MINUTE)


def test_a_game_that_runs_past_midnight_is_one_event():
    [game] = bursts_of(talk(MONDAY + 21 * HOUR, 4.5 * HOUR, 40, 8))
    assert_covers(game, MONDAY + 21 * HOUR, 4.5 * HOUR)
    assert (game.posts, game.people) == (40, 8)


def test_a_game_every_night_is_an_event_every_night():
    games = [talk(MONDAY + day * DAY + 18 * HOUR, 3 * HOUR, 300, 100) for day in range(28)]
    assert len(bursts_of(talk(MONDAY, 4 * WEEK, 3000, 500), *games)) == 28


@pytest.mark.parametrize(("posts", "people"), [(15, 6), (500, 120)])
def test_a_three_day_conference_is_one_event(posts, people):
    opening = MONDAY + 2 * WEEK + 9 * HOUR
    [conference] = bursts_of(*(talk(opening + d * DAY, 9 * HOUR, posts, people) for d in range(3)))
    assert_covers(conference, opening, 2 * DAY + 9 * HOUR, slack=2 * HOUR)


def test_the_talk_on_the_morning_after_is_not_the_latest_event():
    [speech] = bursts_of(
        talk(MONDAY + 20 * HOUR, 2 * HOUR, 250, 60), talk(MONDAY + 33 * HOUR, 8 * HOUR, 15, 60)
    )
    assert_covers(speech, MONDAY + 20 * HOUR, 2 * HOUR)


@pytest.mark.parametrize(("posts", "people"), [(1, 5), (3, 8), (8, 12), (40, 25), (400, 300)])
@pytest.mark.parametrize("seed", range(3))
def test_a_channel_that_is_busy_in_office_hours_has_no_events(posts, people, seed):
    workdays = [MONDAY + day * DAY + 9 * HOUR for day in range(28) if day % 7 < 5]
    assert bursts_of(*(talk(day, 9 * HOUR, posts, people, seed) for day in workdays)) == []


def test_a_standing_topic_needs_a_crowd_and_not_just_a_lively_thread():
    everyday = [talk(MONDAY + day * DAY + 9 * HOUR, 9 * HOUR, 2, 20) for day in range(28)]
    evening = MONDAY + 10 * DAY + 19 * HOUR
    assert bursts_of(*everyday, talk(evening, HOUR, 25, 4)) == []
    assert len(bursts_of(*everyday, talk(evening, HOUR, 40, 20))) == 1


def test_one_or_two_keen_posters_make_no_event():
    assert bursts_of(talk(MONDAY, HOUR, 500, 2)) == []


def test_a_store_that_holds_only_the_last_hour_shows_its_event():
    assert len(bursts_of(talk(MONDAY, HOUR, 12, 5), observed=(MONDAY, MONDAY + HOUR))) == 1


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 3 * DAY), st.integers(0, 6)), max_size=60))
def test_bursts_are_ordered_apart_and_count_what_they_hold(posts):
    times, authors = [MONDAY + t for t, _ in posts], [author for _, author in posts]
    bursts = find_bursts(times, authors, MONTH)
    assert bursts == find_bursts(times[::-1], authors[::-1], MONTH)
    edges = [edge for burst in bursts for edge in (burst.since, burst.until)]
    assert edges == sorted(edges)
    for burst in bursts:
        inside = [a for t, a in zip(times, authors, strict=True) if burst.since <= t < burst.until]
        assert (burst.posts, burst.people) == (len(inside), len(set(inside)))
