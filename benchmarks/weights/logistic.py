"""Logistic regression by scikit-learn, exported in the form that the product loads."""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from tagyose.core.ml.mlp import MLP
from tagyose.core.ml.sparse import Array


def logistic_regression(rows: Array, labels: Array, weights: Array, l2: float) -> MLP:
    """An MLP with no hidden layer, fitted to `rows` (examples, features).

    `l2` is the penalty on the coefficients of the standardised features, against the mean loss.
    """
    scaler = MLP.untrained(rows, hidden=())
    model = LogisticRegression(C=1 / l2, max_iter=1000)
    model.fit(scaler.standardize(rows).astype(float), labels, weights / weights.sum())
    layer = np.append(model.coef_, model.intercept_)[:, None].astype(np.float32)
    return replace(scaler, layers=(layer,))
