"""Posts from X: its archives, and API v1.1 and v2."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...core.problems import Problem
from ..records import Record, Skip, X
from .items import FileProblem, Options

_REPOST = re.compile(r"RT @\w+(:|\s)")
_SNOWFLAKE_EPOCH = 1_288_834_974.657


@dataclass(frozen=True)
class Archive:
    """What an archive keeps apart from its posts."""

    owner: Mapping[str, Any] = field(default_factory=dict)
    long_texts: Mapping[int, str] = field(default_factory=dict)  # by the second of posting


def is_post(value: Mapping[str, Any]) -> bool:
    if "id_str" in value and "created_at" in value:
        return "text" in value or "full_text" in value
    marks = ("edit_history_tweet_ids", "referenced_tweets", "public_metrics", "author_id")
    if not ({"id", "text", "created_at"} <= value.keys() and any(mark in value for mark in marks)):
        return False
    return str(value["id"]).isdigit()


def read_post(
    tweet: Mapping[str, Any],
    options: Options,
    users: Mapping[str, Any],
    archive: Archive | None,
) -> Record | Skip:
    """`users` are the authors that a page of API v2 lists beside its posts, by id."""
    longer = tweet.get("note_tweet") or tweet.get("extended_tweet") or tweet
    text = longer.get("full_text") or longer.get("text") or ""
    references = tweet.get("referenced_tweets") or ()
    if (
        tweet.get("retweeted_status")
        or any(reference["type"] in ("retweeted", "reposted") for reference in references)
        or is_repost(text)
    ):
        return Skip.REPOST

    author = tweet.get("user") or tweet.get("author") or users.get(tweet.get("author_id", ""))
    author = author or (archive.owner if archive else {})
    if author.get("protected") and not archive:  # an archive is its owner's to share
        return Skip.PRIVATE
    handle = author.get("screen_name") or author.get("username") or tweet.get("username")
    user = handle or tweet.get("author_id") or author.get("id_str") or options.user
    if not user:
        raise (FileProblem if archive else Problem)("importing.no_author")

    id = str(tweet.get("id_str") or tweet["id"])
    ts = options.dates.parse(tweet["created_at"])
    if archive and "…" in text:
        text = archive.long_texts.get(int(ts), text)
    first = _first_id(tweet) or id
    return Record(
        network=X,
        id=first,
        user=str(user),
        name=author.get("name") or author.get("accountDisplayName") or None,
        ts=ts,
        text=unescaped(text),
        url=address(id, handle or (user if user == options.user else None)),
        version=0 if first == id else ts,
    )


def is_repost(text: str) -> bool:
    return _REPOST.match(text) is not None


def unescaped(text: str) -> str:
    """X escapes these three characters and no others."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def address(id: str, handle: str | None) -> str:
    known = handle and re.fullmatch(r"\w{1,15}", handle, re.A)
    return f"https://x.com/{handle if known else 'i/web'}/status/{id}"


def issued_near(id: str, ts: float) -> bool:
    """Whether this is an id that X gave out within two days of `ts`: its ids contain their time."""
    if not (id.isdecimal() and 16 <= len(id) <= 19):
        return False
    return abs((int(id) >> 22) / 1_000 + _SNOWFLAKE_EPOCH - ts) < 2 * 86_400


def _first_id(tweet: Mapping[str, Any]) -> str | None:
    """Each edit of a post has an id of its own, and names the first."""
    if versions := tweet.get("edit_history_tweet_ids"):
        return str(min(map(int, versions)))
    return tweet.get("edit_info", {}).get("edit", {}).get("initialTweetId")
