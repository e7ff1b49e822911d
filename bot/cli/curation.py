"""`tagyose curate`: the operator's decisions about tags."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from ...core.clusters.curation import Action
from ...storage.curation.decisions import Signature
from .. import privacy
from ..replies import curation as replies
from ..replies.curation import decided, imported, undone
from ..services import curation, curation_csv
from ..services.curation import LogEntry
from . import events
from .options import AsJson, open_workspace
from .terminal import print_json, show

commands = typer.Typer()
curate = typer.Typer(
    help="Correct what tagyose has learned. Decisions apply at once and survive training.",
    no_args_is_help=True,
)
curate.add_typer(events.commands)
commands.add_typer(curate, name="curate")

Tags = Annotated[list[str], typer.Argument(help="Without #, or quoted.", show_default=False)]


@curate.command()
def merge(tags: Tags) -> None:
    """Make two or more tags synonyms."""
    _decide("merge", tags)


@curate.command()
def rivals(tags: Tags) -> None:
    """Mark two tags as rivals, never to be merged or clustered together."""
    _decide("rivals", tags)


@curate.command()
def link(tags: Tags) -> None:
    """Mark two tags as relevant to each other, but neither synonyms nor rivals."""
    _decide("link", tags)


@curate.command()
def split(tags: Tags) -> None:
    """Keep two tags apart, as separate topics."""
    _decide("split", tags)


@curate.command()
def prefer(tags: Tags) -> None:
    """Offer this spelling before the tag's synonyms, letter for letter."""
    _decide("prefer", tags)


@curate.command()
def hide(tags: Tags) -> None:
    """Leave a tag out of every answer and the digest."""
    _decide("hide", tags)


@curate.command()
def undo(
    which: Annotated[
        list[str] | None, typer.Argument(help="Numbers from the log, or tags.")
    ] = None,
) -> None:
    """Undo decisions: by default, the last that was taken on the command line."""
    workspace, language = open_workspace()
    entries = curation.undo(workspace, privacy.operator(workspace.settings), which or ())
    show(undone(entries, language))


@curate.command()
def log(
    tags: Annotated[list[str] | None, typer.Argument(help="Only those about these.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many to list.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List decisions, newest first: all of them, or those about some tags."""
    workspace, language = open_workspace()
    entries = curation.log(workspace, privacy.operator(workspace.settings), limit, tags or ())
    if as_json:
        print_json({"decisions": [_as_json(entry) for entry in entries]})
    else:
        show(replies.log(entries, language))


@curate.command("export")
def export_decisions() -> None:
    """Write the decisions in force to stdout as CSV."""
    workspace, _ = open_workspace()
    curation_csv.export_decisions(workspace, sys.stdout.buffer)


@curate.command("import")
def import_decisions(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Add the decisions in a table with the columns action, tag and other."""
    workspace, language = open_workspace()
    show(imported(curation_csv.import_decisions(workspace, file), language))


def _decide(action: str, tags: list[str]) -> None:

    workspace, language = open_workspace()
    operator = privacy.operator(workspace.settings)
    show(decided(curation.decide(workspace, operator, Action(action), tags), language))


def _as_json(entry: LogEntry) -> dict[str, object]:
    def signed(signature: Signature) -> dict[str, str | None]:
        at = datetime.fromtimestamp(signature.at, UTC).isoformat(timespec="seconds")
        return {"at": at, "by": signature.by}

    return {
        "number": entry.number,
        "action": entry.action,
        "tags": entry.names,
        "taken": signed(entry.taken),
        "undone": entry.undone and signed(entry.undone),
    }
