"""Who took part in an event by the evidence of posts, before privacy and corrections."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ...core.attendance.bursts import SEVERAL_PEOPLE
from ...core.attendance.classifier import Inferred, infer, load_classifier
from ...core.attendance.event_posts import EventPosts
from ...core.attendance.evidence import (
    THIN_EVIDENCE,
    AttendanceEvidence,
    Claim,
    EvidenceKind,
    best_evidence,
    most_convincing,
)
from ...core.attendance.names import EventMessage
from ...core.attendance.statements import REGRETS, Statements
from ...core.corpus import Post
from ...core.ml.mlp import MLP
from ...core.periods import Period
from ...storage.posts import event_posts as queries
from ...storage.posts.event_posts import EventSubject
from ...storage.posts.reader import Reader
from ..workspace import Workspace
from .event_posts import (
    MAX_BUSY_MESSAGES,
    MAX_MARKED,
    MAX_MESSAGES,
    is_too_large_to_scan,
    read_event_posts,
    read_messages,
    read_tagged_only,
)
from .events import Event
from .occasions import Kind

MAX_EXAMINED_PEOPLE = 500

Inference = Callable[[EventPosts], list[Inferred]]


@dataclass(frozen=True)
class Found:
    evidence: dict[int, AttendanceEvidence]  # by author
    partial: bool  # the window was too busy to read whole


def find_attendees(
    workspace: Workspace, reader: Reader, event: Event, inference: Inference | None = None
) -> Found:
    """`inference` replaces the classifier and the rules, for the papers' methods."""
    subject, window, thesaurus = event.subject, event.occasion.window, workspace.thesaurus
    rivals = {
        t for tag in subject.tags for r in thesaurus.rivals(tag) for t in thesaurus.cluster(r)
    }
    since, until = window.since, window.until
    is_topic = subject.tags and event.occasion.kind is Kind.LAST_WEEK and inference is None
    if is_topic and is_too_large_to_scan(reader, since, until):
        # A sample of an hour or two would say nothing about a topic's week.
        posts, partial = read_tagged_only(reader, subject, since, until), True
    else:
        rivals -= set(subject.tags)
        posts, partial = read_event_posts(reader, subject, since, until, rivals, event.host_tags)
    statements = _statements(reader, event, partial)
    # Of a crowd, only those with the most posts have their best one chosen.
    present = sorted(posts.present.values(), key=len, reverse=True) if subject.tags else []
    examined = 0 if partial else MAX_EXAMINED_PEOPLE
    claims = [*_tagged(present[:examined], statements.messages)]
    if inference is None:
        claims += statements.evidence()
        claims += _with_side_tags(reader, event)
        partial |= not subject.tags and len(posts.marked) > MAX_MESSAGES
    inferred = inference(posts) if inference else infer(posts, classifier(workspace))
    # The posts of one or two people do not show what an event sounded like.
    cap = 1.0 if len(posts.present) >= SEVERAL_PEOPLE else THIN_EVIDENCE
    if cap < 1 and not (subject.tags or inference):  # and a name in passing shows even less
        inferred = []
    claims += [(_message(e.post), EvidenceKind.SIMILAR, min(e.probability, cap)) for e in inferred]
    absent = posts.absent | statements.absent()
    found = best_evidence(claims, statements.openers())
    for *_, post in present[examined:]:
        found[post.author] = AttendanceEvidence(EvidenceKind.TAG, 1.0, post.id)
    return Found({author: each for author, each in found.items() if author not in absent}, partial)


def classifier(workspace: Workspace) -> MLP:
    return load_classifier(workspace.weights("attend"))


def _statements(reader: Reader, event: Event, busy: bool) -> Statements:
    """The days around an event are its own as far as halfway to its other occasions."""
    occasion, window = event.occasion, event.occasion.window
    span = window
    if occasion.is_event and occasion.whole:
        before = [(e.until + window.since) / 2 for e in event.others if e.until <= window.since]
        after = [(e.since + window.until) / 2 for e in event.others if e.since >= window.until]
        span = Period(
            max(window.since - REGRETS, *before, 0), min([window.until + REGRETS, *after])
        )
    limit = MAX_BUSY_MESSAGES if busy and event.subject.tags else MAX_MESSAGES
    messages = read_messages(reader, event.subject, window, span, limit, occasion.post)
    sessions = (occasion.sessions or (window,)) if occasion.is_event else ()
    return Statements(messages, window, sessions, occasion.is_event)


def _tagged(present: Iterable[Sequence[Post]], read: Sequence[EventMessage]) -> Iterable[Claim]:
    known = {message.id: message for message in read}
    for written in present:
        messages = [known.get(post.id) or _message(post) for post in written]
        yield most_convincing(messages), EvidenceKind.TAG, 1.0


def _with_side_tags(reader: Reader, event: Event) -> list[Claim]:
    if not event.side_tags:
        return []
    window = event.occasion.window
    marks = EventSubject(event.side_tags).marks(reader, window.since, window.until)
    last = list({mark.author: mark for mark in reversed(marks)}.values())[:MAX_MARKED]
    messages = queries.tagged_messages(reader, last, event.subject.names)
    return [(each, EvidenceKind.SIDE_TAG, 1.0) for each in messages if not each.is_no_evidence]


def _message(post: Post) -> EventMessage:
    return EventMessage(post.id, post.author, post.ts, post.text)
