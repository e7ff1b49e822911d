"""Tells what a path holds, by content and never by extension, and hands it to its reader."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from ...core.errors import UserError
from ..files.input_file import Folder, InputFile, walk
from ..files.json_stream import Json
from . import slack_export, x_archive
from .dates import AmbiguousDate
from .table_posts import read_tables
from .types import Item, Options, RowError
from .x import Archive

# In a folder, files that end otherwise are pictures and notes, or downloads still under way.
SUFFIXES = {".jsonl", ".ndjson", ".json", ".js", ".csv", ".tsv", ".xlsx", ".xlsm", ".zip", ".gz"}
MAX_ERRORS_IN_A_ROW = 10_000  # after which the rest of a file is no likelier to hold posts

_ROTATED = re.compile(r"(?<=[A-Za-z])([._-]\d[\d._T-]*|\.old)$")  # posts.csv.1, posts.csv-20240315

Unit = tuple[str, InputFile | Folder]
"""A file, or a folder that is one export, with its name."""


def read_path(path: Path, options: Options) -> Iterator[Item]:
    """Everything in a file, a ZIP or a folder. What cannot be read comes as a `RowError`."""
    try:
        yield from _read_all(str(path), walk(path), options)
    except UserError as problem:
        yield RowError(str(path), None, problem)


def units(name: str, entry: InputFile | Folder) -> Iterator[Unit]:
    """The parts of a folder that can be imported on their own."""
    if isinstance(entry, InputFile) or slack_export.is_export(entry) or x_archive.post_files(entry):
        yield name, entry
    elif "outbox.json" in entry and "actor.json" in entry:  # beside Mastodon's likes and media
        yield f"{name}/outbox.json", entry["outbox.json"]
    else:
        for child, part in entry.items():
            wanted = isinstance(part, dict) or PurePath(unrotated(child)).suffix.lower() in SUFFIXES
            if wanted and not child.startswith((".", "~$", "__MACOSX")):
                yield from units(f"{name}/{child}", part)


def unrotated(name: str) -> str:
    """A file's name without the number or date that log rotation has added to it."""
    return _ROTATED.sub("", name)


def read_unit(name: str, entry: InputFile | Folder, options: Options) -> Iterator[Item]:
    try:
        if isinstance(entry, InputFile):
            yield from _read_source(entry, options)
        elif slack_export.is_export(entry):
            yield from slack_export.read_export(name, entry, options)
        else:
            archive = x_archive.describe(entry, options)
            for source in x_archive.post_files(entry):
                yield from _read_file(source, options, archive)
    except UserError as problem:
        yield RowError(name, None, problem)


def _read_all(name: str, entry: InputFile | Folder, options: Options) -> Iterator[Item]:
    found = list(units(name, entry))
    if not found:
        raise UserError("imports.no_files")
    for unit in found:
        yield from read_unit(*unit, options)


def _read_source(source: InputFile, options: Options) -> Iterator[Item]:
    if not source.is_zip():
        yield from _read_file(source, options)
        return
    with source.unzipped() as folder:
        if "[Content_Types].xml" in folder:
            yield from _read_file(source, options)
        elif source.path is None:
            raise UserError("imports.nested_zip")
        else:
            yield from _read_all(source.name, folder, options)


def _read_file(
    source: InputFile, options: Options, archive: Archive | None = None
) -> Iterator[Item]:
    """Rows whose date could be read two ways wait until the whole file has shown its order."""
    source = replace(source, encoding=options.encoding)
    options = replace(options, dates=replace(options.dates))
    waiting: set[int] = set()
    ambiguous: RowError | None = None
    errors = 0
    for index, item in enumerate(_items(source, options, archive)):
        if isinstance(item, RowError) and isinstance(item.problem, AmbiguousDate):
            waiting.add(index)
            ambiguous = ambiguous or item
            continue
        yield item
        errors = errors + 1 if isinstance(item, RowError) else 0
        if errors == MAX_ERRORS_IN_A_ROW:
            raise UserError("files.too_many_errors", count=errors)
    if ambiguous is None:
        return
    if len(options.dates.fitting) != 1:
        problem = AmbiguousDate(
            "imports.ambiguous_rows", first=ambiguous.problem, count=len(waiting)
        )
        yield replace(ambiguous, problem=problem, rows=len(waiting))
        return
    (order,) = options.dates.fitting
    options = replace(options, dates=replace(options.dates, order=order))
    yield from (item for i, item in enumerate(_items(source, options, archive)) if i in waiting)


def _items(source: InputFile, options: Options, archive: Archive | None) -> Iterator[Item]:
    if not source.is_zip() and (json := Json.in_file(source)):
        return x_archive.read_script(json, options, archive)
    return read_tables(source, options)
