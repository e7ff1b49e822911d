"""What follows from curators' decisions, and which ones contradict each other."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.clusters.curation import RELATIONS, Action, ActiveDecisions, Decision
from tagyose.core.clusters.thesaurus import Thesaurus
from tagyose.core.relations.types import RelatedPair, Relation


def decisions(*lines):
    """From lines such as `merge a b`, numbered from 1."""
    said = enumerate(map(str.split, lines), 1)
    return [Decision(Action(action), *tags, id=number) for number, (action, *tags) in said]


def against(*lines):
    *earlier, last = decisions(*lines)
    return [decision.id for decision in ActiveDecisions(earlier).against(last)]


@pytest.mark.parametrize(
    ("lines", "cited"),
    [
        (["merge a b", "rivals b a"], [1]),
        (["rivals a b", "merge a b"], [1]),
        (["link a b", "split a b"], [1]),
        (["merge a b", "merge x y", "merge b c", "split a c"], [1, 3]),
        (["merge a b", "merge b c", "merge a c", "rivals a c"], [3]),
        (["merge c d", "rivals b c", "merge a b", "merge a d"], [3, 2, 1]),
        (["merge c d", "rivals c b", "merge a b", "merge d a"], [1, 2, 3]),
        (["hide a", "prefer a"], [1]),
        (["prefer a", "hide a"], [1]),
    ],
)
def test_a_contradiction_cites_the_shortest_chain_in_the_way(lines, cited):
    assert against(*lines) == cited


@pytest.mark.parametrize(
    "lines",
    [
        ["rivals a b", "rivals b c", "merge a c"],
        ["split a b", "split b c", "merge a c"],
        ["merge a b", "rivals a c", "rivals b c"],
        ["merge a b", "prefer a", "prefer b"],
        ["merge a b", "prefer a", "hide b"],
    ],
)
def test_decisions_that_can_all_be_true_are_taken(lines):
    assert against(*lines) == []


def test_merged_tags_share_their_other_relations():
    active = ActiveDecisions(decisions("merge a b", "merge c d", "rivals b c", "link a e"))
    assert active.relation("a", "d") == Relation.CONFLICT
    assert active.relation("e", "b") == Relation.RELEVANT
    assert active.relation("e", "d") is None
    assert set(active.partners("a")) == {"b", "c", "d", "e"}


def test_rivalry_holds_when_a_merge_brings_two_relations_together():
    active = ActiveDecisions(decisions("link a c", "rivals b c", "merge a b"))
    assert active.relation("a", "c") == Relation.CONFLICT


def test_only_named_pairs_become_labels():
    active = ActiveDecisions(decisions("merge b a", "split b c", "hide d"))
    assert active.labels == {("a", "b"): Relation.SYNONYM, ("b", "c"): Relation.UNRELATED}


def test_of_stored_decisions_that_clash_the_earlier_holds():
    active = ActiveDecisions(decisions("rivals a b", "merge a b", "split c c"))
    assert [decision.id for decision in active.decisions] == [1]


USES = {"giants": 90, "baystars": 80, "巨人": 50, "横浜": 40, "dome": 20, "jaiantsu": 2}
CLUSTERS = [("giants", "巨人", "dome", "jaiantsu"), ("baystars", "横浜")]
LINKS = [
    RelatedPair("giants", "巨人", Relation.SYNONYM, 0.9),
    RelatedPair("giants", "jaiantsu", Relation.SYNONYM, 0.6),
    RelatedPair("巨人", "jaiantsu", Relation.SYNONYM, 0.7),
    RelatedPair("baystars", "横浜", Relation.SYNONYM, 0.9),
    RelatedPair("giants", "baystars", Relation.CONFLICT, 0.8),
]


def thesaurus(*lines):
    return Thesaurus(LINKS, CLUSTERS, decisions(*lines), USES)


def test_without_decisions_the_model_speaks():
    plain = thesaurus()
    assert plain.spellings("jaiantsu") == ("giants", "巨人", "jaiantsu")
    assert plain.rivals("巨人") == ("baystars", "横浜")
    assert plain.clusters == [("giants", "巨人", "jaiantsu", "dome"), ("baystars", "横浜")]
    assert (plain.cluster("new"), plain.synonyms("new"), plain.rivals("new")) == (("new",), (), ())


def test_a_merge_moves_the_less_used_tag_and_leaves_its_neighbours():
    merged = thesaurus("merge dome 横浜")
    assert merged.clusters == [("giants", "巨人", "jaiantsu"), ("baystars", "横浜", "dome")]
    assert "dome" in merged.rivals("giants")


def test_a_split_is_not_undone_by_a_chain_of_the_models_synonyms():
    split = thesaurus("split giants jaiantsu")
    assert split.synonyms("giants") == ("巨人",)
    assert split.cluster("jaiantsu") == ("jaiantsu",)


def test_a_decision_about_one_spelling_overrules_the_model_for_all():
    assert thesaurus("link 巨人 横浜").rivals("giants") == ()
    assert thesaurus("merge 巨人 横浜").rivals("giants") == ()


def test_a_link_parts_synonyms_but_keeps_their_cluster():
    linked = thesaurus("link baystars 横浜")
    assert linked.synonyms("baystars") == ()
    assert linked.cluster("横浜") == ("baystars", "横浜")


def test_the_last_preference_leads_its_synonyms_and_names_the_cluster():
    chosen = thesaurus("prefer jaiantsu", "prefer 巨人")
    assert chosen.spellings("giants")[0] == chosen.cluster("dome")[0] == "巨人"
    assert chosen.preferred == {"巨人"}


def test_a_hidden_tag_is_offered_nowhere():
    hidden = thesaurus("hide giants")
    assert hidden.spellings("giants") == ("巨人", "jaiantsu")
    assert hidden.rivals("横浜") == ("巨人", "jaiantsu")
    assert hidden.cluster("dome") == ("巨人", "jaiantsu", "dome")


TAGS = list("abcdefg")
pairs = st.lists(st.sampled_from(TAGS), min_size=2, max_size=2, unique=True)
any_decisions = st.lists(st.tuples(st.sampled_from(list(RELATIONS)), pairs), max_size=8)
any_links = st.lists(st.tuples(pairs, st.sampled_from(Relation), st.floats(0, 1)), max_size=10)
any_homes = st.lists(st.integers(0, 2), min_size=len(TAGS), max_size=len(TAGS))


@given(any_decisions, any_links, any_homes)
def test_whatever_the_model_says_decisions_hold_and_rivals_stay_apart(said, links, homes):
    clusters = [[tag for tag, at in zip(TAGS, homes, strict=True) if at == n] for n in range(3)]
    found = Thesaurus(
        [RelatedPair(*pair, relation, confidence) for pair, relation, confidence in links],
        clusters,
        [Decision(action, *pair) for action, pair in said],
    )
    assert sorted(tag for cluster in found.clusters for tag in cluster) == TAGS
    for tag, other in combinations(TAGS, 2):
        synonyms, rivals = other in found.synonyms(tag), other in found.rivals(tag)
        together, decided = other in found.cluster(tag), found.decided(tag, other)
        assert (synonyms, rivals) == (tag in found.synonyms(other), tag in found.rivals(other))
        assert together or not synonyms
        assert not (together and (rivals or decided == Relation.UNRELATED))
        if decided:
            assert (synonyms, rivals) == (decided == Relation.SYNONYM, decided == Relation.CONFLICT)
