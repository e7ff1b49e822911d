"""Knows an author again under another handle, so that their opt-out or erasure still holds.

A post's id holds a key that outlasts the handle: on Bluesky the DID, and on Mastodon and Misskey
the name at the server's own host, which need not be the handle's domain. An author keeps the
network and handle under which they were first stored. The key and every later handle are aliases.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ..database import Store
from ..records import BLUESKY, Record
from .federation import FEDIVERSE, as_stored, home_network

NETWORKS = (BLUESKY, *FEDIVERSE)

_DID = re.compile(r"at://(did:[^/]+)/")
_HOST = re.compile(r"https?://([^/:]+)/")


class _Match(NamedTuple):
    id: int
    network: str
    handle: str
    opted_out: bool
    did: str | None


def with_stored_handles(store: Store, records: Iterable[Record]) -> list[Record]:
    """The records, each under the network and handle that the store has for its author."""
    handles: dict[tuple[str, str, str], tuple[str, str]] = {}
    resolved = []
    for record in records:
        if record.network in NETWORKS and (stored := as_stored(store, record)):
            record = stored
        elif record.network in NETWORKS:
            identity = home_network(record), record.user, _lasting_key(record)
            if identity not in handles:
                handles[identity] = _resolve(store, *identity)
            network, user = handles[identity]
            if (network, user) != (record.network, record.user):
                record = replace(record, network=network, user=user)
        resolved.append(record)
    return resolved


def _lasting_key(record: Record) -> str:
    if record.network == BLUESKY and (did := _DID.match(record.id)):
        return did[1]
    if record.network in FEDIVERSE and "@" in record.user and (host := _HOST.match(record.id)):
        return f"{record.user.partition('@')[0]}@{host[1]}"
    return record.user


def _resolve(store: Store, network: str, handle: str, key: str) -> tuple[str, str]:
    """The stored network and handle of this author, who is added if new."""
    by_handle = _matches(store, network, handle)
    if key.startswith("did:") and any(match.did not in (None, key) for match in by_handle):
        handle, by_handle = key, []  # the handle was someone else's before
    if matches := by_handle + _matches(store, network, key):
        # Each handle of a person may have been stored as an author. An opt-out of any one holds.
        id, network, stored, *_ = max(matches, key=lambda match: match.opted_out)
    else:
        added = store.execute(
            "INSERT INTO authors (network, handle) VALUES (?, ?)", (network, handle)
        )
        id, stored = added.lastrowid, handle
    aliases = {name for name in (handle, key) if name.lower() != stored.lower()}
    store.executemany(
        "INSERT OR IGNORE INTO author_aliases (alias, author) VALUES (?, ?)",
        [(alias, id) for alias in aliases],
    )
    return network, stored


def _matches(store: Store, network: str, name: str) -> list[_Match]:
    """The authors with this handle or alias. An author with it as their handle comes first."""
    one, other = FEDIVERSE if network in FEDIVERSE and "@" in name else (network, network)
    rows = store.execute(
        """SELECT id, network, handle, opted_out, (
            SELECT alias FROM author_aliases WHERE author = authors.id AND alias LIKE 'did:%'
        ) FROM authors WHERE +network IN (:one, :other) AND id IN (
            SELECT id FROM authors WHERE network IN (:one, :other) AND handle = :name COLLATE NOCASE
            UNION SELECT author FROM author_aliases WHERE alias = :name
        ) ORDER BY handle = :name COLLATE NOCASE DESC, network != :network, id""",
        {"network": network, "name": name, "one": one, "other": other},
    )
    return list(map(_Match._make, rows))
