"""The three networks that judge a pair of tags, and Kimura and Miyamori's decision tree."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tagyose.bot.services import training
from tagyose.core.ml.mlp import MLP
from tagyose.core.papers import kimura
from tagyose.core.relations.classifier import RelationClassifier, inputs
from tagyose.core.relations.evidence import by_rows
from tagyose.core.relations.features import PairFeatures
from tagyose.core.relations.pairs import PairTable
from tagyose.core.relations.profiles import Profiles
from tagyose.core.relations.types import Relation

from ..corpora import Case, Row, temporary_workspace

HIDDEN = {"synonym": (16,), "conflict": (), "relevant": (16,)}
L2_TO_INITIAL = {"synonym": 0.4, "conflict": 0.0, "relevant": 0.3}
STARTS = 5  # on so few pairs, one network's answers depend much on where it started


@dataclass(frozen=True)
class TrainingSet:
    pairs: PairFeatures
    labels: list[Relation]
    for_paper: list[tuple[np.ndarray, Relation]]


def extract_features(case: Case) -> TrainingSet:
    with temporary_workspace(case.posts) as workspace:
        corpus, _ = training.read(workspace)
        profiles, paper = Profiles(corpus, workspace.analyser.reading), kimura.Measures.of(corpus)
        labels = by_rows(_labelled([*case.questions, *_more_pairs(case)]), profiles)
        pairs = PairTable.measure(profiles, labels).select(labels)
        for_paper = [
            (paper.with_all(a)[paper.numbers[b]], label)
            for (a, b), label in _labelled(case.questions).items()
            if a in paper.numbers and b in paper.numbers
        ]
        return TrainingSet(pairs, list(labels.values()), for_paper)


def _more_pairs(case: Case) -> list[Row]:
    """Model-labelled pairs that look like synonyms or rivals, and mostly are not."""
    path = Path(__file__).with_name("labels") / f"{case.name}.csv"
    return list(csv.DictReader(path.read_text("utf-8").splitlines())) if path.exists() else []


def _labelled(rows: Sequence[Row]) -> dict[tuple[str, str], Relation]:
    return {(row["a"], row["b"]): Relation(row["label"]) for row in rows}


def fit(training_sets: Sequence[TrainingSet]) -> dict[str, Any]:
    pairs = {
        name: np.concatenate([each.pairs[name] for each in training_sets])
        for name in training_sets[0].pairs
    }
    labels = [label for each in training_sets for label in each.labels]
    weights = {"features": list(pairs)}
    for question, l2_to_initial in L2_TO_INITIAL.items():
        starts = (
            RelationClassifier({question: _untrained(question, pairs, seed)})
            for seed in range(STARTS)
        )
        classifiers = (
            start.fine_tune(
                pairs, labels, epochs=60, learning_rate=1e-2, l2_to_initial=l2_to_initial
            )
            for start in starts
        )
        weights |= _averaged([classifier.networks[question] for classifier in classifiers]).to_json(
            question
        )
    measures, relations = zip(
        *(pair for each in training_sets for pair in each.for_paper), strict=True
    )
    return weights | {"paper": kimura.grow(np.array(measures), list(relations))}


def _averaged(networks: Sequence[MLP]) -> MLP:
    """One network whose logit is the mean of theirs. They have at most one hidden layer."""
    *hidden, last = (np.array(each) for each in zip(*(n.layers for n in networks), strict=True))
    if not hidden:
        return replace(networks[0], layers=(last.mean(axis=0),))
    output = np.vstack([*last[:, :-1] / len(networks), last[:, -1].mean(axis=0)])
    return replace(networks[0], layers=(np.hstack([*hidden[0]]), output))


def _untrained(question: str, pairs: PairFeatures, seed: int) -> MLP:
    """Features are scaled by their range, since by their spread a rare one outshouts the rest."""
    rows = inputs(question, pairs)
    network = MLP.untrained(rows, HIDDEN[question], init_scale=0.3, seed=seed)
    scale = np.ptp(rows, axis=0).clip(0.1) if HIDDEN[question] else network.scale
    return replace(network, scale=scale)
