"""A recap's timeline, its links and their titles, and what it will not quote."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.corpus import DAY, HOUR, Post
from tagyose.core.periods import Period
from tagyose.core.recap.anonymity import NameDetector
from tagyose.core.recap.links import shared_links
from tagyose.core.recap.reportable import is_reportable
from tagyose.core.recap.timeline import MAX_STEPS, EventTimeline, Stretch, peaks
from tagyose.core.text.tags import normalised_text

LONDON = ZoneInfo("Europe/London")
BEFORE_CLOCKS_CHANGE = [
    datetime(2025, m, d, tzinfo=LONDON).timestamp() for m, d in ((3, 29), (10, 25))
]


@given(
    st.sampled_from(BEFORE_CLOCKS_CHANGE),
    st.floats(0, 2 * DAY),
    st.sampled_from([1, HOUR, 9 * HOUR, 3 * DAY, 400 * DAY]),
    st.integers(0, 400),
)
def test_the_steps_hold_every_post_once_across_a_change_of_the_clocks(day, start, length, posts):
    window = Period(day + start, day + start + length)
    times = [window.since + length * n / posts for n in range(posts)]
    timeline = EventTimeline(times, range(posts), LONDON)
    steps = timeline.steps(window)
    assert 0 < len(steps) <= MAX_STEPS + 7
    assert all(step.since < step.until for step in steps)
    assert sum(step.posts for step in steps) == posts
    days = timeline.days(window)
    assert sum(each.posts for each in days) == posts
    assert {datetime.fromtimestamp(each.since, LONDON).hour for each in days} <= {0}


@pytest.mark.parametrize(
    ("posts", "expected"),
    [
        ([2, 3, 30, 28, 27, 3, 2, 20, 2], [2, 7]),
        ([9, 9, 10, 9, 9], []),
        ([0, 1, 5, 1, 0], []),
        ([0, 0], []),
    ],
)
def test_a_peak_stands_out_and_its_shoulder_is_none(posts, expected):
    steps = [Stretch(n, n + 1, count, count) for n, count in enumerate(posts)]
    assert [peak.since for peak in peaks(steps)] == expected


def links(*texts, materials=True, **fields):
    posts = [Post(n, n, 0, t, normalised_text(t), (), **fields) for n, t in enumerate(texts, 1)]
    return shared_links(posts, ["clayconf"], bool, 9, materials=materials)


@pytest.mark.parametrize(
    ("text", "title", "material"),
    [
        ("Slides for my #clayconf talk on wood firing are up at {}", "Wood firing", "slides"),
        ('My slides, "Glazes without lead", are here: {}', "Glazes without lead", "slides"),
        ("Centring big pots: slides from my #clayconf talk {}", "Centring big pots", "slides"),
        ("The materials for our #raku workshop are here {}", "Raku workshop", "slides"),
        ("Recording of the talk about kiln safety at #clayconf: {}", "Kiln safety", "recording"),
        (
            "「はじめての釉薬づくり」の資料を公開しました {} #clayconf",
            "はじめての釉薬づくり",
            "slides",
        ),
        ("LTの資料です / 薪窯の温度管理 {}", "薪窯の温度管理", "slides"),
    ],
)
def test_a_material_is_titled_by_its_subject(text, title, material):
    (link,) = links(text.format("https://t.co/a1"))
    assert (link.title, link.material, link.site) == (title, material, None)


@pytest.mark.parametrize(
    "text",
    [
        "My slides are online at https://t.co/a1",
        "Still working on slides for my talk on wood firing https://t.co/a1",
        "Slides for my talk on wood firing and… https://t.co/a1",
        "Slides for the talk on wood firing at https://zoom.us/j/1?pwd=x",
        "Slides for the talk on wood firing at https://ana:secret@files.example/a",
        "I was in hospital, but here are my slides on wood firing https://t.co/a1",
    ],
)
def test_what_is_no_material_or_must_not_be_passed_on_is_left_out(text):
    assert links(text) == []


def test_one_address_counts_once_and_a_picture_after_it_not_at_all():
    (link,) = links(
        "https://speakerdeck.com/a/kilns?utm_source=x https://t.co/picture",
        "Wow http://www.speakerdeck.com/a/kilns/",
        link_titles=("A short history of kilns",),
        reactions=4,
    )
    assert (link.title, link.site) == ("A short history of kilns", "speakerdeck.com")
    assert (link.people, link.reactions) == (2, 8)


def test_another_link_needs_a_sentence_that_says_what_it_is():
    found = links(
        "We released a glaze calculator app for small studios: https://glaze.example/app",
        "So much fun was had by everybody in the big yard https://photos.example/1",
        materials=False,
    )
    assert [link.site for link in found] == ["glaze.example"]


@pytest.mark.parametrize(
    ("sentence", "names_someone"),
    [
        ("Ada Byron explains celadon", True),
        ("A keynote with Sean O'Hara and two potters", True),
        ("A lovely demo by Byron", True),
        ("Byron: glaze is glass", True),
        ("Jo throwing a vase in ten minutes", True),
        ("Byron's kiln is huge", True),
        ("We saw Marguerite throw a vase", True),
        ("We saw @… throw a vase", True),
        ("山田さんの釉薬の話が面白い", True),
        ("今日は佐藤の実演", True),
        ("Wood Firing is back at ClayConf", False),
        ("Celadon comes from iron", False),
        ("皆さんの釉薬の仕様が面白い", False),
    ],
)
def test_names_are_known_by_the_members_and_by_their_spelling(sentence, names_someone):
    detector = NameDetector(["wood firing is fun"], ["marguerite k", "佐藤 花子"], ["#ClayConf"])
    assert detector.finds_nobody(sentence) != names_someone


@pytest.mark.parametrize(
    ("sentence", "reportable"),
    [
        ("Ash glazes need a longer soak than most people give them", True),
        ("Who wants to share a taxi?", False),
        ("Come and see our demo at 3pm", False),
        ("The notes can be found", False),
        ("ランチは2階です", False),
    ],
)
def test_logistics_and_plans_are_not_reported(sentence, reportable):
    assert is_reportable(sentence) == reportable
