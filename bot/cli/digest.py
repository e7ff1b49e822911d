"""`tagyose digest`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from ...core.errors import UserError
from ..replies.digest import render
from ..replies.i18n import Language
from ..replies.parts import Reply
from ..replies.stories import story_json
from ..services.digest import Digest, channel_reader, of_month, of_week
from .markdown import markdown
from .options import AsJson, open_workspace
from .terminal import print_json, show

commands = typer.Typer()


@commands.command()
def digest(
    week: Annotated[str, typer.Option(metavar="DATE", help="Any day of a past week.")] = "",
    month: Annotated[
        str,
        typer.Option("--month", metavar="MONTH", help="A month, such as 2025-09 or 'last month'."),
    ] = "",
    channel: Annotated[str, typer.Option(metavar="NAME", help="Only this channel.")] = "",
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Write a web page, with a map of tags."),
    ] = None,
    as_markdown: Annotated[
        bool, typer.Option("--markdown", help="Print Markdown, for a newsletter.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show the week's stories, with its rising tags, events and open questions."""
    if week and month:
        raise UserError("digest.week_or_month")
    if as_json and as_markdown:
        raise UserError("digest.json_or_markdown")
    workspace, language = open_workspace()
    found = of_month(workspace, month, channel) if month else of_week(workspace, week, channel)
    if html:
        from ..report.page import page

        reader = channel_reader(workspace, channel)
        html.write_text(page(workspace, found, language, reader), encoding="utf-8")
        show(Reply.saying(language.line("report.written", path=str(html))), stderr=True)
    if as_json:
        print_json(_json(found, language))
    elif as_markdown:
        typer.echo(markdown(render(found, language)), nl=False)
    elif not html:
        show(render(found, language))


def _json(found: Digest, language: Language) -> dict[str, Any]:
    data = asdict(found)
    data["stories"] = list(map(story_json, found.stories))
    data["questions"] = list(map(story_json, found.questions))
    data["steps"] = list(map(language.iso, found.steps))
    for period in (data, *data["events"], *data["upcoming"]):
        period.update({end: language.iso(period[end]) for end in ("since", "until")})
    return data
