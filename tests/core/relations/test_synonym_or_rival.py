"""Synonyms and rivals in small made-up communities, with the shipped weights."""

import json
import random
from itertools import combinations

import pytest

from tagyose.core.clusters.thesaurus import Thesaurus
from tagyose.core.corpus import DAY, HOUR, Corpus, Post
from tagyose.core.relations import training
from tagyose.core.relations.classifier import RelationClassifier
from tagyose.core.relations.lexicon import Lexicon
from tagyose.core.relations.teams import find_fixtures
from tagyose.storage.model import lexicon_files
from tagyose.storage.model.snapshots import SHIPPED_WEIGHTS

CLASSIFIER = RelationClassifier.from_arrays(
    json.loads((SHIPPED_WEIGHTS / "relate.json").read_text())
)
TEAMS = {"gootters": "ott", "flyherons": "her", "molesnation": "mol", "lynxup": "lyn"}
MATCH_TALK = "gameday tonight defence pass goal crowd halftime second score lineup tackle corner"
STREAM_TALK = "stream tonight chat singing collab members thanks request morning karaoke clip art"
TALKS = "talk slides keynote package workshop speaker session tutorial poster room schedule demo"


class Community:
    def __init__(self):
        self.posts, self.random = [], random.Random(0)

    def say(self, author, ts, text, *tags):
        words = tuple(text.split())
        self.posts.append(Post(len(self.posts), author, ts, text, text, words, tags))

    def chat(self, author, ts, vocabulary, *tags):
        self.say(author, ts, " ".join(self.random.sample(vocabulary.split(), 5)), *tags)

    def crowd(self, tag, vocabulary, authors, days, posts=30):
        for _ in range(posts):
            ts = self.random.choice(days) * DAY + self.random.random() * 3 * HOUR
            self.chat(self.random.choice(authors), ts, vocabulary, tag)

    def learn(self, lexicon=None, channels=()):
        corpus = Corpus(self.posts)
        learned = training.learn(corpus, str, CLASSIFIER, lexicon or Lexicon(), {}, channels)
        self.facts = {frozenset(link[:2]): facts for link, facts in learned.links}
        self.cluster = {member.tag: member.cluster for member in learned.members}
        return Thesaurus(link for link, _ in learned.links if link.firm)


@pytest.fixture
def community():
    community = Community()
    community.crowd("baking", "flour oven dough yeast crust loaf", range(900, 910), range(80))
    community.crowd("hiking", "trail summit boots ridge map rain", range(910, 920), range(80))
    return community


def season(community, vocabulary, fixture=None):
    """Each tag has one author. Every week the four meet in pairs, at the same hour."""
    for week in range(12):
        order = community.random.sample(list(TEAMS), 4)
        for home, away in (order[:2], order[2:]):
            tags = [fixture.format(TEAMS[home], TEAMS[away])] if fixture else []
            for team in (home, away):
                own = " ".join(f"{TEAMS[team]}player{n}" for n in range(6))
                for _ in range(4):
                    ts = week * 7 * DAY + community.random.random() * 3 * HOUR
                    author = list(TEAMS).index(team)
                    community.chat(author, ts, f"{vocabulary} {own}", team, *tags)


@pytest.mark.parametrize("fixture", [None, "{}vs{}", "{}{}"])
def test_a_leagues_team_accounts_are_rivals(community, fixture):
    season(community, MATCH_TALK, fixture)
    thesaurus = community.learn()
    for team in TEAMS:
        assert set(thesaurus.rivals(team)) == set(TEAMS) - {team}
    assert len({community.cluster[team] for team in TEAMS}) == len(TEAMS)
    assert not any(thesaurus.synonyms(tag) for tag in community.cluster)
    assert bool(community.facts[frozenset(list(TEAMS)[:2])].fixture) == bool(fixture)


def test_colleagues_with_a_tag_each_are_not(community):
    season(community, STREAM_TALK)
    thesaurus = community.learn()
    assert not any(map(thesaurus.rivals, TEAMS))


@pytest.mark.parametrize(
    ("others", "days", "rivals"),
    [
        (range(10, 20), range(0, 20, 4), True),
        (range(10), range(0, 20, 4), False),
        (range(10, 20), range(41, 61, 4), False),
    ],
    ids=["camps", "the same people", "other hours"],
)
def test_camps_share_a_subject_and_its_hours_but_not_its_people(community, others, days, rivals):
    subject = "bridge council toll traffic river budget hearing plan"
    community.crowd("buildit", f"{subject} jobs growth", range(10), range(0, 20, 4), 80)
    community.crowd("savethebank", f"{subject} herons noise", others, days, 80)
    community.crowd("bridge", subject, range(30, 40), range(60))
    assert ("savethebank" in community.learn().rivals("buildit")) == rivals


@pytest.mark.parametrize(("authors", "rivals"), [([1, 1, 1], False), ([1, 2, 3], True)])
def test_tools_that_several_people_compare_are_rivals(community, authors, rivals):
    for tool in ("quillet", "inkpot"):
        community.crowd(tool, "editor plugin theme macro buffer cursor", range(10), range(60))
    said = ["quillet vs inkpot", "moved from inkpot to quillet", "quilletからinkpotに移行"]
    for author, text in zip(authors, said, strict=True):
        community.say(author, DAY, text)
    assert ("inkpot" in community.learn().rivals("quillet")) == rivals


def test_a_fixture_that_spells_out_two_tags_makes_them_rivals(community):
    community.crowd("otters", "river paddle splash fur den", range(10), range(60))
    community.crowd("herons", "wing marsh beak nest reed", range(10, 20), range(60))
    community.crowd("ottersvsherons", "what a night that was", range(20), [30], 6)
    thesaurus = community.learn()
    assert thesaurus.rivals("otters") == ("herons",)
    assert not thesaurus.rivals("ottersvsherons")


def test_words_that_only_look_like_fixtures_are_none():
    assert not find_fixtures(["senator", "covid", "python", "devsecops", "反対運動", "k8s"])


def test_a_country_a_year_or_a_part_is_a_different_tag(community):
    tags = ["mapcamp", "mapcampbr", "mapcampfr", "mapcampes", "mapcampcafe", "mapcamp_a"]
    for tag in [*tags, "mapcamp2024", "mapcamp2025"]:
        community.crowd(tag, TALKS, range(20), [1, 2])
    thesaurus = community.learn()
    assert not any(map(thesaurus.synonyms, community.cluster))


@pytest.mark.parametrize(("days", "same"), [([40, 41], True), (range(80), False)])
def test_a_name_with_a_year_is_the_same_tag_only_while_both_mean_that_edition(
    community, days, same
):
    community.crowd("mapcamp2025", TALKS, range(20), [40, 41])
    community.crowd("mapcamp", TALKS, range(20), days)
    assert ("mapcamp2025" in community.learn().synonyms("mapcamp")) == same


def test_two_live_channels_are_never_one_tag(community):
    for tag in ("workshop", "workshops"):
        community.crowd(tag, TALKS, range(20), range(60))
    assert community.learn(channels=["workshop"]).synonyms("workshop")
    assert not community.learn(channels=["workshop", "workshops"]).synonyms("workshop")


def test_known_rivals_never_share_a_cluster_however_alike_their_posts(community):
    carriers = ("docomo", "au", "softbank")
    for n in range(20):
        community.chat(n, n * DAY, "スマホ 回線 料金 プラン 電波 契約", *carriers)
    thesaurus = community.learn(lexicon_files.load())
    assert all(b in thesaurus.rivals(a) for a, b in combinations(carriers, 2))
    assert len({community.cluster[tag] for tag in carriers}) == 3
