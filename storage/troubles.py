"""Background jobs whose last attempt failed, kept for `status` to show."""

from dataclasses import asdict, dataclass

from .store import Store


@dataclass(frozen=True)
class Trouble:
    job: str
    cause: str
    attempts: int
    retry_at: float


def current(store: Store) -> dict[str, Trouble]:
    rows = store.sql("SELECT job, cause, attempts, retry_at FROM troubles")
    return {row[0]: Trouble(*row) for row in rows}


def note(store: Store, trouble: Trouble) -> None:
    with store.writing():
        store.tables.table("troubles").upsert(asdict(trouble), pk="job")


def clear(store: Store, job: str) -> None:
    if job in current(store):  # most runs have nothing to clear, and need not take the write lock
        store.sql("DELETE FROM troubles WHERE job = ?", [job])
