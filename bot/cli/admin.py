"""`tagyose serve`, `status`, `doctor`, `join-all` and `backup`."""

from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import UserError
from .options import AsJson, open_workspace, print_json, progress_bars

commands = typer.Typer()

MARKS = {"ok": "✓", "note": "!", "fault": "✗"}

Http = Annotated[bool, typer.Option("--http", help="Slack sends to a URL, not over Socket Mode.")]


@commands.command()
def serve(
    http: Http = False,
    host: Annotated[str, typer.Option(help="With --http, the address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="With --http, the port.")] = 3000,
) -> None:
    """Collect posts, answer in Slack, and train and post the digest each week."""
    from .. import logs
    from ..server import main

    workspace, _ = open_workspace()
    logs.start_logging()
    main.serve(workspace, (host, port) if http else None)


@commands.command()
def status(as_json: AsJson = False) -> None:
    """Show the posts, the model's age, the last event, the backfill and the next run."""
    from ..replies.status import fields, render
    from ..services.status import status
    from .terminal import show

    workspace, language = open_workspace()
    found = status(workspace)
    if as_json:
        print_json(fields(found, language))
    else:
        show(render(found, language))


@commands.command()
def doctor(http: Http = False) -> None:
    """Check the database, the tokens, the scopes and the digest's channel."""
    from ..replies.parts import Reply
    from ..server.doctor import examine
    from .terminal import show

    workspace, language = open_workspace()
    verdicts = set()
    for finding in examine(workspace, http=http):
        verdicts.add(finding.verdict)
        sentence = language.line(finding.key, **finding.fields)
        show(Reply.saying([MARKS[finding.verdict], " ", sentence]))
    raise typer.Exit(int("fault" in verdicts))


@commands.command()
def join_all() -> None:
    """Have the bot join every public channel. The server then greets and reads each."""
    import threading

    from ..replies.parts import Paragraph, Reply
    from ..server import credentials, join_channels
    from ..slack.client import BackgroundClient
    from .terminal import show

    workspace, language = open_workspace()
    directory = credentials.sign_in(workspace)
    slack = BackgroundClient(
        directory.client, workspace.settings.calls_per_minute, threading.Event()
    )
    with credentials.asking_slack(), progress_bars(language) as progress:
        wanted, withheld = directory.joinable()
        join_channels.join_all(directory, slack, progress("admin.joining_step", len(wanted)))
    lines = [language.line("admin.joined", count=len(wanted))]
    if names := [f"#{channel.name}" for channel in withheld]:
        lines.append(language.line("admin.withheld", channels=names))
    show(Reply([*map(Paragraph, lines)]))


@commands.command()
def backup(
    target: Annotated[
        Path, typer.Argument(help="A new file, or a folder in which to put a dated one.")
    ],
) -> None:
    """Copy the database, consistently, even while the server runs."""
    from datetime import datetime

    from ...storage.database import back_up

    workspace, language = open_workspace()
    source = workspace.settings.db
    if not source.exists():  # opening it would make an empty one, and back that up
        raise UserError("admin.no_database", path=str(source))
    if target.is_dir():
        target /= f"{source.stem}-{datetime.now(language.zone):%Y%m%d-%H%M%S}.db"
    back_up(workspace.store, target)
    print(language.text("admin.backed_up", path=str(target)))
