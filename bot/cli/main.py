"""The `tagyose` command."""

import io
import os
import sqlite3
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_group

from ...core.errors import UserError
from ...core.text.printable import is_utf8
from . import runtime

# The help lists these without importing them: NumPy, SciPy and Bolt take a second to load.
COMMANDS = {
    "demo": "See the main answers on made-up posts.",
    "import": "Import posts from Slack, social networks or tables.",
    "imports": "List the imports, or undo one.",
    "export": "Write the posts as JSON Lines.",
    "follow": "Follow tags on Mastodon, Misskey and Bluesky.",
    "unfollow": "Stop following tags.",
    "collect": "Collect the posts of followed tags once.",
    "train": "Learn clusters, relations and suggestions.",
    "suggest": "Suggest tags and channels for a draft.",
    "who-attended": "List who took part in an event.",
    "recap": "Sum up an event for its sponsors and speakers.",
    "related": "Show a tag's synonyms, rivals and relevant tags.",
    "digest": "Show the week's digest.",
    "clusters": "List the clusters of tags.",
    "curate": "Correct what tagyose has learned.",
    "evaluate": "Score each method on your own posts.",
    "optout": "Leave an account out of every answer.",
    "optin": "Count an account's posts again.",
    "forget": "Erase an account's posts for good.",
    "remove": "Erase one post for good.",
    "purge": "Delete the database.",
    "serve": "Collect posts and answer in Slack.",
    "doctor": "Check the database and the Slack app.",
    "join-all": "Have the bot join every public channel.",
    "status": "Show how the installation is doing.",
    "backup": "Copy the database, even while the server runs.",
}


def _import_commands(name: str) -> typer.Typer:
    """The commands of the module that defines this one."""
    match name:
        case "demo":
            from .demo import commands
        case "import" | "imports" | "export":
            from .imports import commands
        case "follow" | "unfollow" | "collect":
            from .follow import commands
        case "train":
            from .training import commands
        case "suggest":
            from .suggest import commands
        case "who-attended":
            from .attendance import commands
        case "recap":
            from .recap import commands
        case "related":
            from .relations import commands
        case "digest":
            from .digest import commands
        case "clusters":
            from .clusters import commands
        case "curate":
            from .curation import commands
        case "evaluate":
            from .evaluation import commands
        case "optout" | "optin" | "forget" | "remove" | "purge":
            from .consent import commands
        case "serve" | "doctor" | "join-all":
            from .server import commands
        case _:
            from .admin import commands
    return commands


class _LazyGroup(TyperGroup):
    """Holds a placeholder for each command, and imports the real one when it is run."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, remaining = super().resolve_command(ctx, args)
        module = typer.Typer(rich_markup_mode=None)
        module.add_typer(_import_commands(args[0]))
        return name, get_group(module).commands[args[0]], remaining


app = typer.Typer(
    cls=_LazyGroup,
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


for _name, _summary in COMMANDS.items():
    app.command(_name, short_help=_summary)(lambda: None)


def main(arguments: list[str] | None = None) -> None:
    runtime.limit_thread_pools()
    runtime.collect_garbage_less_often()
    runtime.switch_threads_sooner()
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
