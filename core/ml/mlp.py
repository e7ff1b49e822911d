"""A multilayer perceptron (MLP) with one output, trained by Adam, in NumPy.

scikit-learn's has neither a listwise loss nor weight decay towards the starting weights, which is
how a workspace fine-tunes the shipped ones. It also takes most of a second to import.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise, takewhile, zip_longest
from typing import Any

import numpy as np
from scipy.special import expit

from ..errors import UserError
from .sparse import Array

BATCH_SIZE = 16
BETA1, BETA2, EPSILON = 0.9, 0.99, 1e-6  # Adam's; a short BETA2 suits runs of a few hundred steps
DECAY_SHARE = 0.5  # over this last share of the steps, the learning rate falls linearly to zero
SCALE_FLOOR = 0.05  # added to each standard deviation, so a near-constant feature is not blown up
MAX_Z_SCORE = 6  # one extreme feature must not decide the answer
JSON_DECIMALS = 3

# (logits of a batch, indices of its examples) -> dLoss/dLogit, in the shape of the logits
LossGradient = Callable[[Array, Array], Array]


def log_loss_gradient(labels: Array) -> LossGradient:
    """The gradient of binary cross-entropy, for examples that are one row each."""
    return lambda logits, batch: expit(logits) - labels[batch].astype(float)


def check_feature_names(weights: Mapping[str, Any], computed: Sequence[str], task: str) -> None:
    """Refuse weights learned for other features, or for another order: they meet by position."""
    pairs = zip_longest(weights.get("features", ()), computed, fillvalue="-")
    for position, (found, expected) in enumerate(pairs, 1):
        if found != expected:
            raise UserError(
                "weights.other_features",
                file=f"{task}.json",
                position=position,
                found=found,
                expected=expected,
            )


@dataclass(frozen=True)
class MLP:
    """Standardised inputs, ReLU hidden layers and one logit.

    With no hidden layer it is a logistic regression.
    """

    mean: Array  # (features,)
    scale: Array  # (features,)
    layers: tuple[Array, ...]  # each (inputs + 1, outputs), with the biases as the last row

    @classmethod
    def untrained(
        cls, rows: Array, hidden: Sequence[int], init_scale: float = 1, seed: int = 0
    ) -> "MLP":
        """Random weights, with inputs standardised as `rows` (examples, features) are."""
        random = np.random.default_rng(seed)
        layers = tuple(
            random.normal(0, init_scale / inputs**0.5, (inputs + 1, outputs)).astype(np.float32)
            for inputs, outputs in pairwise([rows.shape[1], *hidden, 1])
        )
        return cls(rows.mean(axis=0), rows.std(axis=0) + np.float32(SCALE_FLOOR), layers)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], name: str) -> "MLP":
        """The inverse of `to_arrays` and of `to_json`, whatever the order of the keys."""
        layers = takewhile(arrays.__contains__, (f"{name} layer {n}" for n in count(2)))
        keys = [f"{name} mean", f"{name} scale", f"{name} layer 1", *layers]
        if missing := [key for key in keys if key not in arrays]:
            raise UserError("weights.missing_part", part=missing[0])
        mean, scale, *weights = (np.asarray(arrays[key], np.float32) for key in keys)
        if weights[-1].shape[1] != 1:
            raise UserError("weights.missing_part", part=f"{name} layer {len(weights) + 1}")
        return cls(mean, scale, tuple(weights))

    def to_arrays(self, name: str) -> dict[str, Array]:
        layers = {f"{name} layer {n}": layer for n, layer in enumerate(self.layers, 1)}
        return {f"{name} mean": self.mean, f"{name} scale": self.scale, **layers}

    def to_json(self, name: str) -> dict[str, Any]:
        """As `to_arrays`, with rounded lists for a weights file."""
        return {
            part: array.astype(float).round(JSON_DECIMALS).tolist()
            for part, array in self.to_arrays(name).items()
        }

    def standardize(self, rows: Array) -> Array:
        """Clipped z-scores, in the shape of `rows` (..., features)."""
        z_scores = (rows - self.mean).astype(np.float32, copy=False)
        z_scores /= self.scale
        return z_scores.clip(-MAX_Z_SCORE, MAX_Z_SCORE, out=z_scores)

    def logits(self, rows: Array) -> Array:
        """(..., features) -> (...)"""
        return self._activations(self.standardize(rows))[-1].reshape(rows.shape[:-1])

    def predict_proba(self, rows: Array) -> Array:
        """(..., features) -> (...)"""
        return expit(self.logits(rows))

    def fit(
        self,
        examples: Array,
        loss_gradient: LossGradient,
        *,
        epochs: int,
        learning_rate: float,
        l2_to_initial: float,
        seed: int = 0,
    ) -> "MLP":
        """A copy trained by Adam on `examples` (examples, ..., features).

        `l2_to_initial` is decoupled weight decay, towards this network's weights instead of zero.
        """
        network = replace(self, layers=tuple(layer.copy() for layer in self.layers))
        random, inputs = np.random.default_rng(seed), self.standardize(examples)
        order = np.concatenate([random.permutation(len(examples)) for _ in range(epochs)])
        batches = np.array_split(order, max(len(order) // BATCH_SIZE, 1))
        moments = [np.zeros((2, *layer.shape), np.float32) for layer in self.layers]
        for step, batch in enumerate(batches, 1):
            decay = min(1, (1 - step / (len(batches) + 1)) / DECAY_SHARE)
            # Only the second moment's bias is corrected. The first one's serves as a warm-up.
            step_size = learning_rate * decay * (1 - BETA2**step) ** 0.5
            gradients = network.gradients(inputs[batch], lambda z, b=batch: loss_gradient(z, b))
            for layer, initial, gradient, (first, second) in zip(
                network.layers, self.layers, gradients, moments, strict=True
            ):
                first += (1 - BETA1) * (gradient - first)
                second += (1 - BETA2) * (gradient**2 - second)
                update = first / (np.sqrt(second) + EPSILON) + l2_to_initial * (layer - initial)
                layer -= step_size * update
        return network

    def gradients(self, examples: Array, loss_gradient: Callable[[Array], Array]) -> list[Array]:
        """Backpropagation: the summed loss's gradient for each layer, given standardised inputs."""
        *inputs, logits = self._activations(examples)
        error = loss_gradient(logits.reshape(examples.shape[:-1]))
        error = error.reshape(-1, 1).astype(np.float32)
        gradients = []
        for layer, given in zip(self.layers[::-1], inputs[::-1], strict=True):
            gradients.append(np.vstack([given.T @ error, error.sum(axis=0)]))
            if given is not inputs[0]:
                error = (error @ layer[:-1].T) * (given > 0)
        return gradients[::-1]

    def _activations(self, rows: Array) -> list[Array]:
        """The standardised input, then each layer's output, each (rows, units)."""
        found = [rows.reshape(-1, len(self.mean))]
        for layer in self.layers:
            output = found[-1] @ layer[:-1] + layer[-1]
            found.append(output if layer is self.layers[-1] else np.maximum(output, 0))
        return found
