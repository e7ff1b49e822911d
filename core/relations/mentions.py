"""Where posts spell out a name in their own words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..ml.sparse import Array, Matrix, matrix
from ..text.matching import find_words
from .name_forms import plain

MAX_CHARACTERS = 5_000_000  # searched at a time; each takes about 25 bytes meanwhile
_END_OF_TEXT = "\0"
_FIRST_CJK = 0x3000


class Matches(NamedTuple):
    """Each field is (matches,)."""

    text: Array  # an index into the texts
    name: Array  # an index into the names
    start: Array  # within that text
    end: Array


def find_names(texts: Sequence[str], names: Sequence[str]) -> Matches:
    """Every place where a folded text holds a `plain` name, overlapping ones too.

    Separators are ignored (Next.js names #nextjs) but words stay whole (`ago` is not #go).
    """
    if len(texts) > 1 and sum(map(len, texts)) > MAX_CHARACTERS:
        half = len(texts) // 2
        first, rest = find_names(texts[:half], names), find_names(texts[half:], names)
        return Matches(
            *map(np.hstack, zip(first, rest._replace(text=rest.text + half), strict=True))
        )
    points = np.frombuffer(
        _END_OF_TEXT.join([*texts, ""]).encode("utf-32-le", "replace"), np.uint32
    )
    kept = _is_letter(points) | (points == ord(_END_OF_TEXT))
    places = np.flatnonzero(kept).astype(np.int32)
    edges = _word_edges(points, kept)
    letters = points[kept].tobytes().decode("utf-32-le")
    name, start, end = find_words(letters, names, may_start=edges[places]).T
    start, end = places[start], places[end - 1] + 1
    whole = edges[end]
    offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
    text = np.searchsorted(offsets, start[whole], side="right") - 1
    return Matches(text, name[whole], start[whole] - offsets[text], end[whole] - offsets[text])


def find_mentions(bodies: Sequence[str], tags: Sequence[str]) -> Matrix:
    """(posts, tags): 1 where the post's words hold the tag's name."""
    found = find_names(bodies, [plain(tag) for tag in tags])
    return matrix(found.text, found.name, (len(bodies), len(tags))).sign()


def _is_letter(points: Array) -> Array:
    """Whether `plain` keeps each code point. It is asked once for each that occurs."""
    present = np.flatnonzero(np.bincount(points))
    table = np.zeros(present.max(initial=0) + 1, bool)
    table[present] = [bool(plain(chr(point))) for point in present]
    return table[points]


def _word_edges(points: Array, letters: Array) -> Array:
    """(points + 1,): whether a word may begin or end before each code point."""
    # Kanji and hiragana show no edges between words, so a name may start anywhere among them.
    script = np.zeros(len(points), np.int8)
    script[letters & (points > ord("9")) & (points < _FIRST_CJK)] = 1
    script[(points >= ord("0")) & (points <= ord("9"))] = 2
    script[letters & (points >= ord("ァ")) & (points <= ord("ー"))] = 3
    return np.r_[True, (script[1:] != script[:-1]) | (script[1:] == 0), True]
