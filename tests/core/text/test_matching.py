"""Finding many words at once."""

from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.text import matching

LETTERS = "ab猫😀\0"


@given(st.text(LETTERS, max_size=30), st.lists(st.text(LETTERS, max_size=3), max_size=8))
def test_every_occurrence_is_found_as_by_a_plain_search(text, words):
    expected = [
        [index, start, end]
        for end in range(len(text) + 1)
        for start in range(end)
        for index, word in enumerate(words)
        if text[start:end] == word
    ]
    with patch.multiple(matching, _CHUNK=4, _SLOTS=7):  # so that hashes collide
        assert matching.find_words(text, words).tolist() == expected
