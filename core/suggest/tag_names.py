"""Tags whose name is in a draft: whole, in part, or as another name for the same thing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from ..ml.sparse import Matrix, with_values
from ..relations.lexicon import Lexicon, lookup_form
from ..text.keywords import is_distinctive
from ..text.stemming import stem
from ..text.stopwords import STOPWORDS
from ..text.vectorizer import hash_ngrams

MAX_PHRASE_LENGTH = 5  # in pieces: `vote early day 2020` is four
FULL_NAME_NGRAMS = 6  # a name with fewer is too easily found by accident
PREFIX_LENGTH = 4  # letters, by which most words are seen to begin no name
OPENING = 600  # characters; a subject is named early, and the rest would only cost time

_PIECE = regex.compile(
    r"[\p{Latin}]+(?:\+\+)?|\d+|[\p{Katakana}ー]+|[\p{Han}々]+|\p{Hiragana}+|\p{L}+"
)
_NO_SUBJECT = regex.compile(r"[\d\p{Hiragana}]")
_NOT_IN_NAME = regex.compile(r"[^\p{L}\p{M}\p{N}+]+")

Span = tuple[int, int]  # a range of a draft's pieces


class NamePart(NamedTuple):
    """A word of a draft that is a word of a tag's name too, perhaps inflected."""

    word: str  # as the draft has it
    tag: int
    names: int  # that have the word


def strip_separators(text: str) -> str:
    """`Next.js`, `next-js` and `next js` as one."""
    return _NOT_IN_NAME.sub("", text)


def aliases(tags: Iterable[str], lexicon: Lexicon) -> list[tuple[str, str]]:
    """(alias, tag): the other names that the lexicon has for what each tag names."""
    return [
        (alias, tag)
        for tag in tags
        for entry in lexicon.named(lookup_form(tag))
        if not entry.is_side
        for alias in sorted(entry.names - {lookup_form(tag)})
    ]


class PhraseIndex:
    """Finds names in a text, however it spaces them, but never inside a longer word."""

    def __init__(self) -> None:
        self._tags: defaultdict[str, list[int]] = defaultdict(list)
        self._prefixes: set[str] = set()

    def add(self, name: str, tag: int) -> None:
        """`name` is without separators."""
        self._tags[name].append(tag)
        self._prefixes.update(name[:end] for end in range(1, PREFIX_LENGTH + 1))

    def find(self, pieces: Sequence[str]) -> dict[int, Span]:
        """Where each tag's name first occurs."""
        found: dict[int, Span] = {}
        for start in range(len(pieces)):
            phrase = ""
            for end, piece in enumerate(pieces[start : start + MAX_PHRASE_LENGTH], start + 1):
                phrase += piece
                if phrase[:PREFIX_LENGTH] not in self._prefixes:
                    break
                for tag in self._tags.get(phrase, ()):
                    found.setdefault(tag, (start, end))
        return found


class NameIndex:
    """The names of tags, which are numbered in the order of adding."""

    def __init__(self) -> None:
        self.names: list[str] = []  # without separators
        self.whole, self.aliases = PhraseIndex(), PhraseIndex()
        # By prefix, since stemming every name would slow the first answer.
        self._parts: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        self._index_ngrams()

    def add(self, tags: list[str]) -> None:
        for number, tag in enumerate(tags, len(self.names)):
            self.names.append(name := strip_separators(tag))
            self.whole.add(name, number)
            for word in subject_words(pieces(tag)):
                self._parts[_prefix(word)].append((word, number))
        self._index_ngrams()

    def parts(self, pieces: Iterable[str]) -> Iterator[NamePart]:
        """`patch` is a part of #patches-for-review, and `plugin` all of #plugins."""
        known = (word for word in subject_words(pieces) if _prefix(word) in self._parts)
        for root, word in {stem(word): word for word in known}.items():
            alike = {tag for part, tag in self._parts[_prefix(word)] if stem(part) == root}
            yield from (NamePart(word, tag, len(alike)) for tag in alike)

    def overlap(self, texts: Sequence[str]) -> Matrix:
        """(texts, tags): from 0 to 1, how much of each name is in each text without separators."""
        shared = _ngrams(texts) @ self._by_ngram
        share = shared.data / self._sizes[shared.indices]
        return with_values(shared, share**2 * np.minimum(shared.data / FULL_NAME_NGRAMS, 1))

    def _index_ngrams(self) -> None:
        ngrams = _ngrams(self.names or [""])
        self._by_ngram, self._sizes = ngrams.T.tocsr(), np.diff(ngrams.indptr)


def pieces(folded: str) -> list[str]:
    """The runs of one script, and of digits, in the opening of a text."""
    return _PIECE.findall(folded[:OPENING])


def subject_words(pieces: Iterable[str]) -> list[str]:
    """The pieces that can tell a subject, each once."""
    return [
        word
        for word in dict.fromkeys(pieces)
        if len(word) > 1
        and word not in STOPWORDS
        and is_distinctive(word)
        and not _NO_SUBJECT.match(word)
    ]


def _prefix(word: str) -> str:
    return word.rstrip("sー")[:PREFIX_LENGTH]


def _ngrams(texts: Sequence[str]) -> Matrix:
    return hash_ngrams(texts, spaced=[3], unspaced=[2]).sign()
