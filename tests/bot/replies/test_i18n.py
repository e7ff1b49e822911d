"""Filling templates, and dates in the reader's own zone."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tagyose.bot.replies.i18n import Language
from tagyose.bot.replies.parts import Code, Link, clipped, plain
from tagyose.core.errors import UserError

TOKYO, NEW_YORK = ZoneInfo("Asia/Tokyo"), ZoneInfo("America/New_York")
ENGLISH, JAPANESE = Language("en", NEW_YORK), Language("ja", TOKYO)


def at(text, zone):
    return datetime.fromisoformat(text).replace(tzinfo=zone).timestamp()


@pytest.mark.parametrize(
    ("count", "text"), [(0, "0 people"), (1, "1 person"), (1200, "1,200 people")]
)
def test_a_noun_agrees_with_its_number(count, text):
    assert ENGLISH.text("common.people", count=count) == text


def test_a_field_is_never_read_as_a_template():
    line = ENGLISH.line("help.unknown", word="`{x}`")
    assert line[:2] == ("There is no ", Code("/tagyose `{x}`"))


def test_lists_are_joined_in_the_languages_way_and_spans_survive():
    link = Link("#b", "https://a.example")
    problem = UserError("errors.misspelt_tag", tag="#x", nearest=["#a", link])
    assert link in JAPANESE.describe(problem)
    assert "#a、#b" in plain(JAPANESE.describe(problem))
    assert "#a, #b" in plain(ENGLISH.describe(problem))


def test_one_moment_reads_differently_in_two_zones():
    moment = at("2026-11-03 08:30", TOKYO)
    assert JAPANESE.moment(moment) == "2026年11月3日(火) 08:30"
    assert ENGLISH.moment(moment) == "Mon 2 Nov 2026, 18:30"


@pytest.mark.parametrize(
    ("since", "until", "text"),
    [
        ("2026-11-01", "2026-11-02", "Sun 1 Nov 2026"),  # 25 hours long
        ("2026-11-02", "2026-11-09", "Mon 2 Nov 2026 – Sun 8 Nov 2026"),
        ("2026-11-03 18:00", "2026-11-03 21:00", "Tue 3 Nov 2026, 18:00 – 21:00"),
        ("2026-11-03 23:00", "2026-11-04 01:00", "Tue 3 Nov 2026, 23:00 – Wed 4 Nov 2026, 01:00"),
    ],
)
def test_a_period_is_as_short_as_it_can_be(since, until, text):
    assert ENGLISH.period(at(since, NEW_YORK), at(until, NEW_YORK)) == text


def test_ages_are_rounded_down_to_one_unit():
    ages = [ENGLISH.ago(seconds) for seconds in (-5, 60, 7300, 200_000)]
    assert ages == ["just now", "1 minute ago", "2 hours ago", "2 days ago"]


def test_text_is_never_cut_inside_an_emoji():
    assert clipped("ab👨‍👩‍👧cd", 5) == "ab…"
    assert clipped("abcde", 5) == "abcde"
