"""Which event a question means, and the events that curators declare."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from ..core.bursts import CONTEXT, find_bursts
from ..core.corpus import DAY, WEEK
from ..core.problems import Problem
from ..core.tags import body, key
from ..core.when import Period, parse_when, split_when
from ..storage import activity, events
from ..storage.events import Declared
from ..storage.reading import FOREVER, Reader
from ..storage.scenes import MOST_MARKS, Subject
from .lookup import find_tag, split_tags, tag_key
from .privacy import Asker, check_attendance_allowed, require_curator
from .workspace import Workspace

MOST_OFFERED = 4  # other occasions
LONGEST_WORDS = 100
LONGEST_DECLARED = 31 * DAY  # anything longer is a subject, and must not unlock names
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
    subject: Subject
    occasion: Occasion
    others: list[Occasion]  # the latest first


def find_event(
    workspace: Workspace, asker: Asker, text: str, period: Period | None = None
) -> Event:
    """The latest occasion of a tag, of plain words or of a declared event, in the time given."""
    workspace.require_posts()
    now = workspace.now()
    named = {key(event.name) for event in events.declared(workspace.store)}
    if period is None and key(text) not in named:
        text, period = split_when(text, datetime.fromtimestamp(now, asker.language.zone))
    label, subject, declared = _subject(workspace, text.strip())
    check_attendance_allowed(workspace, [label, *subject.names])
    horizon = period.until + CONTEXT if period else FOREVER
    known = [
        o for o in occasions(workspace.reader, subject, declared, now, horizon) if o.since <= now
    ]
    chosen = _choose(known, period) or _last_week(workspace.reader, subject, now)
    others = [each for each in known if each.overlap(chosen) <= 0]
    nearest = sorted(others, key=lambda each: abs(each.since - chosen.since))[:MOST_OFFERED]
    return Event(label, subject, chosen, sorted(nearest, key=lambda each: -each.since))


def occasions(
    reader: Reader, subject: Subject, declared: Sequence[Declared], now: float, until: float
) -> list[Occasion]:
    """The latest first. What a curator declared replaces the bursts that it overlaps."""
    marks = subject.marks(reader, until=until, most=MOST_MARKS)
    first = marks[-1].ts if len(marks) == MOST_MARKS else activity.oldest_time(reader) or now
    bursts = find_bursts([m.ts for m in marks], [m.author for m in marks], (first, min(now, until)))
    given = [Occasion.declared(event) for event in declared]
    found = [Occasion(burst.since, burst.until, Kind.BURST, burst.people) for burst in bursts]
    found = [burst for burst in found if all(burst.overlap(event) <= 0 for event in given)]
    return sorted(given + found, key=lambda occasion: -occasion.since)


def declared_subject(workspace: Workspace, reader: Reader, event: Declared) -> Subject:
    thesaurus = workspace.thesaurus
    tags = dict.fromkeys(each for tag in event.tags for each in thesaurus.spellings(tag))
    used = (tag for tag in tags if tag not in thesaurus.hidden and reader.tagged(tag, most=1))
    return Subject(tuple(used), body(event.name))


def declare(workspace: Workspace, asker: Asker, name: str, tags: str, when: str) -> Declared:
    """The tags need not be in use yet. With none, posts that say the name mark the event."""
    require_curator(asker)
    now = datetime.fromtimestamp(workspace.now(), asker.language.zone)
    period = parse_when(when, now, DECLARED_AHEAD)
    if period is None:
        raise Problem("attendance.bad_time", given=when)
    if period.until - period.since > LONGEST_DECLARED + DAY / 2:
        raise Problem("attendance.event_too_long", days=int(LONGEST_DECLARED // DAY))
    if not 0 < len(body(name)) <= len(name) <= LONGEST_WORDS:
        raise Problem("attendance.bad_name", most=LONGEST_WORDS)
    keys = list(filter(None, (tag_key(workspace, tag) for tag in split_tags(tags))))
    event = Declared(0, name.strip(), keys, period.since, period.until)
    return replace(event, id=events.declare(workspace.store, event, asker.user))


def withdraw(workspace: Workspace, asker: Asker, number: int) -> None:
    require_curator(asker)
    if not events.withdraw(workspace.store, number):
        raise Problem("attendance.no_such_event", number=str(number))


def _subject(workspace: Workspace, text: str) -> tuple[str, Subject, list[Declared]]:
    reader, thesaurus = workspace.reader, workspace.thesaurus
    if not key(text):
        raise Problem("attendance.usage")
    marked = text.startswith(("#", "＃", "<#"))
    if marked and (rest := text.split(maxsplit=1)[1:]) and not reader.tagged(key(text), most=1):
        raise Problem("attendance.bad_time", given=rest[0])
    by_name = [e for e in events.declared(workspace.store) if key(e.name) == key(text)]
    if by_name and not marked:
        return by_name[0].name, declared_subject(workspace, reader, by_name[0]), by_name
    if not (marked or reader.tagged(key(text), most=1)) and key(text) not in thesaurus.hidden:
        words = Subject(words=body(text))
        if 1 < len(words.words) <= LONGEST_WORDS and words.marks(reader, most=MOST_OFFERED * 50):
            return text, words, []
    tag = find_tag(workspace, text)
    tags = (tag, *thesaurus.synonyms(tag))
    by_tag = [e for e in events.declared(workspace.store) if not set(tags).isdisjoint(e.tags)]
    return f"#{reader.spelling(tag)}", Subject(tags), by_tag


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


def _last_week(reader: Reader, subject: Subject, now: float) -> Occasion:
    """Or the last week in which it was used."""
    last = next((mark.ts + 1 for mark in subject.marks(reader, most=50)), now)
    until = now if now - last < WEEK else last
    return Occasion(until - WEEK, until, Kind.LAST_WEEK)
