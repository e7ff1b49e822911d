"""Reading the posts that bear on an event, at a bounded cost however busy the store is."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ...core.attendance.event_posts import MAX_SEEDS, EventPosts
from ...core.attendance.features import MAX_BACKGROUND, MAX_ELSEWHEN, MIN_USUAL
from ...core.corpus import Post, sample_evenly
from ...core.ml.sparse import largest, matrix
from ...core.text.keywords import keywords
from ...core.text.matching import find_words
from ...core.text.tags import fold, normalised_text
from ...core.text.word_search import fragments, whole_words
from ..database import IN_JSON_LIST, json_list
from .reader import FOREVER, Reader

MAX_MARKS = 10_000  # the newest, in which bursts are sought
MAX_MARKED = 600  # with more in the window, each person's last is read, and few are analysed
MAX_READ = 4_000  # with more posts in the window, only those that hold a keyword are read,
MAX_MATCHED = 800  # up to this many,
MAX_SCANNED = 30_000  # out of this many of the newest
KEYWORDS = 40
NEARBY = 4_500  # posts on each side of the window, from which the background is drawn


class Mark(NamedTuple):
    post: int
    author: int
    ts: float


@dataclass(frozen=True)
class EventSubject:
    """What marks an event's posts: any of some tags, or else plain words."""

    tags: tuple[str, ...] = ()
    words: str = ""  # folded

    @property
    def names(self) -> tuple[str, ...]:
        return self.tags or (self.words,)

    def marks(
        self, reader: Reader, since: float = -FOREVER, until: float = FOREVER, limit: int = -1
    ) -> list[Mark]:
        """The newest, first. A link to a channel is no mark."""
        if not self.tags:
            return self._saying(reader, since, until, limit)
        query = """SELECT post, author, ts FROM visible_uses
            WHERE tag = ? AND ts >= ? AND ts < ? AND origin != 'linked' ORDER BY ts DESC LIMIT ?"""
        rows = chain(
            *(reader.execute(query, [tag, since, until, limit]).fetchall() for tag in self.tags)
        )
        newest = sorted(dict.fromkeys(rows), key=itemgetter(2), reverse=True)
        return list(map(Mark._make, newest if limit < 0 else newest[:limit]))

    def _saying(self, reader: Reader, since: float, until: float, limit: int) -> list[Mark]:
        held = fragments(self.words)
        rows = reader.execute(
            "SELECT id, author, ts, text FROM visible_posts WHERE ts >= ? AND ts < ?"
            rf" AND (text LIKE ? ESCAPE '\' {'OR instr(text, ?) ' * len(held[1:])})"
            " ORDER BY ts DESC",
            [since, until, "%" + re.sub(r"[%_\\]", r"\\\g<0>", held[0]) + "%", *held[1:]],
        )
        says = whole_words(self.words)
        with closing(rows):
            found = (Mark(*mark) for *mark, text in rows if says(normalised_text(text)))
            return list(islice(found, None if limit < 0 else limit))


def read_event_posts(
    reader: Reader, subject: EventSubject, since: float, until: float, rivals: Collection[str] = ()
) -> tuple[EventPosts, bool]:
    """The scene, and whether the window was too busy to read whole.

    Whoever used a rival's tag was there for the other side. They are left out, and their
    posts join the background.
    """
    marks = subject.marks(reader, since, until)
    before = subject.marks(reader, until=since, limit=MAX_ELSEWHEN * 4)
    after = subject.marks(reader, since=until, limit=MAX_ELSEWHEN * 4)
    outside = sample_evenly(sorted(mark.post for mark in (*before, *after)), MAX_ELSEWHEN)
    marked = {mark.post for mark in (*marks, *before, *after)}
    scanned = reader.execute(
        "SELECT id, author FROM visible_posts WHERE ts >= ? AND ts < ? ORDER BY ts DESC LIMIT ?",
        [since, until, MAX_SCANNED],
    ).fetchall()
    theirs = EventSubject(tuple(rivals)).marks(reader, since, until) if rivals else []
    contrast = sample_evenly([mark.post for mark in theirs], MAX_ELSEWHEN)
    event_posts = EventPosts(
        names=subject.names,
        marked=_marked(reader, marks),
        others=(),
        tagged_outside_window=reader.posts(outside),
        background=reader.posts({*_background(reader, since, until), *contrast} - marked),
        written=Counter(author for _, author in scanned),
    )
    opposed = {mark.author for mark in theirs}
    ids = [post for post, author in scanned if post not in marked and author not in opposed]
    if busy := len(ids) > MAX_READ:
        if len(event_posts.background) < MIN_USUAL:
            event_posts.background = reader.posts(sample_evenly(ids, MAX_BACKGROUND))
        ids = _holding(reader, ids, keywords(event_posts.seeds, event_posts.background, KEYWORDS))
    event_posts.others = reader.posts(ids) if event_posts.seeds else ()
    return event_posts, busy


def _marked(reader: Reader, marks: Sequence[Mark]) -> list[Post]:
    if len(marks) <= MAX_MARKED:
        return reader.posts(mark.post for mark in marks)
    last = {mark.author: mark.post for mark in reversed(marks)}
    sample = {
        *sample_evenly(list(last.values()), MAX_SEEDS),
        *sample_evenly([m.post for m in marks], MAX_SEEDS // 2),
    }
    query = f"SELECT id, author, ts, text FROM posts WHERE id {IN_JSON_LIST}"
    rest = reader.store.execute(query, [json_list(set(last.values()) - sample)])
    return reader.posts(sample) + [
        Post(id, by, ts, text, fold(text), ()) for id, by, ts, text in rest
    ]


def _background(reader: Reader, since: float, until: float) -> list[int]:
    """Half of it has other tags: talk from other events is what is most easily mistaken."""
    chosen = []
    for kind in ("TRUE", "EXISTS (SELECT 1 FROM uses WHERE post = p.id)"):
        query = f"SELECT id FROM visible_posts p WHERE {kind} AND ts"
        earlier = reader.column(f"{query} < ? ORDER BY ts DESC LIMIT ?", [since, NEARBY])
        later = reader.column(f"{query} >= ? ORDER BY ts LIMIT ?", [until, NEARBY])
        chosen += sample_evenly(earlier[::-1] + later, MAX_BACKGROUND // 2)
    return chosen


def _holding(reader: Reader, ids: Sequence[int], words: Sequence[str]) -> list[int]:
    """The posts with the most of these words, of which the first weigh most."""
    query = f"SELECT id, lower(text) FROM posts WHERE id {IN_JSON_LIST}"
    posts, texts = zip(*reader.store.execute(query, [json_list(ids)]), strict=True)
    found = find_words("\n".join(texts), words)
    rows = np.cumsum([len(text) + 1 for text in texts]).searchsorted(found[:, 2])
    held = matrix(rows, found[:, 0], (len(posts), len(words))).sign()
    weights = held @ (1 / (5 + np.arange(len(words))))
    return [posts[row] for row in largest(weights, MAX_MATCHED) if weights[row]]
