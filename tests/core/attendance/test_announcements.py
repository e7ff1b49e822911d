"""The times that posts give. Each is written on Thursday 5 November 2026, at noon UTC."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.attendance.announcements import stated_times
from tagyose.core.attendance.cues import spoken

WRITTEN = datetime(2026, 11, 5, 12, tzinfo=UTC).timestamp()


def times(text):
    return [
        " ".join(f"{datetime.fromtimestamp(ts, UTC):%m%dT%H%M}" for ts in (p.since, p.until))
        for p in (time.period for time in stated_times(spoken(text), WRITTEN, UTC))
    ]


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("Hack day, Tue 17 - Wed 18 Nov, all welcome", "1117T0000 1119T0000"),
        ("We meet November 30 - December 2", "1130T0000 1203T0000"),
        ("Meeting on Thursday, November 12, 14:00-15:00 UTC+2", "1112T1200 1112T1300"),
        ("Quiz tomorrow at 6pm PST", "1107T0200 1107T0400"),
        ("see you next Tuesday", "1110T0000 1111T0000"),
        ("11月14日(土) 19時〜21時 に勉強会をします", "1114T1900 1114T2100"),
        ("11/14(土)もくもく会", "1114T0000 1115T0000"),
        ("Book club is on Friday at 6pm", "1106T1800 1106T2000"),
        ("Talk tomorrow at noon", "1106T1200 1106T1400"),
        ("金曜19時からボドゲ会", "1106T1900 1106T2100"),
        ("今夜8時から読書会", "1105T2000 1105T2200"),
    ],
)
def test_an_announced_time_is_read(text, period):
    assert times(text) == [period]


@pytest.mark.parametrize(
    "text",
    [
        "Register by 12 November",
        "11月12日までにお願いします",
        "1/2 of the tests fail",
        "these 5 may be wrong",
        "`2026-11-12` is the default",
    ],
)
def test_a_deadline_or_a_number_is_no_events_time(text):
    assert times(text) == []


@given(
    st.lists(st.sampled_from([*"0139/-:~ 月日時", " nov ", "pm", " utc+", "today", "明日", "30"]))
)
def test_any_text_gives_periods_that_run_forwards(pieces):
    found = stated_times("".join(pieces), WRITTEN, UTC)
    assert all(time.period.since < time.period.until for time in found)
