"""Times as people type them. It is Thursday 5 November 2026, 15:00 in Tokyo."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.when import parse_when, split_when

NOW = datetime(2026, 11, 5, 15, tzinfo=ZoneInfo("Asia/Tokyo"))


def shown(period, zone=NOW.tzinfo):
    ends = (datetime.fromtimestamp(ts, zone) for ts in (period.since, period.until))
    return " ".join(
        f"{end:%y%m%d}" + (f"T{end:%H%M}" if end.hour or end.minute else "") for end in ends
    )


@pytest.mark.parametrize(
    ("spellings", "period"),
    [
        ("today|今日|Tonight", "261105 261106"),
        ("yesterday|昨日|last night|1 day ago|1日前|Wednesday|水曜|last wed", "261104 261105"),
        ("last week|先週|1週間前", "261026 261102"),
        ("last thursday|先週の木曜日", "261029 261030"),
        ("the weekend|週末", "261031 261102"),
        ("last month|先月|October|10月|2026-10|2026年10月|oct 2026", "261001 261101"),
        ("2025|last year|去年|2025年", "250101 260101"),
        (
            "2026-11-03|2026/11/3|11/3|11月3日|１１月３日(火)|Nov 3|3rd Nov 2026|on 11/03/2026",
            "261103 261104",
        ),
        ("12/24|12月24日", "251224 251225"),
        (
            "11/3 18:00-21:00|11月3日18時〜21時|11/3 6-9pm|11月3日の18時から21時まで",
            "261103T1800 261103T2100",
        ),
        ("2026-11-03T18:00|11/3 from 6pm", "261103T1800 261104"),
        ("yesterday 22:00-1:30|昨日 22時-25時半", "261104T2200 261105T0130"),
        ("11/1-11/3|11/1-3|11月1日〜3日|2026-11-01 to 2026-11-03|Nov 1 - Nov 3", "261101 261104"),
        ("12/30-1/2", "251230 260103"),
        ("11/3 18:00 to 11/4 9:00", "261103T1800 261104T0900"),
    ],
)
def test_a_time_is_read_however_it_is_typed(spellings, period):
    read = {
        typed: (found := parse_when(typed, NOW)) and shown(found) for typed in spellings.split("|")
    }
    assert read == dict.fromkeys(read, period)


@pytest.mark.parametrize(
    "typed", ["", "soon", "2/30", "13/3", "31:00", "2026-11-05 to 2026-11-01", "3"]
)
def test_what_is_no_time_is_not_guessed(typed):
    assert parse_when(typed, NOW) is None


def test_a_declared_date_may_lie_ahead():
    assert shown(parse_when("12/24", NOW, ahead=180)) == "261224 261225"


def test_a_day_is_the_askers_own_even_when_the_clocks_change():
    period = parse_when("2026-11-01", NOW.astimezone(ZoneInfo("America/New_York")))
    assert period.until - period.since == 25 * 3600


@pytest.mark.parametrize(
    ("text", "subject", "period"),
    [
        ("#giants last week", "#giants", "261026 261102"),
        ("summer party 11/3 18:00-21:00", "summer party", "261103T1800 261103T2100"),
        ("昨日の忘年会", "忘年会", "261104 261105"),
        ("yesterday #giants", "#giants", "261104 261105"),
        ("秋の文化祭", "秋の文化祭", None),
        ("yesterday", "yesterday", None),
    ],
)
def test_the_time_is_told_from_the_subject(text, subject, period):
    found, when = split_when(text, NOW)
    assert (found, when and shown(when)) == (subject, period)


@given(
    st.lists(st.sampled_from([*"0139/-:~ 年月日時の", "2026", "pm", " to ", "ago", "昨日", "may"]))
)
def test_whatever_is_typed_gives_nothing_or_a_period_that_runs_forwards(pieces):
    period = parse_when("".join(pieces), NOW)
    assert period is None or period.since < period.until
