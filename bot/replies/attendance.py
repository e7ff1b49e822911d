"""The answer to `/who-attended`, and the form that corrects it."""

from typing import Any

from ...core.attendance.evidence import EvidenceKind
from ...core.attendance.quotes import quote
from ...core.corpus import DAY
from ...storage.posts.authors import Account
from ...storage.posts.reader import PostSource
from ...storage.records import SLACK
from ..services.attendance import Attendance, Attendee, Basis
from ..services.events import Event
from ..services.occasions import Kind, Occasion
from .events import DECLARE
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

# The actions of controls. All but the last carry a `button_payload`.
SHOW = "attendance.show"
NOT_THERE = "attendance.not_there"
WAS_THERE = "attendance.back_in"
RECAP = "attendance.recap"
CORRECT = "attendance.correct"
ASK = "who-attended"

PAGE = 15  # people
MAX_QUOTE_LENGTH = 110
MAX_OPENER_LENGTH = 70
MAX_CHOICES = 100  # in one of Slack's menus
MAX_SIDE_TAGS = 8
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
    event = result.event
    parts: list[Part] = [Heading(language.text("attendance.heading", event=event.label))]
    parts += _occasion(result, language)
    start = min(page or 0, max(len(result.named) - 1, 0) // PAGE) * PAGE
    shown = result.evidence(result.named if page is None else result.named[start : start + PAGE])
    openers = result.openers([each for each, _ in shown])
    tagged = "posted" if result.in_channel else "tagged"
    for section, count in (
        (tagged, result.tagged),
        ("inferred", result.inferred),
        ("corrections", result.added),
    ):
        if count:
            only_talk = section == "inferred" and event.occasion.kind is Kind.LAST_WEEK
            title = language.text(
                f"attendance.{'mentioned' if only_talk else section}", count=count
            )
            listed = [pair for pair in shown if _section(pair[0], tagged) == section]
            lines = [
                _attendee(each, post, openers.get(each.follows or 0), event, language)
                for each, post in listed
            ]
            paged = not lines and any(_section(each, tagged) == section for each in result.named)
            where = language.text("attendance.other_page") if paged else ""
            parts += [Paragraph(joined([Bold(title), where], " · ")), Bullets(lines)]
    if not result.total and event.occasion.kind is not Kind.UPCOMING:
        parts.append(Paragraph(language.line("attendance.nobody")))
    notes = _notes(result, language)
    if event.occasion.kind in (Kind.ASKED, Kind.LAST_WEEK):
        how = "at_terminal" if page is None else "as_curator" if curator else "as_member"
        notes.append(language.line(f"attendance.declare_{how}"))
    if page is None:
        times = [language.period(each.since, each.until) for each in event.others]
        others = language.line("attendance.other_times", times=tuple(joined(times, " · ")))
        return Reply([*parts, Note(joined(notes, " ")), Note(others if times else "")])
    if len(shown) < len(result.named):
        position = {"first": start + 1, "last": start + len(shown), "count": len(result.named)}
        notes.insert(0, language.line("attendance.page", **position))
    return Reply([*parts, Note(joined(notes, " ")), *_controls(result, language, start, curator)])


def left_out(event: Event, language: Language) -> Reply:
    undo = Button(language.text("curation.undo"), WAS_THERE, button_payload(event))
    return Reply([Paragraph(language.line("attendance.left_out", event=event.label), undo)])


def correction_form(result: Attendance, language: Language) -> Form:
    """Imported accounts are no members, so Slack's picker cannot offer them."""

    def field(name: str, **kind: Any) -> Field:
        return Field(name, language.text(f"attendance.{name}"), optional=True, **kind)

    fields = [field("add_members", members=True), field("remove_members", members=True)]
    imported = [each for each in result.named if each.account.network != SLACK]
    least_sure = sorted(imported, key=lambda each: each.confidence)[:MAX_CHOICES]
    if choices := sorted((each.account.handle, str(each.account.id)) for each in least_sure):
        hint = language.text("attendance.add_hint")
        fields += [field("add", hint=hint), field("remove", options=choices)]
    title, submit = language.text("attendance.correct"), language.text("attendance.save")
    return Form(title, CORRECT, submit, fields, value=button_payload(result.event))


def name_of(account: Account) -> Person:
    """An imported account is a plain handle, never matched to a member."""
    if account.network == SLACK:
        return Person(account.name or account.handle, account.handle)
    return Person(account.handle)


def _occasion(result: Attendance, language: Language) -> list[Part]:
    """The window, the post that it rests on, and the tags that were counted with the event's."""
    occasion, reader = result.event.occasion, result.reader
    period = language.period(occasion.since, occasion.until)
    kind = "told" if occasion.kind is Kind.BURST and not occasion.crowd else occasion.kind
    line: list[Line] = [language.line(f"attendance.{kind}", period=period, name=occasion.name)]
    source = reader.sources([occasion.post]).get(occasion.post) if occasion.post else None
    if source and source.url:
        line += [" · ", Link(language.text("attendance.source"), source.url)]
    spellings = filter(None, map(reader.spelling, result.event.side_tags[:MAX_SIDE_TAGS]))
    tags = [f"#{spelling}" for spelling in spellings]
    return [Paragraph(line), Note(language.line("attendance.side_tags", tags=tags) if tags else "")]


def _start(occasion: Occasion, language: Language) -> str:
    whole_days = language.clock(occasion.since) == "00:00"
    return language.day(occasion.since) if whole_days else language.moment(occasion.since)


def _section(attendee: Attendee, tagged: str) -> str:
    if attendee.was_added:
        return "corrections"
    return tagged if attendee.basis is Basis.TAGGED else "inferred"


def _attendee(
    attendee: Attendee,
    post: PostSource | None,
    opener: PostSource | None,
    event: Event,
    language: Language,
) -> Line:
    facts: list[Line] = [name_of(attendee.account)]
    if attendee.was_added:
        facts.append(language.text(f"attendance.{attendee.reason}"))
    elif attendee.basis is Basis.INFERRED and event.occasion.kind is not Kind.LAST_WEEK:
        facts.append(
            language.text(next(k for at, k in CONFIDENCE.items() if attendee.confidence >= at))
        )
    if attendee.reason is EvidenceKind.CONVERSATION and not opener:
        facts.append(language.text("attendance.conversation"))
    if attendee.place:
        facts.append(language.text(f"attendance.{attendee.place}"))
    if post:
        since, until = event.occasion.since, event.occasion.until
        that_day = until - since <= DAY and since <= post.ts < until
        when = language.clock(post.ts) if that_day else language.moment(post.ts)
        words = excerpt(quote(post.text, event.subject.names), MAX_QUOTE_LENGTH)
        facts.append([Link(when, post.url), " ", words])
    if post and opener:
        words = excerpt(quote(opener.text, event.subject.names), MAX_OPENER_LENGTH)
        facts.append(language.line("attendance.follows", opener=words))
    return joined(facts, " · ")


def _notes(result: Attendance, language: Language) -> list[Line]:
    notes: list[Line] = []
    if len(result.named) < result.total:
        by_setting = result.event.occasion.is_event or (result.tagged and not result.named)
        notes.append(
            language.line("attendance.no_names" if by_setting else "attendance.no_event_no_names")
        )
    if result.partial:
        notes.append(language.line("attendance.partial"))
    return [*notes, language.line("attendance.caveat") if result.total else ""]


def _controls(result: Attendance, language: Language, start: int, curator: bool) -> list[Part]:
    event, say, page = result.event, language.text, start // PAGE
    begun = event.occasion.kind is not Kind.UPCOMING
    offers = (
        (start > 0, Button(say("attendance.previous"), SHOW, button_payload(event, page=page - 1))),
        (
            start + PAGE < len(result.named),
            Button(say("attendance.next"), SHOW, button_payload(event, page=page + 1)),
        ),
        (
            event.occasion.is_event and result.total > 0,
            Button(say("recap.button"), RECAP, button_payload(event)),
        ),
        (
            result.includes_requester,
            Button(say("attendance.not_there"), NOT_THERE, button_payload(event)),
        ),
        (
            event.occasion.is_event and not result.includes_requester,
            Button(say("attendance.was_there"), WAS_THERE, button_payload(event)),
        ),
        (curator and begun, Button(say("attendance.correct"), CORRECT, button_payload(event))),
        (
            curator and begun and not event.occasion.is_event,
            Button(say("attendance.declare"), DECLARE),
        ),
    )
    others = [
        Button(_start(each, language), SHOW, button_payload(event, each)) for each in event.others
    ]
    return [
        Controls([button for wanted, button in offers if wanted]),
        Note(language.line("attendance.other_times", times="") if others else ""),
        Controls(others),
    ]
