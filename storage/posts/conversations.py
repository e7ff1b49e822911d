"""The one way in which answers read conversations, and so the one place for the quoting rules.

Nothing comes from a post that the `Reader` cannot see (opt-outs, private channels, the guest
rule), nor from a conversation under a sensitive or hidden tag.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf

from ...core.conversations.grouping import MAX_PAUSE, Conversation, group_conversations
from ...core.corpus import DAY, HOUR, Post, sample_evenly
from ..database import IN_JSON_LIST, json_list
from . import activity
from .reader import FOREVER, Reader
from .tag_uses import CHANNEL_LINK

MAX_POSTS = 4000  # A period with more is read where it was liveliest.
MAX_EARLIER = 1000  # the last posts before a period, which show what is routine
LOOK_BACK = 28 * DAY
MAX_REPLIES = 150  # the first of a thread
RUN_BEFORE, RUN_AFTER = 20, 40  # posts of a channel, around one whose conversation is wanted

# What is read of a period that has too many posts.
MOST_LIKED = 300
LONGEST_THREADS = 15
SAMPLE = 1200  # Its social posts are read, and its other posts show where channels were busy.
BUSIEST_HOURS, POSTS_PER_HOUR = 60, 35

_IN_PERIOD = "ts >= ? AND ts < ?"


@dataclass(frozen=True)
class ConversationReader:
    """Conversations that may be quoted. In their texts, a link to a channel reads `#name`.

    Their posts have no `words`, unless `analysed`.
    """

    reader: Reader
    withheld: Collection[str]  # keys of the sensitive and hidden tags
    analysed: bool = False

    def between(self, since: float, until: float) -> list[Conversation]:
        """The conversations of a period as they stood at its end, and some from before it."""
        if activity.count_posts(self._all, since, until, MAX_POSTS + 1) > MAX_POSTS:
            ids = self._liveliest(since, until)
        else:
            ids = self._all.between(since, until)
        earlier = self._all.between(since - LOOK_BACK, since, MAX_EARLIER)
        return self._grouped([*self._with_threads(ids, until), *self._read(earlier)])

    def among(self, ids: Iterable[int], until: float = FOREVER) -> list[Conversation]:
        """The conversations that these posts form, with the rest of their threads.

        Of more than `MAX_POSTS`, the most liked and an even sample are read.
        """
        ids = sorted(set(ids))
        if len(ids) > MAX_POSTS:
            query = f"SELECT id FROM posts WHERE id {IN_JSON_LIST} AND reactions > 0"
            liked = self._all.column(
                f"{query} ORDER BY reactions DESC LIMIT ?", [json_list(ids), MOST_LIKED]
            )
            ids = [*liked, *sample_evenly(ids, MAX_POSTS)]
        return self._grouped(self._with_threads(ids, until))

    def around(
        self, ids: Sequence[int], before: int = RUN_BEFORE, after: int = RUN_AFTER
    ) -> list[Conversation]:
        """The conversation of each of a few posts, in their order and each once.

        It has the whole thread, and is sought among so many posts `before` and `after` its start.
        """
        threads = self._with_threads(ids, FOREVER)
        openers = (post for post in threads if post.channel and not post.thread)
        nearby = {near for opener in openers for near in self._nearby(opener, before, after)}
        found = self._grouped([*threads, *self._with_threads(nearby, FOREVER)])
        holder = {post.id: number for number, each in enumerate(found) for post in each.posts}
        return [found[n] for n in dict.fromkeys(holder[post] for post in ids if post in holder)]

    def quotable(self, ids: Iterable[int]) -> dict[int, Post]:
        """Those of some posts, quoted before, that still may be, as they read now."""
        posts = self._read(ids)
        barred = self._barred([*(post.id for post in posts), *_openers(posts)])
        return {post.id: post for post in posts if barred.isdisjoint((post.id, post.thread))}

    def names(self, conversations: Iterable[Conversation]) -> dict[int, str]:
        """The names of those who took part, by author id, which no headline may hold."""
        authors = {author for each in conversations for author in each.authors}
        query = f"SELECT id, name FROM authors WHERE id {IN_JSON_LIST} AND name NOTNULL"
        return dict(self.reader.execute(query, [json_list(authors)]))

    def channel_names(self) -> dict[str, str]:
        """The name of each channel that may be named, by its id."""
        rows = self.reader.execute(
            "SELECT id, name FROM channels WHERE visible AND id = coalesce(?, id)"
            f" AND NOT tag {IN_JSON_LIST}",
            [self.reader.only_channel, json_list(self.withheld)],
        )
        return dict(rows)

    @property
    def _all(self) -> Reader:
        """Posts with a withheld tag are read too, so that the replies to them can be left out."""
        return replace(self.reader, withheld=())

    def _read(self, ids: Iterable[int]) -> list[Post]:
        posts = self._all.posts(ids, analysed=self.analysed, characters=inf)  # quotes are whole
        names = self.channel_names() if any("<#" in post.text for post in posts) else {}

        def named(link: re.Match[str]) -> str:
            return f"#{names[link[1]]}" if link[1] in names else link[0]

        return [
            replace(post, text=CHANNEL_LINK.sub(named, post.text)) if "<#" in post.text else post
            for post in posts
        ]

    def _grouped(self, posts: Iterable[Post]) -> list[Conversation]:
        by_id = {post.id: post for post in posts}
        barred = self._barred([*by_id, *_openers(by_id.values())])
        found = []
        for conversation in group_conversations(by_id.values()):
            kept = tuple(p for p in conversation.posts if barred.isdisjoint((p.id, p.thread)))
            # Posts in a channel answer one another, so one with such a tag gives the subject away.
            whole = len(kept) == len(conversation.posts)
            if whole or (not conversation.channel and conversation.opener in kept[:1]):
                found.append(Conversation(kept))
        return found

    def _barred(self, ids: Collection[int]) -> set[int]:
        """Those of the posts that use or link a withheld tag, be it a catch-all channel."""
        if not self.withheld:
            return set()
        query = f"SELECT post FROM uses WHERE post {IN_JSON_LIST} AND +tag {IN_JSON_LIST}"
        return set(self.reader.column(query, [json_list(ids), json_list(self.withheld)]))

    def _with_threads(self, ids: Iterable[int], until: float) -> list[Post]:
        posts = self._read(ids)
        have, openers = {post.id for post in posts}, _openers(posts)
        replies = self._all.column(
            f"""SELECT id FROM (
                SELECT r.id, row_number() OVER (PARTITION BY o.id ORDER BY r.ts) AS position
                FROM posts o CROSS JOIN visible_posts r
                    ON r.thread IN (o.source_id, substr(o.source_id, length(o.channel) + 2))
                    AND +r.network = o.network AND r.channel IS o.channel AND +r.ts < ?
                WHERE o.id {IN_JSON_LIST}
            ) WHERE position <= ? LIMIT ?""",
            [until, json_list(have | openers), MAX_REPLIES, 2 * MAX_POSTS],
        )
        return posts + self._read(openers.union(replies) - have)

    def _nearby(self, post: Post, before: int, after: int) -> list[int]:
        query = (
            f"SELECT id FROM visible_posts WHERE channel = ? AND {_IN_PERIOD} AND +thread ISNULL"
        )
        earlier = [post.channel, post.ts - MAX_PAUSE, post.ts, before]
        later = [post.channel, post.ts, post.ts + MAX_PAUSE, after]
        return [
            *self._all.column(f"{query} ORDER BY ts DESC LIMIT ?", earlier),
            *self._all.column(f"{query} ORDER BY ts LIMIT ?", later),
        ]

    def _liveliest(self, since: float, until: float) -> list[int]:
        """The ids of the most liked posts, the longest threads, the busiest hours and a sample."""
        reader = self._all
        liked = reader.column(
            f"SELECT id FROM visible_posts WHERE {_IN_PERIOD} AND reactions > 0"
            " ORDER BY reactions DESC LIMIT ?",
            [since, until, MOST_LIKED],
        )
        threads = reader.column(
            f"SELECT min(id) FROM visible_posts WHERE {_IN_PERIOD} AND thread NOTNULL"
            " GROUP BY +thread ORDER BY count(DISTINCT author) DESC, count(*) DESC LIMIT ?",
            [since, until, LONGEST_THREADS],
        )
        sample = reader.execute(
            f"SELECT id, channel, ts FROM posts WHERE id {IN_JSON_LIST}",
            [json_list(activity.sample(reader, since, until, SAMPLE))],
        ).fetchall()
        ids = [*liked, *threads, *(post for post, channel, _ in sample if not channel)]
        hours = Counter((channel, ts // HOUR * HOUR) for _, channel, ts in sample if channel)
        for (channel, hour), _ in hours.most_common(BUSIEST_HOURS):
            ids += reader.column(
                f"SELECT id FROM visible_posts WHERE channel = ? AND {_IN_PERIOD}"
                " ORDER BY ts LIMIT ?",
                [channel, max(hour - HOUR / 4, since), min(hour + HOUR, until), POSTS_PER_HOUR],
            )
        return ids


def _openers(posts: Iterable[Post]) -> set[int]:
    """The ids of the stored posts that these reply to."""
    return {post.thread for post in posts if isinstance(post.thread, int)}
