"""Each network's own formats. The files are made up, in the shapes that the networks write."""

import gzip
import io
import json
import zipfile

import pytest

ID = "1234567890123456789"
AT = "2020-03-02T09:30:00+00:00"
V1 = {
    "id": 1234567890123456800,
    "id_str": ID,
    "created_at": "Mon Mar 02 09:30:00 +0000 2020",
    "full_text": "Q&amp;A #野球",
}
AUTHOR = {"user": {"screen_name": "ana", "id_str": "7"}}
V2 = {"id": ID, "created_at": "2020-03-02T09:30:00.000Z", "text": "Q&amp;A #野球", "author_id": "7"}
SCRIPT = "window.YTD.tweets.part0 = " + json.dumps([{"tweet": V1}], indent=2)


def zipped(files, flagged=True):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    data = buffer.getvalue()
    for signature, place in () if flagged else ((b"PK\3\4", 3), (b"PK\1\2", 5)):
        first, *rest = data.split(signature)
        data = signature.join([first, *(part[:place] + b"\0" + part[place + 1 :] for part in rest)])
    return data


def essentials(posts):
    return [(post["id"], post["user"], post["ts"], post["text"], post["tags"]) for post in posts]


X_FILES = {
    "search.json": json.dumps(
        {"statuses": [V1 | AUTHOR, {**V1, **AUTHOR, "retweeted_status": V1}]}
    ),
    "stream.jsonl.gz": gzip.compress(json.dumps(V1 | AUTHOR).encode()),
    "page.jsonl": json.dumps(
        {"data": [V2], "includes": {"users": [{"id": "7", "username": "ana"}]}}
    ),
    "flat.jsonl": json.dumps(V2 | {"author": {"id": "7", "username": "ana"}}),
    "archive.zip": zipped(
        {
            "data/tweets.js": SCRIPT,
            "data/account.js": 'window.YTD.account.part0 = [{"account": {"username": "ana"}}]',
            "data/direct-messages.js": 'window.YTD.direct_messages.part0 = [{"text": "secret"}]',
        }
    ),
}


@pytest.mark.parametrize("name", X_FILES)
def test_every_form_of_x_gives_the_same_post(load, name):
    (post,) = posts = load(name, X_FILES[name])
    assert essentials(posts) == [(ID, "ana", AT, "Q&A #野球", ["野球"])]
    assert post["url"] == f"https://x.com/ana/status/{ID}"


def test_a_post_that_arrives_in_several_formats_is_stored_once(load):
    for name, content in X_FILES.items():
        load(name, content)
    table = f"tweet link,time,text\nhttps://twitter.com/ANA/status/{ID},2020-03-02 09:30,Q&A #野球"
    assert len(load("table.csv", table)) == 1
    assert "1 already known" in load.run.out


def test_a_lone_archive_file_asks_for_its_author(load):
    assert load("tweets.js", SCRIPT, code=1) == []
    assert "--user" in load.run.err
    assert load("tweets.js", SCRIPT, "--user", "@ana")[0]["user"] == "ana"


def test_of_a_mastodon_outbox_only_public_posts_count(load):
    def activity(number, to):
        note = {
            "id": f"https://m.example/users/ana/statuses/{number}",
            "type": "Note",
            "published": "2020-03-02T09:30:00Z",
            "attributedTo": "https://m.example/users/ana",
            "to": [to],
            "content": '<p>a &lt;b&gt; <a href="https://m.example/tags/cat">#<span>cat</span></a></p>',
        }
        return {"type": "Create", "actor": note["attributedTo"], "to": [to], "object": note}

    items = [
        activity(1, "https://www.w3.org/ns/activitystreams#Public"),
        activity(2, "https://m.example/users/ana/followers"),
        {
            "type": "Announce",
            "actor": "https://m.example/users/ana",
            "object": "https://b.example/1",
        },
    ]
    (post,) = load("outbox.json", json.dumps({"type": "OrderedCollection", "orderedItems": items}))
    assert essentials([post])[0][1:] == ("ana@m.example", AT, "a <b> #cat", ["cat"])
    assert "1 skipped: private" in load.run.out
    assert "1 skipped: reposts" in load.run.out


def test_of_a_bluesky_feed_reposts_are_skipped(load):
    post = {
        "uri": "at://did:plc:abc/app.bsky.feed.post/3k",
        "author": {"did": "did:plc:abc", "handle": "ana.example"},
        "record": {"text": "hello #sky", "createdAt": "2020-03-02T09:30:00Z"},
    }
    repost = {
        "post": post | {"uri": post["uri"] + "2"},
        "reason": {"$type": "app.bsky.feed.defs#reasonRepost", "by": post["author"]},
    }
    posts = load("feed.json", json.dumps({"feed": [{"post": post}, repost]}))
    assert essentials(posts) == [(post["uri"], "ana.example", AT, "hello #sky", ["sky"])]


def test_the_same_id_and_handle_on_two_networks_stay_apart(load, workspace):
    load("search.json", X_FILES["search.json"])
    assert (
        len(load("own.jsonl", json.dumps({"id": ID, "user": "ana", "ts": AT, "text": "other"})))
        == 2
    )
    assert workspace.store.scalar("SELECT count(*) FROM authors") == 2


def said(text, ts="1583141400.000100", **more):
    return {"type": "message", "user": "U1", "ts": ts, "text": text, **more}


EXPORT = {
    "channels.json": [{"id": "C1", "name": "雑談"}],
    "users.json": [{"id": "U1", "name": "ana", "team_id": "T1"}],
    "雑談/2020-03-02.json": [
        said("見て <https://example.com/#top> #猫 &amp; <#C1|>"),
        said("beep", "1583141401.000100", bot_id="B1"),
        said("joined", "1583141402.000100", subtype="channel_join"),
    ],
    "雑談/canvas_in_the_conversation.json": {"not": "messages"},
    "FC:F1:notes/2020-03-02.json": [said("a comment on a canvas")],
}


@pytest.mark.parametrize("flagged", [True, False])
def test_a_slack_export_with_japanese_channels_and_canvases(load, flagged):
    (post,) = load("export.zip", zipped(EXPORT, flagged))
    assert (post["channel"], sorted(post["tags"])) == ("雑談", ["猫", "雑談"])
    assert post["text"] == "見て https://example.com/#top #猫 & <#C1>"
    assert load("export.zip", zipped(EXPORT, flagged)) == [post]


def test_an_exports_edit_and_deletion_records_apply(load):
    rows = [
        said("first"),
        said("second", "1583141500.0", subtype="message_changed", original_ts="1583141400.000100"),
        said("regretted", "1583141600.0"),
        said("", "1583141700.0", subtype="message_deleted", original_ts="1583141600.0"),
    ]
    posts = load("export.zip", zipped(EXPORT | {"雑談/2020-03-02.json": rows}))
    assert [post["text"] for post in posts] == ["second"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("deep.json", "[" * 100_000, "nested more than"),
        ("long.jsonl", json.dumps({"user": "a", "ts": AT, "text": "x" * 100_001}), "longer than"),
        (
            "future.jsonl",
            json.dumps({"user": "a", "ts": "2999-01-01", "text": "x"}),
            "in the future",
        ),
        ("cut.zip", X_FILES["archive.zip"][:-30], "damaged or incomplete"),
        ("bomb.zip", zipped({"posts.jsonl": " " * (60 << 20)}), "times its size"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused_with_its_cause(load, name, content, cause):
    assert load(name, content, code=1) == []
    assert cause in load.run.err
