"""The occasions of a tag or a name: found in its posts, or declared by a curator."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ...core.attendance.bursts import Burst, find_bursts
from ...core.attendance.names import EventMessage
from ...core.attendance.occurrences import MAX_SITTING, Occurrence, find_occurrences
from ...core.attendance.side_tags import MIN_NEARBY, TagOverlap
from ...core.corpus import DAY, sample_evenly
from ...core.periods import Period
from ...storage.curation.events import Declared
from ...storage.posts import activity
from ...storage.posts import event_posts as queries
from ...storage.posts.event_posts import EventSubject, Mark
from ...storage.posts.reader import FOREVER, Reader
from ..workspace import Workspace
from .event_posts import MAX_MARKED, MAX_REPLIES, MAX_THREADS

MAX_MARKS = 6_000  # the newest, in which bursts are sought
MAX_EXAMINED = 1_000  # the newest posts of each kind that are read for dates and cues
MAX_SEARCHED = 20_000  # the newest posts, in which the name of a tag is sought
MAX_RARE_TAG = 200  # posts; a hashtag with more would draw a crowd if it had an event
MIN_CHANNEL_CROWD = 8  # people in one hour, which a discussion seldom has and a live chat does
MIN_LIVE_SHARE = 0.6  # of a channel's posts that are in such crowds, if it is for live chat
MAX_OTHER_TAGS = 16  # the commonest beside an event's own, of which side tags are chosen
SEASON = 30 * DAY  # on each side of an event, in which a side tag is hardly used
EVENT_DAYS = 3 * DAY  # on each side, which still count as the event's when that is judged


class Kind(StrEnum):
    BURST = "burst"  # found by itself: by a crowd, or by what people wrote
    DECLARED = "declared"
    UPCOMING = "upcoming"  # announced or declared, and yet to begin
    ASKED = "asked"  # a time that was typed, in which no event was found
    LAST_WEEK = "last_week"  # of a subject with no events


@dataclass(frozen=True)
class Occasion:
    since: float
    until: float  # exclusive
    kind: Kind
    people: int = 0  # who used its tag or name while it was on
    name: str = ""  # if it was declared
    weight: float = 0.0  # of the evidence for it, beside the subject's other occasions
    sessions: tuple[Period, ...] = ()  # its days or sittings, in order, if it was found
    post: int | None = None  # the announcement or the like by which it was found
    crowd: bool = False  # it was found by volume
    whole: bool = True  # False if typed hours cut it, so that the days around do not count

    @classmethod
    def declared(cls, event: Declared) -> "Occasion":
        return cls(event.since, event.until, Kind.DECLARED, name=event.name, weight=FOREVER)

    @property
    def is_event(self) -> bool:
        return self.kind in (Kind.BURST, Kind.DECLARED)

    @property
    def window(self) -> Period:
        return Period(self.since, self.until, exact=True)

    def overlap(self, other: "Occasion | Period") -> float:
        return min(self.until, other.until) - max(self.since, other.since)


def occasions(
    workspace: Workspace,
    reader: Reader,
    subject: EventSubject,
    declared: Sequence[Declared] = (),
    until: float = FOREVER,
) -> list[Occasion]:
    """The latest first, from posts before `until`. Some may have been announced for the future.

    What a curator declared replaces the ones that it overlaps.
    """
    now = workspace.now()
    marks = subject.marks(reader, until=until, limit=MAX_MARKS) if subject.tags else []
    crowds, busy = _bursts(reader, marks, MAX_MARKS, min(now, until))
    messages = []
    if _in_channels(marks) or not (crowds or len(marks) > MAX_RARE_TAG):
        messages = _messages(reader, subject, marks, until)
        if len(marks) < len(messages) / 2:  # it goes by its name more than by a tag
            named = [Mark(m.id, m.author, m.ts, m.channel is not None) for m in messages]
            crowds, busy = _bursts(reader, named, MAX_EXAMINED, min(now, until))
        # A thread shows who turned up, and is where an event is often called off.
        untagged = [each for each in messages if not (each.tagged or each.is_reply)]
        replies = queries.replies_to(reader, untagged[:MAX_THREADS], MAX_REPLIES)
        messages = list({each.id: each for each in (*replies, *messages)}.values())
    given = [Occasion.declared(event) for event in declared]
    found = _found(find_occurrences(messages, crowds, busy, workspace.settings.timezone))
    found = [each for each in found if all(each.overlap(event) <= 0 for event in given)]
    return sorted(given + found, key=lambda occasion: -occasion.since)


def crowd_occasions(
    workspace: Workspace, reader: Reader, subject: EventSubject, until: float
) -> list[Occasion]:
    """Only those that a crowd shows, from a sample of the uses: quick however busy the tag is."""
    marks = subject.marks(reader, until=until, limit=MAX_MARKS)
    sample = sample_evenly(marks, MAX_EXAMINED)
    limit = len(sample) if len(marks) == MAX_MARKS else MAX_MARKS
    crowds, _ = _bursts(reader, sample, limit, min(workspace.now(), until))
    return _found(find_occurrences([], crowds, [], workspace.settings.timezone))


def tag_overlaps(
    reader: Reader, subject: EventSubject, window: Period
) -> tuple[list[TagOverlap], int]:
    """The short-lived hashtags beside an event's own, and how many people used its own."""
    marks = subject.marks(reader, window.since, window.until, MAX_MARKS)
    sample = sample_evenly([mark.post for mark in marks], MAX_MARKED)
    beside = queries.typed_tags_of(reader, sample)
    own, overlaps = {mark.post for mark in marks}, []
    for tag in [tag for tag, _ in beside.most_common() if tag not in subject.tags][:MAX_OTHER_TAGS]:
        inside, nearby, season = (
            queries.use_count(reader, tag, window.since - margin, window.until + margin)
            for margin in (0, EVENT_DAYS, SEASON)
        )
        if nearby >= MIN_NEARBY * season > 0:
            uses = EventSubject((tag,)).marks(reader, window.since, window.until, MAX_MARKS)
            people, together = {m.author for m in uses}, sum(m.post in own for m in uses)
            shares = inside / season, nearby / season
            overlaps.append(TagOverlap(tag, len(people), len(uses), together, *shares))
    return overlaps, len({mark.author for mark in marks})


def _found(occurrences: Sequence[Occurrence]) -> list[Occasion]:
    return [
        Occasion(e.since, e.until, Kind.BURST, e.people, "", e.weight, e.sessions, e.post, e.crowd)
        for e in occurrences
    ]


def _bursts(
    reader: Reader, marks: Sequence[Mark], limit: int, until: float
) -> tuple[list[Burst], list[Burst]]:
    """The bursts that are events by their volume alone, and the rest."""
    first = min(m.ts for m in marks) if len(marks) >= limit else activity.oldest_time(reader)
    bursts = find_bursts([m.ts for m in marks], [m.author for m in marks], (first or until, until))
    if not _in_channels(marks):
        return bursts, []
    # A channel for games or broadcasts has short crowds, and is quiet between them.
    live = [b for b in bursts if b.peak >= MIN_CHANNEL_CROWD and b.until - b.since <= MAX_SITTING]
    if sum(burst.posts for burst in live) < MIN_LIVE_SHARE * len(marks):
        return [], bursts
    return live, [burst for burst in bursts if burst not in live]


def _in_channels(marks: Sequence[Mark]) -> bool:
    return 2 * sum(mark.in_channel for mark in marks) > len(marks)


def _messages(
    reader: Reader, subject: EventSubject, marks: Sequence[Mark], until: float
) -> list[EventMessage]:
    # Words may be anywhere in history. A tag has an index, so its name need not be sought far.
    first = queries.time_of_nth_newest(reader, until, MAX_SEARCHED) if marks else -FOREVER
    named = queries.mentions(reader, subject.names, first, until, MAX_EXAMINED)
    tagged = queries.tagged_messages(reader, marks[:MAX_EXAMINED], subject.names)
    return list({message.id: message for message in (*named, *tagged)}.values())
