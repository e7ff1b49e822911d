"""From how each post sounds to the probability that its author took part."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from ..corpus import Post
from ..ml.mlp import MLP, check_feature_names
from ..ml.sparse import Array
from .absence import is_no_evidence, says_absent
from .cues import spoken
from .event_posts import EventPosts
from .evidence import MIN_SUBSTANCE
from .features import post_features

FEATURES = ("best posts", "telling word", "echo", "usual echo", "name")
MIN_PROBABILITY = 0.6  # to be named: a wrong name costs more than a missing one
THIN_PENALTY = 2.0  # when the post to show is chosen
MIN_PRIOR = 1e-3
TRAINING_PRIOR = 0.3  # of the people that the weights were learned from took part
UNTAGGED_PER_TAGGED = 2  # people, at most; among many writers, fewer are to be expected
ABOUT_IT = np.arcsinh(1.0)  # a post that scores less says nothing of the event, whenever it came
CLEARLY_ABOUT_IT = np.arcsinh(3.0)


@dataclass(frozen=True)
class Inferred:
    post: Post  # the one that speaks most for it
    probability: float


def load_classifier(weights: Mapping[str, Any]) -> MLP:
    """From the contents of `attend.json`."""
    check_feature_names(weights, FEATURES, "attend")
    return MLP.from_arrays(weights, "attendance")


def infer(event_posts: EventPosts, classifier: MLP) -> list[Inferred]:
    """Those who probably took part without marking a post, the likeliest first."""
    posts, features = person_features(event_posts)
    if not posts:
        return []
    # Prior correction. The share of writers who took part is guessed from how many used the tag.
    present, writers = len(event_posts.present), max(len(event_posts.written), 1)
    logits = classifier.logits(features) - logit(TRAINING_PRIOR)
    guess = logit(min(UNTAGGED_PER_TAGGED * present / writers, TRAINING_PRIOR))
    by_guess = expit(logits + guess)
    # The guess finds people best, but overstates where few took part. So the confidence that is
    # stated goes halfway to the share that was found (one step of expectation-maximisation).
    share = np.clip(by_guess.sum() / max(writers - present, 1), MIN_PRIOR, TRAINING_PRIOR)
    stated = expit(logits + (guess + logit(share)) / 2)
    named = np.flatnonzero(by_guess >= MIN_PROBABILITY)
    return [Inferred(posts[row], float(stated[row])) for row in named[np.argsort(-stated[named])]]


def person_features(event_posts: EventPosts) -> tuple[list[Post], Array]:
    """For each person who wrote something like the event, that post and a row of `FEATURES`."""
    if not (event_posts.seeds and event_posts.candidates):
        return [], np.zeros((0, len(FEATURES)))
    posts, found = event_posts.candidates, post_features(event_posts)
    about = np.flatnonzero(found["score"] >= ABOUT_IT)
    away = np.zeros(len(posts), bool)
    away[about] = [is_no_evidence(spoken(posts[row].text)) for row in about]
    regrets = np.zeros(len(posts))
    regrets[away] = [
        found["score"][row] * says_absent(spoken(posts[row].text)) for row in np.flatnonzero(away)
    ]
    found = {name: values * ~away for name, values in found.items()}
    authors, author_of = np.unique([post.author for post in posts], return_inverse=True)
    written = np.array([event_posts.written[author] for author in authors.tolist()])

    def highest(values: Array) -> Array:
        maxima = np.zeros(len(authors))
        np.maximum.at(maxima, author_of, values)
        return maxima

    def mean(values: Array) -> Array:
        return np.bincount(author_of, values) / written

    # A soft maximum: one clear post is enough, but less so the more posts its author had.
    best = np.log1p(mean(np.expm1(2 * found["timely score"]))) / 2
    features = np.c_[
        best,
        highest(found["distinctive word"]),
        highest(found["echo"]),
        mean(found["echo"]),
        highest(found["name"]),
    ]
    # A reader is convinced by the event's own words and name, and never by "oh…".
    worth = found["timely score"] + found["echo"] + found["distinctive word"] + found["name"]
    worth -= THIN_PENALTY * np.array([len(post.body.encode()) < MIN_SUBSTANCE for post in posts])
    evidence = {
        author_of[row]: posts[row] for row in about[np.argsort(worth[about])] if not away[row]
    }
    absent = highest(regrets) >= CLEARLY_ABOUT_IT
    kept = [person for person in evidence if not absent[person]]
    return [evidence[person] for person in kept], features[kept].astype(np.float32)
