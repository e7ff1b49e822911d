"""Reaction counts, link titles and threads: from every format, in any order, and out again."""

import json
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagyose.storage.imports.payloads import count_of
from tagyose.storage.imports.slack_messages import read_message
from tagyose.storage.posts import writer
from tagyose.storage.records import MAX_REACTIONS, Record

AT, TS = "2024-05-11T09:15:20Z", 1715418920
X_ID = (TS * 1000 - 1_288_834_974_657) << 22
ROOT = str(X_ID - 4096)
TOOT = "https://m.example/users/ana/statuses/"
SKEET = "at://did:plc:ana/app.bsky.feed.post/"


def status(id, **more):
    account = {"id": "7", "acct": "ana", "url": "https://m.example/@ana"}
    return {"id": id, "uri": TOOT + id, "account": account, "created_at": AT, "content": id} | more


def details(post):
    return post.get("reactions"), post.get("link_titles"), post.get("thread")


FORMATS = {
    "native": (
        {"user": "a", "ts": AT, "text": "hi", "thread": "1", "reactions": 12, "link_titles": ["T"]},
        (12, ["T"], "1"),
    ),
    "x v1": (
        {"id_str": str(X_ID), "created_at": AT, "text": "hi", "user": {"screen_name": "a"}}
        | {"favorite_count": "12", "in_reply_to_status_id_str": ROOT},
        (12, None, ROOT),
    ),
    "x v2": (
        {"id": str(X_ID), "text": "hi", "author_id": "7", "conversation_id": ROOT}
        | {"public_metrics": {"like_count": 12}, "entities": {"urls": [{"title": "T"}, {}]}},
        (12, ["T"], ROOT),
    ),
    "x v2, a first post": (
        {"id": str(X_ID), "text": "hi", "author_id": "7", "conversation_id": str(X_ID)},
        (None, None, None),
    ),
    "mastodon": (
        status("2", favourites_count=12, card={"title": "T"})
        | {"in_reply_to_id": "1", "in_reply_to_account_id": "7"},
        (12, ["T"], TOOT + "1"),
    ),
    "mastodon, a reply to a neighbour": (
        status("2", in_reply_to_id="1", in_reply_to_account_id="8")
        | {"mentions": [{"id": "8", "acct": "bo", "url": "https://m.example/@bo"}]},
        (None, None, "https://m.example/users/bo/statuses/1"),
    ),
    "outbox": (
        {
            "type": "Create",
            "actor": "https://m.example/users/ana",
            "object": {"id": TOOT + "2", "published": AT, "to": "as:Public", "content": "hi"}
            | {"inReplyTo": TOOT + "1", "likes": {"totalItems": 12}},
        },
        (12, None, TOOT + "1"),
    ),
    "bluesky": (
        {
            "uri": SKEET + "3",
            "author": {"did": "did:plc:ana", "handle": "ana.example"},
            "likeCount": 12,
            "record": {"text": "hi", "createdAt": AT, "embed": {"external": {"title": "T"}}}
            | {"reply": {"root": {"uri": SKEET + "1"}, "parent": {"uri": SKEET + "2"}}},
        },
        (12, ["T"], SKEET + "1"),
    ),
    "misskey": (
        {"id": "9b", "createdAt": AT, "text": "hi", "cw": None, "visibility": "public"}
        | {"user": {"username": "aoi"}, "replyId": "9a", "reactions": {"👍": 10, ":wow:": 2}},
        (12, None, "9a"),
    ),
    "odd details": (
        status("2", favourites_count=[], card="none", in_reply_to_id={}),
        (None, None, None),
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_keeps_them_through_an_export(load, cli, tmp_path, monkeypatch, name):
    payload, expected = FORMATS[name]
    (post,) = load("posts.jsonl", json.dumps(payload))
    assert details(post) == expected
    monkeypatch.setenv("TAGYOSE_DB", str(tmp_path / "other.db"))
    assert load("export.jsonl", json.dumps(post)) == [post]


@pytest.mark.parametrize("likes", ["likes_count", "いいね", "Favorite Count"])
def test_a_table_gives_likes_and_conversations(load, likes):
    rows = f"{ROOT},{ROOT},a,first,1.2K\n{X_ID},{ROOT},b,second,\n"
    posts = load("posts.csv", f"tweet_id,conversation_id,user,text,{likes}\n{rows}")
    assert list(map(details, posts)) == [(1200, None, None), (None, None, ROOT)]


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ("1,204", 1204),
        ("1.204", 1204),
        ("12.0", 12),
        ("1,5k", 1500),
        ("３万", 30_000),
        ("-3", 0),
        ("1.250E+03", 1250),
    ],
)
def test_counts_are_read_as_collectors_write_them(cell, count):
    assert count_of(cell) == count


@given(st.text("0123456789,. kK万e-") | st.integers() | st.floats())
def test_any_cell_gives_a_count_in_range(cell):
    assert 0 <= count_of(cell) <= MAX_REACTIONS


def test_a_shared_slack_message_is_no_link_card():
    message = {
        "ts": "1.0",
        "user": "U1",
        "text": "see",
        "reactions": [{"count": 3, "users": ["U2"]}, {"count": 2}],
        "attachments": [{"title": "Notes"}, {"title": "Salaries", "is_msg_unfurl": True}, {}],
    }
    record = read_message(message, "C1")
    assert (record.reactions, record.link_titles) == (5, ("Notes",))


def test_a_remote_thread_that_is_listed_newest_first_is_joined(load):
    def remote(id, **more):
        return status(id, uri=f"https://far.example/objects/x{id}", **more)

    page = [remote("3", in_reply_to_id="2"), remote("2", in_reply_to_id="1"), remote("1")]
    threads = {post["text"]: post.get("thread") for post in load("page.json", json.dumps(page))}
    root = "https://far.example/objects/x1"
    assert threads == {"1": None, "2": root, "3": root}


def test_replies_name_the_first_post_in_any_order_of_arrival(workspace):
    for attempt, order in enumerate(permutations(range(4))):
        network = f"net{attempt}"
        for n in order:
            thread = str(n - 1) if n else None
            writer.save(workspace.store, [Record(network, str(n), "a", TS, "hi", thread=thread)])
        query = "SELECT thread FROM posts WHERE network = ? ORDER BY source_id"
        assert [t for (t,) in workspace.store.execute(query, [network])] == [None, "0", "0", "0"]


def test_copies_of_a_post_end_in_one_state_in_any_order(workspace):
    for id, order in enumerate(permutations(range(4))):
        bare = Record("slack", str(id), "a", TS, "old link")
        edited = replace(bare, text="new link", version=TS + 9)
        copies = [
            bare,
            replace(bare, reactions=4, link_titles=("The old\npage",)),
            edited,
            replace(edited, reactions=3, link_titles=("New",)),
        ]
        for n in order:
            writer.save(workspace.store, [copies[n]])
    states = workspace.store.execute("SELECT DISTINCT text, reactions, link_titles FROM posts")
    assert states.fetchall() == [("new link", 4, "New")]


def test_importing_again_fills_in_a_database_of_the_first_release(released_database, load):
    released_database.executescript(f"""
        INSERT INTO authors (id, network, handle) VALUES (1, 'x', '7');
        INSERT INTO posts (network, source_id, author, ts, text)
        VALUES ('x', '{X_ID}', 1, {TS}, 'hi');
    """)
    payload, expected = FORMATS["x v2"]
    (post,) = load("posts.jsonl", json.dumps(payload))
    assert details(post) == expected
