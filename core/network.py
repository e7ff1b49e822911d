"""A small neural network that scores rows of signals, in NumPy so that it loads in no time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import expit

from .sparse import Array

BATCH = 16
# Given a batch's logits and its examples' numbers, the loss's slope at each logit.
Slope = Callable[[Array, Array], Array]


def yes_or_no(labels: Array, weights: Array | None = None) -> Slope:
    """The slope of the log loss, for examples that are one row each."""
    weight = np.ones(len(labels)) if weights is None else weights
    return lambda logits, batch: (expit(logits) - labels[batch]) * weight[batch]


@dataclass(frozen=True)
class Network:
    """Standardised inputs, rectified hidden layers and one logit."""

    mean: Array
    scale: Array
    layers: tuple[Array, ...]  # each has its biases as the last row

    @classmethod
    def untrained(
        cls, rows: Array, hidden: Sequence[int], size: float = 1, seed: int = 0
    ) -> "Network":
        """`size` scales the first weights, which are also what training pulls them back to."""
        random = np.random.default_rng(seed)
        sizes = pairwise([rows.shape[1], *hidden, 1])
        layers = (random.normal(0, size / n**0.5, (n + 1, m)).astype(np.float32) for n, m in sizes)
        return cls(rows.mean(axis=0), rows.std(axis=0) + np.float32(0.05), tuple(layers))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], name: str) -> "Network":
        parts = [np.asarray(v, np.float32) for k, v in arrays.items() if k.startswith(f"{name} ")]
        return cls(parts[0], parts[1], tuple(parts[2:]))

    def arrays(self, name: str) -> dict[str, Array]:
        layers = {f"{name} layer {n}": layer for n, layer in enumerate(self.layers, 1)}
        return {f"{name} mean": self.mean, f"{name} scale": self.scale, **layers}

    def listed(self, name: str) -> dict[str, Any]:
        """As `arrays`, for a JSON file."""
        return {
            part: array.astype(float).round(3).tolist() for part, array in self.arrays(name).items()
        }

    def logits(self, rows: Array) -> Array:
        return self._activations(rows)[-1].reshape(rows.shape[:-1])

    def chances(self, rows: Array) -> Array:
        return expit(self.logits(rows))

    def fitted(
        self, examples: Array, slope: Slope, *, epochs: int, rate: float, pull: float
    ) -> "Network":
        """A copy trained by Adam. `pull` draws the weights back towards where they started."""
        network = replace(self, layers=tuple(layer.copy() for layer in self.layers))
        random = np.random.default_rng(0)
        order = np.concatenate([random.permutation(len(examples)) for _ in range(epochs)])
        batches = np.array_split(order, max(len(order) // BATCH, 1))
        moments = [np.zeros((2, *layer.shape), np.float32) for layer in self.layers]
        for step, batch in enumerate(batches, 1):
            pace = rate * min(1, 2 * (1 - step / (len(batches) + 1))) * (1 - 0.99**step) ** 0.5
            gradients = network._gradients(examples[batch], lambda z, b=batch: slope(z, b))
            for layer, start, gradient, moment in zip(
                network.layers, self.layers, gradients, moments, strict=True
            ):
                moment[0] += 0.1 * (gradient - moment[0])
                moment[1] += 0.01 * (gradient**2 - moment[1])
                layer -= pace * (moment[0] / (np.sqrt(moment[1]) + 1e-6) + pull * (layer - start))
        return network

    def _activations(self, rows: Array) -> list[Array]:
        standard = ((rows.reshape(-1, len(self.mean)) - self.mean) / self.scale).clip(-6, 6)
        found = [standard.astype(np.float32, copy=False)]
        for layer in self.layers:
            output = found[-1] @ layer[:-1] + layer[-1]
            found.append(output if layer is self.layers[-1] else np.maximum(output, 0))
        return found

    def _gradients(self, examples: Array, slope: Callable[[Array], Array]) -> list[Array]:
        *inputs, logits = self._activations(examples)
        error = slope(logits.reshape(examples.shape[:-1])).reshape(-1, 1).astype(np.float32)
        gradients = []
        for layer, given in zip(self.layers[::-1], inputs[::-1], strict=True):
            gradients.append(np.vstack([given.T @ error, error.sum(axis=0)]))
            if given is not inputs[0]:
                error = (error @ layer[:-1].T) * (given > 0)
        return gradients[::-1]
