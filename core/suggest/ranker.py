"""How likely each candidate is to be right, and whether the draft belongs here at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..network import Network
from ..sparse import Array
from .candidates import Candidates
from .replay import Examples

FEWEST_EXAMPLES = 20  # with fewer, the shipped weights stand as they are
STEPS = 400  # of tuning, within the limits on epochs below
EPOCHS = range(3, 7)
RATE, PULL = 1e-3, 1.0

# What a stranger's draft lacks, however well its author's habits point to some tag.
BELONGING = (
    "familiar",
    "common",
    "length",
    "nearest of any",
    "like the author",
    "best nearest post",
    "best words point",
    "best regression",
    "best own nearest",
    "tags named",
    "named",
    "name overlap",
    "nearest post",
    "regression",
    "words seen",
    "word lift",
    "surest word",
    "typical word",
    "last uses alike",
)


@dataclass(frozen=True)
class Ranker:
    ranking: Network
    belonging: Network
    usual: Array  # the mean and spread of `BELONGING` over the workspace's own posts

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Ranker":
        networks = (Network.from_arrays(arrays, name) for name in ("ranking", "belonging"))
        return cls(next(networks), next(networks), np.asarray(arrays["usual"], np.float32))

    def arrays(self) -> dict[str, Any]:
        networks = self.ranking.arrays("ranking") | self.belonging.arrays("belonging")
        return networks | {"usual": self.usual}

    def tuned(self, asked: Sequence[tuple[Candidates, set[str]]]) -> "Ranker":
        """Fitted to how this workspace tags, starting from what other corpora taught."""
        if len(asked) < FEWEST_EXAMPLES:
            return self
        examples = Examples.of(asked)
        epochs = int(np.clip(16 * STEPS // len(asked), EPOCHS[0], EPOCHS[-1]))
        ranking = self.ranking.fitted(
            examples.signals, examples.slope, epochs=epochs, rate=RATE, pull=PULL
        )
        chances = ranking.chances(examples.signals) * examples.present
        rows = [_of_best(found, row) for (found, _), row in zip(asked, chances, strict=True)]
        return Ranker(ranking, self.belonging, np.array([np.mean(rows, 0), np.std(rows, 0)]))

    def chances(self, found: Candidates) -> Array:
        return self.ranking.chances(found.table)

    def belongs(self, found: Candidates, chances: Array) -> float:
        """The chance that the draft is about something that people here write about."""
        return float(self.belonging.chances(self.compared(found, chances)))

    def compared(self, found: Candidates, chances: Array) -> Array:
        """The best candidate's signals, as they are and against those of the usual post."""
        row, (mean, spread) = _of_best(found, chances), self.usual
        return np.r_[row, ((row - mean) / (spread + 0.05)).clip(-2, 2), chances.max()].astype(
            np.float32
        )


def _of_best(found: Candidates, chances: Array) -> Array:
    return found.table[chances.argmax(), [found.names.index(name) for name in BELONGING]]
