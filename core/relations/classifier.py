"""From a pair's features to the probability of each relation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..ml.mlp import MLP, check_feature_names, log_loss_gradient
from ..ml.sparse import Array
from .camps_and_alternatives import rivalry
from .features import PairFeatures, feature_names
from .types import Relation

# Three questions, asked in this order, and the answer that each relation gives to them.
# A question that is missing for a relation is not decided by it.
ANSWERS: dict[str, dict[Relation, bool]] = {
    "synonym": {
        Relation.SYNONYM: True,
        Relation.CONFLICT: False,
        Relation.RELEVANT: False,
        Relation.UNRELATED: False,
    },
    "conflict": {Relation.CONFLICT: True, Relation.RELEVANT: False, Relation.UNRELATED: False},
    "relevant": {Relation.SYNONYM: True, Relation.RELEVANT: True, Relation.UNRELATED: False},
}
ONE_NAME = 0.9  # the probability for two spellings of one name whose posts are on one subject
ONE_SUBJECT = 0.5
MIN_CROWD = 0.65  # the `crowd` feature of five authors
MAX_CONFLICT_WITHOUT_CROWD = 0.2
# A few decisions nudge the weights; many move them.
TUNING = {"epochs": 30, "learning_rate": 1e-3, "l2_to_initial": 10.0}


def inputs(question: str, pairs: PairFeatures) -> Array:
    columns = [np.cbrt(rivalry(pairs))] if question == "conflict" else list(pairs.values())
    return np.array(columns, np.float32).T


@dataclass(frozen=True)
class RelationClassifier:
    networks: dict[str, MLP]

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "RelationClassifier":
        check_feature_names(arrays, feature_names(), "relate")
        return cls({question: MLP.from_arrays(arrays, question) for question in ANSWERS})

    def probabilities(self, pairs: PairFeatures) -> dict[str, Array]:
        """For each question, the probability of a yes if the earlier ones got a no."""
        found = {q: network.predict_proba(inputs(q, pairs)) for q, network in self.networks.items()}
        # Too few labelled pairs are like this for a network to learn how sure it is.
        one_name = pairs["same_words"] + pairs["same_reading"] + pairs["trimmed"] > 0
        one_name &= np.maximum(pairs["subject"], pairs["words"]) >= ONE_SUBJECT
        found["synonym"] = np.maximum(found["synonym"], ONE_NAME * one_name)
        # Any two small circles share no authors, which makes neither of them a camp.
        found["conflict"] = np.minimum(
            found["conflict"], np.where(pairs["crowd"] >= MIN_CROWD, 1, MAX_CONFLICT_WITHOUT_CROWD)
        )
        return found

    def fine_tune(
        self, pairs: PairFeatures, labels: Sequence[Relation], **hyperparameters: Any
    ) -> "RelationClassifier":
        networks = dict(self.networks)
        for question, network in self.networks.items():
            answers = ANSWERS[question]
            if rows := [row for row, label in enumerate(labels) if label in answers]:
                loss_gradient = log_loss_gradient(np.array([answers[labels[row]] for row in rows]))
                examples = inputs(question, pairs)[rows]
                networks[question] = network.fit(examples, loss_gradient, **hyperparameters)
        return RelationClassifier(networks)
