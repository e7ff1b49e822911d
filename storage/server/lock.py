"""Locks for serving, training and collecting. The system frees them however a process ends."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from ...core.errors import UserError

PATIENCE_SECONDS = 0.5  # `is_served` holds the lock for an instant too


def serving(database: Path, patience: float = PATIENCE_SECONDS) -> AbstractContextManager[None]:
    return _held(_path(database), patience, UserError("admin.already_serving", path=str(database)))


def collecting(database: Path) -> AbstractContextManager[None]:
    """So that passes which cron starts do not pile up behind a slow one."""
    refusal = UserError("follow.already_collecting", path=str(database))
    return _held(Path(f"{database.resolve()}.collecting.lock"), 0, refusal)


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


@contextmanager
def _held(path: Path, patience: float, refusal: UserError) -> Iterator[None]:
    lock = FileLock(path, mode=0o600)
    try:
        lock.acquire(patience)
    except Timeout:
        raise refusal from None
    try:
        yield
    finally:
        lock.release()
