"""Texts as vectors: words, stems, word pairs and Japanese character n-grams.

Feature hashing needs no vocabulary, so a word first seen today counts at once and a model holds no
text. This is vectorised, where scikit-learn's `HashingVectorizer` builds each n-gram in Python.
"""

import zlib
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import vstack

from ..ml.sparse import Array, Matrix, count_pairs, matrix, normalize_rows, numbered, with_values

HASH_BITS = 20
HASH_COLUMNS = 1 << HASH_BITS
NGRAM_BITS = 18  # there are far fewer short n-grams than words and word pairs
NGRAM_COLUMNS = 1 << NGRAM_BITS
STEM_LENGTH = 5  # letters: `elect` joins elected, election and electoral with no stemmer
CHUNK_SIZE = 10_000  # texts hashed at a time, which bounds the working memory

_GOLDEN_RATIO = np.uint32(0x9E3779B1)  # the multiplier of Fibonacci hashing
_FIRST_KANA, _FIRST_KANJI, _LAST_HANGUL = 0x3041, 0x3400, 0xD7A3
_FIRST_SYMBOL, _LAST_SYMBOL = 0x2600, 0x27FF  # the emoji that come before kanji in Unicode
_NO_CHARACTER = np.uint32(1 << 21)  # beyond Unicode, so that a unigram never hashes as a bigram


def hash_features(bodies: Sequence[str], words: Sequence[Sequence[str]]) -> Matrix:
    """(texts, HASH_COLUMNS): feature counts, given each text's normalised body and its words."""
    if len(bodies) > CHUNK_SIZE:
        starts = range(0, len(bodies), CHUNK_SIZE)
        return vstack(
            [hash_features(bodies[s : s + CHUNK_SIZE], words[s : s + CHUNK_SIZE]) for s in starts],
            "csr",
        )
    rows, hashes = zip(*_word_hashes(words), *_character_hashes(bodies), strict=True)
    return matrix(
        np.concatenate(rows), _columns(np.concatenate(hashes)), (len(bodies), HASH_COLUMNS)
    )


def hash_ngrams(texts: Sequence[str], spaced: Sequence[int], unspaced: Sequence[int]) -> Matrix:
    """(texts, NGRAM_COLUMNS): counts of character n-grams, none of which spans a line break.

    `spaced` are the lengths of n-grams in alphabets, and `unspaced` of those with kana, kanji or
    emoji. A space can only begin or end an n-gram.
    """
    points, rows = _code_points([text + "\n" for text in texts])
    hashes, valid, wide = points, points != ord("\n"), points >= _FIRST_KANA
    found_rows, found_hashes = [], []
    for length in range(1, max(*spaced, *unspaced) + 1):
        if length > 1:
            last = points[length - 1 :]
            hashes, wide = _combine(hashes[:-1], last), wide[:-1] | (last >= _FIRST_KANA)
            valid = valid[:-1] & (last != ord("\n"))
        if length > 2:
            valid &= points[length - 2 : -1] != ord(" ")
        chosen = np.flatnonzero(valid & np.where(wide, length in unspaced, length in spaced))
        found_rows.append(rows[chosen])
        found_hashes.append(hashes[chosen])
    columns = _columns(np.concatenate(found_hashes)) >> np.uint32(HASH_BITS - NGRAM_BITS)
    return count_pairs(np.concatenate(found_rows), columns, (len(texts), NGRAM_COLUMNS))


def word_columns(words: Sequence[str]) -> Array:
    """(words,): the column that counts each word."""
    return _columns(_checksums(words))


def document_frequencies(counts: Matrix) -> Array:
    """(columns,): how many rows hold each column."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def smoothed_idf(counts: Matrix) -> Array:
    """(columns,): ln((1 + rows) / (1 + document frequency)) + 1."""
    frequencies = document_frequencies(counts)
    return (np.log((1 + counts.shape[0]) / (1 + frequencies)) + 1).astype(np.float32)


def tf_idf(counts: Matrix, idf: Array | None = None) -> Matrix:
    """Sublinear TF-IDF with L2-normalised rows. `idf` defaults to that of these rows."""
    idf = smoothed_idf(counts) if idf is None else idf
    return normalize_rows(with_values(counts, (1 + np.log(counts.data)) * idf[counts.indices]))


def _word_hashes(words: Sequence[Sequence[str]]) -> list[tuple[Array, Array]]:
    """(row, hash) arrays for words, for their stems and for word bigrams."""
    flat = list(chain.from_iterable(words))
    vocabulary = numbered(flat)
    numbers = np.fromiter(map(vocabulary.__getitem__, flat), np.int32, len(flat))
    rows = np.repeat(np.arange(len(words), dtype=np.int32), [len(each) for each in words])
    whole = _checksums(list(vocabulary))[numbers]
    stems = _checksums(
        [w[:STEM_LENGTH] + "-" if len(w) >= STEM_LENGTH and w.isascii() else "" for w in vocabulary]
    )
    stems = stems[numbers]
    paired = rows[:-1] == rows[1:]
    return [
        (rows, whole),
        (rows[stems > 0], stems[stems > 0]),
        (rows[1:][paired], _combine(whole[:-1], whole[1:])[paired]),
    ]


def _character_hashes(bodies: Sequence[str]) -> list[tuple[Array, Array]]:
    """(row, hash) arrays for kanji and emoji, and for bigrams and trigrams of unspaced scripts.

    N-grams catch the names that the dictionary splits, and emoji often mark a subject.
    """
    points, rows = _code_points(["\n" if text.isascii() else text + "\n" for text in bodies])
    unspaced = (points >= _FIRST_KANA) & (points <= _LAST_HANGUL)  # kana, kanji and hangul
    single = (points >= _FIRST_KANJI) | ((points >= _FIRST_SYMBOL) & (points <= _LAST_SYMBOL))
    two, pairs = unspaced[:-1] & unspaced[1:], _combine(points[:-1], points[1:])
    three = two[:-1] & unspaced[2:]
    return [
        (rows[single], _combine(points[single], points[single] + _NO_CHARACTER)),
        (rows[:-1][two], pairs[two]),
        (rows[:-2][three], _combine(pairs[:-1], points[2:])[three]),
    ]


def _columns(hashes: Array) -> Array:
    return (hashes * _GOLDEN_RATIO) >> np.uint32(32 - HASH_BITS)


def _checksums(texts: Sequence[str]) -> Array:
    return np.array([zlib.crc32(text.encode()) for text in texts], np.uint32)


def _combine(left: Array, right: Array) -> Array:
    mixed = left * _GOLDEN_RATIO
    return (mixed ^ (mixed >> np.uint32(15))) * _GOLDEN_RATIO + right


def _code_points(texts: Sequence[str]) -> tuple[Array, Array]:
    """(code point, row) for every character of the texts."""
    points = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32)
    return points, np.repeat(np.arange(len(texts), dtype=np.int32), [len(text) for text in texts])
