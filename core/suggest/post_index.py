"""The post index: each post's vector, author, time and tags. It holds no text."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..corpus import Corpus
from ..ml.sparse import Array, Matrix, expand_ranges, normalize_rows, row_indices, top_k_per_row
from ..text.vectorizer import HASH_COLUMNS, smoothed_idf, tf_idf, word_columns
from .inverted_index import InvertedIndex
from .tag_names import NameIndex

MAX_FEATURES = 96  # of one text: about a tweet's worth

_POST_FIELDS: tuple[str, ...] = ("ids", "authors", "times")


@dataclass(frozen=True)
class CsrIndex:
    """A CSR index from group id to sorted member ids."""

    bounds: Array
    members: Array

    @classmethod
    def of(cls, groups: Array, members: Array, shape: tuple[int, int]) -> "CsrIndex":
        filed = csr_array((np.ones(len(groups), bool), (groups, members)), shape=shape)
        return cls(filed.indptr, filed.indices)

    def __getitem__(self, groups: Array) -> tuple[Array, Array]:
        """(position in `groups`, member) for every member of these groups."""
        owners, places = expand_ranges(self.bounds[groups], self.bounds[groups + 1])
        return owners, self.members[places]


class Timeline:
    """Posts numbered by time, so that "as of then" is a range of numbers."""

    def __init__(self, posts: Mapping[str, Array], uses: Array, tags: int) -> None:
        self.rows = np.argsort(posts["times"], kind="stable")  # a post's row in order of arrival
        self.number = np.empty_like(self.rows)
        self.number[self.rows] = np.arange(len(self.rows))
        self.ids, self.authors, self.times = (posts[k][self.rows] for k in _POST_FIELDS)
        self.tags_of = CsrIndex.of(self.number[uses[0]], uses[1], (len(self.rows), tags))
        self.posts_of = CsrIndex.of(uses[1], self.number[uses[0]], (tags, len(self.rows)))
        self.tag_counts = np.diff(self.tags_of.bounds)
        self.last_author = int(self.authors.max(initial=0))
        used = np.diff(self.posts_of.bounds) > 0  # an edit may take away a tag's only use
        self.first_use = np.full(tags, len(self.rows))
        self.first_use[used] = self.posts_of.members[self.posts_of.bounds[:-1][used]]
        self._keys = np.repeat(np.arange(tags) << 32, np.diff(self.posts_of.bounds))
        self._keys += self.posts_of.members

    def before(self, ts: float | Array) -> Array:
        """How many posts are older."""
        return np.searchsorted(self.times, ts)

    def uses_before(self, tags: Array, post: int | Array) -> Array:
        """(tags,): how many of each tag's uses come before a post."""
        return (
            np.searchsorted(self._keys, (tags.astype(np.int64) << 32) + post)
            - self.posts_of.bounds[tags]
        )

    def last_uses(self, tags: Array, post: int, limit: int) -> tuple[Array, Array]:
        """As `posts_of[tags]`, but only each tag's last few uses before a post."""
        starts, known = self.posts_of.bounds[tags], self.uses_before(tags, post)
        owners, places = expand_ranges(starts + np.maximum(known - limit, 0), starts + known)
        return owners, self.posts_of.members[places]


class PostIndex:
    """Grows as posts arrive, with no training. Not safe to share between threads."""

    def __init__(self, idf: Array) -> None:
        self.idf, self._unseen_idf = idf, idf.max()
        self.tags: list[str] = []
        self.numbers: dict[str, int] = {}
        self.names = NameIndex()
        self.texts = InvertedIndex()
        self._posts = {field: np.zeros(0, np.int64) for field in _POST_FIELDS}
        self._uses = np.zeros((2, 0), np.int32)  # (2, uses): post rows and tag numbers
        self.timeline: Timeline

    @classmethod
    def of(cls, corpus: Corpus) -> "PostIndex":
        index = cls(smoothed_idf(corpus.features))
        index.add(corpus)
        return index

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "PostIndex":
        idf = np.full(HASH_COLUMNS, arrays["unseen_idf"], np.float32)
        idf[arrays["seen"]] = arrays["seen_idf"]
        parts = arrays["values"].astype(np.float32), arrays["features"], arrays["ends"]
        vectors = csr_array(parts, shape=(len(arrays["ids"]), HASH_COLUMNS))
        tags = arrays["tags"].tobytes().decode().split("\0")[:-1]
        index = cls(idf)
        index._extend(arrays, vectors, tags, arrays["uses"])
        return index

    def to_arrays(self) -> dict[str, Array]:
        vectors, seen = self.texts.vectors(), np.flatnonzero(self.idf < self._unseen_idf)
        return self._posts | {
            "uses": self._uses,
            "tags": np.frombuffer("".join(f"{tag}\0" for tag in self.tags).encode(), np.uint8),
            "values": vectors.data.astype(np.float16),
            "features": vectors.indices,
            "ends": vectors.indptr,
            "seen": seen.astype(np.int32),
            "seen_idf": self.idf[seen],
            "unseen_idf": self._unseen_idf,
        }

    def __len__(self) -> int:
        return len(self._posts["ids"])

    def rarity(self, words: list[str]) -> Array:
        """(words,): IDF over its maximum, so 1 for a word that no post held at training."""
        return self.idf[word_columns(words)] / self._unseen_idf

    def vectors(self, counts: Matrix) -> Matrix:
        """Unit TF-IDF rows, each cut to its `MAX_FEATURES` heaviest features."""
        return normalize_rows(top_k_per_row(tf_idf(counts, self.idf), MAX_FEATURES))

    def add(self, corpus: Corpus) -> None:
        """Append posts. An earlier version of one keeps its row but loses its tags, so its vote."""
        ids = np.array([post.id for post in corpus.posts], np.int64)
        superseded = np.isin(self._posts["ids"], ids)
        self._uses = self._uses[:, ~superseded[self._uses[0]]]
        posts = dict(zip(_POST_FIELDS, (ids, corpus.authors, corpus.times), strict=True))
        uses = np.array([row_indices(corpus.uses), corpus.uses.indices])
        self._extend(posts, self.vectors(corpus.features), corpus.tags, uses)

    def _extend(
        self, posts: Mapping[str, Array], vectors: Matrix, tags: list[str], uses: Array
    ) -> None:
        new = [tag for tag in tags if tag not in self.numbers]
        self.numbers.update((tag, number) for number, tag in enumerate(new, len(self.tags)))
        self.tags += new
        self.names.add(new)
        self.texts.add(vectors)
        numbers = np.array([self.numbers[tag] for tag in tags], np.int32)
        self._uses = np.c_[self._uses, np.array([uses[0] + len(self), numbers[uses[1]]], np.int32)]
        self._posts = {field: np.r_[self._posts[field], posts[field]] for field in _POST_FIELDS}
        self.timeline = Timeline(self._posts, self._uses, len(self.tags))
