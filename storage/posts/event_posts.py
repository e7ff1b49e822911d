"""Queries for the posts that bear on an event. Each takes a limit, so that its cost is bounded."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from ...core.attendance.names import EventMessage, EventNames, is_everyday_word
from ...core.text.word_search import fragments
from ..database import IN_JSON_LIST, json_list
from .reader import FOREVER, Reader

# A Slack thread is known by its first post's time, which is the end of that post's id.
_MESSAGES = """SELECT id, author, ts, text, channel,
    coalesce(thread, substr(source_id, instr(source_id, '/') + 1)), thread NOT NULL
    FROM visible_posts"""
_TIME = itemgetter(2)


class Mark(NamedTuple):
    """A post that has an event's tag or, if it has no tag, its name."""

    post: int
    author: int
    ts: float
    in_channel: bool  # it was posted in a channel, and no hashtag was typed


@dataclass(frozen=True)
class EventSubject:
    """What an event is known by: any of some tags, and its name in words."""

    tags: tuple[str, ...] = ()
    words: str = ""  # folded

    @property
    def keys(self) -> tuple[str, ...]:
        """What its corrections are filed under."""
        return self.tags or (self.words,)

    @cached_property
    def names(self) -> EventNames:
        everyday = not self.words and is_everyday_word(self.tags[0])
        return EventNames(filter(None, (self.words, *self.tags[:1])), only_as_place=everyday)

    def marks(
        self, reader: Reader, since: float = -FOREVER, until: float = FOREVER, limit: int = -1
    ) -> list[Mark]:
        """The newest, first. A link to a channel is no mark."""
        if not self.tags:
            found = mentions(reader, self.names, since, until, limit)
            return [Mark(m.id, m.author, m.ts, m.channel is not None) for m in found]
        query = """SELECT post, author, ts, about NOT NULL FROM visible_uses
            WHERE tag = ? AND ts >= ? AND ts < ? AND origin != 'linked' ORDER BY ts DESC LIMIT ?"""
        rows = (reader.execute(query, [tag, since, until, limit]).fetchall() for tag in self.tags)
        newest = sorted({row[0]: row for row in chain(*rows)}.values(), key=_TIME, reverse=True)
        return list(map(Mark._make, newest if limit < 0 else newest[:limit]))


def mentions(
    reader: Reader, names: EventNames, since: float, until: float, limit: int
) -> list[EventMessage]:
    """The newest posts that say a name, in any channel. This scans the period's text."""
    held = [fragments(name) for name in names.spellings]
    words = sorted({"%" + re.sub(r"[%_\\]", r"\\\g<0>", each[0]) + "%" for each in held})
    letters = sorted({letter for each in held for letter in each[1:]})
    tests = [r"text LIKE ? ESCAPE '\'"] * len(words) + ["instr(text, ?)"] * len(letters)
    rows = reader.execute(
        f"{_MESSAGES} WHERE ts >= ? AND ts < ? AND ({' OR '.join(tests) or 0}) ORDER BY ts DESC",
        [since, until, *words, *letters],
    )
    with closing(rows):
        found = (message for row in rows if (message := EventMessage(*row, names=names)).name_span)
        return list(islice(found, None if limit < 0 else limit))


def tagged_messages(reader: Reader, marks: Iterable[Mark], names: EventNames) -> list[EventMessage]:
    rows = reader.execute(
        f"{_MESSAGES} WHERE id {IN_JSON_LIST}", [json_list(m.post for m in marks)]
    )
    return [EventMessage(*row, tagged=True, names=names) for row in rows]


def channel_messages(
    reader: Reader, channel: str, since: float, until: float, limit: int
) -> list[EventMessage]:
    """The oldest posts of a period in one channel."""
    query = f"{_MESSAGES} WHERE channel = ? AND ts >= ? AND ts < ? ORDER BY ts LIMIT ?"
    return [EventMessage(*row) for row in reader.execute(query, [channel, since, until, limit])]


def with_opener(reader: Reader, post: int, names: EventNames) -> list[EventMessage]:
    """A post and, if it is a reply in Slack, the one that began its thread."""
    opener = """SELECT o.id FROM posts p JOIN posts o ON o.network = p.network
        AND o.source_id = substr(p.source_id, 1, instr(p.source_id, '/')) || p.thread
        WHERE p.id = ?"""
    rows = reader.execute(f"{_MESSAGES} WHERE id IN (?, ({opener}))", [post, post])
    return [EventMessage(*row, names=names) for row in rows]


def replies_to(reader: Reader, openers: Iterable[EventMessage], limit: int) -> list[EventMessage]:
    """The oldest replies in the thread of each post that began one, up to `limit` of each."""
    query = f"{_MESSAGES} WHERE channel = ? AND thread = ? ORDER BY ts LIMIT ?"
    return [
        EventMessage(*row)
        for opener in openers
        if opener.channel and not opener.is_reply
        for row in reader.execute(query, [opener.channel, opener.thread, limit])
    ]


def time_of_nth_newest(reader: Reader, until: float, n: int) -> float:
    """Where a scan of `n` posts before `until` has to start. Hidden posts count: it is quicker."""
    query = "SELECT ts FROM posts WHERE ts < ? ORDER BY ts DESC LIMIT 1 OFFSET ?"
    return reader.store.scalar(query, [until, n]) or -FOREVER


def posts_near(
    reader: Reader, since: float, until: float, middle: float, limit: int
) -> list[tuple[int, int, str]]:
    """(id, author, text) of up to `limit` posts of a period, from both sides of `middle`."""
    query = "SELECT id, author, text FROM visible_posts WHERE ts >= ? AND ts < ? ORDER BY ts"
    before = reader.execute(f"{query} DESC", [since, middle])
    after = reader.execute(query, [middle, until])
    with closing(before), closing(after):
        rows = before.fetchmany(limit // 2)
        rows += after.fetchmany(limit - len(rows))
        return rows + (before.fetchmany(limit - len(rows)) if len(rows) < limit else [])


def around(reader: Reader, since: float, until: float, limit: int, *, tagged: bool) -> list[int]:
    """The ids of up to `limit` posts on each side of a period, oldest first."""
    kind = "EXISTS (SELECT 1 FROM uses WHERE post = p.id)" if tagged else "TRUE"
    query = f"SELECT id FROM visible_posts p WHERE {kind} AND ts"
    earlier = reader.column(f"{query} < ? ORDER BY ts DESC LIMIT ?", [since, limit])
    return earlier[::-1] + reader.column(f"{query} >= ? ORDER BY ts LIMIT ?", [until, limit])


def texts(reader: Reader, ids: Collection[int]) -> list[tuple[int, int, float, str]]:
    """(id, author, time, text) of posts that another query has found to be visible."""
    query = f"SELECT id, author, ts, text FROM posts WHERE id {IN_JSON_LIST}"
    return reader.store.execute(query, [json_list(ids)]).fetchall()


def use_count(reader: Reader, tag: str, since: float, until: float) -> int:
    """Hidden posts count too, which is quicker: this is for ratios, and is never shown."""
    query = "SELECT count(*) FROM uses WHERE tag = ? AND ts >= ? AND ts < ?"
    return reader.store.scalar(query, [tag, since, until])


def numbered_tags(reader: Reader, stem: str) -> list[tuple[str, float]]:
    """The tags that are a stem and then digits, each with the time of its last use."""
    query = "SELECT tag, max(ts) FROM uses WHERE tag >= ? AND tag < ? GROUP BY tag"
    return reader.store.execute(query, [f"{stem}0", f"{stem}:"]).fetchall()


def typed_tags_of(reader: Reader, ids: Sequence[int]) -> Counter[str]:
    """How many of these posts have each hashtag."""
    query = f"SELECT tag FROM visible_uses WHERE post {IN_JSON_LIST} AND +about IS NULL"
    return Counter(reader.column(query, [json_list(ids)]))
