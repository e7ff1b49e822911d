"""Writing a long stream of batches, as fast as whoever else needs the database allows."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TypeVar

from .database import Store
from .server import lock

CACHE_KIB = 64 << 10  # holds the index pages that a transaction changes, so each is written once
MAX_TRANSACTION_SECONDS = 5.0  # well within the time that another command waits for the lock
PAUSE_SECONDS = 0.1  # the longest that a waiting writer sleeps before it tries again

T = TypeVar("T")


def write_all(store: Store, batches: Iterable[T], write: Callable[[T], object]) -> None:
    """Call `write` on each batch. If the process dies, the batches up to some point are stored.

    A commit writes out every index page that was touched, and in a large store each post touches
    its own. So batches share a transaction, unless a server runs: then its live messages come
    first, and each batch is followed by a pause in which they can take the lock.
    """
    pending = iter(batches)
    with _large_cache(store):
        for first in pending:
            if lock.is_served(store.path):
                started = time.monotonic()
                write(first)
                time.sleep(min(time.monotonic() - started, PAUSE_SECONDS))
            elif _write_together(store, chain([first], pending), write):
                time.sleep(PAUSE_SECONDS)


def _write_together(store: Store, batches: Iterator[T], write: Callable[[T], object]) -> bool:
    """Write batches in one transaction. True if it had to end before they did."""
    with store.transaction():
        deadline = time.monotonic() + MAX_TRANSACTION_SECONDS
        for batch in batches:
            write(batch)
            if time.monotonic() > deadline or lock.is_served(store.path):
                return True
    return False


@contextmanager
def _large_cache(store: Store) -> Iterator[None]:
    usual = store.scalar("PRAGMA cache_size")
    store.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
    try:
        yield
    finally:
        store.execute(f"PRAGMA cache_size = {usual}")
