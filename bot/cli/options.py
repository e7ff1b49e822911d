"""What the commands share: the workspace, printing and progress bars."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ..progress import Progress
    from ..replies.i18n import Language
    from ..workspace import Workspace

# JSON may leave these unescaped, but terminals obey them or readers split lines at them.
_LEFT_RAW = re.compile("[\\x7f-\\x9f\\u2028-\\u202e\\u2066-\\u2069\\ud800-\\udfff]")

AsJson = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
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


def open_workspace() -> "tuple[Workspace, Language]":
    """The configured workspace, and the language in which to speak to its operator."""
    from ..privacy import default_language
    from ..settings import load_settings
    from ..workspace import Workspace

    settings = load_settings()
    return Workspace(settings), default_language(settings)


def print_json(value: Any) -> None:
    line = json.dumps(value, ensure_ascii=False)
    sys.stdout.write(_LEFT_RAW.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")


@contextmanager
def progress_bars(language: "Language") -> "Iterator[Progress]":
    """Bars on stderr while the block runs, if someone is there to see them."""
    from ..progress import no_progress

    if not sys.stderr.isatty():
        yield no_progress
        return

    from rich.console import Console
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:

        def start(step: str, size: float | None) -> Any:
            task = bars.add_task(language.text(step), total=size)
            return lambda done: bars.advance(task, done)

        yield start
