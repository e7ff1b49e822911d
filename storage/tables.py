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
from typing import IO

from ..core.problems import Problem
from ..core.tags import fold
from .sources import LONGEST_LINE, Source, lines

HEADER_WITHIN = 40  # rows; titles and export details may stand above the header
SEPARATORS = ",\t;|"
# Spreadsheets run a cell that starts like this. An apostrophe before it makes it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")

Row = tuple[int, list[str] | Problem]
"""The line on which a row starts, and its cells or what is wrong with it."""

csv.field_size_limit(LONGEST_LINE)


@dataclass(frozen=True)
class Table:
    name: str  # the file's, and in a workbook the sheet's
    header: list[str]
    rows: Iterator[Row]  # each as wide as the header; empty ones are left out


def column_key(name: str) -> str:
    """A column's name without its letter case, width, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", fold(name))


def tables(source: Source, recognised: Callable[[list[str]], int]) -> Iterator[Table]:
    """The table in a text file, or one for each sheet of a workbook.

    The header is the row in which most columns are `recognised`, and that settles the separator.
    """
    if source.is_zip():
        yield from _sheets(source, recognised)
        return
    with source.text() as file:
        rest = lines(file)
        head = list(islice(rest, HEADER_WITHIN))
        if head and "\0" in head[0]:
            raise Problem("files.not_text")
        candidates = [
            (cells, line, separator)
            for separator in SEPARATORS
            for line, cells in _delimited(iter(head), separator)
            if isinstance(cells, list)
        ]
        if candidates:
            header, start, separator = max(candidates, key=lambda c: _rank(c[0], c[1], recognised))
            rows = _delimited(chain(head, rest), separator, source.lines_read, source.growing)
            yield _table(source.name, header, (row for row in rows if row[0] > start))


def read_table(
    path: Path, columns: Mapping[str, Sequence[str]], required: Collection[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and its cells by field. `columns` gives the names that a field may have."""
    fields = {column_key(name): field for field, names in columns.items() for name in names}

    def places(header: list[str]) -> dict[str, int]:
        keys = enumerate(map(column_key, header))
        return {fields[key]: place for place, key in reversed(list(keys)) if key in fields}

    try:
        for table in islice(tables(Source.on_disk(path), lambda row: len(places(row))), 1):
            found = places(table.header)
            if missing := [columns[field][0] for field in required if field not in found]:
                raise Problem("files.no_column", missing=missing, found=table.header)
            for line, cells in table.rows:
                if isinstance(cells, Problem):
                    raise Problem("files.in_line", line=str(line), problem=cells)
                values = {field: _unguarded(cells[place].strip()) for field, place in found.items()}
                yield line, dict.fromkeys(columns, "") | values
    except Problem as problem:
        raise Problem("files.at_file", file=str(path), problem=problem) from problem


def write_csv(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """With a byte-order mark, without which Excel garbles Japanese, and with no live formulas."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    csv.writer(text).writerows(map(_guarded, row) for row in chain([header], rows))
    text.detach()


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _rank(cells: list[str], line: int, recognised: Callable[[list[str]], int]) -> tuple[int, ...]:
    known = recognised(cells)
    return (known, -line, len(cells)) if known else (0, min(len(cells), 3), -line, len(cells))


def _table(name: str, header: list[str], rows: Iterable[Row]) -> Table:
    def fitted() -> Iterator[Row]:
        for line, cells in rows:
            if isinstance(cells, Problem):
                yield line, cells
            elif any(map(str.strip, cells[len(header) :])):
                yield line, Problem("files.extra_cells", found=len(cells), expected=len(header))
            elif cells != header and any(map(str.strip, cells)):
                yield line, cells + [""] * (len(header) - len(cells))

    return Table(name, [cell.strip() for cell in header], fitted())


def _delimited(
    text: Iterator[str], separator: str, lines_read: int = 0, growing: bool = False
) -> Iterator[Row]:
    """Rows, going on after a stray quote so that it cannot swallow the rows below it."""
    taken: list[str] = []
    returned: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := (returned.popleft() if returned else next(text, "")):
            if growing and not line.endswith("\n"):
                return
            taken.append(line)
            yield line

    line = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True):
                if line + len(taken) - 1 > lines_read:
                    yield line, cells
                line += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if growing and "end of data" in str(error):
                return
            first, *others = taken
            # Most writers of tab-separated files never quote, so there a quote is only text.
            cells = first.rstrip("\n").split(separator)
            yield line, cells if separator == "\t" else Problem("files.stray_quote")
            line += 1
            returned.extendleft(reversed(others))
            taken.clear()


def _sheets(source: Source, recognised: Callable[[list[str]], int]) -> Iterator[Table]:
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
                        for line, values in enumerate(sheet.values, 1)
                    )
                    if head := list(islice(rows, HEADER_WITHIN)):
                        start, header = max(head, key=lambda r: _rank(r[1], r[0], recognised))
                        # A cell cannot spill into the next, so notes beside the table are harmless.
                        below = ((n, row[: len(header)]) for n, row in chain(head[start:], rows))
                        yield _table(f"{source.name} [{sheet.title}]", header, below)
        except (KeyError, ValueError, TypeError, SyntaxError) as error:
            raise Problem("files.damaged", reason=str(error)) from error


def _cell_text(value: object) -> str:
    match value:
        case None:
            return ""
        case datetime() if value.time() == time.min:
            return value.date().isoformat()
    return str(value)
