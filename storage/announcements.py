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
    row = store.execute(query, [key]).fetchone()
    return row and Attempt(*row)


def record_attempt(store: Store, key: str, attempt: Attempt) -> None:
    row = {"key": key, "channel": attempt.channel, "attempted_at": attempt.at, "done": attempt.done}
    with store.transaction():
        store.tables.table("announcements").upsert(row, pk="key")


def delete_attempt(store: Store, key: str) -> None:
    store.execute("DELETE FROM announcements WHERE key = ?", [key])
