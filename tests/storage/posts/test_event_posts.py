"""Finding an event's posts, and the bounds that hold on a large store."""

from dataclasses import replace

import pytest

from tagyose.bot.services import event_posts
from tagyose.bot.services.event_posts import read_event_posts
from tagyose.storage.posts.event_posts import EventSubject

NOON = 1_759_114_800  # 29 September 2025 in Japan


def at(minute):
    return f"2025-09-29T{12 + minute // 60}:{minute % 60:02}"


def test_a_word_is_found_behind_many_longer_ones(add, workspace):
    add(("ana", at(0), "art night"), *((f"u{n}", at(1 + n), f"start {n}") for n in range(250)))
    assert len(EventSubject(words="art").marks(workspace.reader, limit=1)) == 1


def test_words_are_found_however_their_letters_were_typed(add, cli):
    asked = {
        "ＢＢＱ": "bbq",
        "École": "école",
        "ÉTÉ": "été",
        "ｶﾞﾗﾊﾟｰﾃｨ": "ガラパーティ",
        "ヨカ\u3099マット": "ヨガマット",
        "第３回": "第3回",
        "Straßenfest": "straßenfest",
        "МОСКВА": "москва",
        "data-jam": "data jam",
        "100%": "100%",
    }
    add(*((f"u{n}", at(n), f"({written})") for n, written in enumerate(asked)))
    for n, typed in enumerate(asked.values()):
        assert cli("who-attended", typed, "--json").json["people"][0]["user"] == f"u{n}"


@pytest.fixture
def busy(add, workspace):
    """Twelve people tag a launch twice. Three more write of it, among sixty who do not."""
    add(
        *((f"fan{n % 12}", at(n), f"rocket booster liftoff {n} #launch") for n in range(24)),
        *((f"quiet{n}", at(30 + n), "that booster, what a liftoff") for n in range(3)),
        *((f"other{n}", at(n), f"lunch order {n}") for n in range(60)),
    )
    return lambda: read_event_posts(workspace.reader, EventSubject(("launch",)), NOON, NOON + 3600)


def test_a_quiet_window_is_read_whole(busy):
    found, partial = busy()
    assert (len(found.marked), len(found.others), partial) == (24, 63, False)


def test_of_a_busy_window_only_posts_with_the_events_words_are_read(busy, monkeypatch):
    monkeypatch.setattr(event_posts, "MAX_READ", 20)
    found, partial = busy()
    assert partial
    assert [post.text for post in found.others] == ["that booster, what a liftoff"] * 3
    assert len(found.written) == 75


def test_with_too_many_tagged_posts_everyone_is_still_present(busy, monkeypatch):
    monkeypatch.setattr(event_posts, "MAX_MARKED", 10)
    monkeypatch.setattr(event_posts, "FULL", replace(event_posts.FULL, tagged=4))
    found, _ = busy()
    assert len(found.present) == 12
    assert len(found.marked) < 24
    assert 4 <= sum(bool(post.words) for post in found.marked) <= 6


def test_a_window_too_large_to_scan_is_sampled_around_its_height(busy, monkeypatch):
    monkeypatch.setattr(event_posts, "MAX_SCANNED", 30)
    posts, partial = busy()
    assert (partial, len(posts.present), sum(posts.written.values())) == (True, 12, 30)


def test_of_a_topics_huge_week_only_the_taggers_are_read(add, cli, monkeypatch):
    monkeypatch.setattr(event_posts, "MAX_SCANNED", 3)
    add(*((f"u{n}", f"2025-09-2{n}T12:00", "my garden #plants") for n in range(3, 8)))
    add(("quiet", "2025-09-26T12:05", "my garden"))
    answer = cli("who-attended", "plants", "--json").json
    assert (answer["partial"], [p["basis"] for p in answer["people"]]) == (True, ["tagged"] * 5)
