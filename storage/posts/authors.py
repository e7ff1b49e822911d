"""What is held about a person, and taking it away: opting out, erasure and expiry."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from ...core.errors import UserError
from ..database import IN_JSON_LIST, Parameters, Store, json_list
from . import opt_outs
from .writer import CASELESS_HANDLES

POSTS_PER_TRANSACTION = 500

_ACCOUNTS = "SELECT id, network, handle, opted_out, name FROM authors"


@dataclass(frozen=True)
class Account:
    id: int
    network: str
    handle: str
    opted_out: bool
    name: str | None


def accounts(store: Store, handle: str, network: str | None = None) -> list[Account]:
    """Everyone with this handle, or else with this alias, on one network or on any."""
    named = """handle = :handle OR (
        network IN (SELECT value FROM json_each(:caseless)) AND handle = :handle COLLATE NOCASE)"""
    aliased = "id IN (SELECT author FROM author_aliases WHERE alias = :handle)"
    parameters = {"network": network, "handle": handle, "caseless": json_list(CASELESS_HANDLES)}

    def where(condition: str) -> list[Account]:
        query = f"{_ACCOUNTS} WHERE network = coalesce(:network, network) AND ({condition})"
        return [Account(*row) for row in store.execute(f"{query} ORDER BY network", parameters)]

    return where(named) or where(aliased)


def by_id(store: Store, ids: Iterable[int]) -> dict[int, Account]:
    rows = store.execute(f"{_ACCOUNTS} WHERE id {IN_JSON_LIST}", [json_list(ids)])
    return {row[0]: Account(*row) for row in rows}


def handles_like(store: Store, text: str, limit: int) -> list[str]:
    """The handles of those with this name, or with this handle in another letter case."""
    query = "SELECT handle FROM authors WHERE ? COLLATE NOCASE IN (name, handle) LIMIT ?"
    return [handle for (handle,) in store.execute(query, [text, limit])]


def get_or_create(store: Store, handle: str, network: str) -> Account:
    """The account, added if it has no posts yet, so that its owner's choice can be kept."""
    with store.transaction():
        if not accounts(store, handle, network):
            store.execute("INSERT INTO authors (network, handle) VALUES (?, ?)", [network, handle])
        return accounts(store, handle, network)[0]


def post_stats(store: Store, account: Account) -> tuple[int, float | None]:
    """How many of their posts are stored, hidden ones too, and the time of the oldest."""
    query = "SELECT count(*), min(ts) FROM posts WHERE author = ?"
    return store.execute(query, [account.id]).fetchone()


def begin_erasure(store: Store, account: Account, now: float) -> None:
    """Opt them out, delete their name and mark their posts for `finish_erasures` to delete.

    The posts are out of every answer from here on. The handle and its aliases stay, to keep it so.
    """
    with store.transaction():
        opt_outs.begin(store, account.id, now)
        store.execute(
            """UPDATE authors SET name = NULL, erased_until = max(
                :now, coalesce((SELECT max(ts) FROM posts WHERE author = :id), 0)
            ) WHERE id = :id""",
            {"now": now, "id": account.id},
        )
        store.execute("DELETE FROM corrections WHERE author = ?", [account.id])


def finish_erasures(store: Store) -> int:
    """Delete the posts that are marked for erasure. Returns how many there were."""
    return _delete(
        store,
        "SELECT p.id FROM authors a CROSS JOIN posts p"
        " WHERE a.erased_until NOT NULL AND p.author = a.id AND p.ts <= a.erased_until",
    )


def expire(store: Store, before: float) -> int:
    """Delete everyone's posts from before this time."""
    return _delete(store, "SELECT id FROM posts WHERE ts < ?", [before])


def checkpoint_wal(store: Store) -> None:
    """Deleted rows are overwritten in the database, but linger in its log until that is emptied."""
    store.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def purge(store: Store) -> None:
    """Delete the database file, unless another connection has it open."""
    store.execute("PRAGMA busy_timeout = 0")
    try:  # leaving WAL mode removes the log files, and only a sole connection can do it
        store.execute("PRAGMA journal_mode = DELETE").fetchall()
    except sqlite3.OperationalError as error:
        raise UserError("consent.purge_busy", path=str(store.path)) from error
    store.close()
    store.path.resolve().unlink()


def _delete(store: Store, chosen: str, parameters: Parameters = ()) -> int:
    query = f"DELETE FROM posts WHERE id IN ({chosen} LIMIT {POSTS_PER_TRANSACTION})"
    deleted = 0
    while (count := store.execute(query, parameters).rowcount) == POSTS_PER_TRANSACTION:
        deleted += count
        store.yield_to_writers()
    return deleted + count
