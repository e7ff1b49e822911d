"""How a draft can name a tag."""

from random import Random

import numpy as np
import pytest

from tagyose.core.corpus import Corpus, Post
from tagyose.core.relations.lexicon import EntryGroup, Lexicon, Role
from tagyose.core.relations.types import Category
from tagyose.core.suggest.name_matches import NameMatches
from tagyose.core.suggest.post_index import PostIndex
from tagyose.core.text.tags import normalised_text

TAGS = ("patches-for-review", "core-dev", "core-docs", "jobs", "kubernetes", "サーバー", "blue")
LEXICON = Lexicon(
    [
        EntryGroup("it", Category("tools", "道具"), Role.THINGS, "Kubernetes, k8s, Kube Cluster"),
        EntryGroup("vote", Category("camps", "陣営"), Role.SIDES, "blue, wave\nred, tide"),
    ]
)


def post(text, *tags):
    return Post(1, 1, 0, text, normalised_text(text), (), tags)


@pytest.fixture(scope="module", params=["fresh", "saved"])
def index(request):
    index = PostIndex.of(Corpus([post("anything", *TAGS)]))
    index.learn_aliases(LEXICON)
    return index if request.param == "fresh" else PostIndex.from_arrays(index.to_arrays())


def matches(index, text, in_use=True):
    return NameMatches(index.names, [post(text)], np.full((1, len(index.tags)), in_use))


def by_tag(index, values):
    return {tag: value for tag, value in zip(index.tags, values[0].tolist(), strict=True) if value}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Could someone look at my patch?", {"patches-for-review": 1}),
        ("Reviewing it now", {"patches-for-review": 1}),
        ("A job in Lisbon", {"jobs": 1}),
        ("A core dump", {"core-dev": 0.5, "core-docs": 0.5}),
        ("see https://example.com/docs/intro", {"core-docs": 1}),
        ("サーバが落ちた", {"サーバー": 1}),
        ("Thanks for the patchwork, a score for the dispatcher", {}),
        ("#jobs", {}),
    ],
)
def test_a_word_of_a_name_counts_by_how_few_names_have_it(index, text, expected):
    assert by_tag(index, matches(index, text).part) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("My K8s pod restarts", ["k8s"]),
        ("k8sのポッド", ["k8s"]),
        ("The kube-cluster is down", ["kube-cluster"]),
    ],
)
def test_an_alias_from_the_lexicon_is_found_as_it_was_written(index, text, words):
    found = matches(index, text)
    assert by_tag(index, found.alias) == {"kubernetes": 1}
    assert found.words[0][index.numbers["kubernetes"]] == words


@pytest.mark.parametrize("text", ["k8s is short for Kubernetes", "A wave of slogans", "kube"])
def test_no_alias_is_counted_beside_the_name_or_for_a_slogan_or_a_fragment(index, text):
    assert not matches(index, text).alias.any()


def test_a_tag_that_is_not_yet_in_use_is_never_matched(index):
    random, words = Random(0), [*TAGS, "k8s", "patch", "core", "the", "の"]
    for _ in range(50):
        text = " ".join(random.sample(words, 5))
        later, now = matches(index, text, in_use=False), matches(index, text)
        assert (now.whole + now.alias + now.part).any()
        assert not (later.whole + later.alias + later.part).any()
        assert later.stated == [{}]
