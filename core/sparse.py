"""Operations on the sparse matrices that hold posts, tags and words."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import numpy as np
from scipy import sparse

Array: TypeAlias = np.ndarray[Any, Any]
Matrix: TypeAlias = Any  # a `scipy.sparse.csr_array`, whose operators pyright cannot follow
T = TypeVar("T", bound=Hashable)


def matrix(rows: Array, columns: Array, shape: tuple[int, int], values: Any = 1.0) -> Matrix:
    """A matrix from coordinates. Values at the same place add up."""
    data = np.broadcast_to(np.asarray(values, np.float32), len(rows))
    return sparse.csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def numbered(items: Iterable[T]) -> dict[T, int]:
    """A number for each distinct item, in order of first appearance."""
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


def counts(documents: Sequence[Sequence[T]], columns: dict[T, int]) -> Matrix:
    """How often each document holds each item of `columns`. Other items are left out."""
    found = np.array([columns.get(item, -1) for item in chain.from_iterable(documents)], np.int32)
    rows = np.repeat(np.arange(len(documents)), [len(document) for document in documents])
    return matrix(rows[found >= 0], found[found >= 0], (len(documents), len(columns)))


def one_hot(values: Array) -> Matrix:
    """A row for each value, and a column for each distinct one."""
    distinct, columns = np.unique(values, return_inverse=True)
    return matrix(np.arange(len(values)), columns, (len(values), len(distinct)))


def compact(rows: Matrix) -> Matrix:
    """Without the columns that no row uses."""
    used = np.bincount(rows.indices, minlength=1) > 0
    columns = (np.cumsum(used, dtype=np.int32) - 1)[rows.indices]
    return sparse.csr_array(
        (rows.data, columns, rows.indptr), shape=(rows.shape[0], max(used.sum(), 1))
    )


def row_numbers(rows: Matrix) -> Array:
    """The row of each stored value."""
    return np.repeat(np.arange(rows.shape[0], dtype=np.int32), np.diff(rows.indptr))


def with_values(rows: Matrix, values: Array) -> Matrix:
    """Other values in the same places."""
    data = np.asarray(values, np.float32)
    return sparse.csr_array((data, rows.indices, rows.indptr), shape=rows.shape)


def scale_rows(rows: Matrix, factors: Array) -> Matrix:
    return with_values(rows, rows.data * np.repeat(factors, np.diff(rows.indptr)))


def unit_rows(rows: Matrix) -> Matrix:
    """Each row at length 1, so that products are cosines."""
    lengths = np.sqrt(with_values(rows, rows.data**2).sum(axis=1))
    return scale_rows(rows, 1 / np.maximum(lengths, 1e-12))


def largest(values: Array, most: int) -> Array:
    """The positions of the largest values, largest first."""
    chosen = np.argpartition(-values, most)[:most] if len(values) > most else np.arange(len(values))
    return chosen[np.lexsort((chosen, -values[chosen]))]


def top_of_rows(rows: Matrix, most: int) -> Matrix:
    """Only the largest values of each row."""
    keep = np.ones(rows.nnz, bool)
    for row in np.flatnonzero(np.diff(rows.indptr) > most):
        start, end = rows.indptr[row : row + 2]
        keep[start + np.argpartition(-rows.data[start:end], most)[most:]] = False
    ends = np.cumsum(np.r_[0, np.minimum(np.diff(rows.indptr), most)], dtype=rows.indptr.dtype)
    return sparse.csr_array((rows.data[keep], rows.indices[keep], ends), shape=rows.shape)


def spread(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Every position in some ranges, after the number of the range that each lies in.

    With a matrix's `indptr` this picks out a few rows, many times faster than indexing it does.
    """
    lengths = ends - starts
    owners = np.arange(len(starts)).repeat(lengths)
    return owners, np.arange(len(owners)) + (ends - lengths.cumsum())[owners]
