"""Where posts spell out a tag's name in their own words, and where they set two names apart."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..ml.sparse import Array, Matrix, matrix
from ..text.matching import find_words
from .name_forms import plain

_VERSUS = ("vs", "versus", "対")
# These join names in every other sentence, so they count only in a post that compares.
_JOINERS = ("or", "and", "to", "with", "と", "か", "から", "より")
_COMPARES = re.compile(
    "比較|比べ|違い|移行|乗り換|どっち|どちら|compar|migrat|switch|better|differen"
)
_END_OF_POST = "\n"


@dataclass(frozen=True)
class Mentions:
    named: Matrix  # posts x tags: 1 where the post's words hold the name
    contrasted: Matrix  # tags x tags, symmetric: times written as "A vs B" or "AからBへ移行"


def find_mentions(bodies: Sequence[str], tags: Sequence[str]) -> Mentions:
    """Separators are ignored (Next.js names #nextjs) but words stay whole (`ago` is not #go)."""
    text, posts, edges = _squashed(bodies)
    patterns = [*(plain(tag) for tag in tags), *_VERSUS, *_JOINERS]
    matches = find_words(text, patterns)
    matches = matches[edges[matches[:, 1]] & edges[matches[:, 2]]]
    names, joiners = matches[matches[:, 0] < len(tags)], matches[matches[:, 0] >= len(tags)]

    joiners = joiners[np.isin(joiners[:, 1], names[:, 2]) & np.isin(joiners[:, 2], names[:, 1])]
    spans = [
        (start, end)
        for pattern, start, end in joiners.tolist()
        if patterns[pattern] in _VERSUS or _COMPARES.search(bodies[int(posts[start])])
    ]
    pairs = np.array(_either_side(spans, names), np.int64).reshape(-1, 2)
    contrasted = matrix(pairs[:, 0], pairs[:, 1], (len(tags), len(tags)))
    named = matrix(posts[names[:, 1]], names[:, 0], (len(bodies), len(tags)))
    return Mentions(named.sign(), contrasted + contrasted.T)


def _squashed(bodies: Sequence[str]) -> tuple[str, Array, Array]:
    """One text without separators, the post of each character, and where words begin or end."""
    joined = _END_OF_POST.join(bodies) + _END_OF_POST
    points = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32)
    present = np.flatnonzero(np.bincount(points))
    wanted = np.zeros(present[-1] + 1, bool)
    wanted[present] = [chr(point) == _END_OF_POST or bool(plain(chr(point))) for point in present]
    kept = wanted[points]
    # Kanji and hiragana show no edges between words, so a name may start anywhere among them.
    script = np.zeros(len(points), np.int8)
    script[kept & (points > ord("9")) & (points < 0x3000)] = 1
    script[kept & (points >= ord("0")) & (points <= ord("9"))] = 2
    script[kept & (points >= ord("ァ")) & (points <= ord("ー"))] = 3
    edges = np.r_[True, (script[1:] != script[:-1]) | (script[1:] == 0)]
    posts = np.repeat(np.arange(len(bodies), dtype=np.int32), [len(each) + 1 for each in bodies])
    text = points[kept].tobytes().decode("utf-32-le")
    return text, posts[kept[: len(posts)]], np.r_[edges[kept], True]


def _either_side(spans: Sequence[tuple[int, int]], names: Array) -> list[tuple[int, int]]:
    """The names that end where a span starts, each with the names that start where it ends."""
    near = names[np.isin(names[:, 1:], np.array(spans, np.int64)).any(axis=1)]
    ending, starting = defaultdict(list), defaultdict(list)
    for tag, start, end in near.tolist():
        starting[start].append(tag)
        ending[end].append(tag)
    return [(a, b) for start, end in spans for a in ending[start] for b in starting[end] if a != b]
