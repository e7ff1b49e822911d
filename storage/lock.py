"""The lock that a server holds on its database. The system frees it however the server ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..core.problems import Problem

PATIENCE_SECONDS = 0.5  # `is_served` holds the lock for an instant too


@contextmanager
def serving(database: Path, patience: float = PATIENCE_SECONDS) -> Iterator[None]:
    lock = FileLock(_path(database), mode=0o600)
    try:
        lock.acquire(patience)
    except Timeout:
        raise Problem("operation.already_serving", path=str(database)) from None
    try:
        yield
    finally:
        lock.release()


def is_served(database: Path) -> bool:
    if not _path(database).exists():
        return False
    try:
        with serving(database, patience=0):
            return False
    except Problem:
        return True


def _path(database: Path) -> Path:
    return Path(f"{database.resolve()}.lock")
