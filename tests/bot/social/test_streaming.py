"""Collecting from Bluesky: the stream, its cursor, and what authors ask for."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from standin.social import Raw

from tagyose.bot.social.jetstream import POST, Filter


@pytest.fixture(autouse=True)
def following(bluesky, cli):
    cli("follow", "giants", "--bluesky")


@pytest.fixture
def ana(bluesky):
    return bluesky.add_person("ana")


def test_posts_that_match_nothing_are_neither_stored_nor_looked_up(
    bluesky, ana, cli, texts, workspace
):
    bluesky.post(ana, "行け #GIANTS")
    passer_by = bluesky.add_person("bo")
    bluesky.delete(bluesky.post(passer_by, "#giantsquid and giants"))
    bluesky.set_status(passer_by, "deleted")
    cli("collect")
    assert [(row["user"], row["text"]) for row in cli("export").lines] == [
        ("ana.bsky.test", "行け #GIANTS")
    ]
    looked_up = [call.query.get("actors") or call.query["repo"] for call in bluesky.calls]
    assert looked_up == [[ana.id]] * 2
    assert passer_by.id not in "".join(workspace.store.connection.iterdump())


def test_a_tag_may_be_only_in_a_facet_or_listed(bluesky, ana, cli):
    facet = {"features": [{"$type": "app.bsky.richtext.facet#tag", "tag": "Giants"}]}
    for rkey, tags in enumerate([{"facets": [facet]}, {"tags": ["giants"]}]):
        record = {"text": "what a game", "createdAt": "2026-01-01T00:00:00Z", **tags}
        commit = {"operation": "create", "collection": POST, "rkey": f"{rkey}", "record": record}
        bluesky.emit({"did": ana.id, "kind": "commit", "commit": commit})
    cli("collect")
    assert [[tag.lower() for tag in row["tags"]] for row in cli("export").lines] == [["giants"]] * 2


def test_edits_deletions_and_likes_arrive(bluesky, ana, cli):
    edited, untagged, gone = (bluesky.post(ana, f"{n} #giants") for n in range(3))
    cli("collect")
    bluesky.edit(edited, "better #giants")
    bluesky.edit(untagged, "never mind")
    bluesky.delete(gone)
    assert "1 edited, 2 removed" in cli("collect").out
    edited.likes = 5
    cli("collect", "--recheck")
    assert [(row["text"], row["reactions"]) for row in cli("export").lines] == [(edited.text, 5)]


@pytest.mark.parametrize("label", ["bot", "hidden"])
def test_a_label_keeps_posts_out_and_takes_earlier_ones_away(bluesky, ana, cli, texts, label):
    bluesky.post(bluesky.add_person("bo", **{label: True}), "never #giants")
    bluesky.post(ana, "for now #giants")
    cli("collect")
    assert texts() == ["for now #giants"]
    bluesky.update_profile(ana, **{label: True})
    cli("collect")
    assert texts() == []


def test_a_declaration_keeps_posts_out_until_it_is_taken_back(bluesky, ana, cli, texts):
    bo = bluesky.add_person("bo")
    bluesky.declarations[bo.id] = {"hideFromAlgorithmicRecommendations": True}  # long ago
    bluesky.post(bo, "never #giants")
    bluesky.post(ana, "go #giants")
    cli("collect")
    assert texts() == ["go #giants"]
    for hidden, expected in [(True, []), (False, ["go #giants"])]:
        bluesky.declare(ana, hidden=hidden)
        cli("collect")
        assert texts() == expected
    bluesky.declarations[ana.id] = bluesky.declarations[bo.id]  # and the stream missed it
    bluesky.forget_events()
    cli("collect", "--recheck")
    assert texts() == []


@pytest.mark.parametrize(("status", "code", "stored"), [(501, 0, 1), (500, 1, 0)])
def test_only_an_absent_declaration_lets_a_post_in(bluesky, ana, cli, texts, status, code, stored):
    bluesky.post(ana, "go #giants")
    bluesky.faults += [None, Raw(status)]
    cli("collect", code=code)
    assert len(texts()) == stored


def test_a_post_waits_until_the_api_knows_its_author(bluesky, ana, cli, texts):
    bluesky.post(ana, "first post #giants")
    del bluesky.people[ana.id]
    cli("collect")
    assert texts() == []
    bluesky.forget_events()
    bluesky.people[ana.id] = ana
    cli("collect", "--recheck")
    assert texts() == ["first post #giants"]


def test_a_huge_event_is_passed_over(bluesky, ana, cli, texts):
    bluesky.emit({"did": ana.id, "kind": "identity", "identity": "x" * (9 << 20)})
    bluesky.post(ana, "go #giants")
    cli("collect")
    assert texts() == ["go #giants"]


def test_a_deactivated_account_leaves_and_may_return(bluesky, ana, cli, texts):
    bluesky.post(ana, "go #giants")
    cli("collect")
    for status, expected in [("deactivated", []), (None, ["go #giants"]), ("deleted", [])]:
        bluesky.set_status(ana, status)
        cli("collect")
        assert texts() == expected


def test_untagged_posts_are_kept_only_for_those_who_used_the_tag(bluesky, ana, cli, texts):
    cli("follow", "giants", "--untagged")
    bluesky.post(ana, "before")
    bluesky.post(ana, "go #giants")
    bluesky.post(bluesky.add_person("bo"), "stranger")
    cli("collect")
    bluesky.post(ana, "later")
    cli("collect")
    assert texts() == ["before", "go #giants", "later"]


def test_a_cut_stream_resumes_from_just_before_its_cursor(bluesky, ana, cli, texts):
    posts = [bluesky.post(ana, f"{n} #giants") for n in range(9)]
    bluesky.stream_faults.append(4)
    cli("collect")
    assert texts() == [post.text for post in posts]
    assert 0 < posts[3].ts - bluesky.cursors[-1] / 1e6 < 60


def test_a_pass_ends_on_a_stream_that_falls_silent(bluesky, ana, cli, texts, monkeypatch):
    monkeypatch.setattr("tagyose.bot.social.streaming.BATCH_SECONDS", 0.05)
    monkeypatch.setattr("tagyose.bot.social.streaming.IDLE_SECONDS", 0.05)
    bluesky.is_busy = False
    bluesky.post(ana, "go #giants")
    cli("collect")
    assert texts() == ["go #giants"]


def test_the_cursor_waits_for_the_api(bluesky, ana, cli, texts):
    bluesky.post(ana, "go #giants")
    bluesky.faults.append(Raw(502))
    assert "502" in cli("collect", code=1).err
    cli("collect")
    assert texts() == ["go #giants"]
    assert bluesky.cursors[0] == bluesky.cursors[1]


def test_a_tag_followed_later_gets_its_own_last_hour(bluesky, ana, cli):
    cli("collect")
    cli("follow", "baystars")
    cli("collect")
    cli("collect")
    first, second, third = bluesky.cursors
    assert abs(second - first) < 600e6 < third - second


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (Raw(302, headers={"Location": "ws://127.0.0.1:1/"}), "TAGYOSE_BLUESKY_JETSTREAM_URL"),
        (Raw(503), "HTTP error 503"),
        (0, "broke off"),
        (b"x" * (9 << 20), "over 8 MB"),
    ],
    ids=["redirect", "down", "cut", "huge"],
)
def test_a_fault_of_the_stream_loses_nothing(bluesky, ana, cli, texts, fault, advice):
    bluesky.post(ana, "go #giants")
    bluesky.stream_faults.append(fault)
    cli("collect", code=1)
    assert advice in cli("status").out
    cli("collect")
    assert texts() == ["go #giants"]


KEYS = ["did", "time_us", "commit", "account", "collection", "operation", "record", "text", "tags"]
JSON = st.recursive(
    st.sampled_from([None, True, 1, 1e30, "", "did:plc:a", POST, "create", "#giants", "\ud800"]),
    lambda parts: (
        st.lists(parts, max_size=2) | st.dictionaries(st.sampled_from(KEYS), parts, max_size=3)
    ),
    max_leaves=8,
)


def test_the_filter_counts_any_message_that_it_cannot_read():
    @settings(max_examples=15)
    @given(JSON, JSON)
    def check(value, record):
        commit = {"collection": POST, "operation": "create", "rkey": "3a", "record": record}
        events = [value, {"did": "did:plc:a", "time_us": 1, "commit": commit}]
        stream = Filter({"giants"}, set())
        for message in (*map(json.dumps, events), b"\xff", "[" * 5000):
            stream.add(message)
        assert stream.changes.events + stream.changes.unreadable == 4
        assert stream.changes.unreadable >= 2

    check()
