"""The terms of a text in a form that survives rewording: "can't build" meets "building fails"."""

import re
from functools import cache

from ..conversations.terms import terms
from ..text.stemming import stem
from ..text.stopwords import FILLER
from .everyday_words import EVERYDAY_WORDS

_PREFIX_HYPHEN = re.compile(r"(?<=\b[a-z]{2})-(?=[a-z]{2}\b)")  # Wi-Fi would have no term at all.
# "Down" is a stopword, yet it is all that "the wiki is down" says of the wiki.
_DOWN = re.compile(r"\b(?:is|are|was|been|seems) (?:the )?(?:\S+ )?down\b(?! (?:to|the|a)\b)")


def stems(folded: str) -> frozenset[str]:
    """The stems of a folded text's content words, without the everyday ones."""
    found = set(map(stem, terms(_PREFIX_HYPHEN.sub("", folded))))
    if _DOWN.search(folded):
        found.add(stem("outage"))
    return frozenset(found - _everyday())


@cache
def _everyday() -> frozenset[str]:
    return frozenset(map(stem, EVERYDAY_WORDS | FILLER))
