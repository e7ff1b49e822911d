"""The `tagyose` command."""

import io
import sqlite3
import sys
from importlib import import_module

import typer

from ...core.problems import Problem

# The modules that have `commands`, in the order of the help text.
MODULES = (
    "demo",
    "importing",
    "train",
    "suggest",
    "attendance",
    "related",
    "digest",
    "clusters",
    "curation",
    "evaluate",
    "consent",
    "operation",
)

app = typer.Typer(
    help="Learn which hashtags belong together, and answer in Slack or here.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # they would print local variables, such as tokens and drafts
    rich_markup_mode=None,
)
for module in MODULES:
    app.add_typer(import_module(f".{module}", __package__).commands)


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(arguments, prog_name="tagyose")
    except Problem as problem:
        _fail(problem)
    except sqlite3.DatabaseError as error:
        _fail(Problem("store.failed", reason=str(error)))
    except OSError as error:
        _fail(Problem("store.file_failed", path=error.filename or "-", reason=error.strerror))


def _fail(problem: Problem) -> None:
    from ..wording.language import Language
    from ..wording.reply import Reply
    from .common import open_workspace
    from .terminal import show

    try:
        _, language = open_workspace()
    except Problem:  # the settings themselves are at fault
        language = Language()
    show(Reply.saying(language.problem(problem)), stderr=True)
    sys.exit(1)
