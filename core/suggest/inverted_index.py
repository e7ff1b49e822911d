"""An inverted index of texts that grows as posts arrive."""

import numpy as np
from scipy.sparse import csr_array, vstack

from ..ml.sparse import Array, Matrix, expand_ranges

MAX_POSTINGS = 1000  # read for one feature, the newest; a commoner feature says little
MERGE_RATIO = 4  # a segment absorbs the next unless it is this much larger, so there are few


class InvertedIndex:
    """Rows of a sparse matrix, held as a few CSC segments, oldest first."""

    def __init__(self) -> None:
        self._segments: list[Matrix] = []
        self._size = 0

    def add(self, vectors: Matrix) -> None:
        """Append rows, at a cost that follows their number rather than the index's size."""
        self._size += vectors.shape[0]
        while self._segments and self._segments[-1].nnz < MERGE_RATIO * vectors.nnz:
            vectors = vstack([self._segments.pop().tocsr(), vectors], "csr")
        self._segments.append(vectors.tocsc())

    def vectors(self) -> Matrix:
        """(rows, features): everything that was added."""
        return vstack([segment.tocsr() for segment in self._segments], "csr")

    def postings(self, features: Array) -> Matrix:
        """(features, rows): each feature's weight in the newest rows that hold it."""
        room, first = np.full(len(features), MAX_POSTINGS), self._size
        parts = []
        for segment in self._segments[::-1]:
            first -= segment.shape[0]
            ends = segment.indptr[features + 1]
            lengths = np.minimum(ends - segment.indptr[features], room)
            room = room - lengths
            _, places = expand_ranges(ends - lengths, ends)
            bounds = np.r_[0, lengths.cumsum()].astype(np.int32)
            arrays = segment.data[places], segment.indices[places] + first, bounds
            parts.append(csr_array(arrays, shape=(len(features), self._size)))
        return sum(parts[1:], parts[0])
