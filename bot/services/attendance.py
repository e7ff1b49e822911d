"""Who took part in an event, as the requester may be told, and corrections to that list."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from ...core.attendance.bursts import CONTEXT
from ...core.attendance.cues import Presence
from ...core.attendance.evidence import AttendanceEvidence, EvidenceKind
from ...core.conversations.personal import is_personal
from ...core.corpus import DAY
from ...core.errors import UserError
from ...storage.curation import events
from ...storage.posts import authors
from ...storage.posts.authors import Account
from ...storage.posts.event_posts import EventSubject
from ...storage.posts.reader import PostSource, Reader
from ...storage.records import SLACK
from ..privacy import Requester, attendance_reader, names_allowed, require_curator, sensitive_tags
from ..workspace import Workspace
from .attendees import Inference, find_attendees
from .events import Event
from .occasions import Kind, Occasion, occasions

SAME_OCCASION = 0.5  # the share of an event's people who must have been at another to be its part


class Basis(StrEnum):
    TAGGED = "tagged"
    INFERRED = "inferred"


@dataclass(frozen=True)
class Attendee:
    account: Account
    reason: EvidenceKind
    confidence: float
    post: int | None  # None for someone who was added, or whose post is too personal to show
    place: Presence | None
    follows: int | None  # the post that theirs answers, if it says little without that

    @property
    def basis(self) -> Basis:
        return Basis.TAGGED if self.reason.is_tag else Basis.INFERRED

    @property
    def was_added(self) -> bool:
        return self.reason in (EvidenceKind.CURATOR, EvidenceKind.OWN_WORD)


@dataclass(frozen=True)
class Attendance:
    event: Event
    named: list[Attendee]  # those that the requester may be told of, in the order shown
    tagged: int
    inferred: int
    added: int  # by a curator, or by themselves
    in_channel: bool  # the tag is a channel
    includes_requester: bool
    partial: bool  # the window was too busy to read whole
    reader: Reader

    @property
    def total(self) -> int:
        return self.tagged + self.inferred + self.added

    def evidence(self, shown: Sequence[Attendee]) -> list[tuple[Attendee, PostSource | None]]:
        """Some of the people, each with their post unless that is personal."""
        sources = self.reader.sources(each.post for each in shown if each.post)
        fit = {id: post for id, post in sources.items() if not is_personal(post.text)}
        return [
            (each, fit.get(each.post or 0))
            for each in shown
            if not each.post or each.post in sources
        ]

    def openers(self, shown: Sequence[Attendee]) -> dict[int, PostSource]:
        """The posts that these people's posts follow, by id, without personal ones."""
        sources = self.reader.sources(each.follows for each in shown if each.follows)
        return {id: post for id, post in sources.items() if not is_personal(post.text)}


def attendance(
    workspace: Workspace, requester: Requester, event: Event, inference: Inference | None = None
) -> Attendance:
    everyone, partial = attendees(workspace, workspace.reader, event, inference)
    allowed = names_allowed(workspace.settings, requester, real_event=event.occasion.is_event)
    shown = {Basis.TAGGED: allowed.stated, Basis.INFERRED: allowed.inferred}
    tagged = sum(each.basis is Basis.TAGGED for each in everyone)
    added = sum(each.was_added for each in everyone)
    return Attendance(
        event,
        named=[each for each in everyone if shown[each.basis]],
        tagged=tagged,
        inferred=len(everyone) - tagged - added,
        added=added,
        in_channel=any(u.channel for u in workspace.reader.usage(event.subject.tags[:1]).values()),
        includes_requester=any(is_requester(each, requester) for each in everyone),
        partial=partial,
        reader=attendance_reader(workspace),
    )


def attendees(
    workspace: Workspace, reader: Reader, event: Event, inference: Inference | None = None
) -> tuple[list[Attendee], bool]:
    """Everyone, before the rules on naming, and whether the window was read only in part.

    Raises the refusal for a sensitive tag if this is that tag's occasion under another name.
    """
    if event.occasion.kind is Kind.UPCOMING:
        return [], False
    result = find_attendees(workspace, attendance_reader(workspace, reader), event, inference)
    found = result.evidence
    for sensitive in _sensitive_events(workspace, reader, event.occasion):
        theirs = find_attendees(workspace, reader, sensitive).evidence
        if _is_part_of(reader, event, sensitive, theirs):
            raise UserError("privacy.sensitive_tag")
        said_there = _written_at(reader, sensitive, theirs, found)
        found = {author: each for author, each in found.items() if each.post not in said_there}
    for author, correction in _corrections(workspace, reader, event, found).items():
        if not correction.attended:
            found.pop(author, None)
        elif author not in found:
            found[author] = AttendanceEvidence(
                EvidenceKind.OWN_WORD if correction.own else EvidenceKind.CURATOR, 1.0
            )
    accounts = authors.by_id(workspace.store, found)
    everyone = [
        Attendee(
            accounts[author], each.reason, each.confidence, each.post, each.place, each.follows
        )
        for author, each in found.items()
    ]
    everyone.sort(key=lambda each: (each.basis is Basis.INFERRED, each.was_added, -each.confidence))
    return everyone, result.partial


def is_requester(attendee: Attendee, requester: Requester) -> bool:
    return (attendee.account.network, attendee.account.handle) == (SLACK, requester.user)


def correct(
    workspace: Workspace, requester: Requester, event: Event, account: Account, *, attended: bool
) -> None:
    """Anyone may say whether they were there themselves. The rest is for curators."""
    own = (account.network, account.handle) == (SLACK, requester.user)
    if not own:
        require_curator(requester)
    if attended and account.opted_out:
        raise UserError("attendance.opted_out")
    if attended and event.occasion.kind is Kind.UPCOMING:
        raise UserError("attendance.not_begun")
    tag, window = event.subject.keys[0], (event.occasion.since, event.occasion.until)
    events.correct(workspace.store, tag, *window, account.id, attended=attended, own=own)
    if own and attended and requester.curator:  # which also overrules another curator's removal
        events.correct(workspace.store, tag, *window, account.id, attended=True, own=False)


def _sensitive_events(workspace: Workspace, reader: Reader, near: Occasion) -> Iterator[Event]:
    for tag in sorted(sensitive_tags(workspace)):
        subject = EventSubject((tag,))
        if subject.marks(reader, near.since - DAY, near.until + DAY, limit=1):
            declared = [each for each in events.declared(workspace.store) if tag in each.tags]
            for each in occasions(workspace, reader, subject, declared, near.until + CONTEXT):
                if each.overlap(near) > 0:
                    yield Event(tag, subject, each)


def _written_at(
    reader: Reader,
    event: Event,
    theirs: Mapping[int, AttendanceEvidence],
    found: Mapping[int, AttendanceEvidence],
) -> set[int]:
    """The ids of the posts behind an event's people, and of those in `found` that they wrote there.

    A window wider than the event, with enough other people in it, would otherwise show them.
    """
    since, until = event.occasion.since, event.occasion.until
    posts = reader.sources(each.post for who, each in found.items() if who in theirs and each.post)
    during = {id for id, post in posts.items() if since <= post.ts < until}
    return during | {each.post for each in theirs.values() if each.post}


def _is_part_of(reader: Reader, part: Event, whole: Event, attending: Container[int]) -> bool:
    """Whether most who marked one event did so while they were attending another."""
    marks = part.subject.marks(reader, part.occasion.since, part.occasion.until)
    since, until = whole.occasion.since, whole.occasion.until
    during = {m.author for m in marks if m.author in attending and since <= m.ts < until}
    return bool(during) and len(during) >= SAME_OCCASION * len({m.author for m in marks})


def _corrections(
    workspace: Workspace, reader: Reader, event: Event, found: Container[int]
) -> dict[int, events.Correction]:
    """The correction that holds for each person.

    A removal holds for the occasion, by whatever tag or words it is asked for. Nobody overrules
    a person's own "I wasn't there", and a curator's word comes before their "I was there".
    """

    @cache
    def same_occasion(key: str, since: float, until: float) -> bool:
        tags = workspace.thesaurus.spellings(key) if reader.tagged(key, limit=1) else ()
        subject = EventSubject(tags, "" if tags else key)
        corrected = Event(key, subject, Occasion(since, until, Kind.DECLARED))
        theirs = find_attendees(workspace, reader, corrected).evidence
        return _is_part_of(reader, event, corrected, theirs) or _is_part_of(
            reader, corrected, event, found
        )

    holding = [
        each
        for each in events.corrections(workspace.store, event.occasion.since, event.occasion.until)
        if each.tag in (*event.subject.keys, *event.subject.names.spellings)
        or (each.author in found and same_occasion(each.tag, each.since, each.until))
    ]
    own = {each.author: each for each in holding if each.own}
    curated = {each.author: each for each in holding if not each.own}
    return own | curated | {author: each for author, each in own.items() if not each.attended}
