"""Comparing rows of a matrix, without ever holding a table of all pairs."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from .sparse import Array, Matrix, row_indices

BLOCK = 128  # rows made dense at a time
SPARE_DIMENSIONS = 10  # randomised SVD, after Halko, Martinsson and Tropp (2011)
POWER_STEPS = 4


def blocks(size: int) -> Iterator[slice]:
    return (slice(start, min(start + BLOCK, size)) for start in range(0, size, BLOCK))


def paired_products(rows: Matrix | Array, first: Array, second: Array) -> Array:
    """(pairs,): the dot product of row `first[k]` and row `second[k]`, for each k.

    It is quickest when `second` holds the sparser row of each pair.
    """
    products = np.zeros(len(first))
    order = np.argsort(first, kind="stable")
    ordered = first[order]
    for block in blocks(rows.shape[0]):
        pairs = order[slice(*np.searchsorted(ordered, [block.start, block.stop]))]
        left, right = first[pairs], rows[second[pairs]]
        if isinstance(right, np.ndarray):
            products[pairs] = np.einsum("ij,ij->i", rows[left], right)
        elif len(pairs):
            places = row_indices(right)
            dense: Matrix = rows[block]
            opposite = dense.toarray()[left[places] - block.start, right.indices]
            products[pairs] = np.bincount(places, opposite * right.data, len(pairs))
    return products


def entries(table: Matrix, rows: Array, columns: Array) -> Array:
    """(pairs,): `table[rows[k], columns[k]]` for each k."""
    table.sort_indices()  # lets scipy search each row instead of scanning it
    return table[rows, columns].astype(np.float64) if len(rows) else np.zeros(0)


def truncated_svd(rows: Matrix, dimensions: int) -> Array:
    """(rows, at most `dimensions`): U times S of a randomised SVD, strongest first."""
    size = (rows.shape[0], min(dimensions + SPARE_DIMENSIONS, rows.shape[0]))
    basis = np.random.default_rng(0).standard_normal(size, np.float32)
    for _ in range(POWER_STEPS):
        basis = np.linalg.qr(rows @ (rows.T @ basis)).Q
    squares, directions = np.linalg.eigh(basis.T @ (rows @ (rows.T @ basis)))
    return (basis @ directions * np.sqrt(squares.clip(0)))[:, ::-1][:, :dimensions]


def unit(vectors: Array) -> Array:
    """Dense rows at L2 norm 1."""
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)


def without_diagonal(table: Matrix) -> Matrix:
    return (table - sparse.diags_array(table.diagonal())).tocsr()
