"""How much each untagged post sounds like the event.

A score means nothing by itself, so each is set against what posts from other days score.
"""

from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from scipy.linalg import get_lapack_funcs

from ..corpus import HOUR, Post, sample_evenly
from ..ml.sparse import Array, drop_empty_columns, largest, one_hot, with_values
from ..suggest.tag_names import strip_separators
from ..text.vectorizer import hash_features, smoothed_idf, tf_idf
from .event_posts import EventPosts

MAX_BACKGROUND = 900
MAX_TAGGED_OUTSIDE = 150
MAX_FOUND = 150  # untagged posts that a first pass is sure of, which then teach the second
HINT = 0.5  # the weight of a post that is probably about the event, beside a tagged one
RIDGE = 0.7
SESSION = HOUR  # people who watch one thing write the same words within about this long
TIMING = 0.5  # the weight of when a post was written, beside what it says
SURE = 2.5  # standard deviations above the background
RARITY = 1.3  # the power of IDF: an event is told by its rare words
MIN_BACKGROUND = 100  # with fewer posts from other days, the window's own are the background

PostFeatures: TypeAlias = dict[str, Array]


def post_features(event_posts: EventPosts) -> PostFeatures:
    """Each feature by name, shape (candidates,). There must be a candidate and a seed."""
    texts = _Texts(event_posts)
    score = texts.z_score(texts.regression())
    return {
        "score": score,
        "timely score": score + TIMING * texts.timeliness(),
        "distinctive word": texts.z_score(texts.best_word()),
        "echo": texts.echo(),
        "name": texts.naming(list(event_posts.names)),
    }


class _Texts:
    """The event's posts as rows of one matrix. Each group is an array of row numbers."""

    def __init__(self, event_posts: EventPosts) -> None:
        groups = (
            event_posts.candidates,
            sample_evenly(event_posts.background, MAX_BACKGROUND),
            event_posts.seeds,
            event_posts.untagged_by_attendees,
            sample_evenly(event_posts.tagged_outside_window, MAX_TAGGED_OUTSIDE),
        )
        self.posts = posts = [post for group in groups for post in group]
        rows = np.split(np.arange(len(posts)), np.cumsum([len(group) for group in groups[:-1]]))
        self.candidates, self.background, self.seeds, asides, self.tagged_outside_window = rows
        if len(self.background) < MIN_BACKGROUND:
            self.background = np.r_[
                self.background, self.candidates[:: len(self.candidates) // MAX_BACKGROUND + 1]
            ]
        counts = drop_empty_columns(
            hash_features([post.body for post in posts], [post.words for post in posts])
        )
        self.vectors = tf_idf(counts, smoothed_idf(counts) ** RARITY)
        self.authors = np.array([post.author for post in posts])
        self.times = np.array([post.ts for post in posts])
        self.weights = _per_person(event_posts.seeds)
        own = self.authors[asides, None] == self.authors[self.seeds]
        self.asides = asides[(self._closeness(asides, self.seeds) * own).max(axis=1) > 1 / np.e]
        self._rest = np.setdiff1d(np.r_[self.candidates, asides], self.asides)

    def z_score(self, scores: Array) -> Array:
        """How far above the background each candidate is, damped."""
        usual = scores[self.background]
        return np.arcsinh(((scores[self.candidates] - usual.mean()) / (usual.std() + 1e-3)).clip(0))

    def regression(self) -> Array:
        """Kernel ridge regression of the event's posts against the background.

        A post that it learns from gets the score that it would have if left out.
        """
        hints = np.r_[self.asides, self.tagged_outside_window, self._found()]
        usual = np.setdiff1d(self.background, hints)
        known = np.r_[usual, self.seeds, hints]
        target = (np.arange(len(known)) >= len(usual)).astype(np.float32)
        weights = np.r_[np.ones(len(usual)), self.weights, np.full(len(hints), HINT)]
        rows = self.vectors[known]
        kernel = (rows @ rows.T).toarray() + np.diag(RIDGE / weights).astype(np.float32) + 0.05
        # The kernel's inverse is `root.T @ root`. LAPACK finds that much faster than `inv`.
        factor, invert = get_lapack_funcs(("potrf", "trtri"), dtype=np.float32)
        root, _ = invert(factor(kernel, lower=True)[0], lower=True)
        dual = root.T @ (root @ target)
        scores = self.vectors @ (rows.T @ dual) + 0.05 * dual.sum()
        scores[known] = target - dual / np.square(root).sum(axis=0)
        return scores

    def best_word(self) -> Array:
        """The word that most of the event's people used, and the background least."""
        held = self.vectors.sign()
        speakers = one_hot(self.authors[self.seeds])
        share = (speakers.T @ held[self.seeds]).sign().sum(axis=0) / (speakers.shape[1] + 1)
        common = (held[self.background].sum(axis=0) + 1) / (len(self.background) + 1)
        worth = np.log(np.maximum(share / common, 1)) * np.sqrt(share)
        return with_values(held, worth[held.indices]).max(axis=1).toarray()

    def echo(self) -> Array:
        """The similarity to what those present wrote at about the same time."""
        live = np.r_[self.seeds, self.asides]
        alike = (self.vectors[self.candidates] @ self.vectors[live].T).toarray()
        return np.sqrt((alike * self._closeness(self.candidates, live)).max(axis=1))

    def timeliness(self) -> Array:
        """The log of how much busier the event was at that time than the window at large."""
        event = self._closeness(self.candidates, self.seeds) @ self.weights / self.weights.sum()
        everyone = self._closeness(
            self.candidates, self.candidates[:: len(self.candidates) // 300 + 1]
        ).mean(axis=1)
        return np.log((event + 0.02) / (everyone + 0.02)).clip(-2, 2)

    def naming(self, names: list[str]) -> Array:
        """How much of the event's name a post spells out, beyond what posts do by chance."""
        pieces = [_name_ngrams(strip_separators(name)) or {name} for name in names]

        def spelt(rows: Array) -> Array:
            texts = (strip_separators(self.posts[row].body) for row in rows)
            shares = [
                max(sum(g in text for g in name) / len(name) for name in pieces) for text in texts
            ]
            return np.square(shares)

        return (spelt(self.candidates) - np.quantile(spelt(self.background[::4]), 0.95)).clip(0)

    def _found(self) -> Array:
        event = self.vectors[self.seeds].T @ self.weights / self.weights.sum()
        scores = self.vectors @ (
            event - self.vectors[self.background].sum(axis=0) / (len(self.background) + 1)
        )
        usual = scores[self.background]
        best = self._rest[largest(scores[self._rest], MAX_FOUND)]
        return best[scores[best] > max(np.quantile(usual, 0.99), usual.mean() + SURE * usual.std())]

    def _closeness(self, rows: Array, columns: Array) -> Array:
        sessions = ((self.times - self.times[self.seeds[0]]) / SESSION).astype(np.float32)
        return np.exp(-np.minimum(abs(sessions[rows, None] - sessions[columns]), 30))


def _per_person(posts: Sequence[Post]) -> Array:
    written = Counter(post.author for post in posts)
    return np.array([written[post.author] ** -0.5 for post in posts])


def _name_ngrams(name: str) -> set[str]:
    """Trigrams of letters and bigrams of kana or kanji, which say about as much."""
    return {
        gram[:2] if gram[0] >= "ぁ" else gram
        for gram in (name[start : start + 3] for start in range(len(name) - 1))
        if len(gram) == 3 or gram[0] >= "ぁ"
    }
