"""How likely each candidate is to be right, and whether the draft belongs here at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..ml.mlp import BATCH_SIZE, MLP, SCALE_FLOOR, check_feature_names
from ..ml.sparse import Array
from .candidates import Candidates, feature_names
from .training_data import Examples

MIN_EXAMPLES = 20  # with fewer, the shipped weights stand as they are
STEPS = 400  # of tuning, within the limits on epochs below
EPOCHS = range(3, 7)
LEARNING_RATE, L2_TO_INITIAL = 1e-3, 1.0
MAX_Z = 2  # standard deviations from the usual post, beyond which more says nothing

# What a stranger's draft lacks, however well its author's habits point to some tag.
IN_DOMAIN_FEATURES = (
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
    ranking: MLP
    in_domain: MLP
    feature_stats: Array  # (2, IN_DOMAIN_FEATURES): mean and deviation on the workspace's posts

    @classmethod
    def from_weights(cls, weights: Mapping[str, Any]) -> "Ranker":
        """From the contents of `suggest.json`."""
        check_feature_names(weights, feature_names(), "suggest")
        return cls.from_arrays(weights)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Ranker":
        networks = (MLP.from_arrays(arrays, name) for name in ("ranking", "belonging"))
        return cls(next(networks), next(networks), np.asarray(arrays["usual"], np.float32))

    def to_arrays(self) -> dict[str, Any]:
        networks = self.ranking.to_arrays("ranking") | self.in_domain.to_arrays("belonging")
        return networks | {"usual": self.feature_stats}

    def fine_tune(self, asked: Sequence[tuple[Candidates, set[str]]]) -> "Ranker":
        """Fitted to how this workspace tags, starting from what other corpora taught."""
        if len(asked) < MIN_EXAMPLES:
            return self
        examples = Examples.of(asked)
        epochs = int(np.clip(BATCH_SIZE * STEPS // len(asked), EPOCHS[0], EPOCHS[-1]))
        ranking = self.ranking.fit(
            examples.features,
            examples.loss_gradient,
            epochs=epochs,
            learning_rate=LEARNING_RATE,
            l2_to_initial=L2_TO_INITIAL,
        )
        probabilities = ranking.predict_proba(examples.features) * examples.present
        rows = [_of_best(found, row) for (found, _), row in zip(asked, probabilities, strict=True)]
        return Ranker(ranking, self.in_domain, np.array([np.mean(rows, 0), np.std(rows, 0)]))

    def predict_proba(self, found: Candidates) -> Array:
        return self.ranking.predict_proba(found.table)

    def in_domain_probability(self, found: Candidates, probabilities: Array) -> float:
        """The probability that the draft is about something that people here write about."""
        return float(self.in_domain.predict_proba(self.in_domain_features(found, probabilities)))

    def in_domain_features(self, found: Candidates, probabilities: Array) -> Array:
        """The best candidate's features, raw and as z-scores, and its probability."""
        row, (mean, deviation) = _of_best(found, probabilities), self.feature_stats
        return np.r_[
            row, ((row - mean) / (deviation + SCALE_FLOOR)).clip(-MAX_Z, MAX_Z), probabilities.max()
        ].astype(np.float32)


def _of_best(found: Candidates, probabilities: Array) -> Array:
    return found.table[
        probabilities.argmax(), [found.names.index(name) for name in IN_DOMAIN_FEATURES]
    ]
