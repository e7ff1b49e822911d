"""`tagyose who-attended`."""

import sys
from typing import Annotated, Any

import typer

from ...core.corpus import WEEK
from ...core.errors import UserError
from ...core.periods import Period
from .. import privacy
from ..replies.attendance import render
from ..replies.i18n import Language
from ..services import paper_methods
from ..services.attendance import Attendance, attendance
from ..services.events import find_event
from ..services.occasions import Occasion
from . import attendance_csv
from .batch import Moment, Question, answer_batch, seconds, validated
from .options import AsJson, Assignment, Batch, EventQuestion, Method, open_workspace
from .terminal import print_json, show

commands = typer.Typer()


class Window(Question):
    tag: str
    since: Moment | None = None
    until: Moment | None = None


@commands.command()
def who_attended(
    asked: EventQuestion = None,
    since: Annotated[str | None, typer.Option(help="The start of the window, in ISO 8601.")] = None,
    until: Annotated[str | None, typer.Option(help="Its end, which is not included.")] = None,
    method: Method = Assignment.DEFAULT,
    csv: Annotated[bool, typer.Option("--csv", help="Write the people as CSV.")] = False,
    posts: Annotated[bool, typer.Option("--posts", help="With --csv, the matched posts.")] = False,
    as_json: AsJson = False,
    batch: Batch = None,
) -> None:
    """List who took part in an event, with or without its tag."""
    workspace, language = open_workspace()
    requester = privacy.operator(workspace.settings)

    def answer(question: Window) -> Attendance:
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


def _as_json(result: Attendance, language: Language) -> dict[str, Any]:
    def window(occasion: Occasion) -> dict[str, str]:
        ends = {"since": occasion.since, "until": occasion.until}
        return {end: language.iso(ts) for end, ts in ends.items()} | {"kind": occasion.kind}

    people = [
        {
            "user": each.account.handle,
            "basis": each.basis,
            "confidence": round(each.confidence, 3),
            "reason": each.reason,
            "place": each.place,
            "network": each.account.network,
            "post": post and {"id": post.source_id, "text": post.text, "url": post.url},
        }
        for each, post in result.evidence(result.named)
    ]
    event = result.event
    others = [window(each) for each in event.others]
    sessions = [
        {"since": language.iso(s.since), "until": language.iso(s.until)}
        for s in event.occasion.sessions
    ]
    return {
        "people": people,
        **window(event.occasion),
        "sessions": sessions,
        "side_tags": list(filter(None, map(result.reader.spelling, event.side_tags))),
        "others": others,
        "partial": result.partial,
    }
