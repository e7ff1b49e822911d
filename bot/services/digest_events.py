"""A week's events, with head counts and no names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...core.attendance.bursts import CONTEXT
from ...core.corpus import DAY
from ...core.errors import UserError
from ...core.text.tags import tag_key
from ...storage.curation.events import declared
from ...storage.posts import activity
from ...storage.posts.event_posts import EventSubject, Mark
from ...storage.posts.reader import Reader
from ..privacy import sensitive_tags
from ..workspace import Workspace
from .attendance import Basis, attendees
from .event_lookup import declared_subject
from .events import Event
from .occasions import Kind, Occasion, crowd_occasions, occasions

MAX_EVENTS = 3
MIN_PEOPLE_A_DAY = 3  # Fewer at an event that nobody declared are too few to report.
MIN_PEOPLE = 5  # With fewer, only a hashtag that reads as a name is taken for an event.
MAX_SEARCHED = 20  # of the subjects with the most people
MAX_POSTS_READ = 10_000  # In a larger period only crowds are events, and nobody is inferred.

# A game's tag is a phrase: it has hiragana, or is too long for a name.
_PHRASE = re.compile(r"[ぁ-ん]|\w{25}")


@dataclass(frozen=True)
class EventNews:
    name: str
    asked_as: str  # what finds it again
    since: float
    until: float
    tagged: int
    inferred: int  # 0 if the period was too large to look


def events_of(
    workspace: Workspace,
    reader: Reader,
    subjects: Sequence[tuple[str, ...]],
    since: float,
    until: float,
) -> list[EventNews]:
    """Declared events and the largest bursts, in order of time, each under one of its tags."""
    huge = activity.count_posts(reader, since, until, MAX_POSTS_READ + 1) > MAX_POSTS_READ
    bursts = _bursts(workspace, reader, subjects, since, until, huge)
    found = [*_declared(workspace, reader), *bursts]
    withheld, news = sensitive_tags(workspace) | workspace.thesaurus.hidden, []
    told: list[tuple[Occasion, set[int]]] = []
    for event in found:
        occasion = event.occasion
        names = {tag_key(event.label), *event.subject.keys}
        if len(news) == MAX_EVENTS or not since <= occasion.since < until or names & withheld:
            continue
        marks = event.subject.marks(reader, occasion.since, occasion.until)
        marking = {mark.author for mark in marks}
        if not marking or any(
            occasion.overlap(other) > 0 and 2 * len(marking & theirs) >= len(marking)
            for other, theirs in told
        ):
            continue
        try:
            tagged, inferred = _head_count(workspace, reader, event, marking, huge)
        except UserError:  # a sensitive tag's occasion, under another tag
            continue
        if not _is_worth_reporting(reader, event, marks, tagged + inferred):
            continue
        told.append((occasion, marking))
        window = occasion.since, occasion.until
        news.append(EventNews(occasion.name or event.label, event.label, *window, tagged, inferred))
    return sorted((each for each in news if each.tagged + each.inferred), key=lambda e: e.since)


def _is_worth_reporting(reader: Reader, event: Event, marks: Sequence[Mark], people: int) -> bool:
    """Whether it was declared, or is more than a few people's chat or hashtag game."""
    occasion = event.occasion
    if occasion.kind is Kind.DECLARED:
        return True
    if people < MIN_PEOPLE_A_DAY * max((occasion.until - occasion.since) / DAY, 1):
        return False
    if not all(mark.in_channel for mark in marks):
        return people >= MIN_PEOPLE or not _PHRASE.search(event.label)
    # Everyone looks into a new channel, and the rising tags say so.
    is_new = not activity.first_users(reader, event.subject.tags, occasion.since - DAY)
    return people >= MIN_PEOPLE and not (is_new and occasion.crowd and occasion.post is None)


def _head_count(
    workspace: Workspace, reader: Reader, event: Event, marking: set[int], huge: bool
) -> tuple[int, int]:
    """Those with the tag, and those inferred. Only the full count can tell a sensitive event."""
    if huge and not workspace.settings.sensitive_tags:
        return len(marking), 0
    people, _ = attendees(workspace, reader, event)
    tagged = sum(each.basis is Basis.TAGGED for each in people)
    return tagged, len(people) - tagged


def _declared(workspace: Workspace, reader: Reader) -> list[Event]:
    return [
        Event(event.name, declared_subject(workspace, reader, event), Occasion.declared(event), [])
        for event in declared(workspace.store)
    ]


def _bursts(
    workspace: Workspace,
    reader: Reader,
    subjects: Sequence[tuple[str, ...]],
    since: float,
    until: float,
    huge: bool,
) -> list[Event]:
    """Each subject's largest burst is enough: a nightly game is not seven pieces of news."""
    found = []
    for tags in subjects[: MAX_EVENTS if huge else MAX_SEARCHED]:
        search = crowd_occasions if huge else occasions
        bursts = search(workspace, reader, EventSubject(tags), until=until + CONTEXT)
        inside = [burst for burst in bursts if since <= burst.since < until]
        if inside and (spelling := next(filter(None, map(reader.spelling, tags)), None)):
            found.append(
                Event(f"#{spelling}", EventSubject(tags), max(inside, key=lambda b: b.people), [])
            )
    return sorted(found, key=lambda event: -event.occasion.people)
