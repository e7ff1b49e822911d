"""The events that curators declared, and corrections to who took part."""

import json
from dataclasses import dataclass

from ..database import Store


@dataclass(frozen=True)
class Declared:
    id: int
    name: str
    tags: list[str]
    since: float
    until: float


@dataclass(frozen=True)
class Correction:
    tag: str  # or the words that were asked for, folded
    since: float
    until: float
    author: int
    attended: bool
    own: bool  # the person's own word, and not a curator's


def declare(store: Store, event: Declared, by: str | None) -> int:
    row = {"name": event.name, "tags": event.tags, "since": event.since, "until": event.until}
    with store.transaction():
        return store.tables.table("events").insert(row | {"declared_by": by}).last_rowid or 0


def withdraw(store: Store, number: int) -> bool:
    return store.execute("DELETE FROM events WHERE id = CAST(? AS INT)", [str(number)]).rowcount > 0


def declared(store: Store) -> list[Declared]:
    """The latest first."""
    rows = store.execute("SELECT id, name, tags, since, until FROM events ORDER BY since DESC")
    return [Declared(id, name, json.loads(tags), *window) for id, name, tags, *window in rows]


def correct(
    store: Store, tag: str, since: float, until: float, author: int, *, attended: bool, own: bool
) -> None:
    row = {"tag": tag, "since": since, "until": until, "author": author}
    with store.transaction():
        store.tables.table("corrections").insert(row | {"attended": attended, "own": own})


def corrections(store: Store, since: float, until: float) -> list[Correction]:
    """The corrections to any event whose window overlaps this one, oldest first."""
    rows = store.execute(
        """SELECT tag, since, until, author, attended, own
        FROM corrections c JOIN authors a ON a.id = author
        WHERE until > ? AND since < ? AND NOT opted_out ORDER BY c.id""",
        [since, until],
    )
    return [Correction(*row) for row in rows]


def follow_rename(store: Store, old: str, new: str) -> None:
    names = {"old": old, "new": new}
    store.execute(
        "UPDATE events SET tags = replace(tags, json_quote(:old), json_quote(:new))", names
    )
    store.execute("UPDATE corrections SET tag = :new WHERE tag = :old", names)
