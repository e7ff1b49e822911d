"""The record of messages that must be posted only once."""

from dataclasses import dataclass

from .store import Store


@dataclass(frozen=True)
class Attempt:
    """Until it is `done`, nobody knows whether Slack posted the message."""

    channel: str
    at: float
    done: bool


def last_attempt(store: Store, key: str) -> Attempt | None:
    query = "SELECT channel, attempted_at, done FROM announcements WHERE key = ?"
    row = store.sql(query, [key]).fetchone()
    return row and Attempt(*row)


def note(store: Store, key: str, attempt: Attempt) -> None:
    row = {"key": key, "channel": attempt.channel, "attempted_at": attempt.at, "done": attempt.done}
    with store.writing():
        store.tables.table("announcements").upsert(row, pk="key")


def withdraw(store: Store, key: str) -> None:
    store.sql("DELETE FROM announcements WHERE key = ?", [key])
