"""The answer to `/who-attended`, and the forms that correct it or declare an event."""

import re
from collections.abc import Sequence
from typing import Any

from ...core.corpus import DAY
from ...storage.curation.events import Declared
from ...storage.posts.authors import Account
from ...storage.posts.reader import PostSource
from ...storage.records import SLACK
from ..services.attendance import Attendance, Attendee, Basis
from ..services.events import Event, Occasion
from .i18n import Language
from .parts import (
    Bold,
    Bullets,
    Button,
    Controls,
    Field,
    Form,
    Heading,
    Line,
    Link,
    Note,
    Paragraph,
    Part,
    Person,
    Reply,
    excerpt,
    joined,
)

# The actions of controls. All but the last three carry a `place`.
SHOW = "attendance.show"
NOT_THERE = "attendance.not_there"
BACK_IN = "attendance.back_in"
CORRECT = "attendance.correct"
ASK = "who-attended"
DECLARE = "attendance.declare"
WITHDRAW = "attendance.withdraw"

_TOKEN = re.compile(r"<([@#])\w+(?:\|[^<>]*)?>")  # a mention, or a link to some channel

PAGE = 15  # people
EXCERPT = 50
MAX_CHOICES = 100  # in one of Slack's menus
MAX_EVENTS = 20
CONFIDENCE = {
    0.95: "attendance.almost_certain",
    0.75: "attendance.likely",
    0: "attendance.possible",
}


def button_payload(event: Event, occasion: Occasion | None = None, page: int = 0) -> dict[str, Any]:
    """What a control must carry to come back to an answer."""
    at = occasion or event.occasion
    return {"event": event.label, "since": at.since, "until": at.until, "page": page}


def render(
    result: Attendance, language: Language, page: int | None = None, curator: bool = False
) -> Reply:
    """With no `page`, everyone is listed and other occasions are named in place of buttons."""
    event, occasion = result.event, result.event.occasion
    period = language.period(occasion.since, occasion.until)
    parts: list[Part] = [
        Heading(language.text("attendance.heading", event=event.label)),
        Paragraph(language.line(f"attendance.{occasion.kind}", period=period, name=occasion.name)),
    ]
    start = min(page or 0, max(len(result.named) - 1, 0) // PAGE) * PAGE
    shown = result.evidence(result.named if page is None else result.named[start : start + PAGE])
    for basis, count in ((Basis.TAGGED, result.tagged), (Basis.INFERRED, result.inferred)):
        if count:
            lines = [
                _attendee(each, post, occasion, language)
                for each, post in shown
                if each.basis is basis
            ]
            posted = basis is Basis.TAGGED and result.in_channel
            title = language.text(
                "attendance.posted" if posted else f"attendance.{basis}", count=count
            )
            parts += [Paragraph(Bold(title)), Bullets(lines)]
    if not result.tagged + result.inferred:
        parts.append(Paragraph(language.line("attendance.nobody")))
    notes = _notes(result, language)
    if page is None:
        times = [language.period(each.since, each.until) for each in event.others]
        others = language.line("attendance.other_times", times=tuple(joined(times, " · ")))
        return Reply([*parts, Note(joined(notes, " ")), Note(others if times else "")])
    if len(shown) < len(result.named):
        position = {"first": start + 1, "last": start + len(shown), "count": len(result.named)}
        notes.insert(0, language.line("attendance.page", **position))
    return Reply([*parts, Note(joined(notes, " ")), *_controls(result, language, start, curator)])


def left_out(event: Event, language: Language) -> Reply:
    undo = Button(language.text("curation.undo"), BACK_IN, button_payload(event))
    return Reply([Paragraph(language.line("attendance.left_out", event=event.label), undo)])


def correction_form(result: Attendance, language: Language) -> Form:
    say = language.text
    least_sure = sorted(result.named, key=lambda each: each.confidence)[:MAX_CHOICES]
    choices = [(name_of(each.account).text, str(each.account.id)) for each in least_sure]
    remove = Field("remove", say("attendance.remove"), optional=True, options=sorted(choices))
    add = Field("add", say("attendance.add"), hint=say("attendance.add_hint"), optional=True)
    fields = [add, remove] if choices else [add]
    return Form(
        say("attendance.correct"),
        CORRECT,
        say("attendance.save"),
        fields,
        value=button_payload(result.event),
    )


def declaration_form(language: Language) -> Form:
    say = language.text
    fields = [
        Field("when", say("attendance.when"), hint=say("attendance.when_hint")),
        Field("name", say("attendance.name")),
        Field("tags", say("attendance.tags"), hint=say("attendance.tags_hint"), optional=True),
    ]
    return Form(say("attendance.declare"), DECLARE, say("attendance.save"), fields)


def declared(
    events: Sequence[Declared], language: Language, limit: int | None = MAX_EVENTS
) -> Reply:
    parts: list[Part] = [Heading(language.text("attendance.events"))]
    for event in events[:limit]:
        facts = [language.period(event.since, event.until), " ".join(f"#{t}" for t in event.tags)]
        line = [f"{event.id}. ", joined([Bold(event.name), *facts], " · ")]
        parts.append(
            Paragraph(line, Button(language.text("attendance.withdraw"), WITHDRAW, event.id))
        )
    if not events:
        parts.append(Paragraph(language.line("attendance.no_events")))
    return Reply([*parts, Controls([Button(language.text("attendance.declare"), DECLARE)])])


def name_of(account: Account) -> Person:
    """An imported account is a plain handle, never matched to a member."""
    if account.network == SLACK:
        return Person(account.name or account.handle, account.handle)
    return Person(account.handle)


def _attendee(
    attendee: Attendee, post: PostSource | None, occasion: Occasion, language: Language
) -> Line:
    when = language.clock if occasion.until - occasion.since <= DAY else language.moment
    sureness = ""
    if post is None:
        sureness = language.text("attendance.added")
    elif attendee.basis is Basis.INFERRED:
        sureness = language.text(
            next(k for at, k in CONFIDENCE.items() if attendee.confidence >= at)
        )
    evidence = (
        [Link(when(post.ts), post.url), " ", excerpt(_TOKEN.sub(r"\1…", post.text), EXCERPT)]
        if post
        else ""
    )
    return joined([name_of(attendee.account), sureness, evidence], " · ")


def _notes(result: Attendance, language: Language) -> list[Line]:
    notes: list[Line] = []
    if len(result.named) < result.tagged + result.inferred:
        by_setting = result.event.occasion.is_event or (result.tagged and not result.named)
        notes.append(
            language.line("attendance.no_names" if by_setting else "attendance.no_event_no_names")
        )
    if result.partial:
        notes.append(language.line("attendance.partial"))
    return [*notes, language.line("attendance.caveat") if result.tagged + result.inferred else ""]


def _controls(result: Attendance, language: Language, start: int, curator: bool) -> list[Part]:
    event, say, page = result.event, language.text, start // PAGE
    offers = (
        (start > 0, Button(say("attendance.previous"), SHOW, button_payload(event, page=page - 1))),
        (
            start + PAGE < len(result.named),
            Button(say("attendance.next"), SHOW, button_payload(event, page=page + 1)),
        ),
        (
            result.includes_requester,
            Button(say("attendance.not_there"), NOT_THERE, button_payload(event)),
        ),
        (curator, Button(say("attendance.correct"), CORRECT, button_payload(event))),
    )
    others = [
        Button(language.moment(each.since), SHOW, button_payload(event, each))
        for each in event.others
    ]
    return [
        Controls([button for wanted, button in offers if wanted]),
        Note(language.line("attendance.other_times", times="") if others else ""),
        Controls(others),
    ]
