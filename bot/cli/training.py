"""`tagyose train`."""

import time

import typer

from ..services import consent, training
from .options import open_workspace
from .terminal import progress_bars

commands = typer.Typer()


@commands.command()
def train() -> None:
    """Learn clusters, relations and suggestions from the stored posts."""
    started = time.monotonic()
    workspace, language = open_workspace()
    consent.apply_retention(workspace)  # retention holds with no server, too
    with progress_bars(language) as progress:
        model = training.train(workspace, progress)
    seconds = time.monotonic() - started
    print(language.text("training.done", posts=model.posts, tags=model.tags, seconds=seconds))
