"""Curators' decisions, and the log of who took and undid each."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from uuid import uuid4

from ...core.clusters.curation import Action, Decision
from ..database import IN_JSON_LIST, Store, json_list
from ..state import StateKey


@dataclass(frozen=True)
class Signature:
    at: float
    by: str | None  # a Slack user id; None for the command line


@dataclass(frozen=True)
class Logged:
    decision: Decision
    taken: Signature
    undone: Signature | None


def revision(store: Store) -> str | None:
    """Changes with every decision, so that each process knows when to read them again."""
    return store.get(StateKey.DECISIONS_REVISION)


def active(store: Store) -> list[Decision]:
    """Those in force, oldest first."""
    return [entry.decision for entry in _select(store, "undone_at IS NULL")]


def log(store: Store, numbers: Iterable[int] | None = None) -> list[Logged]:
    """The decisions with these numbers, or every one ever taken, oldest first."""
    if numbers is None:
        return _select(store, "TRUE")
    return _select(store, f"id {IN_JSON_LIST}", json_list(numbers))


def preferred_spelling(store: Store, tag: str) -> str | None:
    return store.scalar(
        "SELECT spelling FROM decisions WHERE tag = ? AND action = 'prefer' AND undone_at IS NULL"
        " ORDER BY id DESC",
        [tag],
    )


def add(store: Store, decisions: Iterable[Decision], signed: Signature) -> list[Decision]:
    """Store the decisions together, and return them with their numbers."""
    insert = """INSERT INTO decisions (action, tag, other, spelling, decided_at, decided_by)
        VALUES (?, ?, ?, ?, ?, ?)"""
    stored = []
    with store.transaction():
        _touch(store)
        for decision in decisions:
            said = decision.action, decision.tag, decision.other, decision.spelling
            number = store.insert(insert, [*said, signed.at, signed.by])
            stored.append(replace(decision, id=number))
    return stored


def undo(store: Store, decisions: Iterable[Decision], signed: Signature) -> None:
    with store.transaction():
        _touch(store)
        store.executemany(
            "UPDATE decisions SET undone_at = ?, undone_by = ? WHERE id = ?",
            [(signed.at, signed.by, decision.id) for decision in decisions],
        )


def follow_rename(store: Store, old: str, new: str) -> None:
    names = {"old": old, "new": new}
    with store.transaction():
        _touch(store)
        store.execute("UPDATE decisions SET tag = :new, spelling = NULL WHERE tag = :old", names)
        store.execute("UPDATE decisions SET other = :new WHERE other = :old", names)


def _touch(store: Store) -> None:
    store.put(StateKey.DECISIONS_REVISION, uuid4().hex)


def _select(store: Store, condition: str, *values: object) -> list[Logged]:
    rows = store.execute(
        f"""SELECT action, tag, other, spelling, id, decided_at, decided_by, undone_at, undone_by
        FROM decisions WHERE {condition} ORDER BY id""",
        values,
    )
    return [
        Logged(
            Decision(Action(action), tag, other, spelling, number),
            Signature(at, by),
            None if undone_at is None else Signature(undone_at, undone_by),
        )
        for action, tag, other, spelling, number, at, by, undone_at, undone_by in rows
    ]
