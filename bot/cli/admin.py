"""`tagyose status` and `backup`."""

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import UserError
from ...storage.database import back_up
from ..replies.status import fields, render
from ..services.status import status
from .options import AsJson, open_workspace
from .terminal import print_json, show

commands = typer.Typer()


@commands.command("status")
def status_command(as_json: AsJson = False) -> None:
    """Show the posts, the model's age, the last event, the backfill and the next run."""
    workspace, language = open_workspace()
    found = status(workspace)
    if as_json:
        print_json(fields(found, language))
    else:
        show(render(found, language))


@commands.command()
def backup(
    path: Annotated[
        str, typer.Argument(help="A new file, or a folder (backups/) for a dated one.")
    ],
) -> None:
    """Copy the database, consistently, even while the server runs."""
    workspace, language = open_workspace()
    source = workspace.settings.db
    if not source.exists():  # opening it would make an empty one, and back that up
        raise UserError("admin.no_database", path=str(source))
    target = Path(path)  # which drops a final slash
    if target.is_dir() or path.endswith(("/", os.sep)):
        target /= f"{source.stem}-{datetime.now(language.zone):%Y%m%d-%H%M%S}.db"
    back_up(workspace.store, target)
    print(language.text("admin.backed_up", path=str(target)))
