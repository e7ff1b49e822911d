"""`tagyose digest`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..replies.digest import render
from ..replies.parts import Reply
from ..services.digest import of_week
from .options import AsJson, open_workspace
from .terminal import print_json, show

commands = typer.Typer()


@commands.command()
def digest(
    week: Annotated[str, typer.Option(metavar="DATE", help="Any day of a past week.")] = "",
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Write a web page, with a map of tags."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the week's topics, events, rivalries and new synonyms."""
    workspace, language = open_workspace()
    found = of_week(workspace, week)
    if html:
        from ..report.page import page

        html.write_text(page(workspace, found, language), encoding="utf-8")
        show(Reply.saying(language.line("report.written", path=str(html))), stderr=True)
    if as_json:
        data = asdict(found)
        data["steps"] = [language.iso(step) for step in found.steps]
        for period in (data, *data["events"]):
            period.update({end: language.iso(period[end]) for end in ("since", "until")})
        print_json(data)
    elif not html:
        show(render(found, language))
