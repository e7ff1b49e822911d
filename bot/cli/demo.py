"""`tagyose demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from ..demo import tour
from ..demo.posts import ZONE
from ..replies.parts import Code, Divider, Note, Paragraph, Reply
from ..settings import Settings
from ..workspace import Workspace
from .options import open_workspace
from .terminal import progress_bars, show

commands = typer.Typer()


@commands.command()
def demo() -> None:
    """See the main answers on made-up posts. It needs no token and leaves your database alone."""
    own, language = open_workspace()
    with TemporaryDirectory() as folder:
        chosen = {"language": language.code, "analyser": own.settings.analyser, "timezone": ZONE}
        workspace = Workspace(Settings.model_construct(db=Path(folder, "demo.db"), **chosen))
        with progress_bars(language) as progress:
            count = tour.fill(workspace, progress)
        show(Reply([Note(language.line("demo.intro", count=count))]))
        for command, reply in tour.answers(workspace):
            show(Reply([Divider(), Paragraph(Code(f"> {command}")), Divider(), *reply.parts]))
        show(Reply([Divider(), Paragraph(language.line("demo.next"))]))
        workspace.store.close()
