"""The arithmetic that the measures share."""

from collections.abc import Iterable, Sequence, Set
from math import nan
from statistics import fmean

import numpy as np

from .install import Scores

CALIBRATION_BINS = 5


def mean(values: Iterable[float]) -> float:
    """NaN when there is nothing to measure, which the tables leave blank."""
    return fmean(list(values) or [nan])


def set_scores(said: Set[object], true: Set[object], prefix: str = "") -> Scores:
    """F1, precision and recall of the items that were said, against the true ones."""
    hits = len(said & true)
    return {
        f"{prefix}F1": 2 * hits / (len(said) + len(true)),
        f"{prefix}precision": hits / len(said) if said else 0.0,
        f"{prefix}recall": hits / len(true),
    }


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """Expected calibration error, over bins of equal width."""
    stated = np.array(confidences)
    bins = np.minimum(stated * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, stated - np.array(right))).sum() / len(stated))
