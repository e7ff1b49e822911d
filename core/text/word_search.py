"""Finding plain words in posts, however their letters were typed."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from .tags import fold

_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]"  # of scripts that put spaces between words
_BETWEEN_WORDS = r"[\s\-_・]*"
# Letters that people type in one form throughout. `ss` ends a run, since it may have been `ß`.
_RUN = regex.compile(
    r"(?:(?!s?(?<=s)s)[a-z0-9])+|"
    r"[\p{Han}\p{Hiragana}]+|[\p{Katakana}ー]+|[\p{Cyrillic}\p{Greek}\p{Hangul}]+|\S"
)
_FULL_AND_HALF_WIDTH = range(0xFF01, 0xFFA0)


def whole_words(
    words: str, with_year: bool = False, with_gap: bool = False
) -> Callable[[str], regex.Match[str] | None]:
    """A search of folded text for the words, singular or plural: `art` is not in `start`.

    Spaces and hyphens are alike and may be left out, as in `data jam`, `data-jam` and `datajam`.
    `with_year` also finds `datajam2024`, and `with_gap` also `data spring jam`.
    """
    pieces = regex.split(r"[\s\-_・]+", _singular(words.strip(" -_・") or words))
    before = rf"(?<!{_LETTER})" if regex.match(_LETTER, pieces[0]) else ""
    year = r"(?:(?:20)?\d\d)?" if with_year and not pieces[-1][-1:].isdigit() else ""
    after = rf"s?{year}(?!{_LETTER})" if regex.match(_LETTER, pieces[-1][-1:]) else ""
    *first, last = map(regex.escape, pieces)
    gap = r"(?:(?<= )\w{4,20} )?" if with_gap and first else ""
    return regex.compile(before + _BETWEEN_WORDS.join([*first, gap + last]) + after).search


def fragments(words: str) -> list[str]:
    """Strings of which the raw text of any post that says the words holds at least one.

    Only ASCII letter case is left to the caller. The first is a part of the words themselves, and
    the others are its first letter in other widths and cases, and its accents typed apart.
    """
    run = max(_RUN.findall(_singular(words)), key=lambda run: len(run.encode()))
    decomposed = unicodedata.normalize("NFD", run)
    first = decomposed[0]  # half-width kana keep their voicing mark apart
    others = {*_other_widths()[first], *({run[0].upper()} if not run.isascii() else ())}
    others.update(filter(unicodedata.combining, decomposed))
    return [run, *sorted(others - {run[0]})]


def texts_holding(texts: Sequence[str], words: Sequence[str]) -> NDArray[np.bool_]:
    """Which lower-case words each text has anywhere in it: shape (texts, words).

    One scan of the joined texts for each word is far quicker than a test of each pair.
    """
    encoded = [text.encode("utf-8", "replace") for text in texts]
    joined, ends = b"\n".join(encoded).lower(), np.cumsum([len(each) + 1 for each in encoded])
    held = np.zeros((len(texts), len(words)), bool)
    for column, word in enumerate(words):
        gaps = np.fromiter(map(len, joined.split(needle := word.encode())), np.int64)[:-1]
        held[ends.searchsorted((gaps + len(needle)).cumsum()), column] = True
    return held


def _singular(words: str) -> str:
    """`news` and `status` are no plurals, and short words are more often initials."""
    return regex.sub(r"(?<=[a-z]{3})(?<!s|u|i|new)s$", "", words)


@cache
def _other_widths() -> defaultdict[str, list[str]]:
    forms = defaultdict(list)
    for letter in map(chr, _FULL_AND_HALF_WIDTH):
        forms[fold(letter)].append(letter)
    return forms
