"""The post index: each post's vector, author, time and tags. It holds no text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ..corpus import Corpus, Post
from ..ml.sparse import Array, Matrix, normalize_rows, row_indices, top_k_per_row
from ..relations.lexicon import Lexicon
from ..text.vectorizer import HASH_COLUMNS, hash_features, smoothed_idf, tf_idf, word_columns
from ..text.word_frequencies import general_frequencies
from .inverted_index import InvertedIndex
from .tag_names import NameIndex, aliases
from .timeline import Timeline

MAX_FEATURES = 192  # of one text: about a paragraph's worth
CONTENT_WORD_SHARE = 0.5  # of running text; the analyser drops the rest

UBIQUITOUS_SHARE, MIN_UBIQUITOUS_USES = 0.6, 20  # of tagged posts, and a floor against chance

_POST_FIELDS = ("ids", "authors", "times")


class PostIndex:
    """Grows as posts arrive, with no training. Threads may share it only while it does not.

    A channel's description is indexed as a post with a negative id, before all others.
    """

    def __init__(
        self, idf: Array, general: Array, post_length: float, ubiquitous: Mapping[str, float]
    ) -> None:
        self.general = general  # see `general_frequencies`
        self.post_length = post_length  # the mean, in words of running text
        self.ubiquitous = ubiquitous  # such tags are not indexed; see `ubiquitous_tags`
        self.idf, self._unseen_idf = idf, idf.max()
        self.tags: list[str] = []
        self.numbers: dict[str, int] = {}
        self.names = NameIndex()
        self._aliases: list[tuple[str, str]] = []
        self.texts = InvertedIndex()
        self._posts = {field: np.zeros(0, np.int64) for field in _POST_FIELDS}
        self._uses = np.zeros((2, 0), np.int32)  # (2, uses): post rows and tag numbers
        self.timeline: Timeline

    @classmethod
    def of(cls, corpus: Corpus) -> "PostIndex":
        words = sum(len(set(post.words)) for post in corpus.posts) / max(len(corpus), 1)
        idf, length = smoothed_idf(corpus.features), words / CONTENT_WORD_SHARE
        index = cls(idf, general_frequencies(), length, ubiquitous_tags(corpus))
        index.add(corpus)
        return index

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "PostIndex":
        idf = np.full(HASH_COLUMNS, arrays["unseen_idf"], np.float32)
        idf[arrays["seen"]] = arrays["seen_idf"]
        parts = arrays["values"].astype(np.float32), arrays["columns"], arrays["ends"]
        vectors = csr_array(parts, shape=(len(arrays["ids"]), HASH_COLUMNS))
        shares = arrays["ubiquitous shares"].tolist()
        general = np.zeros(HASH_COLUMNS, np.float32)
        general[arrays["listed"]] = arrays["listed frequencies"]
        ubiquitous = dict(zip(_unpack(arrays["ubiquitous"]), shares, strict=True))
        index = cls(idf, general, float(arrays["post length"]), ubiquitous)
        index._extend(arrays, vectors, _unpack(arrays["tags"]), arrays["uses"])
        index._add_aliases(zip(_unpack(arrays["aliases"]), _unpack(arrays["aliased"]), strict=True))
        return index

    def to_arrays(self) -> dict[str, Array]:
        vectors, seen = self.texts.vectors(), np.flatnonzero(self.idf < self._unseen_idf)
        return self._posts | {
            "uses": self._uses,
            "tags": _pack(self.tags),
            "aliases": _pack(alias for alias, _ in self._aliases),
            "aliased": _pack(tag for _, tag in self._aliases),
            "ubiquitous": _pack(self.ubiquitous),
            "ubiquitous shares": np.array(list(self.ubiquitous.values())),
            "values": vectors.data.astype(np.float16),
            "columns": vectors.indices,
            "ends": vectors.indptr,
            "listed": np.flatnonzero(self.general).astype(np.int32),
            "listed frequencies": self.general[self.general > 0],
            "post length": np.array(self.post_length),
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

    def learn_aliases(self, lexicon: Lexicon) -> None:
        """Let the tags that are indexed by now be found by their other names too."""
        self._add_aliases(aliases(self.tags, lexicon))

    def _add_aliases(self, found: Iterable[tuple[str, str]]) -> None:
        for alias, tag in found:
            self._aliases.append((alias, tag))
            self.names.aliases.add(alias, self.numbers[tag])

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
