"""Well-known things, their names, and the sets of alternatives that they belong to.

docs/lexicon.md gives the format. `senses.py` decides which entry a tag stands for.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from ..text.tags import fold
from .name_forms import plain
from .types import Category

_BETWEEN_NAMES = re.compile("[,，、]")
_AMBIGUOUS = "?"


class Role(StrEnum):
    """What the lines of a section are to one another. The values are the keys in a file."""

    RIVALS = "rivals"  # alternatives: one is picked instead of another
    THINGS = "things"  # nothing
    SIDES = "sides"  # opposed camps. A line holds slogans, which are not names for one thing


@dataclass(frozen=True)
class EntryGroup:
    """One table of a lexicon file, with its lines as they were typed."""

    domain: str  # the file's name
    category: Category
    role: Role
    lines: str
    context: str = ""
    domain_context: str = ""


@dataclass(eq=False)
class Group:
    """A section, parsed. All words are in `lookup_form`."""

    domain: str
    category: Category
    role: Role
    context: frozenset[str]
    entries: list["Entry"] = field(default_factory=list, repr=False)


@dataclass(eq=False)
class Entry:
    """One thing or one side, with every group that lists it."""

    names: set[str] = field(default_factory=set)
    ambiguous: set[str] = field(default_factory=set)  # those that often mean something else
    groups: list[Group] = field(default_factory=list, repr=False)

    @property
    def is_side(self) -> bool:
        return self.groups[0].role is Role.SIDES

    @property
    def domain(self) -> str:
        return self.groups[0].domain

    @property
    def clear_names(self) -> set[str]:
        return self.names - self.ambiguous

    def rivals(self) -> Iterator[tuple["Entry", Group]]:
        for group in self.groups:
            if group.role is not Role.THINGS:
                yield from ((other, group) for other in group.entries if other is not self)


class Lexicon:
    """Entries by name. Lines of one file that begin with the same name are one entry."""

    def __init__(self, sections: Iterable[EntryGroup] = ()) -> None:
        self._by_name: defaultdict[str, list[Entry]] = defaultdict(list)
        self.domain_context: dict[str, frozenset[str]] = {}
        self.domain_names: defaultdict[str, set[str]] = defaultdict(set)  # the clear ones
        things: defaultdict[tuple[str, str], Entry] = defaultdict(Entry)
        entries: dict[Entry, None] = {}
        for section in sections:
            group = Group(section.domain, section.category, section.role, _words(section.context))
            self.domain_context[section.domain] = _words(section.domain_context)
            for names in filter(None, map(_names, section.lines.splitlines())):
                first = section.domain, next(iter(names))
                entry = Entry() if section.role is Role.SIDES else things[first]
                entry.names.update(names)
                entry.ambiguous.update(name for name, ambiguous in names.items() if ambiguous)
                entry.groups.append(group)
                group.entries.append(entry)
                entries[entry] = None
        for entry in entries:
            self.domain_names[entry.domain] |= entry.clear_names
            for name in entry.names:
                self._by_name[name].append(entry)
        self.entries = list(entries)

    def named(self, name: str) -> Sequence[Entry]:
        """The entries that a name in `lookup_form` may mean."""
        return self._by_name.get(name, ())


def lookup_form(name: str) -> str:
    """Without case, width and separators, so that `Next.js` meets #nextjs."""
    return plain(fold(name))


def _names(line: str) -> dict[str, bool]:
    """A line's names in order, each with whether it is marked as ambiguous."""
    names: dict[str, bool] = {}
    for typed in _BETWEEN_NAMES.split(fold(line)):
        if name := plain(typed):
            names[name] = names.get(name, False) or typed.rstrip().endswith(_AMBIGUOUS)
    return names


def _words(text: str) -> frozenset[str]:
    return frozenset(_names(text.replace("\n", ",")))
