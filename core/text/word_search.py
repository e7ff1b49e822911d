"""Finding plain words in posts, however their letters were typed."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import cache

import regex

from .tags import fold

_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]"  # of scripts that put spaces between words
_BETWEEN_WORDS = r"[\s\-_・]*"
# Letters that people type in one form throughout. `ss` ends a run, since it may have been `ß`.
_RUN = regex.compile(
    r"(?:(?!s?(?<=s)s)[a-z0-9])+|"
    r"[\p{Han}\p{Hiragana}]+|[\p{Katakana}ー]+|[\p{Cyrillic}\p{Greek}\p{Hangul}]+|\S"
)
_FULL_AND_HALF_WIDTH = range(0xFF01, 0xFFA0)


def whole_words(words: str) -> Callable[[str], object]:
    """A test of whether folded text says the words: `art` is not in `start`.

    Spaces and hyphens are alike and may be left out, as in `data jam`, `data-jam` and `datajam`.
    """
    pieces = regex.split(r"[\s\-_・]+", words.strip(" -_・")) if words.strip(" -_・") else [words]
    before = rf"(?<!{_LETTER})" if regex.match(_LETTER, pieces[0]) else ""
    after = rf"(?!{_LETTER})" if regex.match(_LETTER, pieces[-1][-1:]) else ""
    return regex.compile(before + _BETWEEN_WORDS.join(map(regex.escape, pieces)) + after).search


def fragments(words: str) -> list[str]:
    """Strings of which the raw text of any post that says the words holds at least one.

    Only ASCII letter case is left to the caller. The first is a part of the words themselves, and
    the others are its first letter in other widths and cases.
    """
    run = max(_RUN.findall(words), key=lambda run: len(run.encode()))
    first = unicodedata.normalize("NFD", run)[0]  # half-width kana keep their voicing mark apart
    others = {*_other_widths()[first], *({run[0].upper()} if not run.isascii() else ())}
    return [run, *sorted(others - {run[0]})]


@cache
def _other_widths() -> defaultdict[str, list[str]]:
    forms = defaultdict(list)
    for letter in map(chr, _FULL_AND_HALF_WIDTH):
        forms[fold(letter)].append(letter)
    return forms
