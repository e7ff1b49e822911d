"""The words that tell one subject from another, weighted by inverse document frequency (IDF).

They are found without the morphological analyser, which would take most of a digest's time:
in Japanese the nouns are the runs of katakana and kanji.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain

from ..text.stopwords import FILLER, STOPWORDS

MAX_CHARACTERS = 800  # of a post; the rest is usually pasted output
MAX_VECTOR_TERMS = 40
MIN_DOCUMENTS = 50  # Smooths IDF, so that among a handful of posts a shared word still counts.

_KANJI = "\u3400-\u9fff々"
# A long run of kanji is a compound of words of two, so 釉薬検索 shares a term with 検索.
_WORD = re.compile(
    rf"[^\W_ぁ-ヿ{_KANJI}]{{3,}}|[ァ-ヺ][ァ-ヺー]+|[{_KANJI}]{{2,3}}(?![{_KANJI}])|[{_KANJI}]{{2}}"
)

Vector = Mapping[str, float]
"""Weights by term, of Euclidean length 1."""


@lru_cache(maxsize=1 << 13)
def terms(folded: str) -> frozenset[str]:
    """The content words of a folded text, with English plurals made singular."""
    return frozenset(filter(None, map(_term, _WORD.findall(folded[:MAX_CHARACTERS]))))


@lru_cache(maxsize=1 << 16)
def _term(word: str) -> str:
    if word in FILLER or word in STOPWORDS or word[0].isdigit():
        return ""
    return word[:-1] if len(word) > 4 and word[-1] == "s" and word[-2] not in "sui" else word


def idf(documents: Iterable[frozenset[str]]) -> dict[str, float]:
    """Each term's IDF, scaled from 1 for a term of one document to near 0 for one of all."""
    documents = list(documents)
    total = len(documents) + MIN_DOCUMENTS
    counts = Counter(chain.from_iterable(documents))
    return {word: math.log(total / n) / math.log(total) for word, n in counts.items()}


def tf_idf(documents: Iterable[frozenset[str]], weights: Mapping[str, float]) -> Vector:
    """One vector for some posts, given each one's terms. It keeps only the heaviest."""
    counts = Counter(chain.from_iterable(documents))
    heaviest = sorted((n * weights[word], word) for word, n in counts.items())[-MAX_VECTOR_TERMS:]
    return unit_vector({word: weight for weight, word in heaviest})


def unit_vector(weights: Mapping[str, float]) -> Vector:
    length = math.hypot(*weights.values()) or 1.0
    return {word: weight / length for word, weight in weights.items()}


def cosine(one: Vector, other: Vector) -> float:
    return math.fsum(one[word] * other[word] for word in one.keys() & other.keys())
