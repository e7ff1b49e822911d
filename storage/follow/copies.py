"""Each server's copies of the collected posts, and when to ask it about them again."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ..database import IN_JSON_LIST, Store, json_list
from ..posts import writer
from ..records import BLUESKY, MASTODON, MISSKEY
from .sources import Source

_NETWORKS = f"network IN ('{MASTODON}', '{MISSKEY}', '{BLUESKY}')"


@dataclass(frozen=True)
class Copy:
    """A row of `follow_copies`, whose schema explains the fields."""

    id: str
    ts: float
    post: int | None = None
    withheld: str | None = None
    account: str | None = None
    allows_untagged: bool = False
    tag: str | None = None
    feed: str | None = None
    check_at: float | None = None


def uri_hash(uri: str) -> str:
    """A URI names its author, and a withheld post's author has asked not to be kept."""
    return hashlib.blake2b(uri.encode(), digest_size=12).hexdigest()


def find(store: Store, source: Source, ids: Iterable[str]) -> dict[str, Copy]:
    rows = store.execute(
        "SELECT id, ts, post, withheld, account, allows_untagged, tag, feed, check_at"
        f" FROM follow_copies WHERE source = ? AND id {IN_JSON_LIST}",
        [source.id, json_list(ids)],
    )
    return {row[0]: Copy(*row) for row in rows}


def save(store: Store, source: Source, copy: Copy) -> None:
    store.execute(
        "INSERT OR REPLACE INTO follow_copies VALUES (:source, :id,"
        " :post, :withheld, :account, :allows_untagged, :tag, :feed, :ts, :check_at)",
        vars(copy) | {"source": source.id},
    )


def forget(store: Store, source: Source, id: str) -> None:
    store.execute("DELETE FROM follow_copies WHERE source = ? AND id = ?", [source.id, id])


def expire(store: Store, before: float) -> None:
    """Forget the copies that have been withheld since before this time."""
    store.execute("DELETE FROM follow_copies WHERE post IS NULL AND ts < ?", [before])


def is_withheld_elsewhere(store: Store, source: Source, uri: str) -> bool:
    query = "SELECT 1 FROM follow_copies WHERE withheld = ? AND +source != ?"
    return bool(store.scalar(query, [uri_hash(uri), source.id]))


def tags_elsewhere(store: Store, copy: Copy) -> set[str]:
    """The tags that are followed on any source, or for which one has a copy of the same post."""
    query = "SELECT tag FROM follow_tags UNION SELECT tag FROM follow_copies WHERE post = ?"
    return {tag for (tag,) in store.execute(query, [copy.post])}


def post_with_uri(store: Store, uri: str) -> int | None:
    """The id of the stored post, whether it was collected or imported."""
    return store.scalar(f"SELECT id FROM posts WHERE {_NETWORKS} AND source_id = ?", [uri])


def uris(store: Store, source: Source, ids: Iterable[str]) -> dict[str, str]:
    """The URIs of the stored ones of these posts, by the server's id."""
    rows = store.execute(
        "SELECT c.id, source_id FROM follow_copies c JOIN posts p ON p.id = post"
        f" WHERE source = ? AND c.id {IN_JSON_LIST}",
        [source.id, json_list(ids)],
    )
    return dict(rows)


def withdraw_post(store: Store, post: int) -> bool:
    """Delete a collected post, leaving no mark against its return. True if there was one."""
    query = "DELETE FROM posts WHERE id = (SELECT post FROM follow_copies WHERE post = ?)"
    return store.execute(query, [post]).rowcount > 0


def delete_post(store: Store, post: int) -> bool:
    """Delete a post for good. True if it was there."""
    row = store.execute("SELECT network, source_id FROM posts WHERE id = ?", [post]).fetchone()
    return bool(row) and writer.delete(store, *row)


def of_account(store: Store, source: Source, account: str) -> list[str]:
    """The ids of the copies of an author's posts that are stored."""
    query = "SELECT id FROM follow_copies WHERE source = ? AND account = ? AND post NOTNULL"
    return [id for (id,) in store.execute(query, [source.id, account])]


def missing_from_feed(store: Store, source: Source, now: float) -> list[str]:
    """The ids of the stored posts that a feed has stopped listing, and that are due for a check."""
    query = """SELECT id FROM follow_copies WHERE source = ? AND feed ISNULL AND post NOTNULL
        AND check_at <= ?"""
    return [id for (id,) in store.execute(query, [source.id, now])]


def uris_of_did(store: Store, source: Source, did: str) -> list[str]:
    """The URIs of a Bluesky account's posts: collected, imported or withheld."""
    rows = store.execute(
        f"SELECT source_id FROM posts WHERE network = '{BLUESKY}' AND source_id > :from"
        " AND source_id < :to UNION SELECT id FROM follow_copies WHERE source = :source"
        " AND id > :from AND id < :to",
        {"source": source.id, "from": f"at://{did}/", "to": f"at://{did}0"},  # "0" follows "/"
    )
    return [uri for (uri,) in rows]


def authors(store: Store, source: Source, tags: Collection[str], since: float) -> set[str]:
    """The server's ids for those who have used one of the tags since then, and allow more."""
    rows = store.execute(
        f"""SELECT DISTINCT account FROM uses u CROSS JOIN follow_copies c ON c.post = u.post
        WHERE u.tag {IN_JSON_LIST} AND u.ts >= ? AND +source = ? AND allows_untagged
        AND account NOTNULL AND +author NOT IN (SELECT id FROM authors WHERE opted_out)""",
        [json_list(tags), since, source.id],
    )
    return {account for (account,) in rows}


def count(store: Store, source: Source) -> int:
    """How many stored posts the source has a copy of."""
    return store.scalar("SELECT count(post) FROM follow_copies WHERE source = ?", [source.id])


def due(store: Store, source: Source, before: float, limit: int) -> list[str]:
    """The ids of the copies to ask about, longest overdue first."""
    query = (
        "SELECT id FROM follow_copies WHERE source = ? AND check_at < ? ORDER BY check_at LIMIT ?"
    )
    return [id for (id,) in store.execute(query, [source.id, before, limit])]


def schedule(store: Store, source: Source, ids: Iterable[str], check_at: float) -> None:
    query = f"UPDATE follow_copies SET check_at = ? WHERE source = ? AND id {IN_JSON_LIST}"
    store.execute(query, [check_at, source.id, json_list(ids)])


def make_due(store: Store, source: Source, account: str | None = None) -> None:
    """Ask about one author's stored posts at the next chance, or about every copy."""
    whose = "AND account = :account AND +post NOTNULL" if account else ""
    store.execute(
        f"UPDATE follow_copies SET check_at = 0 WHERE source = :source {whose} AND +check_at > 0",
        {"source": source.id, "account": account},
    )


def make_post_due(store: Store, source: Source, post: int | None) -> bool:
    """True if the source has a copy of the post."""
    query = "UPDATE follow_copies SET check_at = 0 WHERE +source = ? AND post = ?"
    return store.execute(query, [source.id, post]).rowcount > 0


def make_withheld_due(store: Store, source: Source, account: str) -> None:
    store.execute(
        "UPDATE follow_copies SET check_at = 0"
        " WHERE source = ? AND account = ? AND +post IS NULL AND +check_at > 0",
        [source.id, account],
    )


def make_missing_due(
    store: Store, source: Source, feed: str, listed: Sequence[str], before: str | None, room: int
) -> None:
    """Ask about the copies that a page of the feed should have listed, and did not.

    A page with `room` to spare should have listed that many older ones, and an empty page all.
    """
    in_feed = "follow_copies INDEXED BY follow_copies_feed WHERE source = :source AND feed = :feed"
    store.execute(
        f"""UPDATE follow_copies SET check_at = 0, feed = NULL WHERE source = :source AND id IN (
            SELECT id FROM {in_feed} AND id >= :lowest AND id < :before
            AND id NOT IN (SELECT value FROM json_each(:listed))
            UNION ALL
            SELECT * FROM (SELECT id FROM {in_feed} AND id < :lowest ORDER BY id DESC LIMIT :room)
        )""",
        {"source": source.id, "feed": feed, "listed": json_list(listed), "room": max(room, 0)}
        | {"lowest": min(listed, default=""), "before": before or "~"},
    )


def post_ids(store: Store, source: Source) -> set[int]:
    """The stored posts that the source has a copy of."""
    query = "SELECT post FROM follow_copies WHERE source = ? AND post NOTNULL"
    return {post for (post,) in store.execute(query, [source.id])}


def posts_brought_by(
    store: Store, source: Source, tags: Collection[str], authors: Collection[str]
) -> set[int]:
    """The source's posts that have one of the tags, or are untagged posts by one of the authors."""
    rows = store.execute(
        f"""SELECT post FROM follow_copies c WHERE source = ? AND post NOTNULL AND (
            EXISTS (SELECT 1 FROM uses u WHERE u.post = c.post AND +u.tag {IN_JSON_LIST})
            OR tag {IN_JSON_LIST}
            OR (tag ISNULL AND account {IN_JSON_LIST})
        )""",
        [source.id, json_list(tags), json_list(tags), json_list(authors)],
    )
    return {post for (post,) in rows}


def release_posts(store: Store, source: Source, posts: Sequence[int]) -> int:
    """Forget the source's copies, and delete the posts that no other has. Returns how many."""
    chosen = json_list(posts)
    with store.transaction():
        query = f"DELETE FROM follow_copies WHERE +source = ? AND post {IN_JSON_LIST}"
        store.execute(query, [source.id, chosen])
        return store.execute(
            f"DELETE FROM posts WHERE id {IN_JSON_LIST}"
            " AND NOT EXISTS (SELECT 1 FROM follow_copies WHERE post = posts.id)",
            [chosen],
        ).rowcount
