"""Which posts a recap reads, at a bounded cost however large the event is."""

from collections.abc import Collection, Sequence
from itertools import islice

from ...core.conversations.grouping import Conversation
from ...core.corpus import DAY, WEEK, Post, sample_evenly
from ...core.periods import Period
from ...core.recap.timeline import Stretch
from ...storage.posts import reception
from ...storage.posts.conversations import ConversationReader
from ...storage.posts.event_posts import EventSubject, Mark, mentions, time_of_nth_newest
from ...storage.posts.reader import Reader
from .event_posts import MAX_SCANNED
from .events import Event

MAX_SAMPLED = 1_200  # of its posts are read for stories,
MAX_LIKED = 200  # beside the best received ones
MAX_PER_PEAK = 100  # and some of each peak
MAX_WITH_LINKS = 800
MAX_AFTERWARDS = 2_000  # posts from the days after it, in which materials are sought
AFTERWARDS = WEEK  # Slides and minutes come late.
WRAP_UP = 3 * DAY  # and so does the word on how it went
MAX_MEANWHILE = 600  # posts of any channel while it was on
MAX_NAMED = 1_000  # posts that have its name and no tag


def event_marks(reader: Reader, event: Event, period: Period, limit: int) -> list[Mark]:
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


def later_marks(reader: Reader, event: Event) -> list[Mark]:
    """Its posts of the days after it, up to its next occasion."""
    until = event.occasion.until
    following = (each.since for each in event.others if each.since >= until)
    later = Period(until, min([until + AFTERWARDS * event.occasion.is_event, *following]))
    return event_marks(reader, event, later, MAX_AFTERWARDS)


def worth_reading(
    marks: Sequence[Mark], liked: Collection[int], busiest: Sequence[Stretch]
) -> set[int]:
    """The ids of an even sample, the best received, and some of each peak."""
    chosen = {*sample_evenly([mark.post for mark in marks], MAX_SAMPLED), *islice(liked, MAX_LIKED)}
    for peak in busiest:
        inside = [mark.post for mark in marks if peak.since <= mark.ts < peak.until]
        chosen.update(sample_evenly(inside, MAX_PER_PEAK))
    return chosen


def event_conversations(
    quoting: ConversationReader,
    event: Event,
    own: set[int],
    later: Sequence[Mark],
    present: set[int],
) -> list[Conversation]:
    """Those of the event's own posts.

    A small event's channel is mostly for arrangements. Its work shows in what its people discuss
    in other channels meanwhile, and in what they report afterwards.
    """
    occasion = event.occasion
    if occasion.crowd or not occasion.is_event:
        return quoting.among(own, occasion.until + DAY)
    own = own | {mark.post for mark in later if mark.ts < occasion.until + WRAP_UP}
    meanwhile = quoting.reader.between(occasion.since, occasion.until, MAX_MEANWHILE)

    def belongs(talk: Conversation) -> bool:
        there = len(talk.authors & present)
        among_them = talk.channel is not None and there > max(1, len(talk.authors) / 2)
        return among_them or not own.isdisjoint(post.id for post in talk.posts)

    return list(filter(belongs, quoting.among([*own, *meanwhile], occasion.until + WRAP_UP)))


def posts_with_links(
    quoting: ConversationReader,
    event: Event,
    marks: Sequence[Mark],
    conversations: Sequence[Conversation],
) -> list[Post]:
    """The quotable posts with a link, among the event's posts and its conversations."""
    linking = reception.with_links(quoting.reader, (mark.post for mark in marks), MAX_WITH_LINKS)
    read = {p.id: p for each in conversations for p in each.posts if "://" in p.text}
    found = read | quoting.quotable(set(linking) - read.keys())
    return [post for post in found.values() if post.ts >= event.occasion.since]
