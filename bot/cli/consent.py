"""`tagyose optout`, `optin`, `forget`, `remove` and `purge`."""

import sys
from typing import Annotated

import typer

from ...core.errors import UserError
from ...storage.posts import authors, writer
from ..replies.parts import Reply
from ..services import consent
from .options import open_workspace
from .terminal import progress_bars, show

commands = typer.Typer()

User = Annotated[str, typer.Argument(help="A handle as it was imported, or a Slack member ID.")]
Network = Annotated[str | None, typer.Option(help="Which network, if the handle is on several.")]


@commands.command()
def optout(user: User, network: Network = None) -> None:
    """Leave an account out of every answer, and store no more of its posts."""
    _choose(user, network, opted_out=True)


@commands.command()
def optin(user: User, network: Network = None) -> None:
    """Count an account's posts again."""
    _choose(user, network, opted_out=False)


@commands.command()
def forget(user: User, network: Network = None) -> None:
    """Erase an account's posts for good, and opt it out."""
    workspace, language = open_workspace()
    account = consent.find_account(workspace, user, network)
    erased = consent.forget(workspace, account)
    with progress_bars(language) as progress:
        # Even with none erased: an earlier run may have died.
        consent.retrain_now(workspace, progress)
    who = {"user": account.handle, "network": account.network}
    show(Reply.saying(language.line("consent.account_erased", count=erased, **who)))


@commands.command()
def remove(
    post: Annotated[str, typer.Argument(help="Its link, or its id as `export` gives it.")],
    network: Annotated[
        str | None, typer.Option(help="Which network, if several have the id.")
    ] = None,
) -> None:
    """Erase one post for good."""
    workspace, language = open_workspace()
    removed = consent.remove_post(workspace, post, network)
    with progress_bars(language) as progress:
        consent.retrain_now(workspace, progress)
    which = {"user": removed.handle, "network": removed.network, "at": language.moment(removed.ts)}
    show(Reply.saying(language.line("consent.post_removed", **which)))


@commands.command()
def purge(yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Delete the database, with every post, decision and model in it."""
    workspace, language = open_workspace()
    path = str(workspace.settings.db)
    if not workspace.settings.db.exists():
        raise UserError("consent.purge_nothing", path=path)
    question = language.text("consent.purge_sure", path=path, count=writer.count(workspace.store))
    if not (yes or (sys.stdin.isatty() and typer.confirm(question, err=True))):
        raise UserError("consent.purge_unconfirmed")
    authors.purge(workspace.store)
    print(language.text("consent.purged", path=path))


def _choose(user: str, network: str | None, opted_out: bool) -> None:

    workspace, language = open_workspace()
    account = consent.find_account(workspace, user, network)
    consent.set_opted_out(workspace, account, opted_out)
    key = "consent.account_out" if opted_out else "consent.account_in"
    show(Reply.saying(language.line(key, user=account.handle, network=account.network)))
