"""The pairs of tags that one training judges, with their features."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..ml.sparse import Array, numbered
from .candidates import candidates
from .features import PairFeatures, pair_features
from .profiles import Profiles
from .types import Pair


@dataclass(frozen=True)
class PairTable:
    """Each array is (pairs,). `one` and `two` are rows of the profiles, the lower in `one`."""

    one: Array
    two: Array
    index: dict[Pair, int]
    features: PairFeatures

    @classmethod
    def measure(cls, profiles: Profiles, also: Iterable[Pair]) -> "PairTable":
        """Every candidate pair, and those in `also`."""
        more = np.array(list(also), np.int64).reshape(-1, 2).T
        size = len(profiles.tags)
        one, two = np.c_[np.array(candidates(profiles)), more]
        one, two = np.divmod(np.unique(one * size + two), size)
        index = numbered(zip(one.tolist(), two.tolist(), strict=True))
        return cls(one, two, index, pair_features(profiles, one, two))

    def select(self, pairs: Iterable[Pair]) -> PairFeatures:
        chosen = [self.index[pair] for pair in pairs]
        return {name: values[chosen] for name, values in self.features.items()}

    def column(self, values: Mapping[Pair, float]) -> Array:
        """(pairs,): these values, and 0 for every other pair."""
        column = np.zeros(len(self.one))
        column[[self.index[pair] for pair in values]] = list(values.values())
        return column

    def mask(self, pairs: Iterable[Pair]) -> Array:
        return self.column(dict.fromkeys(pairs, 1)) > 0

    def count_among(self, rows: Iterable[int]) -> Array:
        """(pairs,): how many of each pair's two tags are among these rows."""
        return np.isin([self.one, self.two], list(rows)).sum(axis=0)

    def pairs(self, where: Array) -> list[Pair]:
        return list(zip(self.one[where].tolist(), self.two[where].tolist(), strict=True))

    def weighted(self, values: Array, floor: float) -> dict[Pair, float]:
        """The pairs whose value is above `floor`, with it."""
        return dict(zip(self.pairs(values > floor), values[values > floor].tolist(), strict=True))
