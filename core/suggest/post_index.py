"""The post index: each post's vector, author, time and tags. It holds no text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ..corpus import Corpus, Post
from ..ml.sparse import Array, Matrix, normalize_rows, row_indices, top_k_per_row
from ..text.vectorizer import HASH_COLUMNS, hash_features, smoothed_idf, tf_idf, word_columns
from .inverted_index import InvertedIndex
from .tag_names import NameIndex
from .timeline import Timeline

MAX_FEATURES = 96  # of one text: about a tweet's worth

UBIQUITOUS_SHARE, MIN_UBIQUITOUS_USES = 0.6, 20  # of tagged posts, and a floor against chance

_POST_FIELDS = ("ids", "authors", "times")


class PostIndex:
    """Grows as posts arrive, with no training. Not safe to share between threads.

    A channel's description is indexed as a post with a negative id, before all others.
    """

    def __init__(self, idf: Array, ubiquitous: Mapping[str, float]) -> None:
        self.ubiquitous = ubiquitous  # such tags are not indexed; see `ubiquitous_tags`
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
        index = cls(smoothed_idf(corpus.features), ubiquitous_tags(corpus))
        index.add(corpus)
        return index

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "PostIndex":
        idf = np.full(HASH_COLUMNS, arrays["unseen_idf"], np.float32)
        idf[arrays["seen"]] = arrays["seen_idf"]
        parts = arrays["values"].astype(np.float32), arrays["columns"], arrays["ends"]
        vectors = csr_array(parts, shape=(len(arrays["ids"]), HASH_COLUMNS))
        shares = arrays["ubiquitous shares"].tolist()
        index = cls(idf, dict(zip(_unpack(arrays["ubiquitous"]), shares, strict=True)))
        index._extend(arrays, vectors, _unpack(arrays["tags"]), arrays["uses"])
        return index

    def to_arrays(self) -> dict[str, Array]:
        vectors, seen = self.texts.vectors(), np.flatnonzero(self.idf < self._unseen_idf)
        return self._posts | {
            "uses": self._uses,
            "tags": _pack(self.tags),
            "ubiquitous": _pack(self.ubiquitous),
            "ubiquitous shares": np.array(list(self.ubiquitous.values())),
            "values": vectors.data.astype(np.float16),
            "columns": vectors.indices,
            "ends": vectors.indptr,
            "seen": seen.astype(np.int32),
            "seen_idf": self.idf[seen],
            "unseen_idf": self._unseen_idf,
        }

    def __len__(self) -> int:
        return len(self._posts["ids"])

    def rarity(self, words: Sequence[str]) -> Array:
        """(words,): IDF over its maximum, so 1 for a word that no post held at training."""
        return self.idf[word_columns(words)] / self._unseen_idf

    def vectors(self, posts: Sequence[Post]) -> Matrix:
        """(posts, HASH_COLUMNS): unit TF-IDF rows, each cut to its heaviest features."""
        return self._weighted(hash_features([p.body for p in posts], [p.words for p in posts]))

    def add(self, corpus: Corpus) -> None:
        """Index more posts. One that is here already, as after an edit, loses its old tags."""
        ids = np.array([post.id for post in corpus.posts], np.int64)
        self._drop_uses(ids)
        posts = {"ids": ids, "authors": corpus.authors, "times": corpus.times}
        uses = np.array([row_indices(corpus.uses), corpus.uses.indices])
        uses = uses[:, np.array([tag not in self.ubiquitous for tag in corpus.tags], bool)[uses[1]]]
        self._extend(posts, self._weighted(corpus.features), corpus.tags, uses)

    def describe(self, descriptions: Sequence[Post]) -> None:
        """Make these the descriptions. A post's id must change with its text or its tag."""
        ids = self._posts["ids"][self._uses[0]]
        indexed = set(ids[ids < 0].tolist())
        if indexed != (current := {post.id for post in descriptions}):
            self._drop_uses(np.array(list(indexed - current)))
            before = self._posts["times"].min() - 1
            self.add(Corpus(replace(p, ts=before) for p in descriptions if p.id not in indexed))

    def _drop_uses(self, ids: Array) -> None:
        self._uses = self._uses[:, ~np.isin(self._posts["ids"], ids)[self._uses[0]]]

    def _weighted(self, counts: Matrix) -> Matrix:
        return normalize_rows(top_k_per_row(tf_idf(counts, self.idf), MAX_FEATURES))

    def _extend(
        self, posts: Mapping[str, Array], vectors: Matrix, tags: list[str], uses: Array
    ) -> None:
        if new := [tag for tag in tags if tag not in self.numbers]:
            self.numbers.update((tag, number) for number, tag in enumerate(new, len(self.tags)))
            self.tags += new
            self.names.add(new)
        self.texts.add(vectors)
        numbers = np.array([self.numbers[tag] for tag in tags], np.int32)
        self._uses = np.c_[self._uses, np.array([uses[0] + len(self), numbers[uses[1]]], np.int32)]
        self._posts = {field: np.r_[self._posts[field], posts[field]] for field in _POST_FIELDS}
        # With no tag at all there is still a column, so that padding has somewhere to point.
        self.timeline = Timeline(**self._posts, uses=self._uses, tags=max(len(self.tags), 1))


def ubiquitous_tags(corpus: Corpus) -> dict[str, float]:
    """The hashtags that most tagged posts have, whatever else they have, with that share.

    Posts that were gathered by one tag all have it. It says nothing about a draft, and a post with
    no other is as good as untagged. A channel is never one: posting there rules out the others.
    """
    totals, counts = corpus.uses.sum(axis=0), np.diff(corpus.uses.indptr)
    tagged, found = np.count_nonzero(counts), {}
    for number in np.flatnonzero(totals >= max(UBIQUITOUS_SHARE * tagged, MIN_UBIQUITOUS_USES)):
        has_it = corpus.uses[:, [number]].toarray()[:, 0] > 0
        with_others = has_it[counts > has_it]
        in_channels = any(corpus.posts[row].channel for row in np.flatnonzero(has_it))
        if with_others.sum() >= UBIQUITOUS_SHARE * len(with_others) and not in_channels:
            found[corpus.tags[number]] = float(totals[number] / tagged)
    return found


def _pack(tags: Iterable[str]) -> Array:
    return np.frombuffer("".join(f"{tag}\0" for tag in tags).encode(), np.uint8)


def _unpack(packed: Array) -> list[str]:
    return packed.tobytes().decode().split("\0")[:-1]
