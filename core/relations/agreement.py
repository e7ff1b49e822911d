"""Whether two tags' posts could have been drawn from one source.

The cosine of two tags' summed posts grows with their size and with every post that they share,
so it means something else in each corpus. Here a post is only ever compared with other posts.
Two tags then agree at about 1 when their posts resemble each other's as much as their own,
whatever their sizes, and a narrower tag falls short in one direction.
"""

from typing import NamedTuple

import numpy as np

from ..ml.sparse import Array, Matrix, scale_rows, with_values
from ..ml.vectors import entries, paired_products

NOISE = 0.05  # of a typical tag's coherence; keeps a tag with next to none from dividing by it
MAX_RATIO = 1.2  # anything above 1 is chance, but some room keeps the order


class Agreement(NamedTuple):
    """Similarity between two tags over similarity within them. Each field is (pairs,)."""

    mutual: Array  # the geometric mean of the two directions
    weaker: Array  # of the two directions
    stronger: Array


def agreement(posts_of: Matrix, vectors: Matrix, first: Array, second: Array) -> Agreement:
    """`posts_of` is tags x posts, and `vectors` has a unit or an empty row for each post."""
    sums = posts_of @ vectors
    with_itself = posts_of @ scale_rows(posts_of.T.tocsr(), np.diff(vectors.indptr) > 0)
    shared = posts_of @ posts_of.T
    uses = shared.diagonal().astype(np.float64)

    def mean_similarity(products: Array, a: Array, b: Array) -> Array:
        comparisons = uses[a] * uses[b] - entries(shared, a, b)
        return (products - entries(with_itself, a, b)).clip(0) / comparisons.clip(1)

    tags = np.arange(len(uses))
    coherence = mean_similarity(with_values(sums, sums.data**2).sum(axis=1), tags, tags)
    clear = coherence[coherence > 1e-6]
    coherence += NOISE * (np.median(clear) if len(clear) else 1)
    between = mean_similarity(paired_products(sums, first, second), first, second)
    one, two = between / coherence[first], between / coherence[second]
    ratios = np.sqrt(one * two), np.minimum(one, two), np.maximum(one, two)
    return Agreement(*(ratio.clip(0, MAX_RATIO) for ratio in ratios))
