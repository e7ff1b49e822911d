"""An event's recap, for its organisers to pass on. It names nobody."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...core.conversations.grouping import Conversation
from ...core.conversations.stories import choose_stories
from ...core.corpus import DAY
from ...core.errors import UserError
from ...core.recap.anonymity import NameDetector
from ...core.recap.links import SharedLink, offers_slides, shared_links
from ...core.recap.reportable import is_reportable
from ...core.recap.timeline import EventTimeline, Stretch, peaks
from ...storage.posts import activity, reception
from ...storage.posts.conversations import ConversationReader
from ...storage.posts.event_posts import EventSubject
from ...storage.posts.reader import Reader
from ..privacy import Requester, attendance_reader, conversation_reader
from ..workspace import Workspace
from .attendance import attendees
from .events import Event
from .labels import Label, labels
from .occasions import Kind
from .recap_posts import (
    event_conversations,
    event_marks,
    later_marks,
    posts_with_links,
    worth_reading,
)
from .stories import Quotation, StoryNews, dropped_posts, quote, tell_stories
from .turnout import Turnout, turnout

MAX_COUNTED = 100_000  # the newest posts of the event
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
    everyone, partial = attendees(workspace, workspace.reader, event)
    reader, quoting = attendance_reader(workspace), conversation_reader(workspace)
    marks = event_marks(reader, event, window, MAX_COUNTED)
    if not (marks or everyone):
        raise UserError("recap.nothing", event=event.label)
    timeline = EventTimeline(
        [m.ts for m in marks], [m.author for m in marks], requester.language.zone
    )
    steps, liked = timeline.steps(window), reception.reactions(reader, (m.post for m in marks))
    busiest = peaks(steps)
    later = later_marks(reader, event)
    present = {each.account.id for each in everyone}
    read = event_conversations(quoting, event, worth_reading(marks, liked, busiest), later, present)
    dropped = dropped_posts(workspace, read)
    conversations = [each for each in read if each.opener.id not in dropped]
    sharing = [
        post
        for post in posts_with_links(quoting, event, [*marks, *later], read)
        if post.id not in dropped
    ]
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


def _fit_to_send(
    quoting: ConversationReader, event: Event, conversations: Sequence[Conversation]
) -> Callable[[str], bool]:
    names = NameDetector(
        (post.text for each in conversations for post in each.posts),
        known=[*activity.member_names(quoting.reader), *quoting.names(conversations).values()],
        own=[event.label, *event.side_tags],
    )
    return lambda sentence: is_reportable(sentence) and names.finds_nobody(sentence)


def _sessions(timeline: EventTimeline, event: Event) -> list[Stretch]:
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
