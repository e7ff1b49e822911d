"""One form for a word's inflections."""

from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """A folded word's Snowball stem. In Japanese, ドライバー is also spelt ドライバ."""
    # A stemmer holds state, so threads cannot share one.
    return EnglishStemmer().stemWord(word) if word.isascii() else word.rstrip("ー")
