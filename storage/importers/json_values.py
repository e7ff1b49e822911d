"""Streams JSON in bounded memory, with line numbers: JSON Lines, or documents of any size."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, TextIO

import ijson
from pydantic_core import from_json

from ...core.problems import Problem
from ..sources import LONGEST_LINE, Source, lines

DEEPEST = 200  # levels, which is also the limit of `from_json`
MOST_PARTS = 2_000_000  # keys and values in one post or page; a full page of X has 150,000
# Lists of posts under these keys are handed on in pieces. No API gives a longer page than this,
# so a page stays whole, together with the authors that follow it.
LISTS = ("data", "statuses", "tweets", "results", "orderedItems", "feed", "posts", "items")
PAGE = 1_000
LINE = "\0line"  # the key under which a post in such a list is given its line
CHUNK = 1 << 16

_ASSIGNMENT = re.compile(r"\s*(?:var )?([A-Za-z][\w.]*)\s*=\s*(?=[\[{])")
# A tool that shortens a text may cut an emoji's surrogate pair in half.
_SURROGATES = re.compile(
    r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[c-f]..|\\ud[89ab]..(?=[^\\]|\\[^u]|\\u[^d])", re.I
)

Value = tuple[int, Any]
"""The line on which a value starts, and the value or the Problem with it."""


@dataclass(frozen=True)
class Json:
    """A file that holds JSON."""

    source: Source
    by_line: bool
    variable: str = ""  # X's archives are scripts that assign their JSON to one
    start: int = 0

    @classmethod
    def in_file(cls, source: Source) -> "Json | None":
        with source.text() as file:
            head = file.read(CHUNK)
        if script := _ASSIGNMENT.match(head):
            return cls(source, False, script[1], script.end())
        # A second line is heard too, since the first may be a comment or the one bad row.
        first = [line.rstrip() for line in head.split("\n") if line.strip()][:2]
        if not re.match(r'\s*(\[|\{\s*"[^"]*"\s*:\s*[\[{]\s*\n)', head) and any(
            line.lstrip().startswith("{") and line.endswith("}") for line in first
        ):
            return cls(source, first[0].strip() != "{")
        return cls(source, False) if re.match(r'\s*(\{|\[\s*([\[\]{"]|$))', head) else None

    def values(self) -> Iterator[Value]:
        """Each line's value, or each value of a document; of a list, each of its items."""
        with self.source.text() as file:
            yield from self._lines(file) if self.by_line else self._document(file)

    def _lines(self, file: TextIO) -> Iterator[Value]:
        for number, line in enumerate(lines(file), 1):
            if number > self.source.lines_read and not line.isspace():
                try:
                    yield number, from_json(_mended(line))
                except (ValueError, TypeError) as error:
                    yield number, _unparsed(error, line)

    def _document(self, file: TextIO) -> Iterator[Value]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True)
        builder = _Builder()
        line = 1 + file.read(self.start).count("\n")
        chunk, waiting = "", 0
        try:
            while chunk := file.readline(CHUNK):
                parser.send(_mended(chunk).encode())
                waiting = 0 if events else waiting + len(chunk)
                if waiting > LONGEST_LINE:
                    raise Problem("files.long_line", most=LONGEST_LINE)
                yield from builder.take(events, line)
                line += chunk[-1] == "\n"
            parser.close()
        except (ijson.JSONError, UnicodeError) as error:
            yield from builder.take(events, line)
            yield from builder.unfinished_page()
            if builder.open or builder.in_list or not self.variable:  # a script may end with `;`
                yield line, Problem("importing.stopped", problem=_unparsed(error, chunk))


@dataclass
class _Builder:
    """Builds values from a parser's events, letting go of each as soon as it is whole."""

    open: list[Any] = field(default_factory=list)
    key: str = ""
    in_list: bool = False  # the document is a list, which is never built
    page: list[Any] | None = None  # the list of posts that is being read, if the document has one
    page_key: str = ""
    line: int = 0
    parts: int = 0

    def take(self, events: list[tuple[str, Any]], line: int) -> Iterator[Value]:
        self.parts += len(events)
        if self.parts > MOST_PARTS:
            raise Problem("importing.huge_value", most=MOST_PARTS)
        for event, value in events:
            if event == "map_key":
                self.key = value
            elif event == "start_array" and not self.open and not self.in_list:
                self.in_list = True
            elif event in ("start_map", "start_array"):
                self._start({} if event == "start_map" else [], line)
            elif event in ("end_map", "end_array"):
                yield from self._end()
            elif self.open:
                self._add(float(value) if isinstance(value, Decimal) else value)
            else:
                yield line, value
        events.clear()

    def unfinished_page(self) -> Iterator[Value]:
        """The whole posts of a page that was cut short, unless their authors were yet to come."""
        if self.page and self.page_key != "data":
            yield self.line, {self.page_key: self.page[: -1 if len(self.open) > 2 else None]}

    def _start(self, container: Any, line: int) -> None:
        if len(self.open) >= DEEPEST:
            raise Problem("importing.too_deep", most=DEEPEST)
        if not self.open:
            self.line = line
        else:
            self._add(container)
        if len(self.open) == 1 and self.key in LISTS and container == []:
            self.page, self.page_key = container, self.key
        elif self.open and self.open[-1] is self.page and isinstance(container, dict):
            container[LINE] = line
        self.open.append(container)

    def _add(self, value: Any) -> None:
        parent = self.open[-1]
        if isinstance(parent, list):
            parent.append(value)
        else:
            parent[self.key] = value

    def _end(self) -> Iterator[Value]:
        if not self.open:
            self.in_list = False
            return
        value = self.open.pop()
        if not self.open:
            self.parts, self.page = 0, None
            yield self.line, value
        elif self.page and self.open[-1] is self.page and len(self.page) > PAGE:
            self.parts = 0
            yield self.line, {self.page_key: self.page[:]}
            self.page.clear()


def _mended(text: str) -> str:
    if "\\ud" not in text and "\\uD" not in text:
        return text
    return _SURROGATES.sub(lambda found: found[1] or "", text)


def _unparsed(error: Exception, text: str) -> Problem:
    if re.search("[\udc80-\udcff]", text):
        return Problem("files.wrong_encoding")
    if "recursion limit" in str(error):
        return Problem("importing.too_deep", most=DEEPEST)
    reason = re.sub(r" at line \d+", " at", str(error).partition("\n")[0])
    return Problem("importing.bad_json", reason=reason.rstrip("."))
