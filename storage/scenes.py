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

from ..core.attendance.scene import MOST_SEEDS, Scene
from ..core.attendance.signals import FEWEST_USUAL, MOST_BACKGROUND, MOST_ELSEWHEN
from ..core.corpus import Post, evenly
from ..core.keywords import keywords
from ..core.matching import find_words
from ..core.sparse import largest, matrix
from ..core.tags import body, fold
from ..core.word_search import fragments, whole_words
from .reading import FOREVER, Reader
from .store import AMONG, listed

MOST_MARKS = 10_000  # the newest, in which bursts are sought
MOST_MARKED = 600  # with more in the window, each person's last is read, and few are analysed
MOST_READ = 4_000  # with more posts in the window, only those that hold a keyword are read,
MOST_MATCHED = 800  # up to this many,
MOST_SCANNED = 30_000  # out of this many of the newest
KEYWORDS = 40
NEARBY = 4_500  # posts on each side of the window, from which the background is drawn


class Mark(NamedTuple):
    post: int
    author: int
    ts: float


@dataclass(frozen=True)
class Subject:
    """What marks an event's posts: any of some tags, or else plain words."""

    tags: tuple[str, ...] = ()
    words: str = ""  # folded

    @property
    def names(self) -> tuple[str, ...]:
        return self.tags or (self.words,)

    def marks(
        self, reader: Reader, since: float = -FOREVER, until: float = FOREVER, most: int = -1
    ) -> list[Mark]:
        """The newest, first. A link to a channel is no mark."""
        if not self.tags:
            return self._saying(reader, since, until, most)
        query = """SELECT post, author, ts FROM seen_uses
            WHERE tag = ? AND ts >= ? AND ts < ? AND origin != 'linked' ORDER BY ts DESC LIMIT ?"""
        rows = chain(
            *(reader.sql(query, [tag, since, until, most]).fetchall() for tag in self.tags)
        )
        newest = sorted(dict.fromkeys(rows), key=itemgetter(2), reverse=True)
        return list(map(Mark._make, newest if most < 0 else newest[:most]))

    def _saying(self, reader: Reader, since: float, until: float, most: int) -> list[Mark]:
        held = fragments(self.words)
        rows = reader.sql(
            "SELECT id, author, ts, text FROM seen_posts WHERE ts >= ? AND ts < ?"
            rf" AND (text LIKE ? ESCAPE '\' {'OR instr(text, ?) ' * len(held[1:])})"
            " ORDER BY ts DESC",
            [since, until, "%" + re.sub(r"[%_\\]", r"\\\g<0>", held[0]) + "%", *held[1:]],
        )
        says = whole_words(self.words)
        with closing(rows):
            found = (Mark(*mark) for *mark, text in rows if says(body(text)))
            return list(islice(found, None if most < 0 else most))


def read_scene(
    reader: Reader, subject: Subject, since: float, until: float, rivals: Collection[str] = ()
) -> tuple[Scene, bool]:
    """The scene, and whether the window was too busy to read whole.

    Whoever used a rival's tag was there for the other side. They are left out, and their
    posts join the background.
    """
    marks = subject.marks(reader, since, until)
    before = subject.marks(reader, until=since, most=MOST_ELSEWHEN * 4)
    after = subject.marks(reader, since=until, most=MOST_ELSEWHEN * 4)
    outside = evenly(sorted(mark.post for mark in (*before, *after)), MOST_ELSEWHEN)
    marked = {mark.post for mark in (*marks, *before, *after)}
    scanned = reader.sql(
        "SELECT id, author FROM seen_posts WHERE ts >= ? AND ts < ? ORDER BY ts DESC LIMIT ?",
        [since, until, MOST_SCANNED],
    ).fetchall()
    theirs = Subject(tuple(rivals)).marks(reader, since, until) if rivals else []
    contrast = evenly([mark.post for mark in theirs], MOST_ELSEWHEN)
    scene = Scene(
        names=subject.names,
        marked=_marked(reader, marks),
        others=(),
        elsewhen=reader.posts(outside),
        background=reader.posts({*_background(reader, since, until), *contrast} - marked),
        written=Counter(author for _, author in scanned),
    )
    opposed = {mark.author for mark in theirs}
    ids = [post for post, author in scanned if post not in marked and author not in opposed]
    if busy := len(ids) > MOST_READ:
        if len(scene.background) < FEWEST_USUAL:
            scene.background = reader.posts(evenly(ids, MOST_BACKGROUND))
        ids = _holding(reader, ids, keywords(scene.seeds, scene.background, KEYWORDS))
    scene.others = reader.posts(ids) if scene.seeds else ()
    return scene, busy


def _marked(reader: Reader, marks: Sequence[Mark]) -> list[Post]:
    if len(marks) <= MOST_MARKED:
        return reader.posts(mark.post for mark in marks)
    last = {mark.author: mark.post for mark in reversed(marks)}
    sample = {
        *evenly(list(last.values()), MOST_SEEDS),
        *evenly([m.post for m in marks], MOST_SEEDS // 2),
    }
    query = f"SELECT id, author, ts, text FROM posts WHERE id {AMONG}"
    rest = reader.store.sql(query, [listed(set(last.values()) - sample)])
    return reader.posts(sample) + [
        Post(id, by, ts, text, fold(text), ()) for id, by, ts, text in rest
    ]


def _background(reader: Reader, since: float, until: float) -> list[int]:
    """Half of it has other tags: talk from other events is what is most easily mistaken."""
    chosen = []
    for kind in ("TRUE", "EXISTS (SELECT 1 FROM uses WHERE post = p.id)"):
        query = f"SELECT id FROM seen_posts p WHERE {kind} AND ts"
        earlier = reader.column(f"{query} < ? ORDER BY ts DESC LIMIT ?", [since, NEARBY])
        later = reader.column(f"{query} >= ? ORDER BY ts LIMIT ?", [until, NEARBY])
        chosen += evenly(earlier[::-1] + later, MOST_BACKGROUND // 2)
    return chosen


def _holding(reader: Reader, ids: Sequence[int], words: Sequence[str]) -> list[int]:
    """The posts with the most of these words, of which the first weigh most."""
    query = f"SELECT id, lower(text) FROM posts WHERE id {AMONG}"
    posts, texts = zip(*reader.store.sql(query, [listed(ids)]), strict=True)
    found = find_words("\n".join(texts), words)
    rows = np.cumsum([len(text) + 1 for text in texts]).searchsorted(found[:, 2])
    held = matrix(rows, found[:, 0], (len(posts), len(words))).sign()
    weights = held @ (1 / (5 + np.arange(len(words))))
    return [posts[row] for row in largest(weights, MOST_MATCHED) if weights[row]]
