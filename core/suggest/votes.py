"""Simple ways of choosing tags for a draft, which nominate candidates and become features.

A vote's name gives its time scale. The last argument of `Ballot.share` is a pseudo-count.
"""

import numpy as np

from ..corpus import DAY, HOUR
from ..ml.sparse import Array, largest_per_row, pick, with_values
from .local_regression import local_regression
from .retrieval import NEAREST, OWN_POSTS, RECENT_POSTS, Ballot, Retrieval
from .timeline import PostLists

FRESH_SHARE, MIN_FRESH_POSTS = 0.03, 20  # how much of the history counts as "lately"
LEADING_TAGS, LEADING_USES = 5, 30  # from whose posts the tags that go together are found
MAX_LIFETIMES = 30  # floats near underflow are very slow
ROUNDING = 1e-6  # what is left when a float32 sum is taken from itself

Votes = dict[str, Array]  # each (drafts, tags), from 0 up


def votes(retrieval: Retrieval) -> Votes:
    """Each way of choosing tags."""
    found = _by_text(retrieval) | local_regression(retrieval) | _by_habit(retrieval)
    likely = np.where(
        retrieval.own.valid[:, :1], found["regression in context"], found["regression"]
    )
    return found | {
        "name overlap": retrieval.index.names.overlap(retrieval.names.stripped).toarray()
        * retrieval.in_use,
        "name part": retrieval.names.part,
        "with typed": co_occurrence(retrieval, retrieval.typed),
        "with named": co_occurrence(
            retrieval, retrieval.names.whole * np.sqrt(found["words point"] + 0.01)
        ),
        "with likely": co_occurrence(retrieval, likely),
        **_by_circle(retrieval, found["own share"]),
    }


def co_occurrence(retrieval: Retrieval, weights: Array) -> Array:
    """(drafts, tags): how often each is used with the heaviest of the weighted tags."""
    if not weights.any():
        return weights
    tags, uses, parts = _uses_of_leading(retrieval, weights)
    found = Ballot(uses, retrieval.timeline.uses).total(parts)
    found[np.arange(len(tags))[:, None], tags] -= parts.sum(axis=2)
    return np.where(found > ROUNDING, found, 0)


def _by_text(retrieval: Retrieval) -> Votes:
    nearest, similarity = retrieval.nearest, retrieval.similarity_to(retrieval.nearest)
    posts_ago = retrieval.known - nearest.posts
    freshness = 1 / (1 + posts_ago / (FRESH_SHARE * retrieval.known + MIN_FRESH_POSTS))
    weights = retrieval.vectors.data**2 / (retrieval.holders[retrieval.vectors.indices] + 1)
    pointing = with_values(retrieval.vectors, weights)
    total = (pointing @ retrieval.holders)[:, None] + 0.5
    return {
        "text model": np.maximum(retrieval.text.predicted, 0) * retrieval.in_use,
        "documents alike": retrieval.text.similarity * retrieval.in_use,
        "nearest post": nearest.best(similarity),
        "ten nearest": nearest.share(similarity**3 * (np.arange(NEAREST) < 10), 1e-3),
        "nearest": nearest.share(similarity**2, 0.01),
        "nearest lately": nearest.share(similarity**2 * freshness**2, 1e-3),
        "words point": (pointing @ retrieval.together).toarray() / total,
    }


def _by_habit(retrieval: Retrieval) -> Votes:
    own, recent = retrieval.own, retrieval.recent
    own_ago, own_age = np.arange(OWN_POSTS), retrieval.age(own.posts)
    ago, own_similarity = np.arange(RECENT_POSTS), retrieval.similarity_to(own)
    return {
        "own nearest": own.best(own_similarity),
        "own share": own.share(np.ones(OWN_POSTS), 1),
        "own last 2": own.share(_decay(own_ago / 1.5), 0.2),
        "own last 10": own.share(_decay(own_ago / 10), 0.5),
        "own hours": own.share(_decay(own_age / (3 * HOUR)), 0.3),
        "own days": own.share(_decay(own_age / (4 * DAY)), 0.3),
        "own alike": own.share(own_similarity**2, 0.01),
        "own alike lately": own.share(own_similarity**2 * _decay(own_ago / 15), 0.003),
        "last 20": recent.share(_decay(ago / 20), 1),
        "last 300": recent.share(_decay(ago / 300), 1),
        "last hours": recent.share(_decay(retrieval.age(recent.posts) / (3 * HOUR)), 1),
        "recent alike": recent.share(retrieval.similarity_to(recent) ** 2, 0.01),
    }


def _by_circle(retrieval: Retrieval, own_share: Array) -> Votes:
    """What people who use the author's tags have used lately, and on texts like this."""
    timeline, recent, nearest = retrieval.timeline, retrieval.recent, retrieval.nearest
    _, uses, parts = _uses_of_leading(retrieval, own_share)
    weights = parts * (timeline.authors[uses.posts] != retrieval.authors[..., None])
    authors = timeline.author_numbers
    closeness = np.zeros((len(parts), authors.max() + 1), np.float32)
    np.add.at(closeness, (np.arange(len(parts))[:, None, None], authors[uses.posts]), weights)
    alike = pick(closeness, authors[nearest.posts]) * retrieval.similarity_to(nearest) ** 2
    return {
        "circle lately": recent.share(pick(closeness, authors[recent.posts]), 0.01),
        "circle alike": nearest.share(alike, 1e-4),
    }


def _uses_of_leading(retrieval: Retrieval, weights: Array) -> tuple[Array, PostLists, Array]:
    """The heaviest tags, their last uses, and each use's part of its tag's weight."""
    tags = largest_per_row(weights, LEADING_TAGS)
    leading = pick(weights, tags)[..., None]
    uses = retrieval.timeline.by_tag.last(tags, retrieval.known, LEADING_USES)
    valid = uses.valid & (leading > 0)
    parts = valid * leading / (valid.sum(axis=2, keepdims=True) + 1).astype(np.float32)
    return tags, PostLists(uses.posts, valid), parts


def _decay(lifetimes: Array) -> Array:
    return np.exp(-np.minimum(lifetimes, MAX_LIFETIMES, dtype=np.float32))
