"""How names are compared, and how tags are grouped."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.clusters.linkage import agglomerate
from tagyose.core.relations.mentions import find_mentions
from tagyose.core.relations.name_forms import NameForms, WordSplitter, with_full_years
from tagyose.core.relations.name_similarity import name_similarity
from tagyose.core.text.tokenizer import Analyser

SPLITTER = WordSplitter(
    dict.fromkeys(["mental", "illness", "awareness", "week", "vote", "early"], 5)
)


def alike(one, two):
    return name_similarity(*(NameForms.of(tag, Analyser().reading, SPLITTER) for tag in (one, two)))


@pytest.mark.parametrize(
    ("one", "two", "how"),
    [
        ("プリキュア", "ぷりきゅあ", "same_reading"),
        ("甲子園", "koshien", "same_reading"),
        ("プリキュア", "precure", "loanword"),
        ("とびだせどうぶつの森", "とび森", "clipped"),
        ("mentalillnessawarenessweek", "miaw", "initials"),
        ("voteearly", "earlyvote", "same_words"),
        ("harborconf", "harborconf2025", "same_words"),
        ("bidenharris", "bidenharis", "typo"),
    ],
)
def test_names_meet(one, two, how):
    assert getattr(alike(one, two), how)


@pytest.mark.parametrize(
    ("one", "two"), [("ny21", "ny22"), ("react", "preact"), ("dx", "読書"), ("d3", "3d")]
)
def test_near_spellings_of_different_things_do_not(one, two):
    found = alike(one, two)
    assert not (found.same_words or found.same_reading or found.loanword or found.typo)


def test_two_digits_are_a_year_only_beside_the_same_name_with_that_year():
    others = ["pycon2025", "2024年総会", "pycon24", "ny21", "2025", "25"]
    assert with_full_years(["pycon25", "24年総会", *others]) == ["pycon2025", "2024年総会", *others]


def test_names_are_found_whole_and_whatever_separates_their_parts():
    bodies = ["next.js and go", "mysqlからnextjsへ", "long ago", "go", "next", "js"]
    found = find_mentions(bodies, ["mysql", "nextjs", "go"])
    assert found.sum(axis=0).tolist() == [1, 2, 2]


def test_a_chain_of_weak_links_joins_no_topics():
    chain = {(n, n + 1): 0.5 for n in range(9)}
    assert max(map(len, agglomerate([[n] for n in range(10)], chain, [], 0.3))) == 2


def test_a_shared_friend_does_not_bring_rivals_together():
    links = {(0, 1): 0.9, (0, 2): 0.8, (1, 2): 0.95}
    assert agglomerate([[0], [1], [2]], links, [(1, 2)], 0.3) == [[0, 1], [2]]


PAIRS = st.tuples(st.integers(0, 7), st.integers(0, 7)).filter(lambda pair: pair[0] < pair[1])


@given(st.dictionaries(PAIRS, st.floats(0, 1)), st.lists(PAIRS, max_size=4))
def test_grouping_loses_no_tag_and_joins_no_rivals(links, apart):
    groups = agglomerate([[n] for n in range(8)], links, apart, 0.2)
    assert sorted(tag for group in groups for tag in group) == list(range(8))
    assert not any({*pair} <= {*group} for pair in apart for group in groups)
