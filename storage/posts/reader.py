"""The one way in which answers see posts: without hidden channels, opt-outs and catch-alls."""

import sqlite3
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ...core.corpus import Post
from ...core.text.tags import MAX_TAGS_PER_POST, normalised_text
from ...core.text.tokenizer import Analyser
from ..curation.decisions import preferred_spelling
from ..database import IN_JSON_LIST, Parameters, Store, json_list
from ..records import SLACK, UNLISTED
from .token_cache import analyse

CHUNK = 2000  # posts read, analysed and cached at a time
MAX_CHARACTERS = 1_500_000  # in one read for an answer: about half a second's work
MIN_MEAN_LENGTH = 300  # characters that are read of each post on average, however many there are
USES_COUNTED = 500  # only a tag's newest uses are counted, so that a huge tag stays quick
USES_VOTING = 100  # a tag's newest uses, which decide the spelling that is shown
FOREVER = float("inf")

# From 3.35 SQLite copies a table expression that is used twice, unless told not to.
_INLINED = "NOT MATERIALIZED" if sqlite3.sqlite_version_info >= (3, 35) else ""
# Each unary `+` keeps SQLite on the index that the question asks for.
_VISIBLE = """
    +author NOT IN (SELECT id FROM authors WHERE opted_out)
    AND (channel IS NULL OR (+channel NOT IN (SELECT id FROM channels WHERE NOT visible) {here}))
    {social}
    {retained}
"""
_NOT_WITHHELD = "AND NOT EXISTS (SELECT 1 FROM uses w WHERE w.post = {post} AND +w.tag IN ({tags}))"
_VIEWS = f"""
    WITH RECURSIVE visible_posts AS {_INLINED} (
        SELECT * FROM posts WHERE {_VISIBLE} {{posts_allowed}}
    ),
    visible_uses AS {_INLINED} (
        SELECT * FROM uses WHERE {_VISIBLE} {{uses_allowed}} AND (about IS NULL OR EXISTS (
            SELECT 1 FROM channels c WHERE c.id = about AND c.visible {{about_here}}
            AND NOT c.general AND NOT c.monologue AND c.tag NOT IN ({{catch_alls}})
        ))
    )
"""
# A reply names its thread by the first post's id, which on Slack lacks the channel.
THREAD_ROOT = """
    CASE WHEN p.thread NOTNULL THEN coalesce(
        (SELECT o.id FROM posts o WHERE o.network = p.network
            AND o.source_id IN (p.thread, p.channel || '/' || p.thread)),
        p.network || ' ' || coalesce(p.channel, '') || ' ' || p.thread
    ) END
"""
# Slack sends a signed-in member from this address on to their own workspace.
_SLACK_LINK = f"""
    CASE WHEN p.network = '{SLACK}' AND channel NOT LIKE '{UNLISTED}%' THEN
        'https://slack.com/archives/' || replace(replace(source_id, '/', '/p'), '.', '')
        || coalesce('?thread_ts=' || thread || '&cid=' || channel, '')
    END
"""


@dataclass(frozen=True)
class Usage:
    """A tag's newest uses. `capped` says that there are more than were counted."""

    tag: str
    spelling: str
    posts: int
    people: int
    capped: bool
    last_used: float
    channel: str | None  # the id of the channel of this name
    archived: bool


@dataclass(frozen=True)
class PostSource:
    """Where a post came from, to show it as evidence."""

    post: int
    network: str
    source_id: str
    handle: str
    name: str | None
    ts: float
    text: str
    channel: str | None
    url: str | None


@dataclass(frozen=True)
class Reader:
    """Queries over the visible posts. Tags are given and returned as keys."""

    store: Store
    analyser: Analyser
    catch_alls: Collection[str] = ()  # keys of channels that are not topics
    only_channel: str | None = None
    social: bool = True  # whether it sees posts that are in no channel
    withheld: Collection[str] = ()  # keys of tags whose posts are left out
    keep_since: int = 0  # older posts are past retention, even if nothing has deleted them yet

    def within(self, channel: str, social: bool = True) -> "Reader":
        """A reader that sees only this channel, with or without posts from social networks."""
        return replace(self, only_channel=channel, social=social)

    def execute(self, query: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        """Run a query that reads `visible_posts` and `visible_uses` in place of the tables.

        To define more common table expressions, start the query with a comma.
        """
        only = self.only_channel and _quoted(self.only_channel)
        tags = ", ".join(map(_quoted, sorted(self.withheld)))
        views = _VIEWS.format(
            posts_allowed=tags and _NOT_WITHHELD.format(post="posts.id", tags=tags),
            uses_allowed=tags and _NOT_WITHHELD.format(post="uses.post", tags=tags),
            retained=f"AND +ts >= {self.keep_since:d}" if self.keep_since > 0 else "",
            here=f"AND channel = {only}" if only else "",
            social="" if self.social else f"AND channel = {only}",
            about_here=f"AND c.id = {only}" if only else "",
            catch_alls=", ".join(map(_quoted, sorted(self.catch_alls))),
        )
        return self.store.execute(views + query, parameters)

    def column(self, query: str, parameters: Parameters = ()) -> list:
        """The first column of every row of a query, as for `execute`."""
        return [row[0] for row in self.execute(query, parameters)]

    def newest_time(self) -> float | None:
        return next(
            iter(self.column("SELECT ts FROM visible_posts ORDER BY ts DESC LIMIT 1")), None
        )

    def between(
        self, since: float = -FOREVER, until: float = FOREVER, limit: int = -1
    ) -> list[int]:
        """The ids of the newest posts in a period, newest first. `until` is exclusive."""
        return self.column(
            "SELECT id FROM visible_posts WHERE ts >= ? AND ts < ? ORDER BY ts DESC LIMIT ?",
            [since, until, limit],
        )

    def tagged(
        self, tag: str, since: float = -FOREVER, until: float = FOREVER, limit: int = -1
    ) -> list[int]:
        """As `between`, for the posts that use or link a tag."""
        return self.column(
            "SELECT DISTINCT post, ts FROM visible_uses WHERE tag = ? AND ts >= ? AND ts < ?"
            " ORDER BY ts DESC LIMIT ?",
            [tag, since, until, limit],
        )

    def posts(
        self,
        ids: Iterable[int],
        advance: Callable[[int], object] = lambda done: None,
        analysed: bool = True,
        characters: float = MAX_CHARACTERS,
    ) -> list[Post]:
        """The visible ones of these posts, oldest first. `advance` gets the progress.

        Unless `analysed`, they have no `words`, and the analyser is not loaded. If they hold
        more than about `characters` together, the longest texts are cut to one length.
        """
        ordered, found = sorted(set(ids)), []
        mean_length = max(characters / max(len(ordered), 1), MIN_MEAN_LENGTH)
        for start in range(0, len(ordered), CHUNK):
            chunk = ordered[start : start + CHUNK]
            found += self._posts(chunk, analysed, mean_length)
            advance(len(chunk))
        return sorted(found, key=lambda post: (post.ts, post.id))

    def tags(self) -> dict[str, float]:
        """Every visible tag, with the time of its last use."""
        rows = self.execute("""
            , known(name) AS (  -- one step through the index for each tag, not for each use
                SELECT min(tag) FROM uses UNION ALL
                SELECT (SELECT min(tag) FROM uses WHERE tag > name) FROM known WHERE name NOTNULL
            )
            SELECT name, (SELECT ts FROM visible_uses WHERE tag = name ORDER BY ts DESC LIMIT 1)
            FROM known
        """)
        return {tag: last for tag, last in rows if last is not None}

    def usage(
        self, tags: Iterable[str], since: float = -FOREVER, until: float = FOREVER
    ) -> dict[str, Usage]:
        """The usage of each tag, by its key. A tag that is missing here must not be shown."""
        found = (self._usage(tag, since, until) for tag in dict.fromkeys(tags))
        return {usage.tag: usage for usage in found if usage}

    def spelling(self, tag: str) -> str | None:
        """A curator's choice, or else what most people write. None if it must not be shown."""
        written = self.column(
            "SELECT spelling FROM (SELECT spelling, author, ts FROM visible_uses WHERE tag = ?"
            " ORDER BY ts DESC LIMIT ?) GROUP BY spelling"
            " ORDER BY count(DISTINCT author) DESC, max(ts) DESC LIMIT 1",
            [tag, USES_VOTING],
        )
        return (preferred_spelling(self.store, tag) or written[0]) if written else None

    def cooccurring(self, tag: str) -> Counter[str]:
        """Co-occurrence counts: how many of a tag's newest posts have each other tag."""
        query = f"SELECT DISTINCT tag, post FROM visible_uses WHERE post {IN_JSON_LIST}"
        used = self.column(query, [json_list(self.tagged(tag, limit=USES_COUNTED))])
        return Counter(other for other in used if other != tag)

    def is_catch_all(self, tag: str) -> bool:
        query = "SELECT general OR monologue OR ? FROM channels WHERE tag = ? AND visible"
        return bool(self.store.scalar(query, [tag in self.catch_alls, tag]))

    def sources(self, ids: Iterable[int]) -> dict[int, PostSource]:
        """The author, text and link of each of these posts that is visible, by post id."""
        rows = self.execute(
            "SELECT p.id, p.network, source_id, handle, name, ts, text, channel,"
            f" coalesce(url, {_SLACK_LINK}) FROM visible_posts p JOIN authors a ON a.id = p.author"
            f" WHERE p.id {IN_JSON_LIST}",
            [json_list(ids)],
        )
        return {row[0]: PostSource(*row) for row in rows}

    def _usage(self, tag: str, since: float, until: float) -> Usage | None:
        rows = self.execute(
            "SELECT post, author, ts, about FROM visible_uses"
            " WHERE tag = ? AND ts >= ? AND ts < ? ORDER BY ts DESC LIMIT ?",
            [tag, since, until, USES_COUNTED],
        ).fetchall()
        if not rows:
            return None
        posts, authors, times, channels = zip(*rows, strict=True)
        channel = next(filter(None, channels), None)
        archived = "SELECT archived FROM channels WHERE id = ?"
        return Usage(
            tag=tag,
            spelling=self.spelling(tag) or tag,
            posts=len(set(posts)),
            people=len(set(authors)),
            capped=len(rows) == USES_COUNTED,
            last_used=times[0],
            channel=channel,
            archived=bool(channel and self.store.scalar(archived, [channel])),
        )

    def _posts(self, ids: Sequence[int], analysed: bool, mean_length: float) -> list[Post]:
        chosen = [json_list(ids)]
        rows = self.execute(
            f"SELECT id, author, ts, text, channel, nullif({THREAD_ROOT}, id), reactions,"
            f" link_titles FROM visible_posts p WHERE id {IN_JSON_LIST}",
            chosen,
        ).fetchall()
        used: defaultdict[int, dict[str, None]] = defaultdict(dict)
        linked: defaultdict[int, dict[str, None]] = defaultdict(dict)
        query = f"SELECT post, tag, origin FROM visible_uses WHERE post {IN_JSON_LIST}"
        for post, tag, origin in self.execute(query, chosen):
            (linked if origin == "linked" else used)[post][sys.intern(tag)] = None
        length = _longest_allowed([len(row[3]) for row in rows], mean_length)
        texts = {row[0]: row[3][:length] for row in rows}
        analyses = analyse(self.store, self.analyser, texts) if analysed else {}
        posts = []
        for post, author, ts, _, channel, thread, reactions, link_titles in rows:
            text = texts[post]
            tags = tuple(islice(used.get(post, ()), MAX_TAGS_PER_POST))
            links = ()
            if post in linked:
                links = tuple(tag for tag in linked[post] if tag not in tags)[:MAX_TAGS_PER_POST]
            body, words = analyses[post] if analysed else (normalised_text(text), ())
            place = channel and sys.intern(channel), thread
            response = reactions, tuple(link_titles.splitlines()) if link_titles else ()
            posts.append(Post(post, author, ts, text, body, words, tags, links, *place, *response))
        return posts


def _longest_allowed(lengths: Sequence[int], mean: float) -> int | None:
    """The length to cut texts to, so that their mean is at most `mean`. None if it already is."""
    room = mean * len(lengths)
    if sum(lengths) > room:
        for shorter, length in enumerate(sorted(lengths)):
            if length > (share := room / (len(lengths) - shorter)):
                return int(share)
            room -= length
    return None


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
