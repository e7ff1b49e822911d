"""Operations on the sparse matrices that hold posts, tags and words.

scikit-learn has some of these, but importing it would add most of a second to every command.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import numpy as np
from scipy import sparse

Array: TypeAlias = np.ndarray[Any, Any]
Matrix: TypeAlias = Any  # a `scipy.sparse.csr_array`, whose operators pyright cannot follow
T = TypeVar("T", bound=Hashable)


def matrix(rows: Array, columns: Array, shape: tuple[int, int], values: Any = 1.0) -> Matrix:
    """A float32 CSR matrix from coordinates. Values at the same place add up."""
    data = np.broadcast_to(np.asarray(values, np.float32), len(rows))
    return sparse.csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def numbered(items: Iterable[T]) -> dict[T, int]:
    """A number for each distinct item, in order of first appearance."""
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


def count_matrix(documents: Sequence[Sequence[T]], columns: dict[T, int]) -> Matrix:
    """(documents, columns): how often each holds each item. Items with no column are left out."""
    found = np.array([columns.get(item, -1) for item in chain.from_iterable(documents)], np.int32)
    rows = np.repeat(np.arange(len(documents)), [len(document) for document in documents])
    return matrix(rows[found >= 0], found[found >= 0], (len(documents), len(columns)))


def one_hot(values: Array) -> Matrix:
    """(values, distinct values): a 1 in each row, with the columns in sorted order."""
    distinct, columns = np.unique(values, return_inverse=True)
    return matrix(np.arange(len(values)), columns, (len(values), len(distinct)))


def drop_empty_columns(rows: Matrix) -> Matrix:
    """(rows, columns that some row uses, or one empty column), in their order."""
    used = np.bincount(rows.indices, minlength=1) > 0
    columns = (np.cumsum(used, dtype=np.int32) - 1)[rows.indices]
    return sparse.csr_array(
        (rows.data, columns, rows.indptr), shape=(rows.shape[0], max(used.sum(), 1))
    )


def row_indices(rows: Matrix) -> Array:
    """(nnz,): the row of each stored value, to go with `rows.indices` and `rows.data`."""
    return np.repeat(np.arange(rows.shape[0], dtype=np.int32), np.diff(rows.indptr))


def with_values(rows: Matrix, values: Array) -> Matrix:
    """A matrix with the sparsity pattern of `rows`, which it shares, and `values` (nnz,)."""
    data = np.asarray(values, np.float32)
    return sparse.csr_array((data, rows.indices, rows.indptr), shape=rows.shape)


def scale_rows(rows: Matrix, factors: Array) -> Matrix:
    """Each row times its factor; `factors` is (rows,)."""
    return with_values(rows, rows.data * np.repeat(factors, np.diff(rows.indptr)))


def normalize_rows(rows: Matrix) -> Matrix:
    """Each row at L2 norm 1, so that dot products are cosine similarities."""
    lengths = np.sqrt(with_values(rows, rows.data**2).sum(axis=1))
    return scale_rows(rows, 1 / np.maximum(lengths, 1e-12))


def largest(values: Array, limit: int) -> Array:
    """Top-k: the indices of up to `limit` largest values, largest first."""
    chosen = (
        np.argpartition(-values, limit)[:limit] if len(values) > limit else np.arange(len(values))
    )
    return chosen[np.lexsort((chosen, -values[chosen]))]


def top_k_per_row(rows: Matrix, limit: int) -> Matrix:
    """A matrix of the same shape, with only the `limit` largest values of each row."""
    keep = np.ones(rows.nnz, bool)
    for row in np.flatnonzero(np.diff(rows.indptr) > limit):
        start, end = rows.indptr[row : row + 2]
        keep[start + np.argpartition(-rows.data[start:end], limit)[limit:]] = False
    ends = np.cumsum(np.r_[0, np.minimum(np.diff(rows.indptr), limit)], dtype=rows.indptr.dtype)
    return sparse.csr_array((rows.data[keep], rows.indices[keep], ends), shape=rows.shape)


def expand_ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """(range index, position) for every position in `range(starts[i], ends[i])`, concatenated.

    With a matrix's `indptr` this picks out a few rows, many times faster than indexing it does.
    """
    lengths = ends - starts
    owners = np.arange(len(starts)).repeat(lengths)
    return owners, np.arange(len(owners)) + (ends - lengths.cumsum())[owners]


def count_pairs(rows: Array, columns: Array, shape: tuple[int, int]) -> Matrix:
    """How often each (row, column) occurs. On long rows it is far faster than `matrix`."""
    key_type = np.uint32 if shape[0] * shape[1] < 1 << 32 else np.uint64
    keys = rows.astype(key_type) * key_type(shape[1]) + columns.astype(key_type)
    keys, totals = np.unique(keys, return_counts=True)
    bounds = np.searchsorted(keys, np.arange(shape[0] + 1, dtype=key_type) * key_type(shape[1]))
    indices = (keys % key_type(shape[1])).astype(np.int32)
    return sparse.csr_array((totals.astype(np.float32), indices, bounds.astype(np.int32)), shape)


def largest_per_row(values: Array, limit: int) -> Array:
    """(rows, up to limit): the columns of each dense row's largest values, largest first."""
    if values.shape[1] <= limit:
        return np.argsort(-values, axis=1, kind="stable")
    chosen = np.sort(np.argpartition(-values, limit, axis=1)[:, :limit], axis=1)
    return pick(chosen, np.argsort(-pick(values, chosen), axis=1, kind="stable"))


def pick(values: Array, columns: Array) -> Array:
    """`values[i, columns[i, ...]]` for each row i, in the shape of `columns`."""
    offsets = np.arange(len(values)).reshape(-1, *[1] * (columns.ndim - 1)) * values.shape[1]
    return values.take(offsets + columns)
