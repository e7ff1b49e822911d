"""Finds many words at once in a long text."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

_CODE_POINTS = 0x110000
_SLOTS = 1_000_003  # of a hash table; a prime
_SHARED = -1  # in a slot to which several keys hash
_CHUNK = 1 << 20  # start positions searched together, which bounds the memory


def find_words(
    text: str, words: Sequence[str], may_start: NDArray[np.bool_] | None = None
) -> NDArray[np.int64]:
    """Every occurrence, overlapping ones too, as rows of `(word index, start, end)`: shape (n, 3).

    The rows are ordered by end, then start. An empty word is never found. This walks a trie from
    all start positions in step, so the Python loop runs once for each level of the trie.
    `may_start` has a value for each character, and limits those positions.
    """
    edges: dict[int, int] = {}  # node * _CODE_POINTS + character -> child; the root is node 0
    last_nodes = np.zeros(len(words), np.int64)
    for index, word in enumerate(words):
        node = 0
        for character in word:
            node = edges.setdefault(node * _CODE_POINTS + ord(character), len(edges) + 1)
        last_nodes[index] = node
    found = [np.zeros((0, 3), np.int64)]
    if not edges:
        return found[0]
    keys, children = np.array(sorted(edges.items()), np.int64).T.copy()
    child_of = _lookup(keys, children)
    by_node = np.argsort(last_nodes, kind="stable")
    bounds = np.searchsorted(last_nodes[by_node], np.arange(len(edges) + 2))
    words_ending = np.diff(bounds)  # at each node; several where a word is listed twice

    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    is_initial = np.zeros(_CODE_POINTS, bool)
    is_initial[keys[keys < _CODE_POINTS]] = True
    for offset in range(0, len(points), _CHUNK):
        starts = offset + np.flatnonzero(is_initial[points[offset : offset + _CHUNK]])
        starts = starts if may_start is None else starts[may_start[starts]]
        nodes, length = np.zeros(len(starts), np.int64), 0
        while len(starts):
            inside = np.searchsorted(starts, len(points) - length)
            wanted = nodes[:inside] * _CODE_POINTS + points[starts[:inside] + length]
            nodes = child_of(wanted)
            followed = np.flatnonzero(nodes)
            starts, nodes, length = starts[followed], nodes[followed], length + 1
            counts = words_ending[nodes]
            for copy in range(counts.max(initial=0)):
                hits = np.flatnonzero(counts > copy)
                indices = by_node[bounds[nodes[hits]] + copy]
                found.append(np.c_[indices, starts[hits], starts[hits] + length])
    matches = np.concatenate(found)
    return matches[np.lexsort((matches[:, 1], matches[:, 2]))]


def _lookup(
    keys: NDArray[np.int64], values: NDArray[np.int64]
) -> Callable[[NDArray[np.int64]], NDArray[np.int64]]:
    """A vectorised `dict.get` with a default of 0, for sorted keys.

    A hash table gives each key's place. Binary search, which is far slower, settles its collisions.
    """
    slots = keys % _SLOTS
    table = np.zeros(_SLOTS, np.int32)
    table[slots] = np.where(np.bincount(slots)[slots] > 1, _SHARED, np.arange(len(keys)))

    def get(wanted: NDArray[np.int64]) -> NDArray[np.int64]:
        places = table[wanted % _SLOTS]
        shared = np.flatnonzero(places == _SHARED)
        places[shared] = np.searchsorted(keys, wanted[shared]).clip(max=len(keys) - 1)
        return values[places] * (keys[places] == wanted)

    return get
