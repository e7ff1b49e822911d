"""Finds the names of people, which neither a proposed tag nor a keyword may hold."""

import re
from collections.abc import Iterable

from .tags import fold

MIN_NAME_LENGTH = 2  # characters: 山田, Al
_BETWEEN_WORDS = re.compile(r"[\W_]+")


class NameFilter:
    """Colleagues go by any part of their name; a social account only by the whole of one.

    The parts of thousands of account names would cover most of the dictionary.
    """

    def __init__(self, members: Iterable[str] = (), accounts: Iterable[str] = ()) -> None:
        parts = {part for name in members for part in _words(name)}
        wholes = {"".join(_words(name)) for name in accounts}
        self._names = {name for name in parts | wholes if len(name) >= MIN_NAME_LENGTH}

    def appear_in(self, phrase: str) -> bool:
        # Japanese has no spaces, so there a name may start and end at any character.
        units = re.findall(r"[a-z0-9\u00c0-\u2fff]+|[^\W_]", " ".join(_words(phrase)))
        runs = (units[start:end] for end in range(len(units) + 1) for start in range(end))
        return any("".join(run) in self._names for run in runs)


def _words(text: str) -> list[str]:
    return _BETWEEN_WORDS.split(fold(text))
