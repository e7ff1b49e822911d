"""The digests that are out in Slack, which are updated when what they quote changes."""

import json
from collections.abc import Hashable, Iterable
from dataclasses import asdict, dataclass, fields
from typing import Literal

from ..database import IN_JSON_LIST, Store, json_list
from ..posts.reader import Reader


@dataclass(frozen=True)
class PostedDigest:
    """A row of `posted_digests`, where the schema explains each field."""

    key: str
    channel: str
    since: float
    until: float
    language: Literal["en", "ja"]
    made_narrowed: bool
    narrowed: bool
    audience_checked_at: float
    outline: str = ""
    quoted: str = "[]"
    shown: str = ""
    chart: str | None = None
    ts: str | None = None


_COLUMNS = ", ".join(f"d.{field.name}" for field in fields(PostedDigest))
_POSTED = "posted_digests d JOIN announcements a ON a.key = d.key AND a.done"


def save(store: Store, posted: PostedDigest) -> None:
    """Do it before the message is sent. It counts once its announcement is done."""
    with store.transaction():
        store.tables.table("posted_digests").upsert(asdict(posted), pk="key")


def newest_first(store: Store) -> list[PostedDigest]:
    rows = store.execute(f"SELECT {_COLUMNS} FROM {_POSTED} ORDER BY d.until DESC")
    return [PostedDigest(*row) for row in rows]


def note_outline(store: Store, key: str, outline: str, quoted: Iterable[int]) -> None:
    query = "UPDATE posted_digests SET outline = ?, quoted = ? WHERE key = ?"
    store.execute(query, [outline, json_list(quoted), key])


def note_ts(store: Store, key: str, ts: str) -> None:
    store.execute("UPDATE posted_digests SET ts = ? WHERE key = ?", [ts, key])


def note_shown(store: Store, key: str, shown: str) -> None:
    store.execute("UPDATE posted_digests SET shown = ? WHERE key = ?", [shown, key])


def delete(store: Store, key: str) -> None:
    store.execute("DELETE FROM posted_digests WHERE key = ?", [key])


def channels_checked_before(store: Store, ts: float) -> list[str]:
    """The channels with a digest whose readers have not been looked at since this time."""
    query = f"SELECT DISTINCT d.channel FROM {_POSTED} WHERE audience_checked_at < ?"
    return [channel for (channel,) in store.execute(query, [ts])]


def note_audience_check(store: Store, channel: str | None, at: float) -> None:
    """With no channel, for all of them. The time 0 asks for a check."""
    query = "UPDATE posted_digests SET audience_checked_at = ? WHERE channel = coalesce(?, channel)"
    store.execute(query, [at, channel])


def note_narrowed(store: Store, channel: str, narrowed: bool) -> None:
    store.execute("UPDATE posted_digests SET narrowed = ? WHERE channel = ?", [narrowed, channel])


def stored_posts(store: Store, ids: Iterable[int]) -> set[int]:
    """Those of these posts that are still stored, visible or not."""
    query = f"SELECT id FROM posts WHERE id {IN_JSON_LIST}"
    return {post for (post,) in store.execute(query, [json_list(ids)])}


def sources_version(reader: Reader) -> Hashable:
    """Changes with any quoted post, channel or drop. It is quick enough to poll."""
    digests = reader.store.execute(f"SELECT d.key, narrowed, quoted FROM {_POSTED}").fetchall()
    quoted = [json_list(post for _, _, ids in digests for post in json.loads(ids))]
    queries = (
        (f"SELECT id, text, link_titles FROM visible_posts WHERE id {IN_JSON_LIST}", quoted),
        (f"SELECT id FROM posts WHERE id {IN_JSON_LIST}", quoted),
        ("SELECT id, name FROM channels WHERE visible", ()),
        ("SELECT id FROM authors WHERE opted_out", ()),
        ("SELECT post FROM dropped_stories", ()),
    )
    return hash((*digests, *(tuple(reader.execute(*query)) for query in queries)))
