"""How likely each candidate is to be right, and whether the draft belongs here at all.

`table` is `Candidates.table`: (drafts, candidates, features).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit

from ..ml.mlp import BATCH_SIZE, MLP, SCALE_FLOOR, check_feature_names
from ..ml.sparse import Array
from .candidates import feature_names
from .training_data import Examples

MIN_EXAMPLES = 20  # with fewer, the shipped weights stand as they are
MIN_STEPS = 80  # of fine-tuning, so that a young workspace's few examples count
NETWORK_TUNING = {"epochs": 3, "learning_rate": 3e-3, "l2_to_initial": 3.0}
LINEAR_TUNING = {"epochs": 10, "learning_rate": 2e-2, "l2_to_initial": 0.6}
LATEST_SHARE = 0.35  # of the replayed drafts, which show what a usual draft is like today
MAX_Z = 3  # standard deviations from the usual draft, beyond which more says nothing

# A newcomer's draft has only its words to go by, and few examples to learn from. A linear model
# of the plainest features errs differently from the networks, and their mean beats either.
LINEAR_WEIGHT = 0.7  # in that mean
_OF_ANY_TAG = (
    *("text score", "text model", "text model, of the best", "documents alike", "tag document"),
    *("pointing words", "description alike", "named", "name part", "alias"),
    *("sessions", "life", "new", "channel"),
)
# These count posts, and in a channel one long conversation would then outvote all the others.
_OF_HASHTAGS = ("nearest", "words point", "surest word", "telling word", "uses", "people")
LINEAR_FEATURES = (*_OF_ANY_TAG, *_OF_HASHTAGS)
# What a stranger's draft lacks, however well habits point to some tag. None is about how much a
# tag is used, so one that is on nearly everything is no evidence.
IN_DOMAIN_FEATURES = (
    *("length", "keyness", "words at home", "words out of place", "explained", "nearest of any"),
    *("text model", "surest word", "pointing words", "word lift", "name part"),
    *("its name as a word", "own posts", "own nearest", "like the author"),
)
NETWORKS = ("network 1", "network 2", "network 3")  # as a weights file names them


@dataclass(frozen=True)
class Ranker:
    features: Sequence[str]
    networks: Sequence[MLP]  # an ensemble, which evens out the luck of each one's training
    linear: MLP  # over LINEAR_FEATURES, for drafts whose author has no history
    in_domain: MLP  # over `in_domain_features`
    feature_stats: Array  # (2, IN_DOMAIN_FEATURES): mean and deviation on the workspace's posts

    @classmethod
    def from_weights(cls, weights: Mapping[str, Any]) -> "Ranker":
        """From the contents of `suggest.json`."""
        check_feature_names(weights, feature_names(), "suggest")
        check_feature_names({"features": weights.get("subsets", ())}, subset_names(), "suggest")
        return cls.from_arrays(weights)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Ranker":
        return cls(
            features=list(arrays["features"]),
            feature_stats=np.asarray(arrays["feature stats"], np.float32),
            networks=[MLP.from_arrays(arrays, name) for name in NETWORKS],
            linear=MLP.from_arrays(arrays, "linear"),
            in_domain=MLP.from_arrays(arrays, "in_domain"),
        )

    def to_arrays(self) -> dict[str, Array]:
        arrays = {"features": np.array(self.features), "feature stats": self.feature_stats}
        for name, network in zip(NETWORKS, self.networks, strict=True):
            arrays |= network.to_arrays(name)
        return arrays | self.linear.to_arrays("linear") | self.in_domain.to_arrays("in_domain")

    def fine_tune(self, examples: Examples | None) -> "Ranker":
        """Fitted to how this workspace tags, starting from what other corpora taught."""
        if not examples or len(examples) < MIN_EXAMPLES:
            return self
        networks = [
            _fine_tuned(network, examples, seed=seed, **NETWORK_TUNING)
            for seed, network in enumerate(self.networks)
        ]
        linear, newcomers = self.linear, linear_examples(examples, self.features)
        if len(newcomers) >= MIN_EXAMPLES:
            linear = _fine_tuned(linear, newcomers, **LINEAR_TUNING)
        stats = feature_stats(examples.features, self.features)
        return replace(self, networks=networks, linear=linear, feature_stats=stats)

    def predict_proba(self, table: Array) -> Array:
        """(drafts, candidates): the probability that the post, once tagged, has each tag."""
        logits = np.mean([network.logits(table) for network in self.networks], axis=0)
        linear = self.linear.logits(_linear_features(table, self.features))
        mean = LINEAR_WEIGHT * linear + (1 - LINEAR_WEIGHT) * logits
        in_use = table[..., self.features.index("new")] == 0  # to `linear`, new tags are all alike
        return expit(np.where(_is_newcomer(table, self.features)[:, None] & in_use, mean, logits))

    def in_domain_probability(self, table: Array) -> Array:
        """(drafts,): the probability that each is about something that people here write about."""
        rows = in_domain_features(table, self.features, self.feature_stats)
        return self.in_domain.predict_proba(rows)


def subset_names() -> list[str]:
    """The features that the two smaller models read, as a weights file lists them."""
    return [*LINEAR_FEATURES, *IN_DOMAIN_FEATURES]


def linear_examples(examples: Examples, names: Sequence[str]) -> Examples:
    """The newcomers' drafts, with only `LINEAR_FEATURES`."""
    chosen = examples[_is_newcomer(examples.features, names)]
    return replace(chosen, features=_linear_features(chosen.features, names))


def latest(examples: Array) -> Array:
    """The replayed drafts that knew most. Any text looks more familiar as the history grows."""
    return examples[int(len(examples) * (1 - LATEST_SHARE)) :]


def feature_stats(table: Array, names: Sequence[str]) -> Array:
    """(2, IN_DOMAIN_FEATURES): the mean and deviation of each one's best value for a draft."""
    best = _columns(latest(table), names, IN_DOMAIN_FEATURES).max(axis=1)
    return np.array([best.mean(axis=0), best.std(axis=0)])


def in_domain_features(table: Array, names: Sequence[str], stats: Array) -> Array:
    """(drafts, 2 x IN_DOMAIN_FEATURES): each one's best value, raw and as a z-score."""
    best, (mean, deviation) = _columns(table, names, IN_DOMAIN_FEATURES).max(axis=1), stats
    return np.c_[best, ((best - mean) / (deviation + SCALE_FLOOR)).clip(-MAX_Z, MAX_Z)]


def _fine_tuned(network: MLP, examples: Examples, epochs: int, **settings: Any) -> MLP:
    epochs = max(epochs, BATCH_SIZE * MIN_STEPS // len(examples))
    return network.fit(examples.features, examples.loss_gradient, epochs=epochs, **settings)


def _linear_features(table: Array, names: Sequence[str]) -> Array:
    is_hashtag = 1 - _columns(table, names, ["channel"])
    of_hashtags = _columns(table, names, _OF_HASHTAGS) * is_hashtag
    return np.concatenate([_columns(table, names, _OF_ANY_TAG), of_hashtags], axis=-1)


def _is_newcomer(table: Array, names: Sequence[str]) -> Array:
    return table[..., names.index("own posts")].max(axis=1) == 0


def _columns(table: Array, names: Sequence[str], chosen: Sequence[str]) -> Array:
    return table[..., [names.index(name) for name in chosen]]
