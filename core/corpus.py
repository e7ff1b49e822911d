"""Analysed posts, and the matrices that the methods share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TypeVar

import numpy as np

from .ml.sparse import Array, Matrix, count_matrix, numbered
from .text.vectorizer import hash_features

T = TypeVar("T")

HOUR = 3600.0
DAY = 24 * HOUR
WEEK = 7 * DAY
MAX_COPIES = 3  # people do repeat themselves; more copies of one text are a flood


@dataclass(frozen=True, slots=True)
class Post:
    id: int
    author: int
    ts: float
    text: str
    body: str  # see `normalised_text`
    words: tuple[str, ...]
    tags: tuple[str, ...] = ()  # keys: typed, or the channel that it is in
    links: tuple[str, ...] = ()  # keys of linked channels: evidence of topic, never of attendance
    channel: str | None = None  # its id; a social post has none
    thread: int | str | None = None  # for a reply, the first post's id; a key if that is not stored
    reactions: int = 0  # or likes
    link_titles: tuple[str, ...] = ()  # the titles of its link previews


class Corpus:
    """Posts, oldest first. Each matrix has a row for each post and is built on first use."""

    def __init__(self, posts: Iterable[Post]) -> None:
        self.posts = sorted(posts, key=lambda post: (post.ts, post.id))

    def __len__(self) -> int:
        return len(self.posts)

    @cached_property
    def times(self) -> Array:
        return np.array([post.ts for post in self.posts], np.float64)

    @cached_property
    def authors(self) -> Array:
        return np.array([post.author for post in self.posts], np.int64)

    @cached_property
    def tags(self) -> list[str]:
        """Every tag that is used or linked, sorted: the columns of `uses`."""
        return sorted({tag for post in self.posts for tag in post.tags + post.links})

    @cached_property
    def tag_numbers(self) -> dict[str, int]:
        return numbered(self.tags)

    @cached_property
    def uses(self) -> Matrix:
        """1 where a post uses or links a tag."""
        return count_matrix([post.tags + post.links for post in self.posts], self.tag_numbers)

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        """The columns of `word_counts`."""
        return numbered(chain.from_iterable(post.words for post in self.posts))

    @cached_property
    def word_counts(self) -> Matrix:
        return count_matrix([post.words for post in self.posts], self.vocabulary)

    @cached_property
    def features(self) -> Matrix:
        """Hashed feature counts, comparable between corpora."""
        return hash_features(
            [post.body for post in self.posts], [post.words for post in self.posts]
        )


def drop_duplicates(posts: Sequence[Post]) -> list[Post]:
    """The posts, keeping only the last few copies of a text that is repeated with the same tags."""
    copies: Counter[object] = Counter()
    kept = []
    for post in reversed(posts):
        # Many people may post a bare tag or link, and that is no flood.
        text = (post.body or post.author, post.tags)
        copies[text] += 1
        if copies[text] <= MAX_COPIES:
            kept.append(post)
    return kept[::-1]


def sample_evenly(items: Sequence[T], limit: int) -> list[T]:
    return (
        [items[n * len(items) // limit] for n in range(limit)]
        if len(items) > limit
        else list(items)
    )
