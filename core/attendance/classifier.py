"""From how each post sounds to the chance that its author took part."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from ..corpus import Post
from ..ml.mlp import MLP, check_feature_names
from ..ml.sparse import Array
from .absence import says_absent
from .event_posts import EventPosts
from .features import signals

FEATURES = ("best posts", "telling word", "echo", "usual echo", "name")
NAMED = 0.6  # the chance from which a person is named: a wrong name costs more than a missing one
TAUGHT_SHARE = 0.3  # of the people that the weights were learned from took part
UNTAGGED_PER_TAGGED = 2  # people, at most; among many writers, fewer are to be expected
ABOUT_IT = np.arcsinh(1.0)  # a post that scores less says nothing of the event, whenever it came
CLEARLY_ABOUT_IT = np.arcsinh(3.0)


@dataclass(frozen=True)
class Inferred:
    post: Post  # the one that speaks most for it
    chance: float


def load_classifier(weights: Mapping[str, Any]) -> MLP:
    """From the contents of `attend.json`."""
    check_feature_names(weights, FEATURES, "attend")
    return MLP.from_arrays(weights, "attendance")


def infer(event_posts: EventPosts, network: MLP) -> list[Inferred]:
    """Those who probably took part without marking a post, the likeliest first."""
    posts, features = describe(event_posts)
    if not posts:
        return []
    expected = min(
        UNTAGGED_PER_TAGGED * len(event_posts.present) / len(event_posts.written), TAUGHT_SHARE
    )
    chances = expit(network.logits(features) + logit(expected) - logit(TAUGHT_SHARE))
    found = map(Inferred, posts, chances.tolist())
    return sorted((each for each in found if each.chance >= NAMED), key=lambda each: -each.chance)


def describe(event_posts: EventPosts) -> tuple[list[Post], Array]:
    """For each person who wrote something like the event, that post and a row of `FEATURES`."""
    if not (event_posts.seeds and event_posts.candidates):
        return [], np.zeros((0, len(FEATURES)))
    posts, found = event_posts.candidates, signals(event_posts)
    about = np.flatnonzero(found["said"] >= ABOUT_IT)
    away = np.zeros(len(posts), bool)
    away[about] = [says_absent(posts[row].body) for row in about]
    regrets = found["said"] * away
    found = {name: values * ~away for name, values in found.items()}
    authors, author_of = np.unique([post.author for post in posts], return_inverse=True)
    written = np.array([event_posts.written[author] for author in authors.tolist()])

    def limit(values: Array) -> Array:
        highest = np.zeros(len(authors))
        np.maximum.at(highest, author_of, values)
        return highest

    def mean(values: Array) -> Array:
        return np.bincount(author_of, values) / written

    # A soft maximum: one clear post is enough, but less so the more chances its author had.
    best = np.log1p(mean(np.expm1(2 * found["said then"]))) / 2
    features = np.c_[
        best,
        limit(found["telling word"]),
        limit(found["echo"]),
        mean(found["echo"]),
        limit(found["name"]),
    ]
    worth = found["said then"] + found["echo"]
    evidence = {
        author_of[row]: posts[row] for row in about[np.argsort(worth[about])] if not away[row]
    }
    absent = limit(regrets) >= CLEARLY_ABOUT_IT
    kept = [person for person in evidence if not absent[person]]
    return [evidence[person] for person in kept], features[kept].astype(np.float32)
