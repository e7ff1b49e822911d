"""The options that commands share, and the workspace that they open."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..privacy import default_language
from ..replies.i18n import Language
from ..settings import load_settings
from ..workspace import Workspace

AsJson = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
EventQuestion = Annotated[
    list[str] | None,
    typer.Argument(metavar="TAG [WHEN]", help="A tag or plain words, and a time if not the last."),
]
Batch = Annotated[
    Path | None,
    typer.Option(
        exists=True,
        dir_okay=False,
        allow_dash=True,
        metavar="FILE",
        help="Answer each line of this JSON Lines file (- for stdin) with a line of JSON.",
    ),
]


class Assignment(StrEnum):
    DEFAULT = "default"
    CENTROID = "centroid"
    NEIGHBOURS = "neighbours"


Method = Annotated[
    Assignment, typer.Option(help="centroid and neighbours are Inoue and Wakabayashi's methods.")
]


def open_workspace() -> tuple[Workspace, Language]:
    """The configured workspace, and the language in which to speak to its operator."""
    settings = load_settings()
    return Workspace(settings), default_language(settings)
