"""Clusters are recognised from week to week, and their drift is measured."""

from math import log, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.clusters.tracking import match_cluster_ids, word_similarity
from tagyose.core.corpus import Post


@pytest.mark.parametrize(
    ("known", "clusters", "identities"),
    [
        ({1: "ab", 2: "cd"}, ["cde", "ab", "x"], [2, 1, None]),
        ({1: "abcde"}, ["bcde", "a"], [None, 1]),  # a split: the main tag keeps it
        ({1: "xy", 2: "a"}, ["axy"], [2]),  # a merge: the main tag's survives
        ({1: "xy", 2: "axy"}, ["a", "xy"], [2, 1]),  # and the other returns afterwards
        ({1: "a", 2: "bca"}, ["abc"], [2]),  # only the order of use changed
        ({1: "ab"}, ["nb"], [1]),  # a new spelling took over
    ],
)
def test_an_identity_follows_the_main_tag(known, clusters, identities):
    assert match_cluster_ids(clusters, known) == identities


partitions = st.dictionaries(st.sampled_from("abcdefgh"), st.integers(1, 4)).map(
    lambda homes: {n: [tag for tag in homes if homes[tag] == n] for n in set(homes.values())}
)


@given(partitions, partitions)
def test_no_identity_is_given_twice_or_without_a_shared_tag(known, now):
    clusters = list(now.values())
    found = zip(match_cluster_ids(clusters, known), clusters, strict=True)
    given_out = [(identity, tags) for identity, tags in found if identity]
    assert len({identity for identity, _ in given_out}) == len(given_out)
    assert all(set(tags) & set(known[identity]) for identity, tags in given_out)


def posts(*texts):
    return [Post(0, 0, 0, text, text, tuple(text.split())) for text in texts]


def test_likeness_is_the_cosine_of_whole_weeks_with_common_words_discounted():
    first, background = posts("cure", "today"), posts("today", "today", "today")
    weeks = [first, posts("cure mask"), posts("today mask"), posts("rain"), posts("")]
    rare = log(4) + 1  # the IDF of a word that the background lacks; that of `today` is 1
    length = sqrt(rare**2 + 1)
    expected = [1, rare / length / sqrt(2), 1 / length**2, 0, 0]
    assert word_similarity(first, weeks, background) == pytest.approx(expected, abs=1e-6)


def test_likeness_of_posts_without_words_is_zero():
    assert word_similarity(posts(""), [posts("")], []) == [0]
