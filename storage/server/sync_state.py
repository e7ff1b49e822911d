"""The channels that the bot is in, and what has been read of each."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from ..database import Store, json_list
from ..records import SLACK


@dataclass(frozen=True)
class Followed:
    channel: str
    backfill_before: float | None
    glanced_at: float
    reviewed_at: float
    rescan_before: float | None
    rescanned_at: float


class ThreadSummary(NamedTuple):
    replies: int
    latest_reply: float


def followed(store: Store) -> list[Followed]:
    query = """SELECT channel, backfill_before, glanced_at, reviewed_at, rescan_before, rescanned_at
        FROM followed"""
    return [Followed(*row) for row in store.execute(query)]


def follow_only(store: Store, channels: Collection[str], now: float) -> None:
    """Forget channels that the bot has left, so that it reads them whole if it is invited back."""
    if {row.channel for row in followed(store)} == set(channels):
        return
    given = {"channels": json_list(channels), "now": now}
    with store.transaction():
        store.execute(
            "DELETE FROM followed WHERE channel NOT IN (SELECT value FROM json_each(:channels))",
            given,
        )
        store.execute(
            "INSERT OR IGNORE INTO followed"
            " (channel, backfill_before, glanced_at, reviewed_at, rescanned_at)"
            " SELECT value, :now, :now, :now, :now FROM json_each(:channels)",
            given,
        )


def unfollow(store: Store, channel: str) -> None:
    store.execute("DELETE FROM followed WHERE channel = ?", [channel])


def is_stored_channel(store: Store, channel: str) -> bool:
    return bool(store.scalar("SELECT 1 FROM channels WHERE id = ?", [channel]))


def note_rescan(store: Store, channel: str, before: float | None, at: float) -> None:
    query = "UPDATE followed SET rescan_before = ?, rescanned_at = ? WHERE channel = ?"
    store.execute(query, [before, at, channel])


def note_backfill(store: Store, channel: str, before: float | None) -> None:
    store.execute("UPDATE followed SET backfill_before = ? WHERE channel = ?", [before, channel])


def note_check(store: Store, channel: str, at: float, *, reviewed: bool) -> None:
    store.execute(
        "UPDATE followed SET glanced_at = :at, reviewed_at = iif(:reviewed, :at, reviewed_at)"
        " WHERE channel = :channel",
        {"channel": channel, "at": at, "reviewed": reviewed},
    )


def thread_summary(store: Store, channel: str, ts: str) -> ThreadSummary | None:
    query = "SELECT replies, latest_reply FROM threads WHERE channel = ? AND ts = ?"
    row = store.execute(query, [channel, ts]).fetchone()
    return row and ThreadSummary(*row)


def note_thread(store: Store, channel: str, ts: str, summary: ThreadSummary) -> None:
    store.execute(
        "INSERT OR REPLACE INTO threads SELECT channel, ?, ?, ? FROM followed WHERE channel = ?",
        [ts, *summary, channel],
    )


def top_level(store: Store, channel: str, since: float, until: float) -> set[str]:
    """The `ts` of each stored message of a period that is not a reply."""
    return _timestamps(store, channel, "thread IS NULL AND ts >= ? AND ts < ?", since, until)


def has_post_before(store: Store, channel: str, ts: float) -> bool:
    return bool(store.scalar("SELECT 1 FROM posts WHERE channel = ? AND ts < ?", [channel, ts]))


def next_top_level(store: Store, channel: str, after: float) -> float | None:
    """The time of the first stored message after this time that is not a reply."""
    query = "SELECT ts FROM posts WHERE channel = ? AND ts > ? AND thread IS NULL ORDER BY ts"
    return store.scalar(query, [channel, after])


def replies(store: Store, channel: str, thread: str) -> set[str]:
    return _timestamps(store, channel, "thread = ?", thread)


def threads_started(store: Store, channel: str, since: float, until: float) -> dict[str, float]:
    """The threads begun in a period that have stored replies, with the time of the newest."""
    query = """SELECT thread, max(ts) FROM posts INDEXED BY posts_thread
        WHERE channel = ? AND thread >= ? AND thread < ? GROUP BY thread"""
    return dict(store.execute(query, [channel, stamp(since), stamp(until)]))


def threads_active(store: Store, channel: str, since: float) -> set[str]:
    query = """SELECT DISTINCT thread FROM posts INDEXED BY posts_channel
        WHERE channel = ? AND ts >= ? AND thread NOT NULL"""
    return {thread for (thread,) in store.execute(query, [channel, since])}


def newest_post(store: Store) -> float | None:
    """The time of the newest post in any followed channel."""
    return store.scalar(
        "SELECT max((SELECT max(ts) FROM posts WHERE channel = f.channel)) FROM followed f"
    )


def stamp(time: float) -> str:
    """A time as Slack spells it, which also sorts as text."""
    return f"{time:017.6f}"


def _timestamps(store: Store, channel: str, condition: str, *parameters: object) -> set[str]:
    query = f"SELECT source_id FROM posts WHERE +network = ? AND channel = ? AND {condition}"
    rows = store.execute(query, [SLACK, channel, *parameters])
    return {id.removeprefix(f"{channel}/") for (id,) in rows if id.startswith(f"{channel}/")}
