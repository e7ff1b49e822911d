"""The `tagyose` command."""

import io
import os
import sqlite3
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import UserError
from ...core.text.printable import is_utf8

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


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"tagyose {version('tagyose')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Declares the options that come before a command."""


for module in MODULES:
    app.add_typer(import_module(f".{module}", __package__).commands)


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _require_utf8(sys.argv[1:] if arguments is None else arguments)
        app(arguments, prog_name="tagyose")
    except UserError as problem:
        _fail(problem)
    except sqlite3.DatabaseError as error:
        _fail(_database_problem(error))
    except OSError as error:
        _fail(UserError("errors.file_failed", path=error.filename or "-", reason=error.strerror))


def _require_utf8(arguments: list[str]) -> None:
    """Only the name of a file to import may hold any bytes."""
    for argument in arguments:
        if not (is_utf8(argument) or (arguments[0] == "import" and Path(argument).exists())):
            raise UserError(
                "errors.bad_argument", argument=os.fsencode(argument).decode(errors="replace")
            )


def _database_problem(error: sqlite3.DatabaseError) -> UserError:
    from ...storage.database import is_damage
    from ..settings import load_settings

    if is_damage(error):
        return UserError("errors.damaged", path=str(load_settings().db))
    return UserError("errors.failed", reason=str(error))


def _fail(problem: UserError) -> None:
    from ..replies.i18n import Language
    from ..replies.parts import Reply
    from .options import open_workspace
    from .terminal import show

    try:
        _, language = open_workspace()
    except UserError:  # the settings themselves are at fault
        language = Language()
    show(Reply.saying(language.describe(problem)), stderr=True)
    sys.exit(1)
