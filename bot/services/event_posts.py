"""Choosing which posts to read about an event, at a bounded cost however busy the store is."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from ...core.attendance.event_posts import MAX_SEEDS, EventPosts
from ...core.attendance.features import MAX_BACKGROUND, MAX_TAGGED_OUTSIDE, MIN_BACKGROUND
from ...core.attendance.names import EventNames, Message, short_name
from ...core.corpus import Post, sample_evenly
from ...core.ml.sparse import largest, matrix
from ...core.periods import Period
from ...core.text.keywords import keywords
from ...core.text.matching import find_words
from ...core.text.tags import fold
from ...storage.posts import event_posts as queries
from ...storage.posts.event_posts import EventSubject, Mark
from ...storage.posts.reader import Reader

MAX_MARKED = 600  # With more in the window, each person's last is read, and few are analysed.
MAX_READ = 4_000  # With more posts in the window, only those that hold a keyword are read.
MAX_MATCHED = 800  # posts with a keyword that are read
MAX_SCANNED = 30_000  # the newest posts of a period, in which keywords and names are sought
KEYWORDS = 40
NEARBY = 4_500  # posts on each side of the window, from which the background is drawn
MAX_MESSAGES = 400  # of each kind, from the days around an event, that are read for statements
MAX_CHANNELS = 6  # in which the conversations around the event's name are read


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
    outside = _marks_outside(reader, subject, since, until)
    marked = {mark.post for mark in (*marks, *outside)}
    scanned = queries.writers(reader, since, until, MAX_SCANNED)
    opposing, hosting = (
        EventSubject(tuple(tags)).marks(reader, since, until, MAX_SCANNED) if tags else []
        for tags in (rivals, hosts)
    )
    contrast = sample_evenly([mark.post for mark in (*opposing, *hosting)], MAX_TAGGED_OUTSIDE)
    event_posts = EventPosts(
        names=subject.keys,
        marked=_marked(reader, marks),
        others=(),
        tagged_outside_window=reader.posts(
            sample_evenly(sorted(mark.post for mark in outside), MAX_TAGGED_OUTSIDE)
        ),
        background=reader.posts({*_background(reader, since, until), *contrast} - marked),
        written=Counter(author for _, author in scanned),
    )
    opposed, skipped = {mark.author for mark in opposing}, marked | {m.post for m in hosting}
    ids = [post for post, author in scanned if post not in skipped and author not in opposed]
    if busy := len(ids) > MAX_READ:
        if len(event_posts.background) < MIN_BACKGROUND:
            event_posts.background = reader.posts(sample_evenly(ids, MAX_BACKGROUND))
        words = keywords(event_posts.seeds, event_posts.background, KEYWORDS)
        ids = _best_matches(reader, ids, words)
    event_posts.others = reader.posts(ids) if event_posts.seeds else ()
    return event_posts, busy


def read_messages(
    reader: Reader, subject: EventSubject, window: Period, span: Period
) -> list[Message]:
    """The posts with an event's tag or name in a span around its window, oldest first.

    With them come the other posts of the channels where it is named: its conversations, perhaps.
    """
    names, found = subject.names, {}
    while_on = EventNames(filter(None, (*names.given, *map(short_name, names.given))))
    for since, until in pairwise((span.since, window.since, window.until, span.until)):
        first = max(since, queries.time_of_nth_newest(reader, until, MAX_SCANNED))
        sought = while_on if since == window.since and span != window else names
        named = queries.mentions(reader, sought, first, until, MAX_MESSAGES)
        marks = subject.marks(reader, since, until, MAX_MESSAGES) if subject.tags else []
        tagged = queries.tagged_messages(reader, marks, names)
        found |= {message.id: message for message in (*named, *tagged)}
    channels = Counter(message.channel for message in found.values() if not message.tagged)
    for channel, _ in channels.most_common(MAX_CHANNELS):
        if channel:
            beside = queries.channel_messages(
                reader, channel, window.since, span.until, MAX_MESSAGES
            )
            found = {message.id: message for message in beside} | found
    return sorted(found.values(), key=lambda message: message.ts)


def _marks_outside(reader: Reader, subject: EventSubject, since: float, until: float) -> list[Mark]:
    limit = 4 * MAX_TAGGED_OUTSIDE
    # Words have no index, so they are sought only so far back.
    first = -np.inf if subject.tags else queries.time_of_nth_newest(reader, since, MAX_SCANNED)
    last = np.inf if subject.tags else until + (until - since)
    return subject.marks(reader, first, since, limit) + subject.marks(reader, until, last, limit)


def _marked(reader: Reader, marks: Sequence[Mark]) -> list[Post]:
    if len(marks) <= MAX_MARKED:
        return reader.posts(mark.post for mark in marks)
    last = {mark.author: mark.post for mark in reversed(marks)}
    sample = {
        *sample_evenly(list(last.values()), MAX_SEEDS),
        *sample_evenly([m.post for m in marks], MAX_SEEDS // 2),
    }
    rest = queries.texts(reader, set(last.values()) - sample)
    return reader.posts(sample) + [
        Post(id, by, ts, text, fold(text), ()) for id, by, ts, text in rest
    ]


def _background(reader: Reader, since: float, until: float) -> list[int]:
    """Half of it has other tags: talk from other events is what is most easily mistaken."""
    kinds = (queries.around(reader, since, until, NEARBY, tagged=each) for each in (False, True))
    return [post for ids in kinds for post in sample_evenly(ids, MAX_BACKGROUND // 2)]


def _best_matches(reader: Reader, ids: Sequence[int], words: Sequence[str]) -> list[int]:
    """The posts with the most of these words, of which the first weigh most."""
    rows = queries.texts(reader, ids)
    texts = [text.lower() for *_, text in rows]
    found = find_words("\n".join(texts), words)
    places = np.cumsum([len(text) + 1 for text in texts]).searchsorted(found[:, 2])
    held = matrix(places, found[:, 0], (len(rows), len(words))).sign()
    weights = held @ (1 / (5 + np.arange(len(words))))
    return [rows[place][0] for place in largest(weights, MAX_MATCHED) if weights[place]]
