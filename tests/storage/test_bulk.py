"""Long jobs share transactions only while nobody is waiting for short ones."""

import sqlite3
from contextlib import ExitStack, closing

import pytest

from tagyose.storage import bulk
from tagyose.storage.server import lock


@pytest.fixture
def store(workspace, monkeypatch):
    monkeypatch.setattr(bulk, "PAUSE_SECONDS", 0)
    workspace.store.execute("CREATE TABLE numbers (n)")
    return workspace.store


def committed(store):
    with closing(sqlite3.connect(store.path)) as other:
        return other.execute("SELECT count(*) FROM numbers").fetchone()[0]


def write_all(store, before_reading=lambda number: None):
    """Write four batches. Returns how many another connection saw as each was read."""
    seen = []

    def batches():
        for number in range(4):
            before_reading(number)
            seen.append(committed(store))
            yield number

    bulk.write_all(store, batches(), lambda number: store.insert_rows("numbers", [(number,)]))
    assert committed(store) == 4
    return seen


def test_batches_share_a_transaction_without_a_server(store):
    assert write_all(store) == [0, 0, 0, 0]


def test_each_batch_commits_once_a_server_has_started(store):
    with ExitStack() as server:
        seen = write_all(store, lambda n: n == 1 and server.enter_context(lock.serving(store.path)))
    assert seen == [0, 0, 2, 3]


def test_a_shared_transaction_ends_in_time(store, monkeypatch):
    monkeypatch.setattr(bulk, "MAX_TRANSACTION_SECONDS", -1)
    assert write_all(store) == [0, 1, 2, 3]


def test_an_interruption_leaves_the_connection_as_it_was(store):
    def interrupt(number):
        if number == 2:
            raise KeyboardInterrupt

    cache = store.scalar("PRAGMA cache_size")
    with pytest.raises(KeyboardInterrupt):
        write_all(store, interrupt)
    assert store.scalar("PRAGMA cache_size") == cache
    assert write_all(store) == [0, 0, 0, 0]


def test_more_rows_than_one_statement_holds_are_inserted_in_order(store):
    rows = [(number,) for number in range(1_001)]
    store.insert_rows("numbers (n)", rows)
    assert store.execute("SELECT n FROM numbers").fetchall() == rows
