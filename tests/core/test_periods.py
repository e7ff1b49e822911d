"""Times as people type them. It is Thursday 5 November 2026, 15:00 in Tokyo."""

import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.periods import parse_when, split_when

NOW = datetime(2026, 11, 5, 15, tzinfo=ZoneInfo("Asia/Tokyo"))


def shown(period, zone=NOW.tzinfo):
    ends = (datetime.fromtimestamp(ts, zone) for ts in (period.since, period.until))
    return " ".join(
        f"{end:%y%m%d}" + (f"T{end:%H%M}" if end.hour or end.minute else "") for end in ends
    )


def read(spellings, now=NOW, ahead=0):
    periods = {typed: parse_when(typed, now, ahead) for typed in spellings.split("|")}
    return {typed: period and shown(period) for typed, period in periods.items()}


@pytest.mark.parametrize(
    ("spellings", "period"),
    [
        ("today|今日|Thursday", "261105 261106"),
        ("yesterday|昨日|a day ago|1 day ago|1日前|Wednesday|水曜|last wed", "261104 261105"),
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
        ("last night|昨夜|ゆうべ|yesterday evening|昨日の夜|水曜の晩", "261104T1700 261105T0500"),
        ("this morning|今朝", "261105 261105T1200"),
        (
            "昨夜8時〜10時|昨日の夜8時から10時まで|昨日 午後8時〜10時|last night 8-10"
            "|last night 8:00-10:00|yesterday 8 p.m. to 10|昨晩20時〜22時|昨日20時〜10時",
            "261104T2000 261104T2200",
        ),
        ("昨夜11時〜1時|last night 11pm-1am|yesterday 11pm-1", "261104T2300 261105T0100"),
        ("昨夜1時〜2時|last night 1am-2am|昨日の深夜1時〜2時", "261105T0100 261105T0200"),
        ("今朝8時〜10時|8:00-10:00|8-10am|午前8時〜10時", "261105T0800 261105T1000"),
        ("yesterday 1:00pm-2:30|昨日の昼1時〜2時半|yesterday 1-2:30pm", "261104T1300 261104T1430"),
        ("yesterday 8am to noon|昨日8時〜正午|昨日 午前8時〜午後0時", "261104T0800 261104T1200"),
        ("yesterday 11-1pm|yesterday 11:00-1:00|昨日の昼11時〜1時", "261104T1100 261104T1300"),
        ("yesterday 9pm to midnight|昨夜9時〜12時", "261104T2100 261105"),
        ("Tuesday 3 November|Tue, Nov 3|11/3 (Tue)|11月3日 火曜日", "261103 261104"),
        ("Nov 1-3, 2024|1-3 November 2024|Nov 1 - Nov 3, 2024", "241101 241104"),
        ("friday to sunday|金曜〜日曜", "261030 261102"),
    ],
)
def test_a_time_is_read_however_it_is_typed(spellings, period):
    assert read(spellings) == dict.fromkeys(spellings.split("|"), period)


@pytest.mark.parametrize(
    ("spellings", "period"),
    [
        ("saturday|next Saturday|this sat|土曜|今度の土曜日|今週の土曜", "261107 261108"),
        ("this weekend|next weekend|the weekend|週末|今週末", "261107 261109"),
        ("saturday 18:00-21:00|土曜の夜6時〜9時", "261107T1800 261107T2100"),
        ("monday|this monday|next monday|来週の月曜", "261109 261110"),
        ("thursday|today", "261105 261106"),
        ("last saturday|先週の土曜", "261031 261101"),
        ("12/24", "261224 261225"),
    ],
)
def test_a_declared_day_is_the_coming_one(spellings, period):
    assert read(spellings, ahead=180) == dict.fromkeys(spellings.split("|"), period)


def test_on_a_sunday_last_weekend_is_not_this_one():
    sunday = NOW.replace(day=8)
    assert set(read("last weekend|先週末", sunday).values()) == {"261031 261102"}
    assert set(read("this weekend|今週末|週末", sunday).values()) == {"261107 261109"}


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "soon",
        "2/30",
        "13/3",
        "31:00",
        "2026-11-05 to 2026-11-01",
        "3",
        "last",
        "Monday 3 November",
    ],
)
def test_what_is_no_time_is_not_guessed(typed):
    assert parse_when(typed, NOW) is None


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
        ("quiz night", "quiz night", None),
    ],
)
def test_the_time_is_told_from_the_subject(text, subject, period):
    found, when = split_when(text, NOW)
    assert (found, when and shown(when)) == (subject, period)


PIECES = [
    *"0139/-:~,. 年月日時の夜半²٣\0",
    *("2026", "9999", "12", "31", "pm", "am", " to ", "ago", "昨日", "may", "sat", "t"),
    *("next ", "last ", "weekend", "noon", "午後", "から", "曜"),
]


def test_whatever_is_typed_gives_nothing_or_a_period_that_runs_forwards():
    chance, understood = random.Random(0), 0
    for _ in range(4000):
        typed = "".join(chance.choices(PIECES, k=chance.randint(1, 7)))
        for period in (parse_when(typed, NOW, chance.choice([0, 180])), split_when(typed, NOW)[1]):
            assert period is None or period.since < period.until, typed
            understood += bool(period and shown(period))
    assert understood > 50


@given(st.integers(0, 60_000_000), st.integers(1, 11 * 60))
def test_a_window_that_is_written_out_reads_back_the_same(minute, minutes):
    start = datetime.fromtimestamp(60 * minute, NOW.tzinfo)
    end = start + timedelta(minutes=minutes)
    for typed in (
        f"{start:%Y-%m-%d %H:%M}-{end:%H:%M}",
        f"{start:%A %d %B %Y, %I:%M%p} to {end:%I:%M%p}",
        f"{start:%Y年%m月%d日%H時%M分}〜{end:%H時%M分}",
        f"{start:%Y/%m/%d %H:%M} - {end:%Y/%m/%d %H:%M}",
    ):
        period = parse_when(typed, NOW)
        assert (period.since, period.until) == (start.timestamp(), end.timestamp()), typed
