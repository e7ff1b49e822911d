"""Other ways to suggest tags, as yardsticks for speed and quality. Each is trained when made."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import fugashi
import ipadic
import numpy as np
import regex
from napkinxc.models import PLT  # pyright: ignore[reportMissingImports]
from scipy.sparse import hstack
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import MultiLabelBinarizer

from tagyose.core.text.tags import fold, normalised_text, without_tags

RANKED = 5  # tags for each draft

_JAPANESE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_SEGMENTER: Any = fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} -Owakati")  # pyright: ignore[reportAttributeAccessIssue]


class Example(NamedTuple):
    text: str
    user: str = ""
    tags: Sequence[str] = ()


class Napkin:
    """napkinXC's probabilistic label tree on two threads, from TF-IDF n-grams and the author."""

    AUTHOR_WEIGHT = 0.5

    def __init__(self, posts: Sequence[Example]) -> None:
        self._words = cache(_words)
        self._labels = MultiLabelBinarizer(sparse_output=True)
        self._text = TfidfVectorizer(analyzer=self._ngrams, sublinear_tf=True, min_df=2)  # pyright: ignore[reportArgumentType]
        self._authors = CountVectorizer(analyzer=lambda user: [user])  # pyright: ignore[reportArgumentType]
        self._text.fit(post.text for post in posts)
        self._authors.fit(post.user for post in posts)
        labels: Any = self._labels.fit_transform([post.tags for post in posts])
        self._folder = TemporaryDirectory()
        self._model = PLT(self._folder.name, threads=2, liblinear_c=32, seed=1)
        self._model.fit(self._features(posts), list(labels.tolil().rows))

    def rank(self, drafts: Sequence[Example]) -> list[list[str]]:
        """Each draft's best tags, best first."""
        rows = self._model.predict(self._features(drafts), top_k=RANKED)
        return [self._labels.classes_[row].tolist() for row in rows]

    def _ngrams(self, text: str) -> list[str]:
        """Words and their pairs, and in Japanese also character trigrams."""
        body, words = self._words(text)
        starts = range(len(body) - 2) if _JAPANESE.search(body) else ()
        return [*words, *map(" ".join, pairwise(words)), *(f"c {body[i : i + 3]}" for i in starts)]

    def _features(self, posts: Sequence[Example]) -> Any:
        text = self._text.transform(post.text for post in posts)
        authors: Any = self._authors.transform(post.user for post in posts)
        return hstack([text, self.AUTHOR_WEIGHT * authors], "csr", np.float32)


class Ridge:
    """Ridge regression on character n-grams, with a bonus for a tag that the draft names."""

    MAX_POSTS = 9_000  # the newest; the kernel matrix is their square
    LENGTHS = range(9, 601)  # characters: shorter posts are dropped, and longer ones cut
    MIN_USES = 3
    NAME_BONUS = 0.3

    def __init__(self, posts: Sequence[Example]) -> None:
        posts = [post for post in posts if len(self._plain(post)) in self.LENGTHS]
        posts = posts[-self.MAX_POSTS :]
        texts = list(map(self._plain, posts))
        uses = Counter(tag for post in posts for tag in post.tags)
        self._tags = [tag for tag, count in uses.items() if count >= self.MIN_USES]
        japanese = np.mean([not text.isascii() for text in texts]) > 0.6
        self._ngrams = TfidfVectorizer(
            analyzer="char_wb",
            ngram_range=(2, 4) if japanese else (3, 5),
            sublinear_tf=True,
            min_df=2,
            dtype=np.float32,  # pyright: ignore[reportArgumentType]
        )
        targets = np.array([[tag in post.tags for tag in self._tags] for post in posts], np.float32)
        self._model = KernelRidge().fit(self._ngrams.fit_transform(texts), targets)

    def rank(self, drafts: Sequence[Example]) -> list[list[str]]:
        """Each draft's best tags, best first."""
        scores = self._model.predict(self._ngrams.transform(draft.text for draft in drafts))
        texts = [fold(draft.text) for draft in drafts]
        for column, tag in enumerate(self._tags):
            if len(tag) > 2:
                name = re.compile(rf"(?<![a-z]){re.escape(tag)}(?![a-z])")
                scores[[bool(name.search(text)) for text in texts], column] += self.NAME_BONUS
        return [[self._tags[column] for column in row[:RANKED]] for row in np.argsort(-scores)]

    def _plain(self, post: Example) -> str:
        return " ".join(without_tags(post.text).split())[: self.LENGTHS[-1]]


def _words(text: str) -> tuple[str, list[str]]:
    """The normalised text, and all its words."""
    body = normalised_text(text)
    return body, regex.findall(r"\w+", _SEGMENTER.parse(body) if _JAPANESE.search(body) else body)
