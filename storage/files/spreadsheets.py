"""Reads CSV, TSV and xlsx tables as people save them, and writes CSV that is safe to open."""

import csv
import io
import re
import warnings
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple, TypeVar

from ...core.errors import UserError
from ...core.text.printable import printable
from ...core.text.tags import fold
from .input_file import MAX_LINE_LENGTH, InputFile, lines

HEADER_WITHIN = 40  # rows; titles and export details may stand above the header
SEPARATORS = ",\t;|"
MAX_COLUMNS = 16_384  # as in Excel
MAX_SEPARATORS = 200_000  # in one row, inside quotes too; twice the length of the longest post
MAX_ROW_LINES = 10_000  # a quote that is still open after this many lines is a stray one
MAX_REREADS = 20  # of each line, on average, in recovering from stray quotes
# Spreadsheets run a cell that starts like this. An apostrophe before it makes it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")
_WORKBOOK_ERRORS = (LookupError, ValueError, TypeError, SyntaxError)  # from openpyxl's parsers

Row = tuple[int, list[str] | UserError]
"""The line on which a row starts, and its cells or what is wrong with it."""

HeaderScore = Callable[[list[str]], int]
"""How many of a row's cells are known column names."""

T = TypeVar("T")

csv.field_size_limit(MAX_LINE_LENGTH)


class UnfinishedRow(UserError):
    """The last row of a file that is still being written."""


@dataclass(frozen=True)
class Sheet:
    name: str  # the file's, and in a workbook the sheet's
    header: list[str]  # the columns' positions, from 1, if the table has no header row
    rows: Iterator[Row]  # each as wide as the header; empty ones are left out


def column_key(name: str) -> str:
    """A column's name without its letter case, width, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", fold(name))


def tables(
    source: InputFile, score: HeaderScore, is_data: Callable[[list[str]], bool] = lambda row: False
) -> Iterator[Sheet]:
    """The table in a text file, or one for each sheet of a workbook.

    The header is the row with the best `score`, and it settles the separator. A row that `is_data`
    is never the header; if the table starts with one, its columns are named by position.
    """
    if source.is_zip():
        yield from _sheets(source, score, is_data)
        return
    with source.text() as file:
        rest = lines(file)
        head = first_rows(rest, HEADER_WITHIN, len)
        if head and "\0" in head[0]:
            raise UserError("files.not_text")
        headers = {
            separator: header
            for separator in SEPARATORS
            if (header := _find_header(_delimited(iter(head), separator), score, is_data))
        }
        if headers:
            separator = max(headers, key=lambda separator: headers[separator][:4])
            rows = _delimited(chain(head, rest), separator, source.growing)
            yield _table(source.name, headers[separator], rows)


def first_rows(rows: Iterator[T], limit: int, length: Callable[[T], int]) -> list[T]:
    """Take up to `limit` rows to look at, or fewer if they would fill the memory."""
    taken, characters = [], 0
    for row in islice(rows, limit):
        taken.append(row)
        if (characters := characters + length(row)) > MAX_LINE_LENGTH:
            break
    return taken


def read_table(
    path: Path, columns: Mapping[str, Sequence[str]], required: Collection[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and its cells by field. `columns` gives the names that a field may have."""
    fields = {column_key(name): field for field, names in columns.items() for name in names}

    def places(header: list[str]) -> dict[str, int]:
        keys = enumerate(map(column_key, header))
        return {fields[key]: place for place, key in reversed(list(keys)) if key in fields}

    try:
        for table in islice(tables(InputFile.on_disk(path), lambda row: len(places(row))), 1):
            found = places(table.header)
            if missing := [columns[field][0] for field in required if field not in found]:
                raise UserError("files.no_column", missing=missing, found=table.header)
            for line, cells in table.rows:
                if isinstance(cells, UserError):
                    raise UserError("files.in_line", line=str(line), problem=cells)
                values = {field: _unguarded(cells[place].strip()) for field, place in found.items()}
                yield line, dict.fromkeys(columns, "") | values
    except UserError as problem:
        raise UserError("files.at_file", file=str(path), problem=problem) from problem


def write_csv(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """With the byte-order mark that Excel needs, and no live formulas or control characters."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    csv.writer(text).writerows(map(_guarded, row) for row in chain([header], rows))
    text.detach()


def _guarded(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    cell = printable(cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


class _Header(NamedTuple):
    """A row that may be the header. The fields are in the order in which they rank it."""

    known: int  # column names
    width: int  # up to 3, and only if no name is known: a title has fewer cells than a header
    above: int  # minus its line
    length: int
    names: list[str]
    rows_from: int  # the first line of the table's body


def _find_header(
    rows: Iterable[Row], score: HeaderScore, is_data: Callable[[list[str]], bool]
) -> _Header | None:
    candidates: list[_Header] = []
    by_position = None
    for line, cells in rows:
        if isinstance(cells, UserError):
            continue
        if len(cells) > MAX_COLUMNS:
            raise UserError("files.wide_table", limit=MAX_COLUMNS)
        if not is_data(cells):
            known = score(cells)
            width = 0 if known else min(len(cells), 3)
            candidates.append(_Header(known, width, -line, len(cells), cells, line + 1))
        elif by_position is None:
            positions = [str(position) for position in range(1, len(cells) + 1)]
            by_position = _Header(1, 1, -line, len(cells), positions, line)
    best = max(candidates, default=None)
    if by_position is None or (best and best.known > 1):
        return best
    # A row as wide as the data and above it is its header, even with unknown names.
    above = (
        c for c in candidates if c.above > by_position.above and c.length == by_position.length
    )
    return max(above, default=by_position)


def _table(name: str, header: _Header, rows: Iterable[Row]) -> Sheet:
    width = len(header.names)

    def fitted() -> Iterator[Row]:
        for line, cells in rows:
            if isinstance(cells, UnfinishedRow):
                yield line, cells
            elif line < header.rows_from:
                continue
            elif isinstance(cells, UserError):
                yield line, cells
            elif any(map(str.strip, cells[width:])):
                yield line, UserError("files.extra_cells", found=len(cells), expected=width)
            elif cells != header.names and any(map(str.strip, cells)):
                yield line, cells[:width] + [""] * (width - len(cells))

    return Sheet(name, [cell.strip() for cell in header.names], fitted())


class _LineBuffer:
    """Feeds lines to `csv.reader`, and keeps those of the current row so they can be read again."""

    def __init__(self, text: Iterator[str], separator: str, growing: bool) -> None:
        self._text = text
        self._separator = separator
        self._growing = growing
        self._returned: deque[str] = deque()
        self._rereads = 0
        self.row: list[str] = []
        self.line = 1  # on which the current row starts
        self.at_end = False  # of the file, or of the whole lines of a growing one
        self.cut_short = False  # a growing file ends in part of a line

    def __iter__(self) -> Iterator[str]:
        separators = 0
        while len(self.row) < MAX_ROW_LINES:
            text = self._returned.popleft() if self._returned else next(self._text, "")
            if self._growing and text and not text.endswith("\n"):
                self.cut_short, text = True, ""
            if not text:
                self.at_end = True
                return
            separators = text.count(self._separator) + (separators if self.row else 0)
            if separators > MAX_SEPARATORS:
                raise UserError("files.wide_table", limit=MAX_COLUMNS)
            self.row.append(text)
            yield text

    def next_row(self) -> None:
        self.line += len(self.row)
        self.row.clear()

    def retry_from_next_line(self) -> None:
        self._rereads += len(self.row) - 1
        if self._rereads > MAX_REREADS * (self.line + MAX_ROW_LINES):
            raise UserError("files.stray_quote")
        self._returned.extendleft(reversed(self.row[1:]))
        self.line += 1
        self.row.clear()


def _delimited(text: Iterator[str], separator: str, growing: bool = False) -> Iterator[Row]:
    """Rows, going on after a stray quote so that it cannot swallow the rows below it."""
    buffer = _LineBuffer(text, separator, growing)
    while not buffer.at_end:
        try:
            for cells in csv.reader(buffer, delimiter=separator, strict=True):
                yield buffer.line, cells
                buffer.next_row()
        except csv.Error:
            if growing and buffer.at_end:
                break
            # Most writers of tab-separated files never quote, so there a quote is only text.
            cells = buffer.row[0].rstrip("\n").split(separator)
            yield buffer.line, cells if separator == "\t" else UserError("files.stray_quote")
            buffer.retry_from_next_line()
            buffer.at_end = False
    if buffer.row or buffer.cut_short:
        yield buffer.line, UnfinishedRow("files.unfinished_row")


def _sheets(
    source: InputFile, score: HeaderScore, is_data: Callable[[list[str]], bool]
) -> Iterator[Sheet]:
    from openpyxl import load_workbook  # slow to import, and seldom needed
    from openpyxl.utils.escape import unescape

    # What openpyxl warns of are styles and extensions, which are not read here.
    warnings.filterwarnings("ignore", module="openpyxl")
    with source.unzipped(), source.opener() as file:
        try:
            with closing(load_workbook(file, read_only=True, data_only=True)) as workbook:
                for sheet in workbook.worksheets:
                    sheet.reset_dimensions()  # pyright: ignore[reportAttributeAccessIssue]
                    rows = (
                        (line, [unescape(_cell_text(value)) for value in values])
                        for line, values in enumerate(_sheet_rows(sheet.values), 1)
                    )
                    head = list(islice(rows, HEADER_WITHIN))
                    if header := _find_header(head, score, is_data):
                        # A cell cannot spill into the next, so notes beside the table are harmless.
                        trimmed = ((n, row[: len(header.names)]) for n, row in chain(head, rows))
                        yield _table(f"{source.name} [{sheet.title}]", header, trimmed)
        except _WORKBOOK_ERRORS as error:
            raise UserError("files.damaged", reason=str(error)) from error


def _sheet_rows(rows: Iterable[T]) -> Iterator[T]:
    """A sheet is parsed as its rows are read, so damage can show itself at any of them."""
    try:
        yield from rows
    except _WORKBOOK_ERRORS as error:
        raise UserError("files.damaged", reason=str(error)) from error


def _cell_text(value: object) -> str:
    match value:
        case None:
            return ""
        case datetime() if value.time() == time.min:
            return value.date().isoformat()
    return str(value)
