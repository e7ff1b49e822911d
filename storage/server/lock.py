"""The locks that a server and a training hold. The system frees them however a process ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from ...core.errors import UserError

PATIENCE_SECONDS = 0.5  # `is_served` holds the lock for an instant too


@contextmanager
def serving(database: Path, patience: float = PATIENCE_SECONDS) -> Iterator[None]:
    lock = FileLock(_path(database), mode=0o600)
    try:
        lock.acquire(patience)
    except Timeout:
        raise UserError("admin.already_serving", path=str(database)) from None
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
    except UserError:
        return True


def training(database: Path) -> BaseFileLock:
    """The lock that lets one process at a time change the models. Entering waits for the turn."""
    return FileLock(f"{database.resolve()}.training.lock", mode=0o600)


def _path(database: Path) -> Path:
    return Path(f"{database.resolve()}.lock")
