"""Choosing which posts to read about an event, at a bounded cost however busy the store is."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...core.attendance.event_posts import MAX_SEEDS, EventPosts
from ...core.attendance.features import MAX_BACKGROUND, MAX_TAGGED_OUTSIDE, MIN_BACKGROUND
from ...core.attendance.names import EventMessage, EventNames, short_names
from ...core.attendance.statements import DOORS_OPEN
from ...core.corpus import Post, sample_evenly
from ...core.ml.sparse import largest
from ...core.periods import Period
from ...core.text.keywords import keywords
from ...core.text.word_search import texts_holding
from ...storage.posts import event_posts as queries
from ...storage.posts.event_posts import EventSubject, Mark
from ...storage.posts.reader import Reader

MAX_MARKED = 600  # With more in the window, each person's last is read, and few are analysed.
MAX_READ = 4_000  # With more posts in the window, it is busy: only those with a keyword are read.
MAX_SCANNED = 9_000  # posts at the height of a busy window, in which keywords are sought
KEYWORDS = 24
MAX_MESSAGES = 300  # of each kind and part of the period, that are read for statements
MAX_BUSY_MESSAGES = 40  # the same in a busy window
SEARCHED_PER_MESSAGE = 50  # posts that are scanned for the name, for each that may be read
MAX_THREADS = 40  # of posts that name the event, whose replies are read
MAX_REPLIES = 50  # in each
MAX_CHANNELS = 6  # in which the conversations around the event's name are read


@dataclass(frozen=True)
class Budget:
    """How many posts of each kind are analysed, which is most of an answer's time."""

    tagged: int  # if the window has too many to read whole
    tagged_outside: int
    background: int
    nearby: int  # posts on each side of the window, from which the background is drawn
    matched: int  # posts with a keyword, if the window is busy


FULL = Budget(MAX_SEEDS, MAX_TAGGED_OUTSIDE, MAX_BACKGROUND, nearby=4_500, matched=800)
# For a window too large even to scan, whose answer is a sample in any case.
SAMPLE = Budget(tagged=100, tagged_outside=40, background=260, nearby=1_000, matched=300)
TAGGED_ONLY = Budget(0, 0, 0, 0, 0)


def read_event_posts(
    reader: Reader,
    subject: EventSubject,
    since: float,
    until: float,
    rivals: Collection[str] = (),
    hosts: Collection[str] = (),
) -> tuple[EventPosts, bool]:
    """The classifier's input, and whether the window was too busy to read whole.

    Whoever used a rival's tag was there for the other side, and is left out. A post that has only
    the tag of a hosting conference is about that. Both kinds of post join the background.
    """
    marks = subject.marks(reader, since, until)
    height = marks[len(marks) // 2].ts if marks else until
    scanned = queries.posts_near(reader, since, until, height, MAX_SCANNED)
    budget = SAMPLE if len(scanned) == MAX_SCANNED else FULL
    outside = _marks_outside(reader, subject, since, until, 4 * budget.tagged_outside)
    marked = {mark.post for mark in (*marks, *outside)}
    opposing, hosting = (
        EventSubject(tuple(tags)).marks(reader, since, until, MAX_SCANNED) if tags else []
        for tags in (rivals, hosts)
    )
    contrast = sample_evenly([mark.post for mark in (*opposing, *hosting)], budget.tagged_outside)
    background = {*_background(reader, since, until, budget), *contrast} - marked
    event_posts = EventPosts(
        names=subject.keys,
        marked=_marked(reader, marks, budget),
        others=(),
        tagged_outside_window=reader.posts(
            sample_evenly(sorted(mark.post for mark in outside), budget.tagged_outside)
        ),
        background=reader.posts(background),
        written=Counter(author for _, author, _ in scanned),
    )
    opposed, skipped = {mark.author for mark in opposing}, marked | {m.post for m in hosting}
    texts = {id: text for id, by, text in scanned if id not in skipped and by not in opposed}
    ids = list(texts)
    if busy := len(ids) > MAX_READ or budget is SAMPLE:
        if len(event_posts.background) < MIN_BACKGROUND:
            event_posts.background = reader.posts(sample_evenly(ids, budget.background))
        words = keywords(event_posts.seeds, event_posts.background, KEYWORDS)
        # The first keywords are the most distinctive, and weigh most.
        scores = texts_holding(list(texts.values()), words) @ (1 / (5 + np.arange(len(words))))
        ids = [ids[row] for row in largest(scores, budget.matched) if scores[row]]
    event_posts.others = reader.posts(ids) if event_posts.seeds else ()
    return event_posts, busy


def read_tagged_only(
    reader: Reader, subject: EventSubject, since: float, until: float
) -> EventPosts:
    """Each tagger's last post and nothing else, from which nobody is inferred."""
    marked = _marked(reader, subject.marks(reader, since, until), TAGGED_ONLY)
    return EventPosts(subject.keys, marked, (), (), (), {})


def is_too_large_to_scan(reader: Reader, since: float, until: float) -> bool:
    return queries.time_of_nth_newest(reader, until, MAX_SCANNED) > since


def read_messages(
    reader: Reader,
    subject: EventSubject,
    window: Period,
    span: Period,
    limit: int = MAX_MESSAGES,
    announcement: int | None = None,
) -> list[EventMessage]:
    """The posts with an event's tag or name in a span around its window, oldest first.

    With them come their threads, that of its `announcement` however old, and the other posts of
    the channels where it is named: its conversations, perhaps.
    """
    names, found = subject.names, {}
    short = [each for name in names.given for each in short_names(name)]
    sought = EventNames(names.given + short) if short and span != window else names
    for since, until in pairwise((span.since, window.since, window.until, span.until)):
        if since == until:
            continue
        first = max(since, queries.time_of_nth_newest(reader, until, SEARCHED_PER_MESSAGE * limit))
        named = queries.mentions(reader, sought, first, until, limit)
        marks = subject.marks(reader, since, until, limit) if subject.tags else []
        tagged = queries.tagged_messages(reader, marks, names)
        found |= {message.id: message for message in (*named, *tagged)}
    channels = Counter(message.channel for message in found.values() if not message.tagged)
    if span != window:
        if announcement:
            found = {m.id: m for m in queries.with_opener(reader, announcement, names)} | found
        earlier = [m for m in found.values() if m.ts < window.since and not m.tagged]
        replies = queries.replies_to(reader, earlier[:MAX_THREADS], MAX_REPLIES)
        found = {message.id: message for message in replies} | found
    opening = max(window.since - DOORS_OPEN, span.since)
    for channel, _ in channels.most_common(MAX_CHANNELS):
        if channel:
            beside = queries.channel_messages(reader, channel, opening, span.until, MAX_MESSAGES)
            found = {message.id: message for message in beside} | found
    return sorted(found.values(), key=lambda message: message.ts)


def _marks_outside(
    reader: Reader, subject: EventSubject, since: float, until: float, limit: int
) -> list[Mark]:
    # Words have no index, so they are sought only so far back.
    first = -np.inf if subject.tags else queries.time_of_nth_newest(reader, since, MAX_SCANNED)
    last = np.inf if subject.tags else until + (until - since)
    return subject.marks(reader, first, since, limit) + subject.marks(reader, until, last, limit)


def _marked(reader: Reader, marks: Sequence[Mark], budget: Budget) -> list[Post]:
    if len(marks) <= (MAX_MARKED if budget is FULL else budget.tagged):
        return reader.posts(mark.post for mark in marks)
    last = {mark.author: mark.post for mark in reversed(marks)}
    sample = {
        *sample_evenly(list(last.values()), budget.tagged),
        *sample_evenly([mark.post for mark in marks], budget.tagged // 2),
    }
    # Each of the rest is only tested for an absence, which needs no analysis.
    rest = queries.texts(reader, set(last.values()) - sample)
    return reader.posts(sample) + [
        Post(id, by, ts, text, text.lower(), ()) for id, by, ts, text in rest
    ]


def _background(reader: Reader, since: float, until: float, budget: Budget) -> list[int]:
    """Half of it has other tags: talk from other events is what is most easily mistaken."""
    kinds = (queries.around(reader, since, until, budget.nearby, tagged=t) for t in (False, True))
    return [post for ids in kinds for post in sample_evenly(ids, budget.background // 2)]
