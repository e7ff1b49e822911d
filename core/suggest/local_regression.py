"""Kernel ridge regression on a draft's neighbours alone.

Unlike a vote, it discounts posts that repeat one another and words that they all share. Unlike the
text model, it needs no training, so it knows a post from a minute ago and can weigh who wrote it.
"""

import numpy as np

from ..ml.sparse import Array, expand_ranges, largest_per_row, pick, row_indices
from .retrieval import Ballot, Retrieval
from .timeline import PostLists

NEAREST, NEAREST_RECENT, NEAREST_OWN, LAST_OWN = 24, 10, 10, 6  # the neighbours
RIDGE = 0.7
CLOSE_SHARE, MIN_CLOSE_POSTS = 0.05, 20  # how much of the history counts as close in time
# In context, similar text counts more for one author and at close times, and a shared author
# counts a little with no shared text.
TEXT_ALONE, TEXT_SAME_AUTHOR, AUTHOR_ALONE, AUTHOR_CLOSE = 0.5, 0.5, 0.1, 0.2


def local_regression(retrieval: Retrieval) -> dict[str, Array]:
    """Two votes, each (drafts, tags): by text alone, and with authors and times."""
    neighbours, known = _neighbours(retrieval), retrieval.known
    # In each (drafts, neighbours + 1, neighbours + 1) kernel, the draft comes last.
    vectors = _on_the_drafts_terms(retrieval, neighbours)
    text = vectors @ vectors.transpose(0, 2, 1)
    diagonal = np.arange(text.shape[1])
    text[:, diagonal, diagonal] = 1  # the terms that were left out make up the rest
    authors = np.c_[retrieval.timeline.authors[neighbours.posts], retrieval.authors]
    same = (authors[:, None] == authors[..., None]).astype(np.float32)
    order = np.c_[neighbours.posts, known] / (CLOSE_SHARE * known + MIN_CLOSE_POSTS)
    order = order.astype(np.float32)
    close = np.exp(-abs(order[:, None] - order[..., None]))
    context = text * (TEXT_ALONE + TEXT_SAME_AUTHOR * same + close)
    context += same * (AUTHOR_ALONE + AUTHOR_CLOSE * close)
    ballot, valid = Ballot(neighbours, retrieval.timeline.uses), neighbours.valid
    ridge = RIDGE * np.eye(valid.shape[1], dtype=np.float32)

    def predicted(kernel: Array) -> Array:
        among = kernel[:, :-1, :-1] * (valid[:, None] & valid[..., None]) + ridge
        return np.maximum(ballot.total(np.linalg.solve(among, kernel[:, :-1, -1:])), 0)

    return {"regression": predicted(text), "regression in context": predicted(context)}


def _neighbours(retrieval: Retrieval) -> PostLists:
    """(drafts, neighbours), with no post twice for a draft."""

    def nearest(lists: Ballot, limit: int) -> Array:
        similarity = retrieval.similarity_to(lists)
        best = largest_per_row(similarity, limit)
        return np.where(pick(similarity, best) > 0, pick(lists.posts, best), -1)

    own = retrieval.own
    posts = np.c_[
        nearest(retrieval.nearest, NEAREST),
        nearest(retrieval.recent, NEAREST_RECENT),
        nearest(own, NEAREST_OWN),
        np.where(own.valid, own.posts, -1)[:, :LAST_OWN],
    ]
    posts.sort(axis=1)
    return PostLists(posts.clip(0), np.diff(posts, axis=1, prepend=-1) > 0)


def _on_the_drafts_terms(retrieval: Retrieval, neighbours: PostLists) -> Array:
    """(drafts, neighbours + 1, terms of the longest draft): their vectors, then the draft's."""
    drafts, by_post = retrieval.vectors, retrieval.weights.tocsc()
    rows = row_indices(drafts)
    places = np.arange(drafts.nnz) - drafts.indptr[rows]
    spare = places.max(initial=0) + 1  # where the terms of other drafts go
    slots = np.full(drafts.shape, spare, np.int16)
    slots[rows, drafts.indices] = places
    found = np.zeros((drafts.shape[0], neighbours.posts.shape[1] + 1, spare + 1), np.float32)
    found[rows, -1, places] = drafts.data
    posts = neighbours.posts[neighbours.valid]
    owners, entries = expand_ranges(by_post.indptr[posts], by_post.indptr[posts + 1])
    row, column = (each[owners] for each in np.nonzero(neighbours.valid))
    found[row, column, slots[row, by_post.indices[entries]]] = by_post.data[entries]
    return found[..., :-1]
