"""The indexed posts that bear on a draft, and what they vote for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..corpus import DAY, HOUR, Post
from ..ml.sparse import Array, largest
from ..text.keywords import is_distinctive
from ..text.vectorizer import hash_features, word_columns
from .post_index import PostIndex

NEAREST = 70
NEAREST_LATELY = 30
NEAREST_OWN = 20
OWN_POSTS = 300
RECENT_POSTS = 1000
RIDGE = 0.7  # the regularisation of the kernel ridge regression
FRESH_SHARE, CLOSE_SHARE = 0.03, 0.05  # of the history: the scales of "lately" and "close in time"
MIN_TIME_SCALE = 20  # posts, added to both so that a short history has a scale too
# The context kernel: text similarity counts more for one author and at close times, and a shared
# author counts a little with no shared text.
TEXT_ALONE, TEXT_SAME_AUTHOR, AUTHOR_ALONE, AUTHOR_CLOSE = 0.5, 0.5, 0.1, 0.2
FULL_NAME_NGRAMS = 6  # a name with fewer is too easily found by accident
LIFT_SMOOTHING = 3  # pseudo-counts
MAX_LIFETIMES = 30  # floats near underflow are very slow
MIN_LIFT = 0.5  # a word that is much rarer with a tag than elsewhere is no reason for it
GOES_WITH = 0.1  # of a typed tag's posts
POSTS_PER_WORD = 2  # posts for each word, since one may have been deleted

Votes = dict[str, Array]


@dataclass(frozen=True)
class Draft:
    post: Post  # its tags are those already typed, and its time is when it is asked
    features: Array  # its vector, as columns and their values
    values: Array
    known: int  # how many of the memory's posts, oldest first, it may draw on: at least one

    @classmethod
    def each(cls, index: PostIndex, posts: Sequence[Post]) -> list["Draft"]:
        """Drafts that know the whole memory."""
        counts = hash_features([post.body for post in posts], [post.words for post in posts])
        vectors = index.vectors(counts)
        rows = (slice(*bounds) for bounds in pairwise(vectors.indptr))
        return [
            cls(post, vectors.indices[row], vectors.data[row], len(index))
            for post, row in zip(posts, rows, strict=True)
        ]


class Retrieval:
    """Posts are numbered as in the timeline, and tags as in the memory."""

    def __init__(self, index: PostIndex, draft: Draft) -> None:
        self.index, self.draft, self.timeline = index, draft, index.timeline
        found = index.texts.matches(draft.features)
        posts = self.timeline.number[found.rows]
        past = posts < draft.known
        self.match_features, self.match_posts = found.features[past], posts[past]
        shared = found.values[past] * draft.values[self.match_features]
        self.similarity = _sums(self.match_posts, shared, draft.known)

        tagged = self.timeline.tag_counts[: draft.known] > 0
        self.tagged_posts = np.count_nonzero(tagged)
        self.alike = np.flatnonzero((self.similarity > 0) & tagged)
        self.recent = np.flatnonzero(tagged)[-RECENT_POSTS:]
        self.written = np.flatnonzero(self.timeline.authors[: draft.known] == draft.post.author)
        self.own = self.written[tagged[self.written]][-OWN_POSTS:]
        held = self.match_features[tagged[self.match_posts]]
        self.holders = np.bincount(held, minlength=len(draft.features))  # tagged, per feature

        self._in_use = self.timeline.first_use < draft.known
        stated = index.names.stated(draft.post.body)
        self.stated = {tag: place for tag, place in stated.items() if self._in_use[tag]}
        self.named, self.typed = np.zeros((2, len(index.tags)))
        self.named[list(self.stated)] = 1
        self.typed[[index.numbers[tag] for tag in draft.post.tags if self.in_use(tag)]] = 1

    def in_use(self, tag: str) -> bool:
        return tag in self.index.numbers and self._in_use[self.index.numbers[tag]]

    def points_to(self, tag: str) -> bool:
        """Whether the draft names a tag, or already has one that goes with it."""
        if not self.in_use(tag):
            return True  # it was coined from the draft
        number = self.index.numbers[tag]
        return bool(self.named[number] or self._co_occurrence(self.typed)[number] >= GOES_WITH)

    def age(self, posts: Array | int) -> Array:
        return np.maximum(self.draft.post.ts - self.timeline.times[posts], 0)

    def total(self, posts: Array, weights: Array) -> Array:
        """For every tag, the weight of those of the posts that use it."""
        owners, tags = self.timeline.tags_of[posts]
        return _sums(tags, weights[owners], len(self.index.tags))

    def best(self, posts: Array, weights: Array) -> Array:
        owners, tags = self.timeline.tags_of[posts]
        found = np.zeros(len(self.index.tags))
        np.maximum.at(found, tags, weights[owners])
        return found

    def together(self, tags: Array) -> Array:
        """How many posts hold each of the draft's features (rows) and use each tag (columns)."""
        shape = len(self.draft.features), len(tags) + 1
        column = np.full(len(self.index.tags), len(tags))
        column[tags] = np.arange(len(tags))
        matches, used = self.timeline.tags_of[self.match_posts]
        cells = self.match_features[matches] * shape[1] + column[used]
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)[:, :-1]

    def lift(self, tags: Array, together: Array) -> Array:
        """How many times commoner each feature is with each tag than with any."""
        with_tag = together / (self.timeline.uses_before(tags, self.draft.known) + LIFT_SMOOTHING)
        return with_tag * (self.tagged_posts + LIFT_SMOOTHING) / (self.holders[:, None] + 1)

    def supporting_words(self, tag: str) -> dict[str, list[int]]:
        """The draft's words that point to a tag, best first, with ids of posts that show it."""
        words = list(filter(is_distinctive, dict.fromkeys(self.draft.post.words)))
        tags = np.array([self.index.numbers[tag]])
        together = self.together(tags)
        lift = self.lift(tags, together)[:, 0]
        worth = np.sqrt(together[:, 0]) * np.log1p(lift) * self.draft.values * (lift >= MIN_LIFT)
        with_tag = np.isin(self.match_posts, self.timeline.posts_of[tags][1])
        word_of = dict(zip(word_columns(words).tolist(), words, strict=True))
        found = {}
        for feature in largest(worth, int(np.count_nonzero(worth))):
            if word := word_of.get(int(self.draft.features[feature])):
                posts = np.sort(self.match_posts[with_tag & (self.match_features == feature)])
                found[word] = self.timeline.ids[posts[-POSTS_PER_WORD:]].tolist()
        return found

    def votes(self) -> Votes:
        """Each way of choosing tags, with a value from 0 up for every tag."""
        votes = self._by_text() | self._by_habit()
        shared_ngrams, overlap = self.index.names.overlap(self.draft.post.body)
        return votes | {
            "name overlap": overlap**2
            * np.minimum(shared_ngrams, FULL_NAME_NGRAMS)
            / FULL_NAME_NGRAMS
            * self._in_use,
            "with typed": self._co_occurrence(self.typed),
            "with named": self._co_occurrence(self.named * np.sqrt(votes["words point"] + 0.01)),
            "with likely": self._co_occurrence(votes["regression in context"]),
            **self._by_circle(votes["own share"]),
        }

    def _shares(self, posts: Array, **weights: tuple[Array, float]) -> Votes:
        """Each tag's share of some weights on the posts. The number damps a vote of few posts."""
        owners, tags = self.timeline.tags_of[posts]
        size = len(self.index.tags)
        return {
            name.replace("_", " "): _sums(tags, (weight / (weight.sum() + damping))[owners], size)
            for name, (weight, damping) in weights.items()
        }

    def _by_text(self) -> Votes:
        alike, like, known = self.alike, self.similarity, self.draft.known
        freshness = 1 / (1 + (known - alike) / (FRESH_SHARE * known + MIN_TIME_SCALE))
        near = alike[largest(like[alike], NEAREST)]
        fresh = alike[largest(like[alike] * np.sqrt(freshness), NEAREST_LATELY)]
        own = self.own[largest(like[self.own], NEAREST_OWN)]
        worth = self.draft.values**2 / (self.holders + 1)
        pointing = _sums(self.match_posts, worth[self.match_features], known)[alike]
        first_ten = np.arange(len(near)) < 10
        return {
            "nearest post": self.best(alike, like[alike]),
            "own nearest": self.best(self.own, like[self.own]),
            **self._shares(
                near,
                ten_nearest=(first_ten * like[near] ** 3, 1e-3),
                nearest=(like[near] ** 2, 0.01),
            ),
            **self._shares(fresh, nearest_lately=(like[fresh] ** 2, 0.01)),
            **self._shares(
                alike, words_point=(pointing, 0.5), words_point_lately=(pointing * freshness, 1e-3)
            ),
            **self._by_regression(np.unique(np.concatenate([near, fresh, own, self.own[-10:]]))),
        }

    def _by_regression(self, posts: Array) -> Votes:
        """Kernel ridge regression on the neighbours alone.

        Unlike a vote, it discounts posts that repeat one another and words that they all share.
        It is close to what a linear model would learn, yet needs no training.
        """
        known = self.draft.known
        text = np.ones((len(posts) + 1, len(posts) + 1))  # the draft comes last
        text[:-1, :-1] = self.index.texts.similarity(self.timeline.rows[posts])
        text[-1, :-1] = text[:-1, -1] = self.similarity[posts]
        authors = np.append(self.timeline.authors[posts], self.draft.post.author)
        same = authors[:, None] == authors
        order = (np.append(posts, known) / (CLOSE_SHARE * known + MIN_TIME_SCALE)).astype(
            np.float32
        )
        close = np.exp(-abs(order[:, None] - order))
        context = text * (TEXT_ALONE + TEXT_SAME_AUTHOR * same + close)
        context += same * (AUTHOR_ALONE + AUTHOR_CLOSE * close)

        def predicted(kernel: Array) -> Array:
            weights = np.linalg.solve(
                kernel[:-1, :-1] + RIDGE * np.eye(len(posts)), kernel[-1, :-1]
            )
            return np.maximum(self.total(posts, weights), 0)

        return {"regression": predicted(text), "regression in context": predicted(context)}

    def _by_habit(self) -> Votes:
        own, recent = self.own, self.recent
        own_ago, ago = np.arange(len(own))[::-1], np.arange(len(recent))[::-1]
        return self._shares(
            own,
            own_share=(np.ones(len(own)), 1),
            own_last_2=(0.5**own_ago, 0.2),
            own_last_10=(0.9**own_ago, 0.5),
            own_hours=(_decay(self.age(own) / (3 * HOUR)), 0.3),
            own_days=(_decay(self.age(own) / (4 * DAY)), 0.3),
            own_alike=(self.similarity[own] ** 2, 0.01),
        ) | self._shares(
            recent,
            last_20=(_decay(ago / 20), 1),
            last_300=(_decay(ago / 300), 1),
            last_hours=(_decay(self.age(recent) / (3 * HOUR)), 1),
        )

    def _by_circle(self, own_share: Array) -> Votes:
        """What people who use the author's tags have used lately, and on texts like this."""
        authors = self.timeline.authors
        _, posts, weights = self._uses_of_top(own_share, tags=12, posts=30)
        others = authors[posts] != self.draft.post.author
        closeness = _sums(authors[posts], weights * others, self.timeline.last_author + 1)
        recent = closeness[authors[self.recent]] * _decay(np.arange(len(self.recent))[::-1] / 400)
        alike = closeness[authors[self.alike]] * self.similarity[self.alike] ** 2
        return self._shares(self.recent, circle_lately=(recent, 0.01)) | self._shares(
            self.alike[alike > 0], circle_alike=(alike[alike > 0], 1e-4)
        )

    def _co_occurrence(self, weights: Array) -> Array:
        """How often each tag is used together with the given ones, which have these weights."""
        if not weights.any():
            return weights
        tags, posts, weights = self._uses_of_top(weights, tags=5, posts=100)
        return np.maximum(self.total(posts, weights) - _sums(tags, weights, len(self.named)), 0)

    def _uses_of_top(self, weights: Array, *, tags: int, posts: int) -> tuple[Array, Array, Array]:
        """The last uses of the heaviest tags: each one's tag, post and part of the tag's weight."""
        top = np.flatnonzero(weights > 0)
        top = top[largest(weights[top], tags)]
        owners, used = self.timeline.last_uses(top, self.draft.known, posts)
        parts = weights[top] / (np.bincount(owners, minlength=len(top)) + 1)
        return top[owners], used, parts[owners]


def _sums(places: Array, weights: Array, size: int) -> Array:
    return np.bincount(places, weights, size).astype(float, copy=False)  # integers, if empty


def _decay(lifetimes: Array) -> Array:
    return np.exp(-np.minimum(lifetimes, MAX_LIFETIMES))
