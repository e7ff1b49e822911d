"""`tagyose import`, `imports` and `export`."""

import codecs
from dataclasses import asdict, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from ...core.errors import UserError
from ...storage.imports import import_log
from ...storage.imports.dates import zone_named
from ...storage.imports.native import write_row
from ...storage.imports.table_cells import network_named
from ...storage.imports.table_columns import chosen_columns
from ...storage.posts.export import records
from ..replies import imports as replies
from ..replies.i18n import Language
from ..replies.parts import plain
from ..services import consent, imports
from ..services.imports import Summary
from .options import AsJson, open_workspace
from .terminal import print_json, progress_bars, show

commands = typer.Typer()


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


@commands.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, ZIPs, folders.")],
    user: Annotated[str | None, typer.Option(help="The author of posts that name none.")] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="FIELD=COLUMN", help="Choose a column. May be repeated."),
    ] = None,
    date_order: Annotated[
        DateOrder | None, typer.Option(case_sensitive=False, help="How to read 01/02/2024.")
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(help="The zone of times that name none, if not the configured.")
    ] = None,
    network: Annotated[str | None, typer.Option(help="Where a table's posts come from.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as cp932 or euc-jp.")] = None,
    include_unlisted: Annotated[
        bool,
        typer.Option(
            "--include-unlisted", help="Also read folders that a Slack export's index lacks."
        ),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the columns and first posts; store nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Import posts from Slack, X, Mastodon, Misskey, Bluesky, tables or JSON Lines."""
    workspace, language = open_workspace()
    options = imports.default_options(workspace)
    zone = zone_named(timezone) if timezone else options.dates.zone
    options = replace(
        options,
        dates=replace(options.dates, zone=zone, order=date_order),
        user=user and user.strip().lstrip("@"),
        network=network and network_named(network),
        encoding=encoding and _known_encoding(encoding),
        columns=chosen_columns(columns or []),
        include_unlisted=include_unlisted,
    )
    if dry_run:
        results = [imports.preview(path, options) for path in paths]
    else:
        with progress_bars(language) as progress:
            results = imports.import_paths(workspace, paths, options, progress)
    for result in results:
        show(replies.errors(result, language), stderr=True)
        if as_json:
            print_json(_as_json(result, language))
        elif result.layouts or not result.failed:
            show((replies.preview if dry_run else replies.summary)(result, language))
    if any(result.hidden for result in results):
        with progress_bars(language) as progress:
            consent.retrain_now(workspace, progress)
    if any(result.failed for result in results):
        raise typer.Exit(1)


@commands.command("imports")
def list_imports(
    undo: Annotated[
        int | None, typer.Option(metavar="ID", help="Remove the posts that this import brought.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the imports, or undo one."""
    workspace, language = open_workspace()
    if undo is None:
        history = import_log.history(workspace.store)
        data, reply = list(map(asdict, history)), replies.history(history, language)
    else:
        removed, kept = imports.undo(workspace, undo)
        data, reply = {"removed": removed, "kept": kept}, replies.undone(removed, kept, language)
    if as_json:
        print_json(data)
    else:
        show(reply)


@commands.command()
def export() -> None:
    """Write the posts to stdout as JSON Lines, which import again without loss."""
    workspace, _ = open_workspace()
    for record in records(workspace.reader):
        print_json(write_row(record))


def _known_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise UserError("imports.bad_encoding", name=name) from None
    # Windows calls cp932 Shift-JIS, and uses characters such as ① that Shift-JIS proper lacks.
    return "cp932" if codecs.lookup(name).name == "shift_jis" else name


def _as_json(result: Summary, language: Language) -> dict[str, Any]:

    return {
        "path": result.path,
        "import": result.id,
        "stored": result.saved.stored,
        "known": result.saved.known,
        "edited": result.saved.edited,
        "deleted": result.deleted,
        "skipped": dict(result.saved.skipped),
        "unlisted": dict(result.unlisted),
        "hidden": result.hidden,
        "unconfirmed": result.unconfirmed,
        "failed": result.failed,
        "faults": [
            {"file": f.file, "line": f.line, "error": plain(language.describe(f.problem))}
            for f in result.errors
        ],
        "layouts": list(map(asdict, result.layouts)),
        "first_posts": list(map(write_row, result.first_posts)),
    }
