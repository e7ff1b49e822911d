"""Background jobs whose last attempt failed, kept for `status` to show."""

from dataclasses import asdict, dataclass

from .store import Store


@dataclass(frozen=True)
class JobFailure:
    job: str
    cause: str
    attempts: int
    retry_at: float


def failures(store: Store) -> dict[str, JobFailure]:
    rows = store.execute("SELECT job, cause, attempts, retry_at FROM troubles")
    return {row[0]: JobFailure(*row) for row in rows}


def record_failure(store: Store, trouble: JobFailure) -> None:
    with store.transaction():
        store.tables.table("troubles").upsert(asdict(trouble), pk="job")


def clear_failure(store: Store, job: str) -> None:
    if job in failures(store):  # most runs have nothing to clear, and need not take the write lock
        store.execute("DELETE FROM troubles WHERE job = ?", [job])
