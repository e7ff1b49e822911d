"""Importing files, previewing them, and undoing an import."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ...core.errors import UserError
from ...storage import bulk
from ...storage.imports import import_log
from ...storage.imports.dates import Dates
from ...storage.imports.detect_format import read_path
from ...storage.imports.types import ChannelList, Item, Layout, Options, RowError, UnlistedFolder
from ...storage.posts import channels, visibility, writer
from ...storage.posts.visibility import ExportListing
from ...storage.records import Deletion, Record, Skip
from ..privacy import retention_cutoff
from ..progress import Progress, no_progress
from ..workspace import Workspace
from . import consent

MAX_ERRORS_OF_A_KIND = 10  # shown for each file; more of the same teach nothing
MAX_ERRORS = 200
CHARACTERS_PER_BATCH = 2_000_000  # so that long posts fill neither the memory nor a transaction
POSTS_PREVIEWED = 5

_Step = list[Record] | Deletion | ChannelList | ExportListing


@dataclass
class Summary:
    """What became of one path. In a dry run, `saved.stored` counts the posts that were read."""

    path: str
    id: int | None = None  # in the list of imports, unless it brought nothing new
    saved: writer.Saved = field(default_factory=writer.Saved)
    deleted: int = 0
    layouts: list[Layout] = field(default_factory=list)  # each different one
    first_posts: list[Record] = field(default_factory=list)
    errors: list[RowError] = field(default_factory=list)  # the first of each kind
    error_counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    unlisted: Counter[str] = field(default_factory=Counter)  # skipped posts, by folder
    hidden: list[str] = field(default_factory=list)  # channels that the export says are not public
    unconfirmed: int = 0  # channels that stay hidden until Slack lists them as public

    @property
    def failed(self) -> int:
        return self.error_counts.total()

    def note(self, item: Item) -> None:
        """Count what needs no storing."""
        match item:
            case Skip():
                self.saved.skipped[item] += 1
            case UnlistedFolder():
                self.unlisted[item.name] += item.posts
            case Layout() if all(
                (item.format, item.columns) != (seen.format, seen.columns) for seen in self.layouts
            ):
                self.layouts.append(item)
            case RowError():
                kind = item.file, item.problem.key
                if self.error_counts[kind] < MAX_ERRORS_OF_A_KIND and len(self.errors) < MAX_ERRORS:
                    self.errors.append(item)
                self.error_counts[kind] += item.rows


def default_options(workspace: Workspace) -> Options:
    return Options(Dates(workspace.settings.timezone, time.time()))


def import_paths(
    workspace: Workspace, paths: Sequence[Path], options: Options, progress: Progress = no_progress
) -> list[Summary]:
    """Import each path on its own, and return their summaries in order."""
    consent.apply_retention(workspace)  # there may be no server to apply the retention period
    advance = progress("imports.progress", None)
    options = replace(options, channel_holding=partial(channels.holding, workspace.store))
    return [
        import_items(workspace, str(path), read_path(path, options), advance=advance)
        for path in paths
    ]


def import_items(
    workspace: Workspace,
    path: str,
    items: Iterable[Item],
    *,
    continuing: int | None = None,
    advance: Callable[[int], object] = lambda done: None,
) -> Summary:
    """Store what an importer yields, as a new import or under the id `continuing`."""
    store = workspace.store
    id = continuing or import_log.begin(store, str(Path(path).absolute()), time.time())
    summary = Summary(path, id)

    def write(step: _Step) -> None:
        match step:
            case Deletion():
                summary.deleted += writer.delete(store, step.network, step.id)
            case ChannelList():
                channels.insert_missing(store, step.channels)
            case ExportListing():
                summary.hidden += visibility.apply_export(store, step)
                summary.unconfirmed += visibility.count_unconfirmed(store, step)
            case _:
                since = retention_cutoff(workspace.settings)
                summary.saved.add(writer.save(store, step, keep_since=since, by_import=id))
                advance(len(step))

    bulk.write_all(store, _batched(items, summary), write)
    if summary.hidden:
        consent.clean_up(workspace, retrain=True)
    if continuing or import_log.holds_alone(store, id):
        import_log.finish(store, id)
    else:
        # Were it listed, undoing the first import of a file would leave every post in place.
        import_log.undo(store, id)
        summary.id = None
    return summary


def preview(path: Path, options: Options) -> Summary:
    """Read a path to its end without touching the store."""
    summary = Summary(str(path))
    for step in _batched(read_path(path, options), summary):
        if isinstance(step, list):
            summary.saved.stored += len(step)
            summary.first_posts += step[: POSTS_PREVIEWED - len(summary.first_posts)]
    return summary


def undo(workspace: Workspace, id: int) -> tuple[int, int]:
    """Undo an import. Returns `(posts deleted, posts kept because another import has them)`."""
    if not import_log.exists(workspace.store, id):
        raise UserError("imports.unknown_import", id=str(id))
    removed, kept = import_log.undo(workspace.store, id)
    consent.clean_up(workspace, retrain=removed > 0)
    return removed, kept


def _batched(items: Iterable[Item], summary: Summary) -> Iterator[_Step]:
    """Posts in batches, and what must be applied between them. The rest goes to the summary."""
    batch: list[Record] = []
    characters = 0
    for item in items:
        if isinstance(item, Record):
            batch.append(item)
            characters += len(item.text)
            if len(batch) < writer.POSTS_PER_TRANSACTION and characters < CHARACTERS_PER_BATCH:
                continue
        elif not isinstance(item, Deletion | ChannelList | ExportListing):
            summary.note(item)
            continue
        yield batch
        batch, characters = [], 0
        if not isinstance(item, Record):
            yield item
    yield batch
