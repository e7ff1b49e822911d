"""`tagyose evaluate`: how well each method does on the user's own posts."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import UserError
from ...core.papers.inoue import RATIO
from ..replies.evaluation import render
from ..services import evaluation
from .options import AsJson, open_workspace
from .terminal import print_json, progress_bars, show

commands = typer.Typer()

SWEEP = (0.5, 0.6, 0.7, 0.8, 0.9)


class Task(StrEnum):
    SUGGEST = "suggest"
    ATTEND = "attend"
    RELATE = "relate"


@commands.command()
def evaluate(
    task: Annotated[Task | None, typer.Argument(help="Only this one.")] = None,
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Try the paper's cluster ratio from 0.5 to 0.9.")
    ] = False,
    pairs: Annotated[
        Path | None,
        typer.Option(
            exists=True,
            dir_okay=False,
            metavar="FILE",
            help="Labelled pairs: tag, other, relation.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score the default methods beside the papers' on your own posts."""
    if task is Task.RELATE and not pairs:
        raise UserError("evaluation.needs_pairs")
    workspace, language = open_workspace()
    ratios = SWEEP if sweep else (RATIO,)
    jobs = {
        Task.SUGGEST: lambda: evaluation.of_suggestions(workspace, ratios),
        Task.ATTEND: lambda: evaluation.of_attendance(workspace, ratios),
    }
    if pairs:
        jobs[Task.RELATE] = lambda: evaluation.of_relations(workspace, pairs)
    results, skipped = {}, {}
    with progress_bars(language) as progress:
        for name in [task] if task else jobs:
            advance = progress(f"evaluation.{name}", 1)
            try:
                results[name] = jobs[name]()
            except UserError as problem:
                skipped[name] = problem
            advance(1)
    if not results:
        raise next(iter(skipped.values()))
    if as_json:
        print_json(results)
    else:
        show(render(results, skipped, language))
