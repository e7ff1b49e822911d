"""`tagyose curate event`, `events` and `attended`."""

from typing import Annotated

import typer

from ...storage.curation.events import declared
from .. import privacy
from ..replies import events as replies
from ..replies.parts import Reply
from ..services import attendance, consent, events
from .options import EventQuestion, open_workspace
from .terminal import show

commands = typer.Typer()


@commands.command("event")
def declare_event(
    name: str,
    when: Annotated[str, typer.Option(help="Such as '11/3 18:00-21:00'.")],
    tag: Annotated[list[str] | None, typer.Option(help="One of its tags. May be repeated.")] = None,
) -> None:
    """Declare an event, so that it is answered by its name and with this window."""
    workspace, language = open_workspace()
    operator = privacy.operator(workspace.settings)
    event = events.declare(workspace, operator, name, ",".join(tag or ()), when)
    show(replies.declared([event], language))


@commands.command("events")
def list_events(
    remove: Annotated[int | None, typer.Option(metavar="NUMBER", help="Remove one.")] = None,
) -> None:
    """List the declared events."""
    workspace, language = open_workspace()
    if remove is not None:
        events.withdraw(workspace, privacy.operator(workspace.settings), remove)
    show(replies.declared(declared(workspace.store), language, limit=None))


@commands.command()
def attended(
    user: Annotated[str, typer.Argument(help="A handle, a member ID or a name.")],
    asked: EventQuestion = None,
    absent: Annotated[bool, typer.Option("--no", help="They were not there.")] = False,
    network: Annotated[str | None, typer.Option(help="If the handle is on several.")] = None,
) -> None:
    """Put someone on an event's list, or take them off it."""
    workspace, language = open_workspace()
    operator = privacy.operator(workspace.settings)
    found = events.find_event(workspace, operator, " ".join(asked or ()))
    account = consent.find_account(workspace, user, network, by_name=True)
    attendance.correct(workspace, operator, found, account, attended=not absent)
    period = language.period(found.occasion.since, found.occasion.until)
    fields = {"user": account.handle, "event": found.label, "period": period}
    show(Reply.saying(language.line("attendance.corrected", **fields)))
