"""Reading conversations, and the rules on what may be quoted."""

from datetime import datetime

import pytest

from tagyose.bot.privacy import conversation_reader
from tagyose.storage.posts import conversations

MONDAY, NEXT_MONDAY = (datetime.fromisoformat(f"2025-03-{d}T00:00Z").timestamp() for d in (10, 17))


def post(id, day, text, channel="studio", thread=None, user=None):
    return user or id, f"2025-03-{day}", text, {"id": id, "channel": channel, "thread": thread}


def texts(found):
    return [[post.text for post in each.posts] for each in found]


def ids(workspace):
    return dict(workspace.store.execute("SELECT source_id, id FROM posts"))


def test_a_period_brings_the_start_of_its_threads_and_nothing_after_its_end(add, workspace):
    add(
        ("ana", "2025-01-05T10:00", "kiln broke", {"id": "a", "channel": "studio"}),
        post("b", "11T10:00", "fixed it", thread="a"),
        post("c", "20T10:00", "broke again", thread="a"),
    )
    reader = conversation_reader(workspace)
    assert texts(reader.between(MONDAY, NEXT_MONDAY)) == [["kiln broke", "fixed it"]]
    whole = [["kiln broke", "fixed it", "broke again"]]
    assert texts(reader.around([ids(workspace)["b"]])) == whole
    assert texts(reader.among([ids(workspace)["a"]])) == whole


def test_the_conversation_around_a_post_includes_its_unthreaded_answer(add, workspace):
    add(
        post("a", "11T10:00", "How do I reset the kiln?"),
        post("b", "11T10:05", "Hold the red button"),
        post("c", "13T10:00", "Hi all, the market is on"),
    )
    found = conversation_reader(workspace).around([ids(workspace)["a"]])
    assert texts(found) == [["How do I reset the kiln?", "Hold the red button"]]


@pytest.mark.parametrize(("text", "channel"), [("about #support", "studio"), ("about", "random")])
def test_replies_to_a_post_under_a_sensitive_tag_are_not_quoted(
    add, workspace, configure, text, channel
):
    add(
        post("a", "11T10:00", text, channel),
        post("b", "11T10:05", "a reply", channel, thread="a"),
        post("c", "11T10:06", "and an unthreaded one", channel),
        post("d", "11T10:07", "elsewhere", "glazes"),
    )
    configure(sensitive_tags={"support", "random"})
    reader, known = conversation_reader(workspace), ids(workspace)
    assert texts(reader.between(MONDAY, NEXT_MONDAY)) == [["elsewhere"]]
    assert list(reader.quotable([known["a"], known["b"], known["d"]])) == [known["d"]]


def test_a_channel_is_named_only_to_those_who_may_see_it(add, workspace):
    add(
        ("ana", "2025-03-11T10:00", "see <#C2>", {"channel": "studio", "channel_id": "C1"}),
        ("bo", "2025-03-12T10:00", "hello", {"channel": "glazes", "channel_id": "C2"}),
    )
    assert texts(conversation_reader(workspace).between(MONDAY, NEXT_MONDAY))[0] == ["see #glazes"]
    guests = conversation_reader(workspace, workspace.reader.within("C1"))
    assert texts(guests.between(MONDAY, NEXT_MONDAY)) == [["see <#C2>"]]


def test_of_a_huge_period_the_most_liked_post_and_the_longest_thread_are_read(
    add, workspace, monkeypatch
):
    noise = [(f"u{n}", f"2025-03-12T{n // 60:02}:{n % 60:02}", f"noise{n}") for n in range(300)]
    replies = [post(f"r{n}", f"11T10:0{n}", f"reply{n}", thread="a") for n in range(1, 6)]
    add(*noise, post("a", "11T10:00", "opening"), *replies)
    workspace.store.execute("UPDATE posts SET reactions = 50 WHERE text = 'noise123'")
    monkeypatch.setattr(conversations, "MAX_POSTS", 50)
    monkeypatch.setattr(conversations, "SAMPLE", 5)
    found = texts(conversation_reader(workspace).between(MONDAY, NEXT_MONDAY))
    assert ["noise123"] in found
    assert ["opening", *(f"reply{n}" for n in range(1, 6))] in found
    assert len(found) < 20
