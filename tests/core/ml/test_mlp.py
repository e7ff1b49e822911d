"""The MLP: its gradients, its training and its files."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_softmax

from tagyose.core.attendance.classifier import load_classifier
from tagyose.core.errors import UserError
from tagyose.core.ml.mlp import MLP, log_loss_gradient
from tagyose.core.relations.classifier import RelationClassifier
from tagyose.core.suggest.ranker import Ranker
from tagyose.core.suggest.training_data import Examples
from tagyose.storage.model.snapshots import SHIPPED_WEIGHTS

ROWS = np.random.default_rng(0).normal(size=(200, 3)).astype(np.float32)
XOR = (ROWS[:, 0] > 0) ^ (ROWS[:, 1] > 0)
LOADERS = {
    "suggest": Ranker.from_weights,
    "relate": RelationClassifier.from_arrays,
    "attend": load_classifier,
}


def shipped(task):
    return json.loads((SHIPPED_WEIGHTS / f"{task}.json").read_bytes())


def log_loss(logits, labels):
    return np.logaddexp(0, logits) - labels * logits


def central_differences(loss, values, step=1e-6):
    found = np.zeros(values.shape)
    for place in np.ndindex(values.shape):
        nudge = np.zeros(values.shape)
        nudge[place] = step
        found[place] = (loss(values + nudge) - loss(values - nudge)) / (2 * step)
    return found


@pytest.mark.parametrize("layer", range(3))
def test_backpropagation_agrees_with_central_differences(layer):
    network = MLP.untrained(ROWS, (5, 4))

    def loss(weights):
        layers = (*network.layers[:layer], weights, *network.layers[layer + 1 :])
        return log_loss(replace(network, layers=layers).logits(ROWS), XOR).sum()

    found = network.gradients(
        network.standardize(ROWS), lambda logits: log_loss_gradient(XOR)(logits, np.arange(200))
    )
    expected = central_differences(loss, network.layers[layer].astype(float))
    assert found[layer] == pytest.approx(expected, abs=1e-3)


def test_the_ranking_gradient_is_that_of_log_loss_plus_softmax_cross_entropy():
    right = np.array([[1.0, 0, 1, 0], [0, 0, 0, 0], [0, 1, 0, 0]])
    present = np.array([[1.0, 1, 1, 1], [1, 1, 1, 0], [1, 1, 0, 0]])

    def loss(logits):
        listwise = -right * log_softmax(np.where(present, logits, -1e3), axis=1)
        listwise /= right.sum(axis=1, keepdims=True).clip(1)
        return (log_loss(logits, right) * present + listwise).sum()

    logits = ROWS[:4].T.astype(float)
    found = Examples(np.zeros(0), right, present).loss_gradient(logits, np.arange(3))
    assert found == pytest.approx(central_differences(loss, logits), abs=1e-6)


def fitted(network, l2_to_initial):
    gradient = log_loss_gradient(XOR)
    return network.fit(ROWS, gradient, epochs=40, learning_rate=0.02, l2_to_initial=l2_to_initial)


def test_fitting_learns_what_no_line_separates_and_leaves_the_original_alone():
    network = MLP.untrained(ROWS, (16,))
    assert np.mean((fitted(network, 0).predict_proba(ROWS) > 0.5) == XOR) > 0.95
    assert np.mean((network.predict_proba(ROWS) > 0.5) == XOR) < 0.7


def test_weight_decay_holds_the_weights_near_where_they_started():
    network = MLP.untrained(ROWS, (16,))
    free, held = (abs(fitted(network, l2).layers[0] - network.layers[0]).max() for l2 in (0, 10))
    assert held < 0.1 < 1 < free


def test_layers_are_found_by_name_in_any_order():
    network = MLP.untrained(ROWS, (4, 4))
    arrays = dict(sorted(network.to_arrays("a").items(), reverse=True))
    arrays |= MLP.untrained(ROWS, ()).to_arrays("a b")
    assert MLP.from_arrays(arrays, "a").logits(ROWS).tolist() == network.logits(ROWS).tolist()


@pytest.mark.parametrize("part", ["a scale", "a layer 1", "a layer 2", "a layer 3"])
def test_a_missing_part_is_named(part):
    arrays = MLP.untrained(ROWS, (4, 4)).to_arrays("a")
    del arrays[part]
    with pytest.raises(UserError) as refused:
        MLP.from_arrays(arrays, "a")
    assert refused.value.fields == {"part": part}


@pytest.mark.parametrize("task", LOADERS)
def test_shipped_weights_load_and_weights_for_other_features_do_not(task):
    weights = shipped(task)
    LOADERS[task](weights)
    first, second, *rest = names = weights["features"]
    for changed, position in (([second, first, *rest], 1), (names[:-1], len(names))):
        with pytest.raises(UserError, match="other_features") as refused:
            LOADERS[task](weights | {"features": changed})
        assert refused.value.fields["expected"] == names[position - 1]
