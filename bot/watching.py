"""The watched folder: new and grown files are imported, so any collector can feed the bot."""

import logging
import time
from dataclasses import replace

from ..core.problems import Problem
from ..storage import watched
from ..storage.importers.dates import AmbiguousDate
from ..storage.importers.files import read_unit, units
from ..storage.sources import Folder, Source, walk
from .importing import Summary, default_options, import_items
from .workspace import Workspace

SETTLED_AFTER = 300  # seconds without a change, after which a file is taken to be complete

log = logging.getLogger(__name__)


def scan(workspace: Workspace) -> list[Summary]:
    """Import what has changed since the last scan."""
    folder = workspace.settings.watch_dir
    if folder is None:
        return []
    if not folder.is_dir():
        raise Problem("importing.no_watch_dir", path=str(folder))
    summaries = []
    for name, entry in units(str(folder), walk(folder)):
        try:
            summary = _catch_up(workspace, name, entry)
        except OSError as error:  # moved away meanwhile, or not ours to read
            log.warning("Could not read %s: %s", name, error.strerror)
            continue
        summaries += [summary] if summary else []
    return summaries


def _catch_up(workspace: Workspace, name: str, entry: Source | Folder) -> Summary | None:
    size, modified = watched.size_and_time(entry)
    settled = abs(time.time() - modified) >= SETTLED_AFTER
    last = watched.load(workspace.store, name)
    if last and (last.size, last.modified) == (size, modified) and (last.settled or not settled):
        return None

    checksum = lines = skipped = 0
    grown = last is not None
    if isinstance(entry, Source):
        grown = last is not None and watched.fingerprint(entry, last.size)[0] == last.checksum
        skipped = last.lines if last and grown else 0
        checksum, lines = watched.fingerprint(entry, size)
        entry = replace(entry, lines_read=skipped, growing=not settled)
    items = read_unit(name, entry, default_options(workspace))
    continuing = last.import_id if last and grown else None
    summary = import_items(workspace, name, items, continuing=continuing)

    # Rows that failed for a reason which more of the file may remove must be read again.
    if any(f.line is None or isinstance(f.problem, AmbiguousDate) for f in summary.faults):
        lines, settled = 0, settled and not skipped
    mark = watched.Mark(summary.id, size, modified, checksum, lines, settled)
    watched.keep(workspace.store, name, mark)
    _log(summary)
    return summary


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
