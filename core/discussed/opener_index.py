"""An inverted index of the posts that opened a conversation. It holds hashes, and no text."""

import math
import zlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..conversations.terms import MIN_DOCUMENTS
from ..ml.sparse import Array, expand_ranges, largest
from .wording import Wording

MAX_POSTINGS = 2_000  # the newest of a term; one that is so common says little
LENGTH_PENALTY = 0.25  # Cosine's 0.5 would bury a question that comes with its background.

_ROW_BITS = np.uint64(32)
_ROW_MASK = np.uint64(0xFFFFFFFF)


@dataclass
class OpenerIndex:
    """A posting is a term's CRC-32 above a row number, so one sorted array is the whole index."""

    postings: Array = field(default_factory=lambda: np.zeros(0, np.uint64))
    # (rows,): a post's id, or 0 if it raised no subject and counts only towards IDF
    posts: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    sizes: Array = field(default_factory=lambda: np.zeros(0, np.int16))  # (rows,): its terms

    def to_arrays(self) -> dict[str, Array]:
        return {"postings": self.postings, "posts": self.posts, "sizes": self.sizes}

    def add(self, openers: Iterable[tuple[int, str, bool]]) -> None:
        """Index posts, given as (id, text, has a thread). An edited one gets a new row."""
        posts, hashes = [], []
        for post, text, has_thread in openers:
            wording = Wording(text)
            if wording.terms:
                raises_subject = has_thread or (not wording.follows_on and wording.seeks_help)
                posts.append(post if raises_subject else 0)
                hashes.append(_hashed(wording.terms))
        if not posts:
            return
        sizes = np.array([len(each) for each in hashes], np.int16)
        rows = (len(self.posts) + np.arange(len(posts))).astype(np.uint64).repeat(sizes)
        added = np.sort(np.concatenate(hashes) | rows)
        self.postings = np.insert(self.postings, self.postings.searchsorted(added), added)
        self.posts, self.sizes = np.r_[self.posts, posts], np.r_[self.sizes, sizes]

    def idf(self, words: Collection[str]) -> dict[str, float]:
        """Each term's IDF, from 1 for a term of one opener or none to near 0 for one of all."""
        starts, ends = self._ranges(words)
        total = len(self.posts) + MIN_DOCUMENTS
        weights = np.log(total / np.maximum(ends - starts, 1)) / math.log(total)
        return dict(zip(words, weights.tolist(), strict=True))

    def nearest(self, weights: Mapping[str, float], limit: int) -> dict[int, float]:
        """The closest posts' ids, best first, each with the share of the draft that it covers.

        `weights` are the IDFs of the draft's terms. The share is of their sum of squares.
        """
        starts, ends = self._ranges(weights)
        term, position = expand_ranges(np.maximum(starts, ends - MAX_POSTINGS), ends)
        rows, row = np.unique(self.postings[position] & _ROW_MASK, return_inverse=True)
        squares = np.array(list(weights.values())) ** 2
        covered = np.bincount(row, squares[term], len(rows)) / max(squares.sum(), 1e-9)
        posts = self.posts[rows]
        best = largest((posts > 0) * covered / self.sizes[rows] ** LENGTH_PENALTY, limit)
        return {int(posts[n]): float(covered[n]) for n in best if posts[n]}

    def _ranges(self, words: Collection[str]) -> tuple[Array, Array]:
        lowest = _hashed(words)
        return self.postings.searchsorted(lowest), self.postings.searchsorted(lowest | _ROW_MASK)


def _hashed(words: Collection[str]) -> Array:
    return np.array([zlib.crc32(word.encode()) for word in words], np.uint64) << _ROW_BITS
