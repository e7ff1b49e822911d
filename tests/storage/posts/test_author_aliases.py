"""An author stays one person across handles, and so does their opt-out."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tagyose import storage


def bluesky(number, handle, did="did:plc:ana"):
    record = {"text": f"post {number}", "createdAt": f"2020-03-0{number}T09:30:00Z"}
    uri = f"at://{did}/app.bsky.feed.post/{number}"
    return json.dumps({"uri": uri, "author": {"did": did, "handle": handle}, "record": record})


def test_a_change_of_handle_makes_no_second_author(load):
    load("old.json", bluesky(1, "ana.example"))
    assert [p["user"] for p in load("new.json", bluesky(2, "ana.test"))] == ["ana.example"] * 2


@pytest.mark.parametrize("command", ["optout", "forget"])
@pytest.mark.parametrize("name", ["ana.example", "ana.test", "did:plc:ana"])
def test_an_opt_out_under_any_name_holds_for_all(cli, load, command, name):
    load("old.jsonl", bluesky(1, "ana.example") + "\n" + bluesky(2, "ana.test"))
    cli(command, name)
    assert load("new.json", bluesky(3, "third.example")) == []
    table = "url,date,text\nhttps://bsky.app/profile/ana.test/post/4,2020-03-04,hello\n"
    assert load("table.csv", table) == []


def test_a_handle_that_passes_to_someone_else_takes_no_opt_out_along(cli, load):
    load("old.json", bluesky(1, "ana.example"))
    cli("optout", "ana.example")
    (post,) = load("new.json", bluesky(2, "ana.example", did="did:plc:ben"))
    assert post["user"] == "did:plc:ben"


@pytest.mark.parametrize(
    ("network", "handle", "later"),
    [
        ("bluesky", "ana.example", [bluesky(1, "ana.example"), bluesky(2, "ana.test")]),
        (
            "mastodon",
            "ana@social.m.example",
            [
                json.dumps(
                    {
                        "uri": "https://social.m.example/users/ana/statuses/1",
                        "account": {"acct": "ana@m.example"},
                        "created_at": "2020-03-02",
                        "content": "<p>hello</p>",
                    }
                )
            ],
        ),
    ],
)
def test_an_erasure_recorded_by_handle_alone_still_holds(load, workspace, network, handle, later):
    workspace.store.execute(
        "INSERT INTO authors (network, handle, opted_out, erased_until) VALUES (?, ?, 1, 1.7e9)",
        (network, handle),
    )
    assert load("later.jsonl", "\n".join(later)) == []
    assert f"{len(later)} skipped: by people who asked to be erased" in load.run.out


def test_the_upgrade_finds_each_authors_did_in_their_posts():
    files = sorted((Path(storage.__file__).parent / "schema").glob("*.sql"))
    with closing(sqlite3.connect(":memory:")) as database:
        for file in files:
            if file.stem.endswith("author_aliases"):
                database.executescript(
                    """INSERT INTO authors (id, network, handle) VALUES (7, 'bluesky', 'a.example');
                    INSERT INTO posts (network, source_id, author, ts, text)
                    VALUES ('bluesky', 'at://did:plc:ana/app.bsky.feed.post/1', 7, 1, 'hello')"""
                )
            database.executescript(file.read_text("utf-8"))
        assert database.execute("SELECT * FROM author_aliases").fetchall() == [("did:plc:ana", 7)]
