"""Feature hashing and TF-IDF, and the sparse operations under them."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from tagyose.core.ml.sparse import expand_ranges, largest_per_row, pick, top_k_per_row
from tagyose.core.text import vectorizer

TEXTS = st.lists(st.text("ab 猫が好☕", max_size=12), min_size=1, max_size=8)


def hashed(texts):
    return vectorizer.hash_features(texts, [text.split() for text in texts])


@given(TEXTS)
def test_hashing_in_chunks_as_a_large_store_does_gives_the_same_rows(texts):
    whole = hashed(texts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vectorizer, "CHUNK_SIZE", 3)
        chunked = hashed(texts)
    assert chunked.format == "csr"
    assert (chunked != whole).nnz == 0


def test_words_share_a_stem_and_unspaced_text_shares_ngrams():
    rows = hashed(["elected", "election", "elbow", "東京駅", "東京都"])
    shared = (rows @ rows.T).toarray()
    assert (shared[0, 1], shared[0, 2], shared[3, 4]) == (1, 0, 3)  # 東, 京 and 東京


def test_tf_idf_is_sublinear_smoothed_and_of_unit_length():
    first = np.array([(1 + np.log(3)) * (np.log(3 / 2) + 1), 1])
    found = vectorizer.tf_idf(csr_array([[3.0, 1], [0, 2]])).toarray()
    assert found == pytest.approx(np.array([first / np.linalg.norm(first), [0, 1]]))


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 4))))
def test_expanded_ranges_are_the_ranges_one_after_another(ranges):
    starts, lengths = np.array(ranges, int).reshape(-1, 2).T
    expected = [(n, at) for n, (s, size) in enumerate(ranges) for at in range(s, s + size)]
    assert list(zip(*expand_ranges(starts, starts + lengths), strict=True)) == expected


def test_each_row_keeps_its_largest_values():
    rows = csr_array([[1.0, 3, 2], [0, 0, 0], [0, 5, 0]])
    assert top_k_per_row(rows, 2).toarray().tolist() == [[0, 3, 2], [0, 0, 0], [0, 5, 0]]


@given(st.lists(st.text("ab 猫が\n", max_size=9), min_size=1, max_size=4))
def test_character_ngrams_are_counted_as_a_plain_loop_counts_them(texts):
    for text, row in zip(texts, vectorizer.hash_ngrams(texts, (2, 4), (1, 2)), strict=True):
        ngrams = Counter(
            gram
            for size in (1, 2, 4)
            for gram in (text[start : start + size] for start in range(len(text) - size + 1))
            if size in ((2, 4) if gram.isascii() else (1, 2))
            and "\n" not in gram
            and " " not in gram[1:-1]
        )
        assert sorted(row.data) == sorted(ngrams.values())


def test_the_columns_of_each_dense_rows_largest_values_come_largest_first():
    values = np.array([[1, 4, 2, 3], [9, 0, 8, 0]])
    assert largest_per_row(values, 2).tolist() == [[1, 3], [0, 2]]
    assert pick(values, largest_per_row(values, 9)).tolist() == [[4, 3, 2, 1], [9, 8, 0, 0]]
