"""`tagyose who-attended`, and `tagyose curate event`, `events` and `attended`."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...core.errors import UserError
from .curation import curate
from .options import AsJson, Assignment, Batch, Method, open_workspace, print_json

if TYPE_CHECKING:
    from ..replies.i18n import Language
    from ..services.attendance import Attendance

commands = typer.Typer()

Asked = Annotated[
    list[str] | None,
    typer.Argument(metavar="TAG [WHEN]", help="A tag or plain words, and a time if not the last."),
]


@commands.command()
def who_attended(
    asked: Asked = None,
    since: Annotated[str | None, typer.Option(help="The start of the window, in ISO 8601.")] = None,
    until: Annotated[str | None, typer.Option(help="Its end, which is not included.")] = None,
    method: Method = Assignment.DEFAULT,
    csv: Annotated[bool, typer.Option("--csv", help="Write the people as CSV.")] = False,
    posts: Annotated[bool, typer.Option("--posts", help="With --csv, the matched posts.")] = False,
    as_json: AsJson = False,
    batch: Batch = None,
) -> None:
    """List who took part in an event, with or without its tag."""
    from ...core.corpus import WEEK
    from ...core.periods import Period
    from .. import privacy
    from ..replies.attendance import render
    from ..services import paper_methods
    from ..services.attendance import attendance
    from ..services.events import find_event
    from . import attendance_csv
    from .batch import Moment, Question, answer_batch, seconds, validated
    from .terminal import show

    class Window(Question):
        tag: str
        since: Moment | None = None
        until: Moment | None = None

    workspace, language = open_workspace()
    requester = privacy.operator(workspace.settings)

    def answer(question: Window) -> "Attendance":
        start, end = seconds(question.since, language.zone), seconds(question.until, language.zone)
        period = None
        if start or end:
            end = end or workspace.now()
            period = Period(start or end - WEEK, end, exact=True)
            if period.until <= period.since:
                raise UserError("attendance.backwards")
        event = find_event(workspace, requester, question.tag, period)
        if method is Assignment.DEFAULT:
            return attendance(workspace, requester, event)
        return attendance(
            workspace, requester, event, paper_methods.inference(workspace, event, method.value)
        )

    if batch:
        answer_batch(
            batch, Window, lambda q: _as_json(answer(q), language), {"people": []}, language
        )
        return
    result = answer(validated(Window, tag=" ".join(asked or ()), since=since, until=until))
    if csv or posts:
        write = attendance_csv.write_posts if posts else attendance_csv.write_people
        write(workspace, result, sys.stdout.buffer)
    elif as_json:
        print_json(_as_json(result, language))
    else:
        show(render(result, language))


@curate.command()
def event(
    name: str,
    when: Annotated[str, typer.Option(help="Such as '11/3 18:00-21:00'.")],
    tag: Annotated[list[str] | None, typer.Option(help="One of its tags. May be repeated.")] = None,
) -> None:
    """Declare an event, so that it is answered by its name and with this window."""
    from .. import privacy
    from ..replies.attendance import declared
    from ..services import events
    from .terminal import show

    workspace, language = open_workspace()
    operator = privacy.operator(workspace.settings)
    show(declared([events.declare(workspace, operator, name, ",".join(tag or ()), when)], language))


@curate.command("events")
def list_events(
    remove: Annotated[int | None, typer.Option(metavar="NUMBER", help="Remove one.")] = None,
) -> None:
    """List the declared events."""
    from ...storage.curation.events import declared
    from .. import privacy
    from ..replies import attendance as replies
    from ..services import events
    from .terminal import show

    workspace, language = open_workspace()
    if remove is not None:
        events.withdraw(workspace, privacy.operator(workspace.settings), remove)
    show(replies.declared(declared(workspace.store), language, limit=None))


@curate.command()
def attended(
    user: Annotated[str, typer.Argument(help="A handle, a member ID or a name.")],
    asked: Asked = None,
    absent: Annotated[bool, typer.Option("--no", help="They were not there.")] = False,
    network: Annotated[str | None, typer.Option(help="If the handle is on several.")] = None,
) -> None:
    """Put someone on an event's list, or take them off it."""
    from .. import privacy
    from ..replies.parts import Reply
    from ..services import attendance, consent, events
    from .terminal import show

    workspace, language = open_workspace()
    operator = privacy.operator(workspace.settings)
    found = events.find_event(workspace, operator, " ".join(asked or ()))
    account = consent.find_account(workspace, user, network, by_name=True)
    attendance.correct(workspace, operator, found, account, attended=not absent)
    period = language.period(found.occasion.since, found.occasion.until)
    fields = {"user": account.handle, "event": found.label, "period": period}
    show(Reply.saying(language.line("attendance.corrected", **fields)))


def _as_json(result: "Attendance", language: "Language") -> dict[str, Any]:
    def window(occasion: Any) -> dict[str, str]:
        ends = {"since": occasion.since, "until": occasion.until}
        return {end: language.iso(ts) for end, ts in ends.items()} | {"kind": occasion.kind}

    people = [
        {
            "user": each.account.handle,
            "basis": each.basis,
            "confidence": round(each.confidence, 3),
            "network": each.account.network,
            "post": post and {"id": post.source_id, "text": post.text, "url": post.url},
        }
        for each, post in result.evidence(result.named)
    ]
    event = result.event
    others = [window(each) for each in event.others]
    return {"people": people, **window(event.occasion), "others": others, "partial": result.partial}
