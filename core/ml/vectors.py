"""Comparing rows of a matrix, without ever holding a table of all pairs."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from .sparse import Array, Matrix, drop_empty_columns

BLOCK = 128  # rows made dense at a time
PAIRS_AT_A_TIME = 1_024
POWER_STEPS = 4  # of the randomised SVD
OVERSAMPLING = 10  # dimensions that it finds beyond those wanted


def blocks(size: int) -> Iterator[slice]:
    return (slice(start, min(start + BLOCK, size)) for start in range(0, size, BLOCK))


def paired_products(rows: Matrix | Array, first: Array, second: Array) -> Array:
    """(pairs,): the dot product of row `first[k]` and row `second[k]`, for each k.

    It is quickest when `second` holds the sparser row of each pair.
    """
    products = np.zeros(len(first))
    order = np.argsort(first, kind="stable")
    for start in range(0, len(order), PAIRS_AT_A_TIME):
        pairs = order[start : start + PAIRS_AT_A_TIME]
        left, right = first[pairs], rows[second[pairs]]
        if isinstance(right, np.ndarray):
            products[pairs] = np.einsum("ij,ij->i", rows[left], right)
        else:
            products[pairs] = _sparse_products(rows, left, right)
    return products


def _sparse_products(rows: Matrix, left: Array, right: Matrix) -> Array:
    """(pairs,): `rows[left[k]]` times `right[k]`. `left` is sorted; each is made dense once."""
    dense, terms = np.zeros(rows.shape[1], rows.dtype), right.data.astype(np.float64)
    distinct, starts = np.unique(left, return_index=True)
    bounds = right.indptr[np.r_[starts, len(left)]].tolist()
    for row, (start, end) in zip(distinct.tolist(), pairwise(bounds), strict=True):
        own = slice(rows.indptr[row], rows.indptr[row + 1])
        dense[rows.indices[own]] = rows.data[own]
        terms[start:end] *= dense.take(right.indices[start:end])
        dense[rows.indices[own]] = 0
    return sparse.csr_array((terms, right.indices, right.indptr), right.shape).sum(axis=1)


def entries(table: Matrix, rows: Array, columns: Array) -> Array:
    """(pairs,): `table[rows[k], columns[k]]` for each k."""
    table.sort_indices()  # lets scipy search each row instead of scanning it
    return table[rows, columns].astype(np.float64) if len(rows) else np.zeros(0)


def truncated_svd(rows: Matrix, dimensions: int) -> Array:
    """(rows, at most `dimensions`): U times S of a randomised SVD, strongest first.

    It is Halko's subspace iteration. Importing scikit-learn's would take a fifth of a training.
    """
    if not rows.nnz:
        return np.zeros((rows.shape[0], 1), np.float32)
    rows = drop_empty_columns(rows)
    is_wide = rows.shape[0] < rows.shape[1]
    tall = rows.T if is_wide else rows
    shape = tall.shape[1], dimensions + OVERSAMPLING
    basis = np.random.RandomState(0).normal(size=shape).astype(np.float32)
    for _ in range(POWER_STEPS):
        basis = np.linalg.qr(tall.T @ (tall @ basis)).Q
    basis = np.linalg.qr(tall @ basis).Q
    short, strengths, rotation = np.linalg.svd(tall.T @ basis, full_matrices=False)
    return ((short if is_wide else basis @ rotation.T) * strengths)[:, :dimensions]


def unit(vectors: Array) -> Array:
    """Dense rows at L2 norm 1."""
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)


def without_diagonal(table: Matrix) -> Matrix:
    return (table - sparse.diags_array(table.diagonal())).tocsr()
