"""Comparing rows of a matrix, without ever holding a table of all pairs."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from .sparse import Array, Matrix, drop_empty_columns, row_indices

BLOCK = 128  # rows made dense at a time
POWER_STEPS = 4  # of the randomised SVD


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
    # Only training gets here, and the import would add most of a second to every command.
    from sklearn.utils.extmath import randomized_svd

    if not rows.nnz:
        return np.zeros((rows.shape[0], 1), np.float32)
    directions, strengths, _ = randomized_svd(
        drop_empty_columns(rows),
        dimensions,
        n_iter=POWER_STEPS,  # pyright: ignore[reportArgumentType]
        random_state=0,
    )
    return directions * strengths


def unit(vectors: Array) -> Array:
    """Dense rows at L2 norm 1."""
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)


def without_diagonal(table: Matrix) -> Matrix:
    return (table - sparse.diags_array(table.diagonal())).tocsr()
