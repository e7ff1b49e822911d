"""One payload of a network's API, read into one record."""

import json

import pytest

from tagyose.storage.imports import bluesky, mastodon, misskey, x
from tagyose.storage.imports.dates import Dates
from tagyose.storage.imports.types import Options
from tagyose.storage.records import Skip

AT, TS = "2024-05-11T09:15:20Z", 1715418920.0
OPTIONS = Options(Dates(now=TS + 86_400))
X_ID = str((int(TS * 1000) - 1_288_834_974_657) << 22)

STATUS = {
    "uri": "https://social.m.example/users/ana/statuses/1",
    "account": {"acct": "ana", "url": "https://social.m.example/@ana", "display_name": None},
    "created_at": AT,
    "edited_at": None,
    "visibility": "public",
    "content": "<p>Tea &amp; <a href='https://m.example/tags/cake'>#<span>cake</span></a></p>",
}
SKEET = {
    "uri": "at://did:plc:ana/app.bsky.feed.post/3k",
    "author": {"did": "did:plc:ana", "handle": "ana.example"},
    "record": {"text": "hello", "createdAt": AT},
}
NOTE = {
    "id": "9abc",
    "createdAt": AT,
    "text": "着きました #読書会",
    "cw": None,
    "visibility": "public",
    "user": {"username": "aoi", "host": None},
}
V2 = {"id": X_ID, "text": "cut…", "author_id": "7"}


@pytest.mark.parametrize(
    ("acct", "user"), [("ana", "ana@social.m.example"), ("ana@m.example", "ana@m.example")]
)
def test_a_mastodon_author_is_their_acct(acct, user):
    account = STATUS["account"] | {"acct": acct, "username": "ana"}
    record = mastodon.read_status(STATUS | {"account": account}, OPTIONS)
    assert (record.user, record.ts, record.text) == (user, TS, "Tea & #cake")


@pytest.mark.parametrize(
    "content",
    [
        '<p class="quote-inline">RE: <a href="https://m.example/@b/1">link</a></p><p>Yes</p>',
        '<p>Yes<span class="quote-inline"><br/>RE: <a><span>https://</span>link</a></span></p>',
    ],
)
def test_the_link_that_stands_in_for_a_quote_is_dropped(content):
    assert mastodon.read_status(STATUS | {"content": content}, OPTIONS).text == "Yes"


@pytest.mark.parametrize("text", ["&#" + "9" * 5_000, "<![odd"], ids=["number", "section"])
def test_html_that_python_cannot_parse_stays_text(text):
    assert mastodon.read_status(STATUS | {"content": f"<p>{text}</p>"}, OPTIONS).text == text


@pytest.mark.parametrize("visibility", ["unlisted", "private", "direct", "limited", None])
def test_a_status_that_is_not_plainly_public_is_private(visibility):
    assert mastodon.read_status(STATUS | {"visibility": visibility}, OPTIONS) is Skip.PRIVATE


LABELS = [{"val": "!no-unauthenticated"}]


@pytest.mark.parametrize(
    "change",
    [
        {"author": SKEET["author"] | {"labels": LABELS}},
        {"labels": LABELS},
        {"record": SKEET["record"] | {"labels": {"values": LABELS}}},
    ],
)
def test_a_bluesky_post_for_logged_in_readers_only_is_private(change):
    assert bluesky.read_post(SKEET | change, OPTIONS) is Skip.PRIVATE


def test_a_bluesky_post_is_no_later_than_its_server_saw_it():
    record = {"text": "hello", "created_at": "2099-01-01T00:00:00Z"}
    assert bluesky.read_post(SKEET | {"record": record, "indexed_at": AT}, OPTIONS).ts == TS


def test_a_misskey_note_takes_its_address_from_its_server():
    record = misskey.read_note(NOTE, OPTIONS, "k.example")
    assert (record.user, record.id) == ("aoi@k.example", "https://k.example/notes/9abc")
    assert misskey.read_note(NOTE | {"text": None, "renoteId": "1"}, OPTIONS) is Skip.REPOST


@pytest.mark.parametrize(
    "change",
    [
        {"visibility": "home"},
        {"visibility": "specified"},
        {"visibility": None},
        {"localOnly": True},
        {"user": NOTE["user"] | {"requireSigninToViewContents": True}},
        {"user": NOTE["user"] | {"makeNotesHiddenBefore": TS + 1}},
        {"user": NOTE["user"] | {"makeNotesFollowersOnlyBefore": -3_600}},
    ],
)
def test_a_misskey_note_that_is_not_for_everyone_is_private(change):
    assert misskey.read_note(NOTE | change, OPTIONS) is Skip.PRIVATE


@pytest.mark.parametrize("word", ["tweet", "post"])
def test_api_v2_reads_the_same_under_its_old_and_new_names(word):
    first = str(int(X_ID) - 1)
    edited = V2 | {f"note_{word}": {"text": "whole"}, f"edit_history_{word}_ids": [first, X_ID]}
    assert x.is_post(edited)
    record = x.read_post(edited, OPTIONS, {}, None)
    assert (record.id, record.text, record.ts) == (first, "whole", TS)
    repost = V2 | {f"referenced_{word}s": [{"type": "reposted", "id": "1"}]}
    assert x.read_post(repost, OPTIONS, {}, None) is Skip.REPOST


def test_a_long_text_goes_to_its_own_post_among_those_of_one_second():
    archive = x.Archive(long_texts={int(TS): ["1/ Q&A on beans", "2/ Q&A on peas"]})
    assert archive.whole_text("1/ Q&A on… https://t.co/a", TS) == "1/ Q&A on beans"
    assert archive.whole_text("@ben 2/ Q&A on…", TS) == "2/ Q&A on peas"
    assert archive.whole_text("3/ Well…", TS) == "3/ Well…"


def test_a_field_of_the_wrong_type_is_named(load):
    assert load("statuses.jsonl", json.dumps(STATUS | {"tags": 5}), code=1) == []
    assert "line 1: tags is not valid" in load.run.err


def test_a_bad_post_in_a_long_document_is_named_by_its_line(load):
    rows = [json.dumps({"user": "a", "ts": AT, "text": f"post {n}"}) for n in range(1_100)]
    rows[1_050] = '{"user": "a", "ts": "someday", "text": "x"}'
    assert len(load("posts.json", '{"posts": [\n' + ",\n".join(rows) + "\n]}", code=1)) == 1_099
    assert "line 1052: “someday”" in load.run.err
