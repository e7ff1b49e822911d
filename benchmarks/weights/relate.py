"""The three networks that judge a pair of tags, and Kimura and Miyamori's decision tree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tagyose.bot import training
from tagyose.core.network import Network
from tagyose.core.papers import kimura
from tagyose.core.relations.judging import ANSWERS, Judge, inputs
from tagyose.core.relations.links import Relation
from tagyose.core.relations.profiles import Profiles
from tagyose.core.relations.signals import Signals, signals

from ..corpora import Case, holding

HIDDEN = {"synonym": (16,), "conflict": (), "relevant": (16,)}


@dataclass(frozen=True)
class Lesson:
    pairs: Signals
    measures: np.ndarray  # the paper's
    labels: list[Relation]


def study(case: Case) -> Lesson:
    with holding(case.posts) as workspace:
        corpus, _ = training.read(workspace)
        profiles, paper = Profiles(corpus, workspace.analyser.reading), kimura.Measures.of(corpus)
        known = profiles.numbers.keys() & paper.numbers
        pairs = [q for q in case.questions if {q["a"], q["b"]} <= known]
        one, two = (np.array([profiles.numbers[pair[end]] for pair in pairs]) for end in "ab")
        measures = np.array([paper.with_all(pair["a"])[paper.numbers[pair["b"]]] for pair in pairs])
        return Lesson(signals(profiles, one, two), measures, [Relation(p["label"]) for p in pairs])


def fit(lessons: Sequence[Lesson]) -> dict[str, Any]:
    pairs = {
        name: np.concatenate([each.pairs[name] for each in lessons]) for name in lessons[0].pairs
    }
    labels = [label for each in lessons for label in each.labels]
    untrained = Judge({question: _untrained(question, pairs) for question in ANSWERS})
    judge = untrained.taught(pairs, labels, epochs=60, rate=1e-2, pull=0.3)
    weights = {"signals": list(pairs)}
    for question, network in judge.networks.items():
        weights |= network.listed(question)
    return weights | {"paper": kimura.grow(np.vstack([each.measures for each in lessons]), labels)}


def _untrained(question: str, pairs: Signals) -> Network:
    """Signals are scaled by their range, since by their spread a rare one would outshout the rest.

    The weights start small, because training pulls them back to their start.
    """
    rows = inputs(question, pairs)
    network = Network.untrained(rows, HIDDEN[question])
    scale = np.ptp(rows, axis=0).clip(0.1) if HIDDEN[question] else network.scale
    return replace(network, scale=scale, layers=tuple(0.3 * layer for layer in network.layers))
