"""The analysed words that set some posts apart from the rest, to search by."""

import math
from collections import Counter
from collections.abc import Container, Sequence

from ..corpus import Post
from .stopwords import FILLER


def keywords(
    posts: Sequence[Post], background: Sequence[Post], limit: int = 5, skip: Container[str] = ()
) -> list[str]:
    """Words that are common in `posts` and rare in `background`, most telling first.

    A word counts once for a post, and one that few of the authors use counts less, so that
    nobody's signature or pet phrase describes the subject.
    """
    inside = Counter(word for post in posts for word in set(post.words))
    outside = Counter(word for post in background for word in inside.keys() & post.words)
    writers = Counter(word for word, _ in {(w, post.author) for post in posts for w in post.words})

    def weight(word: str) -> float:
        lift = (inside[word] / len(posts)) / ((outside[word] + 1) / (len(background) + 2))
        return math.sqrt(inside[word] * writers[word]) * math.log(lift)

    minimum = 2 if len(posts) > 2 else 1
    usable = (w for w, n in inside.items() if n >= minimum and w not in skip and is_distinctive(w))
    ranked = sorted((-weight(word), word) for word in usable)
    return [word for negated, word in ranked[:limit] if negated < 0]


def is_distinctive(word: str) -> bool:
    return word not in FILLER and (len(word) > 1 or not word.isascii())
