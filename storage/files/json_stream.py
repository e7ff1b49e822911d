"""Streams JSON in bounded memory, with line numbers: JSON Lines, or documents of any size."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TextIO

import ijson
from pydantic_core import from_json

from ...core.errors import UserError
from .input_file import MAX_LINE_LENGTH, InputFile, lines

MAX_DEPTH = 200  # levels, which is also the limit of `from_json`
MAX_PARTS = 2_000_000  # keys and values in one post or page; a full page of X has 150,000
# A list of posts under one of these keys is streamed. No API gives a longer page than
# MAX_PAGE_POSTS, so a page stays whole, together with the authors that follow it.
POST_LISTS = (
    "data", "statuses", "tweets", "results", "orderedItems", "feed", "posts", "items", "notes",
)  # fmt: skip
MAX_PAGE_POSTS = 1_000
CHUNK = 1 << 16

_ASSIGNMENT = re.compile(r"\s*(?:var )?([A-Za-z][\w.]*)\s*=\s*(?=[\[{])")
# A tool that shortens a text may cut an emoji's surrogate pair in half.
_SURROGATES = re.compile(
    r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[c-f]..|\\ud[89ab]..(?=[^\\]|\\[^u]|\\u[^d])", re.I
)
_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
# Bad syntax; undecodable bytes or an endless integer; an exponent that no number can have.
_PARSER_ERRORS = (ijson.JSONError, ValueError, ArithmeticError)

Value = tuple[int, Any]
"""The line on which a value starts, and the value or the UserError with it."""


@dataclass(frozen=True)
class Json:
    """A file that holds JSON."""

    source: InputFile
    by_line: bool
    variable: str = ""  # X's archives are scripts that assign their JSON to one
    start: int = 0

    @classmethod
    def in_file(cls, source: InputFile) -> "Json | None":
        with source.json_text() as file:
            head = file.read(CHUNK)
        if script := _ASSIGNMENT.match(head):
            return cls(source, False, script[1], script.end())
        # A second line is heard too, since the first may be a comment or the one bad row.
        whole_lines = head if len(head) < CHUNK else head.rpartition("\n")[0]
        first = [line.rstrip() for line in whole_lines.split("\n") if line.strip()][:2]
        if not re.match(r'\s*(\[|\{\s*"[^"]*"\s*:\s*[\[{]\s*\n)', head) and any(
            line.lstrip().startswith("{") and line.endswith("}") for line in first
        ):
            return cls(source, first[0].strip() != "{")
        return cls(source, False) if re.match(r'\s*(\{|\[\s*([\[\]{"]|$))', head) else None

    def values(self) -> Iterator[Value]:
        """Each line's value, or each value of a document; of a list, each of its items."""
        with self.source.json_text() as file:
            if self.by_line:
                yield from self._lines(file)
            else:
                yield from _Document(file, self.start).values(is_script=bool(self.variable))

    def _lines(self, file: TextIO) -> Iterator[Value]:
        for number, line in enumerate(lines(file), 1):
            if number <= self.source.lines_read or line.isspace():
                continue
            if len(line) > MAX_PARTS and sum(map(line.count, ",:[")) > MAX_PARTS:
                yield number, UserError("imports.huge_value", limit=MAX_PARTS)
                continue
            try:
                yield number, from_json(_without_lone_surrogates(line))
            except (ValueError, TypeError) as error:  # TypeError is for undecodable bytes
                yield number, _syntax_problem(error, line)


class _Document:
    """Builds one post at a time from ijson's events, and knows the line that each came from."""

    def __init__(self, file: TextIO, start: int) -> None:
        self._line = 1 + file.read(start).count("\n")
        self._chunk = ""
        self._events = self._parse(file)
        self._parts = 0
        self._page: list[Value] = []  # posts that wait for the end of the object around them
        self._page_key = ""

    def values(self, is_script: bool) -> Iterator[Value]:
        whole = False
        try:
            for event, value in self._events:
                whole = False
                if event == "start_array":
                    yield from self._items()
                elif event == "start_map":
                    yield from self._object()
                else:
                    yield self._line, value
                whole, self._parts = True, 0
        except _PARSER_ERRORS as error:
            if self._page_key != "data":  # the authors of X's posts were yet to come
                yield from self._page
            if not (whole and is_script):  # a script may end with `;`
                problem = _syntax_problem(error, self._chunk)
                yield self._line, UserError("imports.stopped", problem=problem)

    def _parse(self, file: TextIO) -> Iterator[tuple[str, Any]]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True)
        value_length = 0
        try:
            while chunk := file.readline(CHUNK):
                self._chunk = chunk
                parser.send(_without_lone_surrogates(chunk).encode())
                value_length = 0 if events else value_length + len(chunk)
                if value_length > MAX_LINE_LENGTH:
                    raise UserError("files.long_line", limit=MAX_LINE_LENGTH)
                yield from events
                events.clear()
                self._line += chunk[-1] == "\n"
            parser.close()
        except _PARSER_ERRORS:
            yield from events
            raise
        yield from events

    def _items(self, inside_object: bool = False) -> Iterator[Value]:
        for event, value in self._events:
            if event == "end_array":
                return
            self._parts = self._parts if inside_object else 0
            yield self._line, self._build(event, value)

    def _object(self) -> Iterator[Value]:
        """The posts of an object that only wraps them, or else the object itself."""
        line, fields = self._line, {}
        for event, key in self._events:
            if event == "end_map":
                break
            event, value = next(self._events)
            if event == "start_array" and key in POST_LISTS and not self._page:
                self._page_key, fields[key] = key, []
                for item in self._items(inside_object=True):
                    if len(self._page) == MAX_PAGE_POSTS:
                        yield from self._page
                        self._page, self._parts = [], 0
                    self._page.append(item)
            else:
                fields[key] = self._build(event, value)
        page, self._page = self._page, []
        if page and fields.keys().isdisjoint(("includes", "text", "content")):
            yield from page
        else:
            yield line, fields | ({self._page_key: [post for _, post in page]} if page else {})

    def _build(self, event: str, value: Any) -> Any:
        """The value that starts with this event."""
        builder, depth = ijson.ObjectBuilder(), 0
        while True:
            builder.event(event, float(value) if isinstance(value, Decimal) else value)
            depth += _DEPTH_CHANGE.get(event, 0)
            self._parts += 1
            if self._parts > MAX_PARTS:
                raise UserError("imports.huge_value", limit=MAX_PARTS)
            if depth > MAX_DEPTH:
                raise UserError("imports.too_deep", limit=MAX_DEPTH)
            if depth == 0:
                return builder.value
            event, value = next(self._events)


def _without_lone_surrogates(text: str) -> str:
    if "\\ud" not in text and "\\uD" not in text:
        return text
    return _SURROGATES.sub(lambda found: found[1] or "", text)


def _syntax_problem(error: Exception, text: str) -> UserError:
    if re.search("[\udc80-\udcff]", text):
        return UserError("files.wrong_encoding")
    if "recursion limit" in str(error):
        return UserError("imports.too_deep", limit=MAX_DEPTH)
    reason = re.sub(r" at line \d+", " at", str(error).partition("\n")[0])
    return UserError("imports.bad_json", reason=reason.rstrip("."))
