"""Tags whose own name is in a draft, and names that the draft offers for a new tag."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import regex

from ..ml.sparse import Array
from ..text.stopwords import STOPWORDS
from ..text.tags import prose, tag_key, typed_tags

MAX_PHRASE_LENGTH = 5  # in pieces: `vote early day 2020` is four
MAX_NEW_TAG_LENGTH = 24
OPENING = 600  # characters; a subject is named early, and the rest would only cost time

_PIECE = regex.compile(
    r"[\p{Latin}]+(?:\+\+)?|\d+|[\p{Katakana}ー]+|[\p{Han}々]+|\p{Hiragana}+|\p{L}+"
)
_LATIN_NAME = r"[A-Za-z][A-Za-z0-9]*(?:[._-][A-Za-z0-9]+)*(?:\+\+)?"
_NOUN = regex.compile(rf"{_LATIN_NAME}|[\p{{Katakana}}ー]{{2,}}|[\p{{Han}}々]{{2,}}")
_VERSION = regex.compile(r"(?<=\p{L}{3})v?[\d.]+$")
_NOT_IN_NAME = regex.compile(r"[^\p{L}\p{M}\p{N}+]")


@dataclass(frozen=True)
class NewTagCandidate:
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
        self.names: list[str] = []
        self._whole: defaultdict[str, list[int]] = defaultdict(list)
        self._by_gram: defaultdict[str, list[int]] = defaultdict(list)
        self._sizes = np.zeros(0)

    def add(self, tags: list[str]) -> None:
        sizes = []
        for number, name in enumerate(map(strip_separators, tags), len(self.names)):
            self.names.append(name)
            self._whole[name].append(number)
            sizes.append(len(pieces := name_ngrams(name)))
            for gram in pieces:
                self._by_gram[gram].append(number)
        self._sizes = np.r_[self._sizes, sizes]

    def stated(self, body: str) -> dict[int, tuple[int, int]]:
        """The tags that the draft spells out, with the range of pieces where it first does."""
        pieces = _PIECE.findall(body[:OPENING])
        found: dict[int, tuple[int, int]] = {}
        for start in range(len(pieces)):
            phrase = ""
            for end, piece in enumerate(pieces[start : start + MAX_PHRASE_LENGTH], start + 1):
                phrase += piece
                for tag in self._whole.get(phrase, ()):
                    found.setdefault(tag, (start, end))
        return found

    def overlap(self, body: str) -> tuple[Array, Array]:
        """For every tag, how many of its name's n-grams are in the draft, and what share."""
        holders = (
            self._by_gram.get(gram, ()) for gram in name_ngrams(strip_separators(body[:OPENING]))
        )
        shared = np.bincount(np.fromiter(chain(*holders), np.int32), minlength=len(self.names))
        return shared, shared / np.maximum(self._sizes, 1)


def new_tag_candidates(text: str) -> dict[str, NewTagCandidate]:
    """Nouns and pairs of nouns, by the key that each would have as a tag."""
    found: dict[str, NewTagCandidate] = {}
    for candidate in _noun_phrases(unicodedata.normalize("NFKC", prose(text))[:OPENING]):
        tag = tag_key(candidate.spelling)
        if (
            1 < len(tag) <= MAX_NEW_TAG_LENGTH
            and tag not in STOPWORDS
            and typed_tags(f"#{tag}") == [tag]
        ):
            found.setdefault(tag, candidate)
    return found


def _noun_phrases(text: str) -> Iterator[NewTagCandidate]:
    nouns = list(_NOUN.finditer(text))
    joins = [
        after.start() == noun.end()
        or (
            text[noun.end() : after.start()] == " "
            and noun[0][0].isupper()
            and after[0][0].isupper()
        )
        for noun, after in pairwise(nouns)
    ]
    for number, noun in enumerate(nouns):
        place, joinable = noun.start() / len(text), any(joins[max(number - 1, 0) : number + 1])
        yield NewTagCandidate(strip_separators(noun[0]), place, 1, joinable)
        yield NewTagCandidate(strip_separators(_VERSION.sub("", noun[0])), place, 1, joinable)
        if any(joins[number : number + 1]):
            yield NewTagCandidate(strip_separators(noun[0] + nouns[number + 1][0]), place, 2, False)


def name_ngrams(name: str) -> set[str]:
    """Trigrams of letters and bigrams of kana or kanji, which say about as much."""
    return {
        gram[:2] if gram[0] >= "ぁ" else gram
        for gram in (name[start : start + 3] for start in range(len(name) - 1))
        if len(gram) == 3 or gram[0] >= "ぁ"
    }
