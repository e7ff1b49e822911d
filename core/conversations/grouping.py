"""Group posts into conversations, in one pass whose cost is linear in the number of posts.

A thread is always one conversation. In a channel, a post that is no reply continues one of the
last few conversations or opens another (conversation disentanglement). Social posts have no
channel, and are grouped by their words and tags (single-pass leader clustering).
"""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..corpus import DAY, Post
from . import cues
from .terms import Vector, cosine, idf, terms, tf_idf, unit_vector

OPEN_CONVERSATIONS = 4  # in a channel, which a post may continue
MAX_PAUSE = 3 * DAY  # After this long, even the same subject is a new conversation.
EVEN_PAUSE = 20 * 60.0  # With no other evidence, a post after this long is as likely new as not.
LONG_RUN = 30  # posts; the longer a run, the likelier that new words are a new subject
RECENT_POSTS = 12  # Talk drifts, so a post is compared with these and the first few.
WELL_RECEIVED = 10  # reactions; an announcement with so many opens a subject of its own
LONG_POST = 120  # characters, in English; a chat reply is shorter

# The evidence that a post continues a conversation, as log-odds.
PER_LOG_PAUSE = 0.75
SHARED_TERMS = 4.0  # times the share of the post's terms that the conversation has used
TOOK_PART = 0.6
FOLLOWS_ON = 1.2
SHORT_REMARK = 0.7
AWAITED = 1.5  # it is the first word from anyone else after a question
NEW_TERMS = -0.6  # for each of its terms, if the conversation has lately used none of them
INTERRUPTED = -1.0  # another conversation has had a post since
OPENS = -1.6  # for each sign of an opening: a greeting, a long text, a thread of its own...

SAME_SUBJECT = 0.15  # cosine of two runs that are one conversation, resumed after a pause
MAX_RESUMED_AFTER = DAY

MIN_SIMILARITY = 0.3  # cosine of a social post and the first post of its group
TAG_WEIGHT = 2.0  # Its writer chose a tag to name the subject, unless everyone did.
MAX_TERMS = 12  # the rarest of a social post
GROUPS_PER_TERM = 6  # the latest, which bounds the comparisons for each post


@dataclass(frozen=True)
class Conversation:
    """A thread, a run of posts on one subject in a channel, or a group of like social posts."""

    posts: tuple[Post, ...]  # oldest first, and never empty

    @property
    def opener(self) -> Post:
        return self.posts[0]

    @property
    def channel(self) -> str | None:
        return self.opener.channel

    @cached_property
    def authors(self) -> frozenset[int]:
        return frozenset(post.author for post in self.posts)

    @property
    def reactions(self) -> int:
        return sum(post.reactions for post in self.posts)

    @property
    def words(self) -> list[str]:
        """The words of all its posts, for use as one document."""
        return [word for post in self.posts for word in post.words]

    @property
    def tags(self) -> list[str]:
        """The tags that its posts use, in order of first use."""
        return list(dict.fromkeys(tag for post in self.posts for tag in post.tags))


def group_conversations(posts: Iterable[Post]) -> list[Conversation]:
    """Every post in exactly one conversation, the conversations in order of their openers."""
    threads: defaultdict[Hashable, list[Post]] = defaultdict(list)
    for post in sorted(posts, key=_in_order):
        threads[post.thread or post.id].append(post)
    used = {post.id: terms(post.body) for thread in threads.values() for post in thread}
    by_channel: defaultdict[str | None, list[list[Post]]] = defaultdict(list)
    groups: list[list[Post]] = []
    for thread in threads.values():
        # Replies whose first post is hidden continue nothing that is visible.
        (groups if thread[0].thread else by_channel[thread[0].channel]).append(thread)
    groups += _like_posts(by_channel.pop(None, []), used)
    if by_channel:
        weights = idf(used.values())
        for in_channel in by_channel.values():
            groups += _rejoined(_runs(in_channel, used, weights), used, weights)
    found = (Conversation(tuple(sorted(group, key=_in_order))) for group in groups)
    return sorted(found, key=lambda conversation: _in_order(conversation.opener))


def text_length(text: str) -> int:
    """The length in characters of English: one of Japanese says about as much as two."""
    return len(text) if text.isascii() else (len(text) + len(text.encode(errors="replace"))) // 2


def _in_order(post: Post) -> tuple[float, int]:
    return post.ts, post.id


@dataclass
class _Run:
    posts: list[Post] = field(default_factory=list)
    opening: set[str] = field(default_factory=set)  # terms
    recent: deque[frozenset[str]] = field(default_factory=lambda: deque(maxlen=RECENT_POSTS))
    authors: set[int] = field(default_factory=set)
    last: Post | None = None  # of those that are no reply


def _runs(
    threads: Sequence[list[Post]], used: Mapping[int, frozenset[str]], weights: Mapping[str, float]
) -> Iterator[list[Post]]:
    """The conversations of one channel. `threads` are in order, most of them of one post."""
    runs: list[_Run] = []
    recent: deque[_Run] = deque(maxlen=OPEN_CONVERSATIONS)  # the latest first
    for thread in threads:
        post = thread[0]
        own = used[post.id]
        total = math.fsum(weights[word] for word in own) + 2  # so that one word is not everything
        best, best_odds = None, -_prior_odds(thread)
        for position, run in enumerate(recent):
            assert run.last
            pause = post.ts - run.last.ts
            if pause > MAX_PAUSE:
                break
            again = (own & run.opening).union(*(own & other for other in run.recent))
            shared = math.fsum(weights[word] for word in again) / total
            if position and not shared:
                continue
            odds = (
                PER_LOG_PAUSE * math.log(EVEN_PAUSE / (pause + 60))
                + SHARED_TERMS * math.sqrt(shared)
                + TOOK_PART * (post.author in run.authors)
                + AWAITED * _awaits(run, post)
                + NEW_TERMS * (not shared) * min(total - 2, 5) * min(len(run.posts) / LONG_RUN, 3)
                + INTERRUPTED * bool(position)
            )
            if odds > best_odds:
                best, best_odds = position, odds
        if best is None:
            runs.append(run := _Run())
        else:
            run = recent[best]
            del recent[best]
        recent.appendleft(run)
        if len(run.recent) < 3:
            run.opening |= own
        run.posts += thread
        run.last = post
        run.recent.append(own)
        run.authors.update(each.author for each in thread)
    return (run.posts for run in runs)


def _rejoined(
    runs: Iterable[list[Post]], used: Mapping[int, frozenset[str]], weights: Mapping[str, float]
) -> list[list[Post]]:
    """The runs, with each that resumes a recent one joined to it.

    A single post is often too short to show its subject, which a whole run does.
    """
    joined: list[list[Post]] = []
    recent: deque[tuple[list[Post], Vector, set[int]]] = deque(maxlen=OPEN_CONVERSATIONS)
    for run in runs:
        vector = tf_idf((used[post.id] for post in run), weights)
        authors = {post.author for post in run}
        resumed = (
            (cosine(vector, theirs), position)
            for position, (posts, theirs, writers) in enumerate(recent)
            if run[0].ts - posts[-1].ts <= MAX_RESUMED_AFTER
            and len(posts) < 2 * LONG_RUN
            and (run[0].author in writers or run[0].ts - posts[-1].ts < 3 * EVEN_PAUSE)
        )
        similarity, position = max(resumed, default=(0.0, 0))
        opens = _prior_odds([post for post in run if run[0].id in (post.id, post.thread)]) <= OPENS
        if similarity >= SAME_SUBJECT * (2 if opens else 1):
            recent[position][0].extend(run)
            recent[position][2].update(authors)
        else:
            joined.append(run)
            recent.append((run, vector, authors))
    return joined


def _awaits(run: _Run, post: Post) -> bool:
    alone = len(run.authors) == 1 and post.author not in run.authors
    return alone and cues.ASKING.search(run.posts[0].body[:400]) is not None


def _prior_odds(thread: Sequence[Post]) -> float:
    """The log-odds, from a post alone, that it continues something."""
    post = thread[0]
    start, length = post.body[:40], text_length(post.body)
    if cues.FOLLOWS_ON.match(start):
        return FOLLOWS_ON
    announces = post.reactions >= WELL_RECEIVED and (
        length > 2 * LONG_POST or cues.is_news(post.body[:400])
    )
    signs = (
        bool(cues.GREETING.match(start) or cues.CHANGES_SUBJECT.match(start)) * 2
        + (length > LONG_POST) * 0.5
        + min(len(thread) - 1, 3) / 3
        + announces * 2
        + ("://" in post.text) * 0.4
        + bool(length > LONG_POST / 3 and cues.ASKING.search(post.body[:400])) * 0.6
    )
    return OPENS * signs if signs else SHORT_REMARK


def _like_posts(
    threads: Sequence[list[Post]], used: Mapping[int, frozenset[str]]
) -> list[list[Post]]:
    """Groups of social posts. Each joins the most similar recent leader, or leads a group."""
    documents = [used[first.id].union(f"#{tag}" for tag in first.tags) for first, *_ in threads]
    weights = idf(documents)
    for tag, count in Counter(tag for first, *_ in threads for tag in first.tags).items():
        weights[f"#{tag}"] *= TAG_WEIGHT * (1 - count / len(threads))
    groups: list[list[Post]] = []
    leaders: defaultdict[str, deque[tuple[int, float]]] = defaultdict(
        lambda: deque(maxlen=GROUPS_PER_TERM)
    )
    for thread, document in zip(threads, documents, strict=True):
        post = thread[0]
        rarest = sorted((weights[word], word) for word in document)[-MAX_TERMS:]
        # The square root lets the words that a talk or a game is about outweigh one-off words.
        vector = unit_vector({word: math.sqrt(weight) for weight, word in rarest})
        similarity: defaultdict[int, float] = defaultdict(float)
        for word, weight in vector.items():
            for group, theirs in leaders.get(word, ()):
                similarity[group] += weight * theirs
        close = (
            (value, group)
            for group, value in similarity.items()
            if value >= MIN_SIMILARITY and _may_join(post, groups[group])
        )
        if best := max(close, default=None):
            groups[best[1]] += thread
        else:
            for word, weight in vector.items():
                leaders[word].append((len(groups), weight))
            groups.append(list(thread))
    return groups


def _may_join(post: Post, group: Sequence[Post]) -> bool:
    """Posts that are tagged differently are about different things, whatever their words."""
    theirs = group[0].tags
    same_tag = not (post.tags and theirs) or any(tag in theirs for tag in post.tags)
    return same_tag and post.ts - group[-1].ts <= DAY
