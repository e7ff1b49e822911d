"""An inverted index of texts that grows as posts arrive."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import vstack

from ..ml.sparse import Array, Matrix, expand_ranges

MAX_POSTINGS = 60_000  # for one draft; the commonest features, which say least, are cut first
MERGE_RATIO = 4  # a segment absorbs the next unless it is this much larger, so there are few


@dataclass(frozen=True)
class Matches:
    """Each time that a stored text shares a feature with the draft."""

    features: Array  # by position in the draft's vector
    rows: Array
    values: Array  # the feature's weight in the stored text


@dataclass(frozen=True)
class _Segment:
    first: int
    by_row: Matrix
    by_feature: Matrix


class InvertedIndex:
    def __init__(self) -> None:
        self._segments: list[_Segment] = []
        self._size = 0

    def add(self, vectors: Matrix) -> None:
        """Append rows, at a cost that follows their number rather than the index's size."""
        first, self._size = self._size, self._size + vectors.shape[0]
        while self._segments and self._segments[-1].by_row.nnz < MERGE_RATIO * vectors.nnz:
            last = self._segments.pop()
            first, vectors = last.first, vstack([last.by_row, vectors], "csr")
        self._segments.append(_Segment(first, vectors, vectors.tocsc()))

    def vectors(self) -> Matrix:
        return vstack([segment.by_row for segment in self._segments], "csr")

    def matches(self, features: Array) -> Matches:
        """The newest rows that hold each feature."""
        ranges = [
            (s.by_feature.indptr[features], s.by_feature.indptr[features + 1])
            for s in self._segments
        ]
        room = np.full(len(features), _fair_share(np.diff(ranges, axis=1).sum(axis=(0, 1))))
        found = []
        for segment, (starts, ends) in zip(self._segments[::-1], ranges[::-1], strict=True):
            starts = np.maximum(starts, ends - room)
            room = room - (ends - starts)
            owners, places = expand_ranges(starts, ends)
            postings = segment.by_feature
            found.append((owners, postings.indices[places] + segment.first, postings.data[places]))
        return Matches(*map(np.concatenate, zip(*found, strict=True)))

    def similarity(self, rows: Array) -> Array:
        """(rows, rows): the cosine similarity of every pair among a few rows."""
        found = []
        for segment in self._segments:
            texts, own = segment.by_row, rows - segment.first
            chosen = np.flatnonzero((own >= 0) & (own < texts.shape[0]))
            owners, places = expand_ranges(texts.indptr[own[chosen]], texts.indptr[own[chosen] + 1])
            found.append((chosen[owners], texts.indices[places], texts.data[places]))
        owners, features, values = map(np.concatenate, zip(*found, strict=True))
        _, columns, holders = np.unique(features, return_inverse=True, return_counts=True)
        shared = (holders > 1)[columns]
        dense = np.zeros((len(rows), np.count_nonzero(holders > 1)), np.float32)
        dense[owners[shared], (np.cumsum(holders > 1) - 1)[columns[shared]]] = values[shared]
        cosines = dense @ dense.T
        np.fill_diagonal(cosines, 1)
        return cosines


def _fair_share(lengths: Array) -> int:
    """The largest cap on each feature's postings that keeps their sum within the budget."""
    ordered = np.sort(lengths)
    caps = (MAX_POSTINGS - (np.cumsum(ordered) - ordered)) // np.arange(len(ordered), 0, -1)
    return int(caps.max(initial=0))
