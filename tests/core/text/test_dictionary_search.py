"""Finding the user dictionary's words in a text."""

from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.text.user_dictionary import Dictionary

LETTERS = "猫犬𠮷^]-\\"  # a word may end after any of them, and some mean something in a pattern


@given(st.text(LETTERS, max_size=20), st.lists(st.text(LETTERS, max_size=3), max_size=8))
def test_the_first_and_then_the_longest_word_wins(text, words):
    expected, start = [], 0
    while start < len(text):
        length = max((len(word) for word in words if text.startswith(word, start)), default=0)
        expected += [(start, start + length)] * bool(length)
        start += length or 1
    assert Dictionary(dict.fromkeys(words, "")).found_in(text) == expected
