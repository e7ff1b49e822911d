"""The papers' formulas, on cases small enough to work out on paper."""

from math import log, sqrt

import numpy as np
import pytest

from tagyose.core.attendance.event_posts import EventPosts
from tagyose.core.corpus import Corpus, Post
from tagyose.core.papers import inoue, kimura
from tagyose.core.relations.types import Relation


def post(number, words, tag=None, author=1):
    return Post(number, author, number, words, words, tuple(words.split()), (tag,) if tag else ())


CORPUS = Corpus(
    [
        post(1, "pitch pitch ball", "giants", author=1),
        post(2, "pitch ball", "baystars", author=2),
        post(3, "fairy ball", "precure", author=1),
        post(4, "fairy", "precure", author=3),
    ]
)


def test_a_tag_document_has_raw_counts_times_ln_n_over_df_plus_one():
    clusters = inoue.cluster_tags(CORPUS)
    pitch, ball = 2 * (log(3 / 2) + 1), 1 * (log(3 / 3) + 1)
    row = clusters.documents[[clusters.tags.index("giants")]].toarray()[0]
    weights = {word: row[column] for word, column in clusters.vocabulary.items()}
    length = sqrt(pitch**2 + ball**2)
    assert weights == pytest.approx({"pitch": pitch / length, "ball": ball / length, "fairy": 0})


@pytest.mark.parametrize(("ratio", "together"), [(0.7, ["baystars", "giants"]), (0.9, ["giants"])])
def test_the_ratio_sets_the_number_of_clusters(ratio, together):
    assert sorted(inoue.cluster_tags(CORPUS, ratio).cluster_with("giants")) == together


def test_neighbours_vote_where_the_centroid_goes_by_distance():
    clusters, words = inoue.cluster_tags(CORPUS), ["fairy", "ball"]
    assert clusters.assign(words, "centroid") == clusters.cluster_of("precure")
    assert clusters.assign(words, "neighbours") == clusters.cluster_of("giants")  # two against one
    assert clusters.assign(["unheard"], "centroid") is None


def test_a_person_is_assigned_only_with_five_posts():
    others = [post(n, "pitch", author=7) for n in range(5)]
    others += [post(n, "pitch", author=8) for n in range(4)]
    others += [post(n, "fairy", author=9) for n in range(5)]
    event_posts = EventPosts(["giants"], [], others, [], [], {})
    found = inoue.attending(inoue.cluster_tags(CORPUS), event_posts, "centroid")
    assert [each.post.author for each in found] == [7]


def test_aemi_adds_agreement_and_subtracts_disagreement():
    # Of 10 users, 3 use both tags, 1 only the first, 2 only the second and 4 neither.
    expected = (
        0.3 * log(0.3 / 0.2) + 0.4 * log(0.4 / 0.3) - 0.1 * log(0.1 / 0.2) - 0.2 * log(0.2 / 0.3)
    )
    assert kimura.aemi(*np.array([3.0, 4, 5]), 10) == pytest.approx(expected)
    assert kimura.aemi(*np.array([2.0, 4, 5]), 10) == pytest.approx(0)  # independent


def test_jensen_shannon_runs_from_zero_to_ln_two():
    others = np.array([[1, 0], [0.5, 0.5], [0, 1]])
    between = (log(4 / 3) + 0.5 * log(2 / 3) + 0.5 * log(2)) / 2
    assert kimura.jensen_shannon(others[0], others) == pytest.approx([0, between, log(2)])


def test_the_measures_count_users_and_words():
    measures = kimura.Measures.of(CORPUS)
    users, words, _ = measures.with_all("giants")[measures.numbers["baystars"]]
    assert users == pytest.approx(kimura.aemi(*np.array([0.0, 1, 1]), 3))
    assert words == pytest.approx(kimura.aemi(*np.array([2.0, 2, 2]), 3))


def test_a_tree_gives_back_the_four_relations_that_it_was_grown_on():
    measures = np.array([[1, 1, 0], [0, 1, 0], [1, 0, 1], [0, 0, 1]])
    tree = kimura.grow(measures, list(Relation))
    assert [kimura.decide(tree, row)[0] for row in measures] == list(Relation)
