"""Tags whose own name is in a draft, and names that the draft offers for a new tag."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from ..ml.sparse import Matrix, with_values
from ..text.stopwords import STOPWORDS
from ..text.tags import prose, tag_key, typed_tags
from ..text.vectorizer import hash_ngrams

MAX_PHRASE_LENGTH = 5  # in pieces: `vote early day 2020` is four
MAX_NEW_TAG_LENGTH = 24
FULL_NAME_NGRAMS = 6  # a name with fewer is too easily found by accident
PREFIX_LENGTH = 4  # letters, by which most phrases are seen to begin no name
OPENING = 600  # characters; a subject is named early, and the rest would only cost time

_PIECE = regex.compile(
    r"[\p{Latin}]+(?:\+\+)?|\d+|[\p{Katakana}ー]+|[\p{Han}々]+|\p{Hiragana}+|\p{L}+"
)
_LATIN_NAME = r"[A-Za-z][A-Za-z0-9]*(?:[._-][A-Za-z0-9]+)*(?:\+\+)?"
_NOUN = regex.compile(rf"{_LATIN_NAME}|[\p{{Katakana}}ー]{{2,}}|[\p{{Han}}々]{{2,}}")
_VERSION = regex.compile(r"(?<=\p{L}{3})v?[\d.]+$")
_NOT_IN_NAME = regex.compile(r"[^\p{L}\p{M}\p{N}+]+")


class NewTagCandidate(NamedTuple):
    """A name in the draft that could become a tag."""

    spelling: str
    place: float  # 0 at the start of the draft, 1 at its end
    parts: int
    joinable: bool  # it touches another noun, so it may be only part of a name


def strip_separators(text: str) -> str:
    """`Next.js`, `next-js` and `next js` as one."""
    return _NOT_IN_NAME.sub("", text)


class NameIndex:
    """The names of tags, which are numbered in the order of adding."""

    def __init__(self) -> None:
        self.names: list[str] = []  # without separators
        self._whole: defaultdict[str, list[int]] = defaultdict(list)
        self._prefixes: set[str] = set()
        self._index_ngrams()

    def add(self, tags: list[str]) -> None:
        for number, name in enumerate(map(strip_separators, tags), len(self.names)):
            self.names.append(name)
            self._whole[name].append(number)
            self._prefixes.update(name[:end] for end in range(1, PREFIX_LENGTH + 1))
        self._index_ngrams()

    def stated(self, body: str) -> dict[int, tuple[int, int]]:
        """The tags that the draft spells out, with the range of pieces where it first does."""
        pieces = _PIECE.findall(body[:OPENING])
        found: dict[int, tuple[int, int]] = {}
        for start in range(len(pieces)):
            phrase = ""
            for end, piece in enumerate(pieces[start : start + MAX_PHRASE_LENGTH], start + 1):
                phrase += piece
                if phrase[:PREFIX_LENGTH] not in self._prefixes:
                    break
                for tag in self._whole.get(phrase, ()):
                    found.setdefault(tag, (start, end))
        return found

    def overlap(self, texts: Sequence[str]) -> Matrix:
        """(texts, tags): from 0 to 1, how much of each name is in each text without separators."""
        shared = _ngrams(texts) @ self._by_ngram
        share = shared.data / self._sizes[shared.indices]
        return with_values(shared, share**2 * np.minimum(shared.data / FULL_NAME_NGRAMS, 1))

    def _index_ngrams(self) -> None:
        ngrams = _ngrams(self.names or [""])
        self._by_ngram, self._sizes = ngrams.T.tocsr(), np.diff(ngrams.indptr)


def new_tag_candidates(text: str) -> dict[str, NewTagCandidate]:
    """Nouns and pairs of nouns, by the key that each would have as a tag."""
    text = unicodedata.normalize("NFKC", prose(text[: 2 * OPENING]))[:OPENING]
    nouns = [(noun[0], *noun.span()) for noun in _NOUN.finditer(text)]
    joins = [
        start == end or (noun[0].isupper() and after[0].isupper() and text[end:start] == " ")
        for (noun, _, end), (after, start, _) in pairwise(nouns)
    ]
    joins.append(False)
    found: dict[str, NewTagCandidate] = {}
    for number, (noun, start, _) in enumerate(nouns):
        place, joinable = start / len(text), joins[number - 1] or joins[number]
        for tag, spelling in _as_tags(noun):
            found.setdefault(tag, NewTagCandidate(spelling, place, 1, joinable))
        for tag, spelling in _as_tags(noun + nouns[number + 1][0])[:1] if joins[number] else ():
            found.setdefault(tag, NewTagCandidate(spelling, place, 2, False))
    return found


def without_version(name: str) -> str:
    return _VERSION.sub("", name)


@lru_cache(maxsize=1 << 14)
def _as_tags(noun: str) -> list[tuple[str, str]]:
    """(key, spelling) of the tags that a noun could be: whole, and without its version."""
    spellings = dict.fromkeys(map(strip_separators, (noun, without_version(noun))))
    return [
        (tag, spelling)
        for spelling in spellings
        if 1 < len(tag := tag_key(spelling)) <= MAX_NEW_TAG_LENGTH
        and tag not in STOPWORDS
        and (tag.isalpha() or typed_tags(f"#{tag}") == [tag])
    ]


def _ngrams(texts: Sequence[str]) -> Matrix:
    return hash_ngrams(texts, spaced=[3], unspaced=[2]).sign()
