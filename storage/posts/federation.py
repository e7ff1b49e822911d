"""One post, once: Mastodon and Misskey servers show each other's posts, under the same URI."""

import re
from dataclasses import replace
from typing import NamedTuple

from ..database import Store
from ..records import MASTODON, MISSKEY, Record

FEDIVERSE = (MASTODON, MISSKEY)

_URI = re.compile(r"https?://")
_NOTE_URI = re.compile(r"https?://[^/]+/notes/(\w+)")
_SELECT = (
    "SELECT p.id, p.network, source_id, handle, opted_out"
    " FROM posts p JOIN authors a ON a.id = author"
)


class Identity(NamedTuple):
    post: int
    network: str
    id: str
    user: str
    opted_out: bool


def home_network(record: Record) -> str:
    """The network on which a post was written, whichever one's server showed it."""
    if record.network in FEDIVERSE and _URI.match(record.id):
        return MISSKEY if _NOTE_URI.fullmatch(record.id) else MASTODON
    return record.network


def as_stored(store: Store, record: Record) -> Record | None:
    """The record under the network, id and author of its stored copy, if that has another."""
    found = find(store, record) if record.network in FEDIVERSE else None
    if found and (found.network, found.id) != (record.network, record.id):
        return replace(record, network=found.network, id=found.id, user=found.user)
    return None


def find(store: Store, record: Record) -> Identity | None:
    """The stored post that is this one."""
    is_shared = record.network in FEDIVERSE and _URI.match(record.id)
    networks = FEDIVERSE if is_shared else (record.network, record.network)
    query = f"{_SELECT} WHERE p.network IN (?, ?) AND source_id = ? ORDER BY p.network != ?"
    if row := store.execute(query, [*networks, record.id, record.network]).fetchone():
        return Identity(*row)
    return _find_note(store, record) if home_network(record) == MISSKEY else None


def _find_note(store: Store, record: Record) -> Identity | None:
    """Misskey's export gives a note's id without its server, so match that id and the time.

    Two servers may make one id at one time. Where both notes have a URI, the username must agree.
    """
    note = record.id.rpartition("/")[2]
    rows = store.execute(
        f"""{_SELECT} WHERE ts BETWEEN :ts - 1 AND :ts + 1 AND +p.network IN (:one, :other)
        AND (+source_id = :note OR substr(source_id, -length(:path)) = :path)""",
        {"ts": record.ts, "note": note, "path": f"/notes/{note}"}
        | {"one": MASTODON, "other": MISSKEY},
    ).fetchall()
    for found in map(Identity._make, rows):
        if note in (record.id, found.id) or _username(found.user) == _username(record.user):
            return found
    return None


def _username(handle: str) -> str:
    return handle.lstrip("@").partition("@")[0].casefold()
