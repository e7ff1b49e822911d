"""The logistic regression that weighs a person's posts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tagyose.bot import dictionary
from tagyose.core.attendance.people import FEATURES, TAUGHT_SHARE, describe
from tagyose.core.network import Network, yes_or_no
from tagyose.storage.scenes import Subject, read_scene

from ..corpora import Case, holding, seconds


@dataclass(frozen=True)
class Lesson:
    features: np.ndarray
    attended: np.ndarray
    weights: np.ndarray  # each corpus counts alike, as if `TAUGHT_SHARE` of its people attended


def study(case: Case) -> Lesson:
    rows, attended = [], []
    with holding(case.posts) as workspace:
        dictionary.update(workspace)
        handles = dict(workspace.store.sql("SELECT id, handle FROM authors"))
        for event in case.questions:
            window = seconds(event["since"]), seconds(event["until"])
            scene, _ = read_scene(workspace.reader, Subject((event["tag"],)), *window)
            for post, row in zip(*describe(scene), strict=True):
                if handles[post.author] in event["yes"] + event["no"]:
                    rows.append(row)
                    attended.append(handles[post.author] in event["yes"])
    yes, no = (sum(len(event[answer]) for event in case.questions) for answer in ("yes", "no"))
    weights = np.where(attended, TAUGHT_SHARE / yes, (1 - TAUGHT_SHARE) / no)
    return Lesson(np.array(rows), np.array(attended), weights)


def fit(lessons: Sequence[Lesson]) -> dict[str, Any]:
    rows = np.vstack([each.features for each in lessons])
    attended = np.concatenate([each.attended for each in lessons])
    weights = np.concatenate([each.weights for each in lessons])
    slope = yes_or_no(attended, weights / weights.mean())
    network = Network.untrained(rows, (), size=0).fitted(
        rows, slope, epochs=40, rate=1e-2, pull=0.05
    )
    return {"signals": FEATURES, **network.listed("attendance")}
