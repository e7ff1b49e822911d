"""The watched folder: new and grown files are imported, so any collector can feed the bot."""

import logging
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ...core.errors import UserError
from ...storage.files.input_file import Folder, InputFile, walk
from ...storage.files.spreadsheets import UnfinishedRow
from ...storage.imports import import_log, watched
from ...storage.imports.dates import AmbiguousDate
from ...storage.imports.detect_format import read_unit, units, unrotated
from ...storage.imports.types import Item, Options, RowError
from ...storage.imports.watched import Checkpoint
from ...storage.records import Record
from ..workspace import Workspace
from .imports import Summary, default_options, import_items

SETTLED_AFTER = 300  # seconds without a change, after which a file is taken to be complete

log = logging.getLogger(__name__)


def scan(workspace: Workspace) -> list[Summary]:
    """Import what has changed since the last scan."""
    folder = workspace.settings.watch_dir
    if folder is None:
        return []
    if not folder.is_dir():
        raise UserError("imports.no_watch_dir", path=str(folder))
    checkpoints = watched.load_all(workspace.store)
    summaries = []
    for name, entry in units(str(folder), walk(folder)):
        try:
            summaries += _import_changes(workspace, name, entry, checkpoints)
        except OSError as error:  # moved away meanwhile, or not ours to read
            log.warning("Could not read %s: %s", name, error.strerror)
    for summary in summaries:
        _log(summary)
    return summaries


def _import_changes(
    workspace: Workspace,
    name: str,
    entry: InputFile | Folder,
    checkpoints: Mapping[str, Checkpoint],
) -> list[Summary]:
    size, modified = watched.size_and_time(entry)
    settled = abs(time.time() - modified) >= SETTLED_AFTER
    last = checkpoints.get(watched.path_key(name), Checkpoint())
    if (last.size, last.modified) == (size, modified) and (last.settled or not settled):
        return []
    if isinstance(entry, InputFile):
        last = _continued_checkpoint(entry, size, checkpoints)
        now = replace(last, size=size, modified=modified, settled=settled)
        return _import_file(workspace, entry, last, now)
    items = read_unit(name, entry, default_options(workspace))
    summary = import_items(workspace, name, items, continuing=last.import_id)
    now = Checkpoint(size, modified, settled=settled, import_id=summary.id)
    watched.save(workspace.store, name, now)
    return [summary]


def _continued_checkpoint(
    source: InputFile, size: int, checkpoints: Mapping[str, Checkpoint]
) -> Checkpoint:
    """How far this content has been read: under its name, or under the one it was rotated from."""
    own = watched.path_key(source.name)
    family = unrotated(own)
    paths = [path for path in checkpoints if path.startswith(family) and unrotated(path) == family]
    for path in sorted(paths, key=lambda path: path != own):
        old = checkpoints[path]
        if 0 < old.size <= size and watched.fingerprint(source, old.size)[0] == old.checksum:
            return old
    return Checkpoint()


def _import_file(
    workspace: Workspace, source: InputFile, last: Checkpoint, now: Checkpoint
) -> list[Summary]:
    """Import the whole rows after `last`, and save `now` with how far they reach."""
    name, options = source.name, default_options(workspace)
    if last.last_row_import and now.size > last.size:
        import_log.undo(workspace.store, last.last_row_import)
        now = replace(now, last_row_import=None)
    checksum, lines = watched.fingerprint(source, now.size)
    at_line_end = watched.ends_in_newline(source, now.size)

    unfinished: list[int] = []
    items = read_unit(name, replace(source, lines_read=last.lines, growing=True), options)
    whole_rows = _without_unfinished(items, unfinished)
    summaries = [summary := import_items(workspace, name, whole_rows, continuing=last.import_id)]
    now = replace(
        now,
        checksum=checksum,
        lines=min([lines, *(line - 1 for line in unfinished)]),
        ends_rows=last.ends_rows or (at_line_end and not unfinished),
        import_id=summary.id,
    )
    # Rows that failed for a reason which more of the file may remove must be read again.
    if any(f.line is None or isinstance(f.problem, AmbiguousDate) for f in summary.errors):
        now = replace(now, lines=0, settled=now.settled and not last.lines)

    if unfinished and now.settled and not now.last_row_import:
        if now.ends_rows and not at_line_end:
            log.warning("%s ends in half a row, which waits for its line break.", name)
        else:
            # Many tools end a file without a line break, so the row may be whole. It is an import
            # of its own, to be undone if the file grows after all.
            summaries.append(import_items(workspace, name, _rest(source, unfinished[0], options)))
            now = replace(now, last_row_import=summaries[-1].id)
    watched.save(workspace.store, name, now)
    return summaries


def _without_unfinished(items: Iterable[Item], lines: list[int]) -> Iterator[Item]:
    """The other items. The line of a row that is still being written is added to `lines`."""
    for item in items:
        if isinstance(item, RowError) and isinstance(item.problem, UnfinishedRow) and item.line:
            lines.append(item.line)
        else:
            yield item


def _rest(source: InputFile, line: int, options: Options) -> Iterator[Item]:
    """What a table holds from its unfinished row on.

    All of it is read, since the rows above may be what settles the order of day and month.
    """
    above = read_unit(source.name, replace(source, growing=True), options)
    imported = {hash(item) for item in above if isinstance(item, Record)}
    for item in read_unit(source.name, source, options):
        is_new = isinstance(item, Record) and hash(item) not in imported
        if is_new or (isinstance(item, RowError) and (item.line or 0) >= line):
            yield item


def _log(summary: Summary) -> None:
    """Without the wording of faults, which may quote a post."""
    if summary.saved.stored:
        log.info("Imported %d posts from %s", summary.saved.stored, summary.path)
    if summary.failed:
        log.warning(
            "%s is half-written or has rows that cannot be read (%d). "
            "`tagyose import --dry-run` on it names them.",
            summary.path,
            summary.failed,
        )
