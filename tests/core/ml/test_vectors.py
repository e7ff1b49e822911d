"""Comparing rows, checked against dense linear algebra."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from tagyose.core.ml import vectors


@pytest.mark.parametrize("kind", [csr_array, np.asarray])
def test_paired_products_are_the_entries_of_the_gram_matrix(kind, monkeypatch):
    monkeypatch.setattr(vectors, "PAIRS_AT_A_TIME", 7)
    random = np.random.default_rng(0)
    rows = (random.random((12, 9)) * (random.random((12, 9)) < 0.3)).astype(np.float32)
    rows[[0, 11]] = 0
    first, second = random.integers(12, size=(2, 60))
    found = vectors.paired_products(kind(rows), first, second)
    assert found == pytest.approx((rows @ rows.T)[first, second], abs=1e-6)


@pytest.mark.parametrize("shape", [(40, 90), (90, 40), (2, 5), (5, 1)])
def test_a_truncated_svd_keeps_the_products_of_rows_of_low_rank(shape):
    random = np.random.default_rng(0)
    rows = (random.random((shape[0], 3)) @ random.random((3, shape[1]))).astype(np.float32)
    reduced = vectors.truncated_svd(csr_array(rows), 4)
    assert reduced.shape[1] <= 4
    assert reduced @ reduced.T == pytest.approx(rows @ rows.T, rel=1e-3)
