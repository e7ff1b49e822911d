"""Writes posts. Repeats, edits and deletions may arrive in any order and end in one state."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from typing import NamedTuple

from ..database import IN_JSON_LIST, Store, json_list, placeholders
from ..records import BLUESKY, FILE, MASTODON, MISSKEY, SLACK, Channel, Record, Skip, X
from . import author_aliases, channels, opt_outs, threads
from .lookup import StoredPost
from .tag_uses import Tagger

POSTS_PER_TRANSACTION = 4_000  # about a tenth of a second, for which live messages wait
SAME_MOMENT = 60  # seconds; some tables give a post's time to the minute
MAX_LINK_TITLES = 5  # Slack unfurls no more links than this
MAX_TITLE_LENGTH = 300  # characters
DERIVED = "~"  # starts an id that was derived from the post itself
REMOVED = "removed:"  # starts a row of `deletions` that holds a fingerprint in place of an id
CASELESS_HANDLES = frozenset({X, MASTODON, BLUESKY, MISSKEY})  # some collectors lower their case

_CUT = re.compile(r"…( https://t\.co/\w+)?$")  # how X ends a text that it shortened


@dataclass
class Saved:
    """What became of the records."""

    stored: int = 0
    edited: int = 0
    known: int = 0
    skipped: Counter[Skip] = field(default_factory=Counter)

    def add(self, other: "Saved") -> None:
        self.stored += other.stored
        self.edited += other.edited
        self.known += other.known
        self.skipped += other.skipped


def derived_id(user: str, ts: float, text: str) -> str:
    """An id for a post that has no usable one, the same each time the post is read."""
    content = f"{user.casefold()}\0{ts:.3f}\0{_plain(text)}".encode(errors="replace")
    return DERIVED + hashlib.blake2b(content, digest_size=10).hexdigest()


def save(
    store: Store,
    records: Iterable[Record],
    *,
    keep_since: float = 0.0,
    by_import: int | None = None,
) -> Saved:
    """Store what is new and apply newer edits, in short transactions.

    Posts from before `keep_since` are past retention. `by_import` is the import whose undoing
    removes the posts again; without it they stay for good.
    """
    saved = Saved()
    pending = iter(records)
    while batch := list(islice(pending, POSTS_PER_TRANSACTION)):
        with store.transaction():
            channels.insert_missing(store, _channels_of(batch))
            batch = author_aliases.with_stored_handles(store, batch)
            batch.sort(key=lambda record: record.network)
            for network, group in groupby(batch, key=lambda record: record.network):
                _Batch(store, network, saved, keep_since).write(list(group), by_import)
    return saved


def delete(store: Store, network: str, id: str) -> bool:
    """Delete a post for good, even one that has yet to arrive. True if it was there."""
    with store.transaction():
        store.execute("INSERT OR IGNORE INTO deletions VALUES (?, ?)", (network, id))
        gone = store.execute("DELETE FROM posts WHERE network = ? AND source_id = ?", (network, id))
        return gone.rowcount > 0


def remove(store: Store, post: StoredPost) -> None:
    """Delete a post for good, and refuse it later even from a file that gives it another id."""
    marks = _fingerprints(post.source_id, post.handle, post.ts, post.text)
    if post.network != FILE:  # where an id means nothing outside its own file
        marks.append(post.source_id)
    with store.transaction():
        store.executemany(
            "INSERT OR IGNORE INTO deletions VALUES (?, ?)", ((post.network, m) for m in marks)
        )
        store.execute(
            "DELETE FROM posts WHERE network = ? AND source_id = ?", (post.network, post.source_id)
        )


def count(store: Store) -> int:
    """How many posts are stored, hidden ones too."""
    return store.scalar("SELECT count(*) FROM posts")


def last_id(store: Store) -> int:
    """The highest id of a stored post, or 0. Posts that arrive later get higher ones."""
    return store.scalar("SELECT max(id) FROM posts") or 0


def last_edit(store: Store, until: float) -> float:
    """The time of the latest edit up to `until`, or 0."""
    query = "SELECT max(version) FROM posts WHERE version > 0 AND version <= ?"
    return store.scalar(query, [until]) or 0


class _Author(NamedTuple):
    id: int
    name: str | None
    opted_out: bool
    erased_until: float | None


class _Post(NamedTuple):
    id: int
    author: int
    ts: float
    text: str
    version: float
    thread: str | None
    reactions: int
    link_titles: str  # one title a line


_POST_COLUMNS = ", ".join(_Post._fields)


class _Batch:
    """One network's records in one transaction. New rows are gathered and inserted together."""

    def __init__(self, store: Store, network: str, saved: Saved, keep_since: float) -> None:
        self.store = store
        self.network = network
        self.saved = saved
        self.keep_since = keep_since
        self.tagger = Tagger(store)
        self.authors: dict[str, _Author] = {}
        self.posts: dict[str, _Post] = {}
        self.deleted: set[str] = set()
        self.removed = self._removed()
        self.opt_outs = opt_outs.periods(store)
        self.new_posts: list[tuple[object, ...]] = []
        self.new_uses: list[tuple[object, ...]] = []
        self.seen_again: list[int] = []
        self.new_replies: list[_Post] = []
        self.next_id = 1 + (
            store.scalar("SELECT seq FROM sqlite_sequence WHERE name = 'posts'") or 0
        )
        self.has_derived = self._has_id(f"source_id >= '{DERIVED}'")
        self.has_given = self._has_id(f"source_id < '{DERIVED}'")

    def write(self, records: list[Record], by_import: int | None) -> None:
        first = self.next_id
        self._look_up([record.id for record in records])
        self._look_up_authors("json_each(?)", json_list({record.user for record in records}))
        for record in records:
            self._take(record)
        self._flush()
        if self.network not in (SLACK, FILE):  # whose `thread` is the first post already
            oldest_first = sorted(self.new_replies, key=lambda post: post.ts)
            threads.point_at_roots(self.store, self.network, [post.id for post in oldest_first])
        again = json_list(self.seen_again)
        if by_import is None:
            self.store.execute(f"DELETE FROM imported WHERE post {IN_JSON_LIST}", (again,))
            return
        self.store.execute(
            """INSERT OR IGNORE INTO imported
            SELECT id, :import FROM posts WHERE id >= :first UNION ALL
            SELECT post, :import FROM imported
            WHERE post IN (SELECT value FROM json_each(:again))""",
            {"import": by_import, "first": first, "again": again},
        )

    def _take(self, record: Record) -> None:
        author = self.authors.get(record.user) or self._new_author(record.user)
        stored = self.posts.get(record.id)
        if stored and self.network == FILE and not _same_post(stored, record, author.id):
            # Unrelated files may both count their rows from 1.
            record = replace(record, id=derived_id(record.user, record.ts, record.text))
            self._look_up([record.id])
            stored = self.posts.get(record.id)
        elif stored is None and (self.has_given if record.id[0] == DERIVED else self.has_derived):
            stored = self._twin(record, author.id)

        if stored:
            self._update(stored, record, author)
        elif reason := self._refusal(record, author):
            self.saved.skipped[reason] += 1
        else:
            self._insert(record, author)

    def _refusal(self, record: Record, author: _Author) -> Skip | None:
        if record.id in self.deleted or self._was_removed(record):
            return Skip.DELETED
        if author.erased_until is not None and record.ts <= author.erased_until:
            return Skip.ERASED
        if author.opted_out or self._written_while_opted_out(record, author):
            return Skip.OPTED_OUT
        if record.ts < self.keep_since:
            return Skip.EXPIRED
        return None if record.tags or record.text.strip() else Skip.EMPTY

    def _was_removed(self, record: Record) -> bool:
        return bool(self.removed) and not self.removed.isdisjoint(
            _fingerprints(record.id, record.user, record.ts, record.text)
        )

    def _written_while_opted_out(self, record: Record, author: _Author) -> bool:
        return author.id in self.opt_outs and any(
            period.covers(record.ts) or period.covers_edit(record.version)
            for period in self.opt_outs[author.id]
        )

    def _insert(self, record: Record, author: _Author) -> None:
        details = (record.thread, record.reactions, _title_lines(record))
        post = _Post(self.next_id, author.id, record.ts, record.text, record.version, *details)
        self.next_id += 1
        self.posts[record.id] = post
        self.new_posts.append((*post, self.network, record.id, record.channel, record.url))
        if post.thread:
            self.new_replies.append(post)
        self._note_uses(post, record)
        if record.name and not author.name:
            self.store.execute("UPDATE authors SET name = ? WHERE id = ?", (record.name, author.id))
            self.authors[record.user] = author._replace(name=record.name)
        self.saved.stored += 1

    def _update(self, stored: _Post, record: Record, author: _Author) -> None:
        self.seen_again.append(stored.id)
        newer = record.version > stored.version or (
            record.version == stored.version
            and self.network != SLACK
            and _completes(record.text, stored.text)
        )
        changed = newer and record.text != stored.text
        if changed and self._written_while_opted_out(record, author):
            # The new text may not be stored, and its author has withdrawn the old one.
            record = replace(record, text="", tags=(), link_titles=())
            self.saved.skipped[Skip.OPTED_OUT] += 1
        elif changed and author.opted_out:
            self.saved.skipped[Skip.OPTED_OUT] += 1
            return
        elif changed:
            self.saved.edited += 1
        else:
            self.saved.known += 1
        post = stored if author.opted_out and not changed else _with_details(stored, record)
        if newer:
            post = post._replace(text=record.text, version=record.version)
        if post.thread != stored.thread:
            self.new_replies.append(post)
        if post != stored:
            self._flush()
            self.posts[record.id] = post
            self.store.execute(
                "UPDATE posts SET text = :text, version = :version, thread = :thread,"
                " reactions = :reactions, link_titles = :link_titles WHERE id = :id",
                post._asdict(),
            )
        if changed:
            self.store.execute("DELETE FROM uses WHERE post = ?", (stored.id,))
            self.store.execute("DELETE FROM analyses WHERE post = ?", (stored.id,))
            self._note_uses(stored, record)

    def _note_uses(self, post: _Post, record: Record) -> None:
        for use in self.tagger.uses(record):
            self.new_uses.append((*use, post.id, post.author, post.ts, record.channel))

    def _flush(self) -> None:
        self.store.insert_rows(
            f"posts ({_POST_COLUMNS}, network, source_id, channel, url)", self.new_posts
        )
        self.store.insert_rows(
            "uses (tag, origin, spelling, about, post, author, ts, channel)", self.new_uses
        )
        self.new_posts, self.new_uses = [], []

    def _look_up(self, ids: list[str]) -> None:
        # Not as JSON, where SQLite ends a string at a NUL.
        these = f"network = ? AND source_id IN ({placeholders(ids)})"
        params = (self.network, *ids)
        for source_id, *post in self.store.execute(
            f"SELECT source_id, {_POST_COLUMNS} FROM posts WHERE {these}", params
        ):
            self.posts[source_id] = _Post(*post)
        deleted = self.store.execute(f"SELECT source_id FROM deletions WHERE {these}", params)
        self.deleted.update(source_id for (source_id,) in deleted)

    def _removed(self) -> set[str]:
        query = f"SELECT source_id FROM deletions WHERE network = ? AND source_id GLOB '{REMOVED}*'"
        return {mark for (mark,) in self.store.execute(query, (self.network,))}

    def _look_up_authors(self, handles: str, parameter: str) -> None:
        """`handles` is a table whose column `value` holds them, given its one parameter."""
        collation = "NOCASE" if self.network in CASELESS_HANDLES else "BINARY"
        rows = self.store.execute(
            f"SELECT value, a.id, name, opted_out, erased_until FROM {handles} CROSS JOIN authors a"
            f" WHERE network = ? AND handle = value COLLATE {collation}",
            (parameter, self.network),
        )
        for row in rows:
            self.authors.setdefault(row[0], _Author._make(row[1:]))

    def _new_author(self, handle: str) -> _Author:
        # This batch may have added it in another letter case, or JSON may have cut it at a NUL.
        self._look_up_authors("(SELECT ? AS value)", handle)
        if handle not in self.authors:
            query = "INSERT INTO authors (network, handle) VALUES (?, ?)"
            id = self.store.insert(query, (self.network, handle))
            self.authors[handle] = _Author(id, None, False, None)
        return self.authors[handle]

    def _twin(self, record: Record, author: int) -> _Post | None:
        """The same post from another file, where just one of the two gave its id."""
        rows = self.store.execute(
            f"SELECT {_POST_COLUMNS} FROM posts"
            f" WHERE author = ? AND ts > ? AND ts < ? AND (+source_id >= '{DERIVED}') != ?",
            (author, record.ts - SAME_MOMENT, record.ts + SAME_MOMENT, record.id[0] == DERIVED),
        )
        twins = [
            post for post in map(_Post._make, rows) if _plain(post.text) == _plain(record.text)
        ]
        return twins[0] if twins else None

    def _has_id(self, condition: str) -> bool:
        query = f"SELECT 1 FROM posts WHERE network = ? AND {condition} LIMIT 1"
        return bool(self.store.scalar(query, (self.network,)))


def _channels_of(records: list[Record]) -> Iterable[Channel]:
    """The channels that the records are in or link to. One with no name is called by its id."""
    described = {channel.id: channel for record in records for channel in record.channels}
    bare = {record.channel for record in records if record.channel} - described.keys()
    return [*described.values(), *(Channel(id, id) for id in sorted(bare))]


def _with_details(stored: _Post, record: Record) -> _Post:
    """The stored post with the thread, reactions and link cards that the record adds.

    Copies do not say when they were taken, so the one that knows more holds. Cards belong to one
    version of the text, and Slack adds them a moment after it.
    """
    titles = _title_lines(record)
    if record.text == stored.text or record.version == stored.version:
        titles = max(titles, stored.link_titles, key=lambda lines: (len(lines), lines))
    elif record.version < stored.version:
        titles = stored.link_titles
    return stored._replace(
        thread=stored.thread or record.thread,
        reactions=max(stored.reactions, record.reactions),
        link_titles=titles,
    )


def _title_lines(record: Record) -> str:
    if not record.link_titles:
        return ""
    titles = dict.fromkeys(_plain(title)[:MAX_TITLE_LENGTH].strip() for title in record.link_titles)
    return "\n".join(islice(filter(None, titles), MAX_LINK_TITLES))


def _fingerprints(id: str, user: str, ts: float, text: str) -> list[str]:
    """Hashes of a post's author and minute: one with its id, and one with its text."""
    minute = ts - ts % SAME_MOMENT
    return [REMOVED + derived_id(user, minute, part) for part in (id, text) if part.strip()]


def _same_post(stored: _Post, record: Record, author: int) -> bool:
    """Whether two rows with one id agree on at least two of author, time and text."""
    same_time = abs(stored.ts - record.ts) < SAME_MOMENT
    return (stored.author == author) + same_time + (stored.text == record.text) >= 2


def _completes(text: str, stored: str) -> bool:
    """Whether the stored text is this one cut short, by an API or by a half-written file."""
    return len(text) > len(stored) and text.startswith(_CUT.sub("", stored))


def _plain(text: str) -> str:
    return " ".join(text.split())
