"""The logistic regression that weighs a person's posts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tagyose.bot.services import training
from tagyose.bot.services.event_posts import read_event_posts
from tagyose.core.attendance.classifier import FEATURES, TRAINING_PRIOR, person_features
from tagyose.storage.posts.event_posts import EventSubject

from ..corpora import Case, seconds, temporary_workspace
from .logistic import logistic_regression

L2 = 4e-3  # with less, the stated confidence is too high on a corpus that was held out


@dataclass(frozen=True)
class TrainingSet:
    features: np.ndarray  # (people, FEATURES)
    attended: np.ndarray  # (people,)
    weights: np.ndarray  # each corpus counts alike, as if `TRAINING_PRIOR` of its people attended


def extract_features(case: Case) -> TrainingSet:
    rows, attended = [], []
    with temporary_workspace(case.posts) as workspace:
        training.update_dictionary(workspace)
        handles = dict(workspace.store.execute("SELECT id, handle FROM authors"))
        for event in case.questions:
            window = seconds(event["since"]), seconds(event["until"])
            event_posts, _ = read_event_posts(
                workspace.reader, EventSubject((event["tag"],)), *window
            )
            for post, row in zip(*person_features(event_posts), strict=True):
                if handles[post.author] in event["yes"] + event["no"]:
                    rows.append(row)
                    attended.append(handles[post.author] in event["yes"])
    yes, no = (sum(len(event[answer]) for event in case.questions) for answer in ("yes", "no"))
    weights = np.where(attended, TRAINING_PRIOR / yes, (1 - TRAINING_PRIOR) / no)
    return TrainingSet(np.array(rows), np.array(attended), weights)


def fit(training_sets: Sequence[TrainingSet]) -> dict[str, Any]:
    rows = np.vstack([each.features for each in training_sets])
    attended = np.concatenate([each.attended for each in training_sets])
    weights = np.concatenate([each.weights for each in training_sets])
    network = logistic_regression(rows, attended, weights, L2)
    return {"features": FEATURES, **network.to_json("attendance")}
