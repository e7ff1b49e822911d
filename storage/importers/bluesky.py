"""Posts from Bluesky: feeds and search results."""

from collections.abc import Mapping
from typing import Any

from ..records import BLUESKY, Record, Skip
from .items import Options


def is_post(value: Mapping[str, Any]) -> bool:
    post = value.get("post", value)
    return isinstance(post, dict) and isinstance(post.get("record"), dict) and "uri" in post


def read_post(entry: Mapping[str, Any], options: Options) -> Record | Skip:
    """An entry of a feed, or a bare post. Python's client writes the keys in snake case."""
    if (entry.get("reason") or {}).get("by"):  # a pinned post has a reason too, but by nobody
        return Skip.REPOST
    post = entry.get("post", entry)
    record, author = post["record"], post["author"]
    if any(label.get("val") == "bot" for label in author.get("labels") or ()):
        return Skip.BOT
    # Everyone whose domain has lapsed shares this one handle.
    handle = author["did"] if author["handle"] == "handle.invalid" else author["handle"]
    account, *_, key = post["uri"].removeprefix("at://").split("/")
    return Record(
        network=BLUESKY,
        id=post["uri"],
        user=handle,
        name=author.get("displayName") or author.get("display_name") or None,
        ts=options.dates.parse(record.get("created_at") or record["createdAt"]),
        text=record["text"],
        tags=record.get("tags") or (),
        url=f"https://bsky.app/profile/{account}/post/{key}",
    )
