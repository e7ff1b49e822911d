"""The user dictionary as the last training left it."""

from collections.abc import Mapping
from uuid import uuid4

from ...core.text.user_dictionary import Dictionary
from ..database import Store
from ..state import StateKey


def revision(store: Store) -> str | None:
    """Changes with the words, so that each process knows when to read them again."""
    return store.get(StateKey.DICTIONARY_REVISION)


def load(store: Store) -> Dictionary:
    return Dictionary(dict(store.execute("SELECT word, reading FROM dictionary")))


def replace(store: Store, readings: Mapping[str, str]) -> None:
    with store.transaction():
        store.execute("DELETE FROM dictionary")
        store.executemany("INSERT INTO dictionary VALUES (?, ?)", readings.items())
        store.put(StateKey.DICTIONARY_REVISION, uuid4().hex)
