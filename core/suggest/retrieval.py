"""For a batch of drafts, the indexed posts that bear on each, and what they share with it.

Answering one draft is a batch of one. Arrays have a row for each draft.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..corpus import Post
from ..ml.sparse import (
    Array,
    Matrix,
    expand_ranges,
    largest,
    pick,
    row_indices,
    with_values,
)
from ..text.keywords import is_distinctive
from ..text.vectorizer import word_columns
from .inverted_index import MAX_POSTINGS
from .name_matches import NameMatches
from .post_index import PostIndex
from .text_model import TextModel
from .timeline import PostLists

NEAREST = 80  # posts
MIN_SHARE_OF_NEAREST = 0.1  # a post that is less similar than this would have no weight in a vote
OWN_POSTS = 250  # the author's last tagged posts
RECENT_POSTS = 300  # everyone's
UNLISTED_FREQUENCY = 5e-7  # half that of the rarest word whose frequency is known


@dataclass(frozen=True)
class Draft:
    post: Post  # its tags are those already typed, and its time is when it is asked
    known: int | None = None  # in a replay, how many posts it may draw on, oldest first


class Ballot:
    """Lists of posts with their tags looked up once, to be counted under several weightings."""

    def __init__(self, lists: PostLists, uses: Matrix) -> None:
        self.posts, self.valid = lists.posts, lists.valid
        places = np.flatnonzero(lists.valid)
        posts = lists.posts.take(places)
        owners, used = expand_ranges(uses.indptr[posts], uses.indptr[posts + 1])
        self._places, self._shape = places[owners], (len(lists.posts), uses.shape[1])
        self._cells = self._places // lists.posts[0].size * uses.shape[1] + uses.indices[used]

    def total(self, weights: Array) -> Array:
        """(drafts, tags): the summed weights of the posts that use each tag."""
        return self._reduce(np.add, weights)

    def best(self, weights: Array) -> Array:
        """(drafts, tags): the largest weight of a post that uses each tag."""
        return self._reduce(np.maximum, weights)

    def share(self, weights: Array, damping: float) -> Array:
        """(drafts, tags): each tag's share of the weights. `damping` weakens a thin vote."""
        weights = weights * self.valid
        return self.total(weights / (weights.sum(axis=1, keepdims=True) + damping))

    def _reduce(self, operation: np.ufunc, weights: Array) -> Array:
        found = np.zeros(self._shape, np.float32)
        operation.at(found.reshape(-1), self._cells, weights.take(self._places).astype(np.float32))
        return found


class Retrieval:
    """Posts are numbered as in the timeline, and tags as in the index.

    Word counts and the text model are shared by the batch, so they stand as of its earliest draft.
    """

    def __init__(self, index: PostIndex, text_model: TextModel, drafts: Sequence[Draft]) -> None:
        self.index, self.timeline = index, index.timeline
        timeline, self.drafts = index.timeline, [draft.post for draft in drafts]
        self.known = np.array([[len(index) if d.known is None else d.known] for d in drafts])
        self.authors = np.array([[post.author] for post in self.drafts])
        self._now = np.array([post.ts for post in self.drafts])
        self.settled = int(self.known.min())
        self.in_use = timeline.first_use < self.known  # (drafts, tags)
        self._match_words()
        self.names = NameMatches(index.names, self.drafts, self.in_use)
        self.typed = np.zeros(self.in_use.shape, np.float32)
        for typed, post in zip(self.typed, self.drafts, strict=True):
            typed[[index.numbers[tag] for tag in post.tags if tag in index.numbers]] = 1

        as_of = timeline.times[self.settled] if self.settled < len(index) else np.inf
        scores = text_model.predict(self.drafts, as_of)
        since_training = (0, 0), (0, self.in_use.shape[1] - scores.predicted.shape[1])
        self.text = scores._replace(
            predicted=np.pad(scores.predicted, since_training),
            similarity=np.pad(scores.similarity, since_training),
        )

        known, authors = self.known[:, 0], self.authors[:, 0]
        own = timeline.by_author.last(np.where(authors, authors, -1), known, OWN_POSTS)
        self.own = Ballot(own, timeline.uses)
        self.recent = Ballot(timeline.tagged.last(0 * known, known, RECENT_POSTS), timeline.uses)
        self.nearest = Ballot(self._nearest(), timeline.uses)

    def age(self, posts: Array) -> Array:
        """The seconds from posts (drafts, ...) to their draft."""
        now = self._now.reshape(-1, *[1] * (posts.ndim - 1))
        return np.maximum(now - self.timeline.times[posts], 0).astype(np.float32)

    def similarity_to(self, lists: PostLists | Ballot) -> Array:
        """The cosine similarity of each listed post to its draft, and 0 for padding."""
        return pick(self.similarity, lists.posts) * lists.valid

    @cached_property
    def keyness(self) -> Array:
        """(terms,): for a word, the log of the posts that have it over what any text would give."""
        general = np.maximum(self.index.general[self.terms], UNLISTED_FREQUENCY)
        expected = np.minimum(general * self.index.post_length * self.settled, MAX_POSTINGS)
        # With these pseudo-counts, a rare word that is missing here says little.
        return np.log((self.seen + np.minimum(expected, 1) / 2 + 0.15) / (expected + 0.5))

    def _match_words(self) -> None:
        """Look up each feature of the batch once. `terms` are these features' columns."""
        vectors, timeline = self.index.vectors(self.drafts), self.timeline
        self.terms, places = np.unique(vectors.indices, return_inverse=True)
        shape = len(self.drafts), len(self.terms)
        self.vectors: Matrix = csr_array(
            (vectors.data, places.astype(np.int32), vectors.indptr), shape
        )
        self.is_word = _is_word(vectors, self.drafts)
        self.weights = postings = self.index.texts.postings(self.terms)  # (terms, posts)
        postings.indices = timeline.number[postings.indices]
        self.similarity = (self.vectors @ postings).toarray()  # (drafts, posts)
        for similarity, (known,) in zip(self.similarity, self.known, strict=True):
            similarity[known:] = 0
        self.postings = with_values(postings, postings.indices < self.settled)  # 1 or 0
        self.seen = self.postings @ np.ones(len(timeline), np.float32)  # (terms,): in posts
        self.holders = self.postings @ (timeline.tag_counts > 0).astype(np.float32)  # in tagged
        self.together = self.postings @ timeline.uses  # (terms, tags): in posts with the tag

    def _nearest(self) -> PostLists:
        """The most similar tagged posts, best first."""
        posts = np.zeros((len(self.drafts), NEAREST), np.int32)
        counts = np.zeros((len(self.drafts), 1), int)
        tagged = (self.timeline.tag_counts > 0).astype(np.float32)
        for row, similarity in enumerate(self.similarity):
            values = similarity * tagged
            close = np.flatnonzero(values > MIN_SHARE_OF_NEAREST * values.max())
            chosen = close[largest(values[close], NEAREST)]
            posts[row, : len(chosen)], counts[row] = chosen, len(chosen)
        return PostLists(posts, np.arange(NEAREST) < counts)


def _is_word(vectors: Matrix, drafts: Sequence[Post]) -> Array:
    """(nnz,): whether each feature is a whole word that tells a subject."""
    words = [list(filter(is_distinctive, post.words)) for post in drafts]
    rows = np.repeat(np.arange(len(words)), [len(each) for each in words])
    columns = word_columns([word for each in words for word in each])
    cells = row_indices(vectors).astype(np.int64) << 32 | vectors.indices
    return np.isin(cells, rows << 32 | columns)
