"""`tagyose recap`."""

from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import UserError
from .. import privacy
from ..replies.parts import Reply
from ..replies.recap import recap_json, render
from ..services.events import find_event
from ..services.recap import recap
from .markdown import markdown
from .options import AsJson, EventQuestion, open_workspace
from .terminal import print_json, show

commands = typer.Typer()


@commands.command("recap")
def recap_command(
    asked: EventQuestion = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write a web page.")
    ] = None,
    as_markdown: Annotated[
        bool, typer.Option("--markdown", help="Print Markdown, for a report or a blog.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Sum up an event: its turnout, timeline, stories and slides. It names nobody."""
    if as_json and as_markdown:
        raise UserError("digest.json_or_markdown")
    if not (question := " ".join(asked or ()).strip()):
        raise UserError("recap.usage")
    workspace, language = open_workspace()
    requester = privacy.operator(workspace.settings)
    found = recap(workspace, requester, find_event(workspace, requester, question))
    if html:
        from ..report.recap import page

        html.write_text(page(found, language), encoding="utf-8")
        show(Reply.saying(language.line("report.written", path=str(html))), stderr=True)
    if as_json:
        print_json(recap_json(found, language))
    elif as_markdown:
        typer.echo(markdown(render(found, language)), nl=False)
    elif not html:
        show(render(found, language))
