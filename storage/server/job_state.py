"""What background jobs remember: their failures, and messages that are posted only once."""

from dataclasses import asdict, dataclass

from ..database import Store


@dataclass(frozen=True)
class JobFailure:
    job: str
    cause: str
    attempts: int
    retry_at: float


def failures(store: Store) -> dict[str, JobFailure]:
    rows = store.execute("SELECT job, cause, attempts, retry_at FROM troubles")
    return {row[0]: JobFailure(*row) for row in rows}


def record_failure(store: Store, failure: JobFailure) -> None:
    with store.transaction():
        store.tables.table("troubles").upsert(asdict(failure), pk="job")


def clear_failure(store: Store, job: str) -> None:
    if job in failures(store):  # most runs have nothing to clear, and need not take the write lock
        store.execute("DELETE FROM troubles WHERE job = ?", [job])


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
