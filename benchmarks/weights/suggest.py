"""The ranking network that each workspace then tunes, and the one that spots a stranger's draft."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tagyose.bot.services import suggest, training
from tagyose.core.corpus import Corpus
from tagyose.core.ml.mlp import MLP
from tagyose.core.suggest.candidates import Candidates, candidates
from tagyose.core.suggest.post_index import PostIndex
from tagyose.core.suggest.ranker import Ranker
from tagyose.core.suggest.retrieval import Draft, Retrieval
from tagyose.core.suggest.training_data import Examples, opening, replay

from ..corpora import Case, add, seconds, temporary_workspace
from .logistic import logistic_regression

L2 = 1e-3
OWN_WEIGHT, FOREIGN_WEIGHT = 0.6, 0.4  # of each corpus, in the in-domain classifier's loss
HIDDEN = (48, 24)

Asked = list[tuple[Candidates, set[str]]]


@dataclass(frozen=True)
class TrainingSet:
    replayed: Asked
    questions: Asked  # a draft from another corpus has no right tag


def extract_features(case: Case) -> TrainingSet:
    """Train on the first step, then ask each later step's drafts before adding its posts."""
    with temporary_workspace(post for post in case.posts if post["step"] == 0) as workspace:
        corpus, last_post = training.read(workspace)
        index = PostIndex.of(corpus)
        training_set = TrainingSet(replay(index, corpus), [])
        for step in sorted({question["step"] for question in case.questions}):
            due = [question for question in case.questions if question["step"] == step]
            posts = [
                suggest.as_post(workspace, q["text"], q["user"], seconds(q["at"])) for q in due
            ]
            # People also ask with a few words, and before they have a history.
            brief = [replace(opening(post, 3 + int(post.ts) % 6), author=0) for post in posts[::2]]
            drafts = Draft.each(index, posts + brief)
            for question, draft in zip(due + due[::2], drafts, strict=True):
                if (found := candidates(Retrieval(index, draft))).tags:
                    training_set.questions.append((found, set(question["gold"])))
            add(workspace, (post for post in case.posts if post["step"] == step))
            ids = workspace.reader.column("SELECT id FROM visible_posts WHERE id > ?", [last_post])
            index.add(Corpus(workspace.reader.posts(ids)))
            last_post = max(ids)
    return training_set


def fit(training_sets: Sequence[TrainingSet]) -> dict[str, Any]:
    real = [pair for each in training_sets for pair in each.replayed + each.questions if pair[1]]
    examples = Examples.of(real)
    ranking = MLP.untrained(examples.features[examples.present > 0], HIDDEN)
    ranking = ranking.fit(
        examples.features, examples.loss_gradient, epochs=3, learning_rate=2e-3, l2_to_initial=0.1
    )

    rows, belongs, weights, feature_stats = [], [], [], []
    for training_set in training_sets:
        ranker = Ranker(ranking, ranking, np.zeros(0)).fine_tune(training_set.replayed)
        feature_stats.append(ranker.feature_stats)
        judged = [
            (found, ranker.predict_proba(found), right) for found, right in training_set.questions
        ]
        # Only a draft that would be shown matters, and of the real ones only if it is right.
        kept = [
            (ranker.in_domain_features(found, probabilities), bool(right))
            for found, probabilities, right in judged
            if not right or found.tags[probabilities.argmax()] in right
        ]
        labels = np.array([label for _, label in kept])
        rows += [row for row, _ in kept]
        belongs += labels.tolist()
        weights += np.where(
            labels, OWN_WEIGHT / labels.sum(), FOREIGN_WEIGHT / (~labels).sum()
        ).tolist()
    in_domain = logistic_regression(np.array(rows), np.array(belongs), np.array(weights), L2)
    return {
        "features": real[0][0].names,
        **ranking.to_json("ranking"),
        **in_domain.to_json("belonging"),
        "usual": np.mean(feature_stats, axis=0, dtype=float).round(3).tolist(),
    }
