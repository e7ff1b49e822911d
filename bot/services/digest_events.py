"""A week's events, with head counts and no names."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.attendance.bursts import CONTEXT
from ...core.errors import UserError
from ...core.text.tags import tag_key
from ...storage.curation.events import declared
from ...storage.posts.event_posts import EventSubject
from ...storage.posts.reader import Reader
from ..privacy import sensitive_tags
from ..workspace import Workspace
from .attendance import Basis, attendees
from .event_lookup import declared_subject
from .events import Event
from .occasions import Occasion, occasions

MAX_EVENTS = 3
MAX_SEARCHED = 20  # of the subjects with the most people


@dataclass(frozen=True)
class EventNews:
    name: str
    asked_as: str  # what finds it again
    since: float
    until: float
    tagged: int
    inferred: int


def events_of(
    workspace: Workspace,
    reader: Reader,
    subjects: Sequence[tuple[str, ...]],
    since: float,
    until: float,
) -> list[EventNews]:
    """Declared events and the largest bursts, in order of time, each under one of its tags."""
    found = [*_declared(workspace, reader), *_bursts(workspace, reader, subjects, since, until)]
    withheld, news = sensitive_tags(workspace) | workspace.thesaurus.hidden, []
    told: list[tuple[Occasion, set[int]]] = []
    for event in found:
        occasion = event.occasion
        names = {tag_key(event.label), *event.subject.keys}
        if len(news) == MAX_EVENTS or not since <= occasion.since < until or names & withheld:
            continue
        marking = {m.author for m in event.subject.marks(reader, occasion.since, occasion.until)}
        if not marking or any(
            occasion.overlap(other) > 0 and 2 * len(marking & theirs) >= len(marking)
            for other, theirs in told
        ):
            continue
        try:
            people, _ = attendees(workspace, reader, event)
        except UserError:  # a sensitive tag's occasion, under another tag
            continue
        told.append((occasion, marking))
        tagged = sum(each.basis is Basis.TAGGED for each in people)
        window = occasion.since, occasion.until
        news.append(
            EventNews(
                occasion.name or event.label, event.label, *window, tagged, len(people) - tagged
            )
        )
    return sorted((each for each in news if each.tagged + each.inferred), key=lambda e: e.since)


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
) -> list[Event]:
    """Each subject's largest burst is enough: a nightly game is not seven pieces of news."""
    found = []
    for tags in subjects[:MAX_SEARCHED]:
        bursts = occasions(workspace, reader, EventSubject(tags), until=until + CONTEXT)
        inside = [burst for burst in bursts if since <= burst.since < until]
        if inside and (spelling := next(filter(None, map(reader.spelling, tags)), None)):
            found.append(
                Event(f"#{spelling}", EventSubject(tags), max(inside, key=lambda b: b.people), [])
            )
    return sorted(found, key=lambda event: -event.occasion.people)
