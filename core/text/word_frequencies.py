"""How common words are in the language at large, which a workspace's own posts cannot tell.

The figures are those of wordfreq, by Robyn Speer (data under CC BY-SA 4.0).
"""

from functools import cache

import numpy as np

from ..ml.sparse import Array
from .vectorizer import HASH_COLUMNS, word_columns

LANGUAGES = ("en", "ja")


@cache
def general_frequencies() -> Array:
    """(HASH_COLUMNS,): each word's share of running text, or 0 if under one in a million."""
    from wordfreq import get_frequency_dict  # a model keeps the result, so answers do without it

    found = np.zeros(HASH_COLUMNS, np.float32)
    for language in LANGUAGES:
        listed = get_frequency_dict(language, "small")
        np.maximum.at(found, word_columns(list(listed)), np.fromiter(listed.values(), np.float32))
    return found
