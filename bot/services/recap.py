"""An event's recap, for its organisers to pass on. It names nobody."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from ...core.conversations.grouping import Conversation
from ...core.conversations.stories import choose_stories
from ...core.corpus import DAY, WEEK, Post, sample_evenly
from ...core.errors import UserError
from ...core.periods import Period
from ...core.recap.anonymity import NameDetector
from ...core.recap.links import SharedLink, offers_slides, shared_links
from ...core.recap.reportable import is_reportable
from ...core.recap.timeline import Stretch, Timeline, peaks
from ...storage.posts import activity, reception
from ...storage.posts.conversations import ConversationReader
from ...storage.posts.event_posts import EventSubject, Mark, mentions, time_of_nth_newest
from ...storage.posts.reader import Reader
from ..privacy import Requester, attendance_reader, conversation_reader
from ..workspace import Workspace
from .attendance import attendees
from .event_posts import MAX_SCANNED
from .events import Event
from .labels import Label, labels
from .occasions import Kind
from .stories import Quotation, StoryNews, dropped_posts, quote, tell_stories
from .turnout import Turnout, turnout

MAX_COUNTED = 100_000  # the newest posts of the event
MAX_SAMPLED = 1_200  # of them, that are read for stories,
MAX_LIKED = 200  # beside the best received ones
MAX_PER_PEAK = 100  # and some of each peak
MAX_WITH_LINKS = 800
MAX_AFTERWARDS = 2_000  # posts from the days after it, in which materials are sought
AFTERWARDS = WEEK  # Slides and minutes come late.
MAX_NAMED = 1_000  # posts that have its name and no tag
MAX_MATERIALS, MAX_LINKS, MAX_SIDE_TAGS, MAX_SESSIONS = 15, 5, 10, 10


@dataclass(frozen=True)
class Peak:
    stretch: Stretch
    quotation: Quotation | None  # of the main story in it that is not told elsewhere


@dataclass(frozen=True)
class SideTag:
    label: Label
    stretch: Stretch  # in which most of its posts fall, with the counts of all of them


@dataclass(frozen=True)
class Recap:
    event: Event
    ongoing: bool
    in_channel: bool  # its tag is a channel
    turnout: Turnout
    posts: int
    reactions: int
    capped: bool  # it had more posts than were counted
    steps: list[Stretch]
    sessions: list[Stretch]  # its days or sittings, if it had several
    peaks: list[Peak]
    side_tags: list[SideTag]
    stories: Sequence[StoryNews]
    materials: list[SharedLink]
    links: list[SharedLink]


def recap(workspace: Workspace, requester: Requester, event: Event) -> Recap:
    """Its cost is bounded: everything is counted, and a sample is read."""
    occasion, window = event.occasion, event.occasion.window
    if occasion.kind is Kind.UPCOMING:
        raise UserError("recap.upcoming", event=event.label, at=occasion.since)
    if occasion.kind is Kind.LAST_WEEK:
        raise UserError("recap.no_event", event=event.label)
    everyone, partial = attendees(workspace, workspace.reader, event)
    reader, quoting = attendance_reader(workspace), conversation_reader(workspace)
    marks = _event_posts(reader, event, window, MAX_COUNTED)
    if not (marks or everyone):
        raise UserError("recap.nothing", event=event.label)
    timeline = Timeline([m.ts for m in marks], [m.author for m in marks], requester.language.zone)
    steps, liked = timeline.steps(window), reception.reactions(reader, (m.post for m in marks))
    busiest = peaks(steps)
    read = quoting.among(_worth_reading(marks, liked, busiest), window.until + DAY)
    dropped = dropped_posts(workspace, read)
    conversations = [each for each in read if each.opener.id not in dropped]
    sharing = [post for post in _sharing(quoting, event, marks, read) if post.id not in dropped]
    during = [post for post in sharing if post.ts < window.until]
    accept, tags = _fit_to_send(quoting, event, read), (*event.subject.tags, *event.side_tags)
    materials = shared_links(sharing, tags, accept, MAX_MATERIALS, materials=True)
    on_social_networks = not any(each.channel for each in conversations)

    def tells_a_story(sentence: str) -> bool:
        # Materials have a section of their own, and a tweeted question seldom has its answer.
        unanswered = on_social_networks and sentence.endswith(("?", "？"))
        return accept(sentence) and not unanswered and not (materials and offers_slides(sentence))

    stories = tell_stories(workspace, quoting, conversations, window.since, accept=tells_a_story)
    return Recap(
        event,
        ongoing=window.until > time.time(),
        in_channel=any(u.channel for u in reader.usage(event.subject.tags[:1]).values()),
        turnout=turnout(workspace, event, everyone, partial),
        posts=len(marks),
        reactions=sum(liked.values()),
        capped=len(marks) >= MAX_COUNTED,
        steps=steps,
        sessions=_sessions(timeline, event),
        peaks=[_peak(quoting, conversations, each, stories, tells_a_story) for each in busiest],
        side_tags=_side_tags(workspace, reader, event),
        stories=stories,
        materials=materials,
        links=shared_links(during, tags, accept, MAX_LINKS, materials=False),
    )


def _event_posts(reader: Reader, event: Event, period: Period, limit: int) -> list[Mark]:
    """The newest posts with its tag or a side tag and, unless it drew a crowd, with its name."""
    subject, times = event.subject, (period.since, period.until)
    found = []
    if subject.tags:
        found += EventSubject((*subject.tags, *event.side_tags)).marks(reader, *times, limit)
    if not (subject.tags and event.occasion.crowd):  # A name has no index, and costs a scan.
        since = max(period.since, time_of_nth_newest(reader, period.until, MAX_SCANNED))
        named = mentions(reader, subject.names, since, period.until, MAX_NAMED)
        found += (Mark(m.id, m.author, m.ts, m.channel is not None) for m in named)
    return list({mark.post: mark for mark in found}.values())


def _fit_to_send(
    quoting: ConversationReader, event: Event, conversations: Sequence[Conversation]
) -> Callable[[str], bool]:
    names = NameDetector(
        (post.text for each in conversations for post in each.posts),
        known=[*activity.member_names(quoting.reader), *quoting.names(conversations).values()],
        own=[event.label, *event.side_tags],
    )
    return lambda sentence: is_reportable(sentence) and names.finds_nobody(sentence)


def _worth_reading(
    marks: Sequence[Mark], liked: Collection[int], busiest: Sequence[Stretch]
) -> set[int]:
    chosen = {*sample_evenly([mark.post for mark in marks], MAX_SAMPLED), *islice(liked, MAX_LIKED)}
    for peak in busiest:
        inside = [mark.post for mark in marks if peak.since <= mark.ts < peak.until]
        chosen.update(sample_evenly(inside, MAX_PER_PEAK))
    return chosen


def _sharing(
    quoting: ConversationReader,
    event: Event,
    marks: Sequence[Mark],
    conversations: Sequence[Conversation],
) -> list[Post]:
    """The quotable posts with a link, from the event and from the days until the next one."""
    until = event.occasion.until
    following = (each.since for each in event.others if each.since >= until)
    later = Period(until, min([until + AFTERWARDS * event.occasion.is_event, *following]))
    marks = [*marks, *_event_posts(quoting.reader, event, later, MAX_AFTERWARDS)]
    linking = reception.with_links(quoting.reader, (mark.post for mark in marks), MAX_WITH_LINKS)
    read = {p.id: p for each in conversations for p in each.posts if "://" in p.text}
    found = read | quoting.quotable(set(linking) - read.keys())
    return [post for post in found.values() if post.ts >= event.occasion.since]


def _sessions(timeline: Timeline, event: Event) -> list[Stretch]:
    """A crowd shows its sittings. A few posts do not, so those are counted by the day."""
    occasion = event.occasion
    if occasion.crowd:
        inside = (each for each in occasion.sessions if occasion.overlap(each) > 0)
        found = [timeline.during(each.since, each.until) for each in inside]
    else:
        found = timeline.days(occasion.window) if occasion.until - occasion.since > DAY else []
    return found if 1 < len(found) <= MAX_SESSIONS else []


def _peak(
    quoting: ConversationReader,
    conversations: Sequence[Conversation],
    peak: Stretch,
    told: Sequence[StoryNews],
    accept: Callable[[str], bool],
) -> Peak:
    openers = {story.first_post for story in told}
    parts = (
        tuple(post for post in each.posts if peak.since <= post.ts < peak.until)
        for each in conversations
        if openers.isdisjoint(post.id for post in each.posts)
    )
    # What made a peak is what several people wrote about.
    within = [each for each in map(Conversation, parts) if len(each.authors) > 1]
    best = choose_stories(within, names=quoting.names(within), limit=1, accept=accept)
    return Peak(peak, quote(quoting, best[0].headline) if best else None)


def _side_tags(workspace: Workspace, reader: Reader, event: Event) -> list[SideTag]:
    window, found = event.occasion.window, []
    for tag in event.side_tags[:MAX_SIDE_TAGS]:
        marks = EventSubject((tag,)).marks(reader, window.since, window.until, MAX_COUNTED)
        named = labels(workspace, reader, [tag], window.since, window.until)
        if marks and named:
            stray = len(marks) // 10  # at each end
            since, until = marks[-1 - stray].ts, marks[stray].ts + 1
            people = len({mark.author for mark in marks})
            found.append(SideTag(named[0], Stretch(since, until, len(marks), people)))
    return found
