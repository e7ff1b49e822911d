"""Which event a question means, and the events that curators declare."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from ...core.attendance.bursts import CONTEXT, find_bursts
from ...core.corpus import DAY, WEEK
from ...core.errors import UserError
from ...core.periods import Period, looks_like_time, parse_when, split_when
from ...core.text.tags import normalised_text, tag_key
from ...storage.curation import events
from ...storage.curation.events import Declared
from ...storage.posts import activity
from ...storage.posts.event_posts import MAX_MARKS, EventSubject
from ...storage.posts.reader import FOREVER, Reader
from ..privacy import Requester, attendance_reader, check_attendance_allowed, require_curator
from ..workspace import Workspace
from .lookup import find_tag, resolve_tag_key, split_tags

MAX_OFFERED = 4  # other occasions
MAX_NAME_LENGTH = 100
MAX_NAME_WORDS = 4  # tried as the name before an unreadable time; each try is a search
MAX_DECLARED_SECONDS = 31 * DAY  # anything longer is a subject, and must not unlock names
DECLARED_AHEAD = 180  # days: a date with no year may lie this far in the future


class Kind(StrEnum):
    BURST = "burst"
    DECLARED = "declared"
    ASKED = "asked"  # a time that was typed, in which no event was found
    LAST_WEEK = "last_week"  # of a subject with no bursts


@dataclass(frozen=True)
class Occasion:
    since: float
    until: float
    kind: Kind
    people: int = 0
    name: str = ""

    @classmethod
    def declared(cls, event: Declared) -> "Occasion":
        return cls(event.since, event.until, Kind.DECLARED, name=event.name)

    @property
    def is_event(self) -> bool:
        return self.kind in (Kind.BURST, Kind.DECLARED)

    def overlap(self, other: "Occasion | Period") -> float:
        return min(self.until, other.until) - max(self.since, other.since)


@dataclass(frozen=True)
class Event:
    label: str  # `#giants`, or plain words
    subject: EventSubject
    occasion: Occasion
    others: list[Occasion]  # the latest first


def find_event(
    workspace: Workspace, requester: Requester, text: str, period: Period | None = None
) -> Event:
    """The latest occasion of a tag, of plain words or of a declared event, in the time given."""
    workspace.require_posts()
    now = workspace.now()
    reader, typed = attendance_reader(workspace), text
    named = {tag_key(event.name) for event in events.declared(workspace.store)}
    if period is None and tag_key(text) not in named:
        text, period = split_when(text, datetime.fromtimestamp(now, requester.language.zone))
    check_attendance_allowed(workspace, [text])
    label, subject, declared = _subject(workspace, reader, text.strip(), typed)
    check_attendance_allowed(workspace, [label, *subject.names])
    horizon = period.until + CONTEXT if period else FOREVER
    known = [o for o in occasions(reader, subject, declared, now, horizon) if o.since <= now]
    # A declared event's name means that event, whatever has become of its tags since.
    by_name = [Occasion.declared(event) for event in declared if event.name == label]
    begun = [each for each in by_name if each.since <= now] or by_name[-1:]
    meant = [each for each in begun if period is None or each.overlap(period) > 0]
    chosen = _choose(meant or known, period) or _last_week(reader, subject, now)
    others = [each for each in known if each.overlap(chosen) <= 0]
    nearest = sorted(others, key=lambda each: abs(each.since - chosen.since))[:MAX_OFFERED]
    return Event(label, subject, chosen, sorted(nearest, key=lambda each: -each.since))


def occasions(
    reader: Reader, subject: EventSubject, declared: Sequence[Declared], now: float, until: float
) -> list[Occasion]:
    """The latest first. What a curator declared replaces the bursts that it overlaps."""
    marks = subject.marks(reader, until=until, limit=MAX_MARKS)
    first = marks[-1].ts if len(marks) == MAX_MARKS else activity.oldest_time(reader) or now
    bursts = find_bursts([m.ts for m in marks], [m.author for m in marks], (first, min(now, until)))
    given = [Occasion.declared(event) for event in declared]
    found = [Occasion(burst.since, burst.until, Kind.BURST, burst.people) for burst in bursts]
    found = [burst for burst in found if all(burst.overlap(event) <= 0 for event in given)]
    return sorted(given + found, key=lambda occasion: -occasion.since)


def declared_subject(workspace: Workspace, reader: Reader, event: Declared) -> EventSubject:
    thesaurus = workspace.thesaurus
    tags = dict.fromkeys(each for tag in event.tags for each in thesaurus.spellings(tag))
    used = (tag for tag in tags if tag not in thesaurus.hidden and reader.tagged(tag, limit=1))
    return EventSubject(tuple(used), normalised_text(event.name))


def declare(
    workspace: Workspace, requester: Requester, name: str, tags: str, when: str
) -> Declared:
    """The tags need not be in use yet. With none, posts that say the name mark the event."""
    require_curator(requester)
    now = datetime.fromtimestamp(workspace.now(), requester.language.zone)
    period = parse_when(when, now, DECLARED_AHEAD)
    if period is None:
        raise UserError("attendance.bad_time", given=when)
    if period.until - period.since > MAX_DECLARED_SECONDS + DAY / 2:
        raise UserError("attendance.event_too_long", days=int(MAX_DECLARED_SECONDS // DAY))
    if not 0 < len(normalised_text(name)) <= len(name) <= MAX_NAME_LENGTH:
        raise UserError("attendance.bad_name", limit=MAX_NAME_LENGTH)
    keys = list(filter(None, (resolve_tag_key(workspace, tag) for tag in split_tags(tags))))
    event = Declared(0, name.strip(), keys, period.since, period.until)
    return replace(event, id=events.declare(workspace.store, event, requester.user))


def withdraw(workspace: Workspace, requester: Requester, number: int) -> None:
    require_curator(requester)
    if not events.withdraw(workspace.store, number):
        raise UserError("attendance.no_such_event", number=str(number))


def _subject(
    workspace: Workspace, reader: Reader, text: str, typed: str
) -> tuple[str, EventSubject, list[Declared]]:
    """The label, the subject and its declared events. `typed` is `text` with its time."""
    thesaurus = workspace.thesaurus
    if not tag_key(text):
        raise UserError("attendance.usage")
    marked = text.startswith(("#", "＃", "<#"))
    by_name = [e for e in events.declared(workspace.store) if tag_key(e.name) == tag_key(text)]
    if by_name and not marked:
        return by_name[0].name, declared_subject(workspace, reader, by_name[0]), by_name
    if not (reader.tagged(tag_key(text), limit=1) or tag_key(text) in thesaurus.hidden):
        if not marked and _is_said(reader, text):
            return text, EventSubject(words=normalised_text(text)), []
        if len(text.split()) > 1:
            raise _not_understood(reader, text, typed)
    tag = find_tag(workspace, text)
    tags = (tag, *thesaurus.synonyms(tag))
    by_tag = [e for e in events.declared(workspace.store) if not set(tags).isdisjoint(e.tags)]
    return f"#{reader.spelling(tag)}", EventSubject(tags), by_tag


def _is_said(reader: Reader, text: str) -> bool:
    words = normalised_text(text)
    return 1 < len(words) <= MAX_NAME_LENGTH and bool(
        EventSubject(words=words).marks(reader, limit=1)
    )


def _not_understood(reader: Reader, text: str, typed: str) -> UserError:
    """Blame the time if the words before it are known, and otherwise the words."""
    words = (typed if typed.strip().startswith(text) else text).split()
    if words[0].startswith(("#", "＃", "<#")):
        return UserError("attendance.bad_time", given=" ".join(words[1:]))
    for cut in range(min(len(text.split()) - 1, MAX_NAME_WORDS), 0, -1):
        name, rest = " ".join(words[:cut]), " ".join(words[cut:])
        if looks_like_time(rest) and (
            reader.tagged(tag_key(name), limit=1) or _is_said(reader, name)
        ):
            return UserError("attendance.bad_time", given=rest)
    return UserError("attendance.unknown_words", given=text[:MAX_NAME_LENGTH])


def _choose(known: Sequence[Occasion], period: Period | None) -> Occasion | None:
    if period is None:
        return next(iter(known), None)
    inside = [each for each in known if each.overlap(period) > 0]
    asked = Occasion(period.since, period.until, Kind.ASKED)
    if not inside:
        return asked
    if not period.exact:  # yesterday's game may have run into today, but today's is the later
        mostly = [each for each in inside if each.since >= period.since]
        return (mostly or inside)[0]
    # Hours that were typed stand, and are the event's if they do not go far beyond it.
    event = max(inside, key=lambda each: each.overlap(period))
    if period.until - period.since > 2 * event.overlap(period) + DAY / 2:
        return asked
    return replace(event, since=period.since, until=period.until)


def _last_week(reader: Reader, subject: EventSubject, now: float) -> Occasion:
    """Or the last week in which it was used."""
    last = next((mark.ts + 1 for mark in subject.marks(reader, limit=50)), now)
    until = now if now - last < WEEK else last
    return Occasion(until - WEEK, until, Kind.LAST_WEEK)
