"""Which event a question means, and the events that curators declare."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ...core.attendance.bursts import CONTEXT
from ...core.attendance.side_tags import host_tags, side_tags
from ...core.corpus import DAY, WEEK
from ...core.errors import UserError
from ...core.periods import Period, parse_when
from ...core.text.tags import normalised_text
from ...storage.curation import events
from ...storage.curation.events import Declared
from ...storage.posts.event_posts import EventSubject
from ...storage.posts.reader import FOREVER, Reader
from ...storage.state import StateKey
from ..privacy import Requester, attendance_reader, require_curator, sensitive_tags
from ..workspace import Workspace
from .event_lookup import MAX_NAME_LENGTH, EventQuery, read_question
from .lookup import resolve_tag_key, split_tags
from .occasions import Kind, Occasion, occasions, tag_overlaps

MAX_OFFERED = 4  # other occasions
MAX_DECLARED_SECONDS = 31 * DAY  # anything longer is a subject, and must not unlock names
DECLARED_AHEAD = 180  # days: a date with no year may lie this far in the future
MIN_SEASON = 8 * DAY  # in a longer time, such as a month, the main event is meant, not the latest
WHOLE_SHARE = 0.9  # of an event, which typed hours must cover for the days around it to count


@dataclass(frozen=True)
class Event:
    label: str  # `#giants`, or plain words
    subject: EventSubject
    occasion: Occasion
    others: Sequence[Occasion] = ()  # the nearest that have begun, the latest first
    side_tags: tuple[str, ...] = ()  # keys: of its tracks, rooms and parties, the largest first
    host_tags: tuple[str, ...] = ()  # keys: of a larger event that it is a part of

    @property
    def previous(self) -> Occasion | None:
        return next((each for each in self.others if each.since < self.occasion.since), None)


def find_event(
    workspace: Workspace, requester: Requester, text: str, period: Period | None = None
) -> Event:
    """The occasion that a tag, a name or a declared event's name means, in the time given."""
    workspace.require_posts()
    reader, now = attendance_reader(workspace), workspace.now()
    local = datetime.fromtimestamp(now, requester.language.zone)
    question = read_question(workspace, reader, text, local, period)
    horizon = question.period.until + CONTEXT if question.period else FOREVER
    known = occasions(workspace, reader, question.subject, question.declared, horizon)
    chosen = _choose(question, known, now) or _last_week(reader, question, now)
    if chosen.since > now and chosen.is_event:
        chosen = replace(chosen, kind=Kind.UPCOMING)
    return event_at(workspace, reader, question.label, question.subject, chosen, known)


def event_at(
    workspace: Workspace,
    reader: Reader,
    label: str,
    subject: EventSubject,
    occasion: Occasion,
    known: Sequence[Occasion] = (),
) -> Event:
    """One occasion, with its side tags and its neighbours among `known` (the latest first)."""
    now = workspace.now()
    others = [each for each in known if each.since <= now and each.overlap(occasion) <= 0]
    earlier = [each for each in others if each.since < occasion.since]
    later = others[: len(others) - len(earlier)][
        -max(MAX_OFFERED - len(earlier), MAX_OFFERED // 2) :
    ]
    event = Event(label, subject, occasion, (later + earlier)[:MAX_OFFERED])
    if not (occasion.is_event and subject.tags):
        return event
    thesaurus = workspace.thesaurus
    barred = {*thesaurus.hidden, *sensitive_tags(workspace), *thesaurus.rivals(subject.tags[0])}
    overlaps, people = tag_overlaps(reader, subject, occasion.window)
    overlaps = [each for each in overlaps if each.tag not in barred]
    sides, hosts = side_tags(overlaps, people, subject.tags), host_tags(overlaps, people)
    return replace(event, side_tags=tuple(sides), host_tags=tuple(hosts))


def declare(
    workspace: Workspace, requester: Requester, name: str, tags: str, when: str
) -> Declared:
    """The tags need not be in use yet. With none, posts that say the name mark the event."""
    require_curator(requester)
    # A served workspace is no archive, however long it has been quiet.
    present = time.time() if workspace.store.get(StateKey.TEAM) else workspace.now()
    now = datetime.fromtimestamp(present, requester.language.zone)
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


def _choose(question: EventQuery, known: Sequence[Occasion], now: float) -> Occasion | None:
    period = question.period
    if question.by_declared_name:  # it means that event, whatever has become of its tags since
        declared = [each for each in known if each.kind is Kind.DECLARED]
        known = [each for each in declared if not period or each.overlap(period) > 0] or known
    if period:
        return _in_period(known, period, now)
    if question.year and (found := _in_period(known, question.year, now)).is_event:
        return found
    past = [each for each in known if each.since <= now]
    # An announcement that nobody followed up may be of something else, or have been called off.
    past = [each for each in past if each.people or each.kind is Kind.DECLARED] or past
    coming = [each for each in reversed(known) if each.since > now]
    if question.wants_next and not coming:
        raise UserError("attendance.none_coming", event=question.label)
    return next(iter(coming if question.wants_next else past + coming), None)


def _in_period(known: Sequence[Occasion], period: Period, now: float) -> Occasion:
    inside = [each for each in known if each.overlap(period) > 0]
    asked = Occasion(period.since, period.until, Kind.ASKED)
    if not inside:
        return asked
    if period.exact:  # Typed hours stand, and are the event's if they do not go far beyond it.
        event = max(inside, key=lambda each: each.overlap(period))
        if period.until - period.since > 2 * event.overlap(period) + DAY / 2:
            return asked
        whole = event.overlap(period) >= WHOLE_SHARE * (event.until - event.since)
        return replace(event, since=period.since, until=period.until, whole=whole)
    # Yesterday's game may have run into today, but today's is the one that is meant.
    inside = [each for each in inside if each.since >= period.since] or inside
    inside = [each for each in inside if each.since <= now] or inside[-1:]
    if period.until - period.since < MIN_SEASON:
        return inside[0]
    return max(inside, key=lambda each: each.weight)


def _last_week(reader: Reader, question: EventQuery, now: float) -> Occasion:
    """Or the last week in which it came up; for a name with a year, within that year if it did."""
    subject, year = question.subject, question.year
    marks = (year and subject.marks(reader, year.since, year.until, 1)) or subject.marks(
        reader, limit=1
    )
    last = marks[0].ts + 1 if marks else now
    until = now if now - last < WEEK else last
    return Occasion(until - WEEK, until, Kind.LAST_WEEK)
