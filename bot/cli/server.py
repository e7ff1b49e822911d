"""`tagyose serve`, `doctor` and `join-all`: the commands that speak to Slack."""

import threading
from typing import Annotated

import typer

from .. import logs
from ..replies.parts import Paragraph, Reply
from ..server import credentials, join_channels
from ..server.doctor import examine
from ..server.main import serve
from ..slack.client import BackgroundClient
from .options import open_workspace
from .terminal import progress_bars, show

commands = typer.Typer()

MARKS = {"ok": "✓", "note": "!", "fault": "✗"}

Http = Annotated[bool, typer.Option("--http", help="Slack sends to a URL, not over Socket Mode.")]


@commands.command("serve")
def serve_command(
    http: Http = False,
    host: Annotated[str, typer.Option(help="With --http, the address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="With --http, the port.")] = 3000,
) -> None:
    """Collect posts, answer in Slack, and train and post the digest each week."""
    workspace, _ = open_workspace()
    logs.start_logging()
    serve(workspace, (host, port) if http else None)


@commands.command()
def doctor(http: Http = False) -> None:
    """Check the database, the tokens, the scopes and the digest's channel."""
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
