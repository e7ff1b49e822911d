"""Who took part in an event: those who marked a post, and those whom their writing gives away."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from ...core.attendance.bursts import CONTEXT
from ...core.attendance.classifier import Inferred, infer, load_classifier
from ...core.attendance.event_posts import EventPosts
from ...core.corpus import DAY
from ...core.errors import UserError
from ...core.ml.mlp import MLP
from ...core.periods import Period
from ...storage.curation import events
from ...storage.posts import authors
from ...storage.posts.authors import Account
from ...storage.posts.event_posts import EventSubject, read_event_posts
from ...storage.posts.reader import PostSource, Reader
from ...storage.records import SLACK
from ..privacy import Requester, attendance_reader, names_allowed, require_curator, sensitive_tags
from ..workspace import Workspace
from .events import Event, occasions

SAID_THE_WORDS = 0.8  # the confidence in someone who wrote an untagged event's name while it was on
SAME_OCCASION = 0.5  # the share of an event's people who must have been at another to be its part

Inference = Callable[[EventPosts], list[Inferred]]


class Basis(StrEnum):
    TAGGED = "tagged"
    INFERRED = "inferred"


_Asked = tuple[EventSubject, float, float]  # with the start and the end of its window
_Found = dict[int, tuple[Basis, float, int | None]]  # by author: basis, confidence and post


@dataclass(frozen=True)
class Attendee:
    account: Account
    basis: Basis
    confidence: float
    post: int | None  # the one behind it; None for someone whom a curator added


@dataclass(frozen=True)
class Attendance:
    event: Event
    named: list[Attendee]  # those that the asker may be told of: tagged first, then by confidence
    tagged: int
    inferred: int
    in_channel: bool  # the tag is a channel
    includes_requester: bool
    partial: bool  # the window was too busy to read whole
    reader: Reader

    def evidence(self, shown: Sequence[Attendee]) -> list[tuple[Attendee, PostSource | None]]:
        """Some of the people with their posts, which for thousands would take a while."""
        sources = self.reader.sources(each.post for each in shown if each.post)
        return [
            (each, sources.get(each.post or 0))
            for each in shown
            if not each.post or each.post in sources
        ]


def attendance(
    workspace: Workspace, requester: Requester, event: Event, inference: Inference | None = None
) -> Attendance:
    everyone, partial = attendees(workspace, workspace.reader, event, inference)
    allowed = names_allowed(workspace.settings, requester, real_event=event.occasion.is_event)
    shown = {Basis.TAGGED: allowed.stated, Basis.INFERRED: allowed.inferred}
    tagged = sum(each.basis is Basis.TAGGED for each in everyone)
    return Attendance(
        event,
        named=[each for each in everyone if shown[each.basis]],
        tagged=tagged,
        inferred=len(everyone) - tagged,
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
    asked = event.subject, event.occasion.since, event.occasion.until
    allowed = attendance_reader(workspace, reader)
    found, partial = _from_posts(workspace, allowed, *asked, inference)
    for sensitive in _sensitive_occasions(workspace, reader, *asked[1:]):
        theirs, _ = _from_posts(workspace, reader, *sensitive)
        if _is_part_of(reader, asked, sensitive, theirs):
            raise UserError("privacy.sensitive_tag")
        quoted = {post for _, _, post in theirs.values()}
        found = {author: each for author, each in found.items() if each[2] not in quoted}
    for author, attended in _corrections(workspace, reader, asked, found).items():
        if attended:
            found.setdefault(author, (Basis.INFERRED, 1.0, None))
        else:
            found.pop(author, None)
    accounts = authors.by_id(workspace.store, found)
    everyone = [Attendee(accounts[author], *verdict) for author, verdict in found.items()]
    return sorted(everyone, key=lambda a: (a.basis is Basis.INFERRED, -a.confidence)), partial


def _from_posts(
    workspace: Workspace,
    reader: Reader,
    subject: EventSubject,
    since: float,
    until: float,
    inference: Inference | None = None,
) -> tuple[_Found, bool]:
    thesaurus = workspace.thesaurus
    rivals = {
        t for tag in subject.tags for r in thesaurus.rivals(tag) for t in thesaurus.cluster(r)
    }
    event_posts, partial = read_event_posts(reader, subject, since, until, rivals)
    basis, sure = (Basis.TAGGED, 1.0) if subject.tags else (Basis.INFERRED, SAID_THE_WORDS)
    found: _Found = {
        author: (basis, sure, posts[len(posts) // 2].id)
        for author, posts in event_posts.present.items()
    }
    for each in inference(event_posts) if inference else infer(event_posts, network(workspace)):
        found[each.post.author] = Basis.INFERRED, each.chance, each.post.id
    return found, partial


def _sensitive_occasions(
    workspace: Workspace, reader: Reader, since: float, until: float
) -> Iterator[_Asked]:
    for tag in sorted(sensitive_tags(workspace)):
        subject = EventSubject((tag,))
        if subject.marks(reader, since - DAY, until + DAY, limit=1):
            declared = [each for each in events.declared(workspace.store) if tag in each.tags]
            for each in occasions(reader, subject, declared, workspace.now(), until + CONTEXT):
                if each.overlap(Period(since, until)) > 0:
                    yield subject, each.since, each.until


def _is_part_of(reader: Reader, part: _Asked, whole: _Asked, attending: Container[int]) -> bool:
    """Whether most who marked one event did so while they were attending another."""
    subject, (_, since, until) = part[0], whole
    marks = subject.marks(reader, *part[1:])
    during = {m.author for m in marks if m.author in attending and since <= m.ts < until}
    return bool(during) and len(during) >= SAME_OCCASION * len({m.author for m in marks})


def _corrections(
    workspace: Workspace, reader: Reader, asked: _Asked, found: _Found
) -> dict[int, bool]:
    """Whether each corrected person took part. Taking back one's own word leaves it open again.

    A removal holds for the occasion, by whatever tag or words it is asked for.
    """

    @cache
    def same_occasion(name: str, since: float, until: float) -> bool:
        spellings = workspace.thesaurus.spellings(name)
        subject = (
            EventSubject(spellings) if reader.tagged(name, limit=1) else EventSubject(words=name)
        )
        corrected = subject, since, until
        theirs, _ = _from_posts(workspace, reader, *corrected)
        return _is_part_of(reader, asked, corrected, theirs) or _is_part_of(
            reader, corrected, asked, found
        )

    holding = [
        each
        for each in events.corrections(workspace.store, *asked[1:])
        if each.tag in asked[0].names
        or (each.author in found and same_occasion(each.tag, each.since, each.until))
    ]
    curated = {each.author: each.attended for each in holding if not each.own}
    said = {each.author: each.attended for each in holding if each.own}
    return curated | {author: False for author, attended in said.items() if not attended}


def network(workspace: Workspace) -> MLP:
    return load_classifier(workspace.weights("attend"))


def is_requester(attendee: Attendee, requester: Requester) -> bool:
    return (attendee.account.network, attendee.account.handle) == (SLACK, requester.user)


def correct(
    workspace: Workspace, requester: Requester, event: Event, account: Account, *, attended: bool
) -> None:
    """Anyone may say that they were not there, and take that back. The rest is for curators."""
    own = (account.network, account.handle) == (SLACK, requester.user)
    if not own:
        require_curator(requester)
    if attended and account.opted_out:
        raise UserError("attendance.opted_out")
    tag, window = event.subject.names[0], (event.occasion.since, event.occasion.until)
    events.correct(workspace.store, tag, *window, account.id, attended=attended, own=own)
    if own and attended and requester.curator:
        events.correct(workspace.store, tag, *window, account.id, attended=True, own=False)
