"""Texts as vectors: words, stems, word pairs and Japanese character n-grams, hashed.

Hashing needs no vocabulary, so a word first seen today counts at once and a model holds no text.
"""

import zlib
from collections.abc import Sequence
from itertools import chain

import numpy as np

from .sparse import Array, Matrix, matrix, numbered, unit_rows, with_values

BITS = 20
WIDTH = 1 << BITS
STEM = 5  # letters: `elect` joins elected, election and electoral with no stemmer
CHUNK = 10_000  # texts hashed at a time, which bounds the working memory

_MIX = np.uint32(0x9E3779B1)


def hashed(bodies: Sequence[str], words: Sequence[Sequence[str]]) -> Matrix:
    """One row of feature counts for each text, given its folded body and its words."""
    if len(bodies) > CHUNK:
        from scipy.sparse import vstack

        starts = range(0, len(bodies), CHUNK)
        return vstack([hashed(bodies[s : s + CHUNK], words[s : s + CHUNK]) for s in starts], "csr")
    rows, codes = zip(*_word_codes(words), *_character_codes(bodies), strict=True)
    return matrix(np.concatenate(rows), _columns(np.concatenate(codes)), (len(bodies), WIDTH))


def word_columns(words: Sequence[str]) -> Array:
    """The column that counts each word."""
    return _columns(_checksums(words))


def document_frequencies(counts: Matrix) -> Array:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def inverse_frequencies(counts: Matrix) -> Array:
    """Smoothed IDF of each column."""
    frequencies = document_frequencies(counts)
    return (np.log((1 + counts.shape[0]) / (1 + frequencies)) + 1).astype(np.float32)


def tf_idf(counts: Matrix, idf: Array | None = None) -> Matrix:
    """Unit vectors with damped counts, weighted by `idf` or else by these rows' own."""
    idf = inverse_frequencies(counts) if idf is None else idf
    return unit_rows(with_values(counts, (1 + np.log(counts.data)) * idf[counts.indices]))


def _word_codes(words: Sequence[Sequence[str]]) -> list[tuple[Array, Array]]:
    flat = list(chain.from_iterable(words))
    vocabulary = numbered(flat)
    numbers = np.fromiter(map(vocabulary.__getitem__, flat), np.int32, len(flat))
    rows = np.repeat(np.arange(len(words), dtype=np.int32), [len(each) for each in words])
    whole = _checksums(list(vocabulary))[numbers]
    stems = _checksums(
        [w[:STEM] + "-" if len(w) >= STEM and w.isascii() else "" for w in vocabulary]
    )
    stems = stems[numbers]
    paired = rows[:-1] == rows[1:]
    return [
        (rows, whole),
        (rows[stems > 0], stems[stems > 0]),
        (rows[1:][paired], _joined(whole[:-1], whole[1:])[paired]),
    ]


def _character_codes(bodies: Sequence[str]) -> list[tuple[Array, Array]]:
    """N-grams catch the names that the dictionary splits, and emoji often mark a subject."""
    texts = ["\n" if text.isascii() else text + "\n" for text in bodies]
    points = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32)
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), [len(text) for text in texts])
    unspaced = (points > 0x3040) & (points < 0xD7A4)  # kana, kanji and hangul
    single = (points >= 0x3400) | ((points >= 0x2600) & (points < 0x2800))  # kanji and emoji
    two, pairs = unspaced[:-1] & unspaced[1:], _joined(points[:-1], points[1:])
    three = two[:-1] & unspaced[2:]
    return [
        (rows[single], _joined(points[single], points[single] + np.uint32(1 << 21))),
        (rows[:-1][two], pairs[two]),
        (rows[:-2][three], _joined(pairs[:-1], points[2:])[three]),
    ]


def _columns(codes: Array) -> Array:
    return (codes * _MIX) >> np.uint32(32 - BITS)


def _checksums(texts: Sequence[str]) -> Array:
    return np.array([zlib.crc32(text.encode()) for text in texts], np.uint32)


def _joined(left: Array, right: Array) -> Array:
    mixed = left * _MIX
    return (mixed ^ (mixed >> np.uint32(15))) * _MIX + right
