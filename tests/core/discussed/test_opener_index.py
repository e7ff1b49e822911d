"""The index of openers, against a plain count."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.conversations.terms import MIN_DOCUMENTS
from tagyose.core.discussed.opener_index import OpenerIndex

WORDS = ["kiln", "mug", "wheel", "clay", "slip", "釉薬", "ロクロ"]
documents = st.lists(st.sets(st.sampled_from(WORDS), min_size=1), max_size=12)


@given(documents, st.integers(0, 12), st.sampled_from(WORDS))
def test_adding_in_any_two_steps_finds_exactly_the_posts_with_a_term(posts, cut, word):
    rows = [(n, " ".join(sorted(words)), True) for n, words in enumerate(posts, 1)]
    index = OpenerIndex()
    index.add(rows[:cut])
    index = OpenerIndex(**index.to_arrays())
    index.add(rows[cut:])
    holders = {n for n, words in enumerate(posts, 1) if word in words}
    weights, total = index.idf([word]), len(posts) + MIN_DOCUMENTS
    assert weights[word] == pytest.approx(math.log(total / max(len(holders), 1), total))
    assert index.nearest(weights, 20) == dict.fromkeys(holders, pytest.approx(1))


def test_only_a_thread_or_a_call_for_help_is_proposed():
    index = OpenerIndex()
    index.add(
        [
            (1, "The kiln looks lovely", False),
            (2, "The kiln arrives in spring", True),
            (3, "Why is the kiln cold?", False),
            (4, "But why is the kiln cold?", False),
            (5, "The kiln failed overnight", False),
        ]
    )
    assert index.nearest(index.idf(["kiln"]), 9).keys() == {2, 3, 5}
    assert index.nearest(index.idf([]), 9) == {}
