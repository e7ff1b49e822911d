"""The ranking network that each workspace then tunes, and the one that spots a stranger's draft."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tagyose.bot import suggest, training
from tagyose.core.corpus import Corpus
from tagyose.core.network import Network, yes_or_no
from tagyose.core.suggest.candidates import Candidates, candidates
from tagyose.core.suggest.memory import Memory
from tagyose.core.suggest.ranker import Ranker
from tagyose.core.suggest.recall import Draft, Recall
from tagyose.core.suggest.replay import Examples, opening, replay

from ..corpora import Case, add, holding, seconds

HIDDEN = (48, 24)

Asked = list[tuple[Candidates, set[str]]]


@dataclass(frozen=True)
class Lesson:
    replayed: Asked
    questions: Asked  # a draft from another corpus has no right tag


def study(case: Case) -> Lesson:
    """Train on the first step, then ask each later step's drafts before adding its posts."""
    with holding(post for post in case.posts if post["step"] == 0) as workspace:
        corpus, last_post = training.read(workspace)
        memory = Memory.of(corpus)
        lesson = Lesson(replay(memory, corpus), [])
        for step in sorted({question["step"] for question in case.questions}):
            due = [question for question in case.questions if question["step"] == step]
            posts = [
                suggest.as_post(workspace, q["text"], q["user"], seconds(q["at"])) for q in due
            ]
            # People also ask with a few words, and before they have a history.
            brief = [replace(opening(post, 3 + int(post.ts) % 6), author=0) for post in posts[::2]]
            drafts = Draft.each(memory, posts + brief)
            for question, draft in zip(due + due[::2], drafts, strict=True):
                if (found := candidates(Recall(memory, draft))).tags:
                    lesson.questions.append((found, set(question["gold"])))
            add(workspace, (post for post in case.posts if post["step"] == step))
            ids = workspace.reader.column("SELECT id FROM seen_posts WHERE id > ?", [last_post])
            memory.add(Corpus(workspace.reader.posts(ids)))
            last_post = max(ids)
    return lesson


def fit(lessons: Sequence[Lesson]) -> dict[str, Any]:
    real = [pair for each in lessons for pair in each.replayed + each.questions if pair[1]]
    examples = Examples.of(real)
    ranking = Network.untrained(examples.signals[examples.present > 0], HIDDEN)
    ranking = ranking.fitted(examples.signals, examples.slope, epochs=3, rate=2e-3, pull=0.1)

    rows, belongs, weights, usual = [], [], [], []
    for lesson in lessons:
        ranker = Ranker(ranking, ranking, np.zeros(0)).tuned(lesson.replayed)
        usual.append(ranker.usual)
        judged = [(found, ranker.chances(found), right) for found, right in lesson.questions]
        # Only a draft that would be shown matters, and of the real ones only if it is right.
        kept = [
            (ranker.compared(found, chances), bool(right))
            for found, chances, right in judged
            if not right or found.tags[chances.argmax()] in right
        ]
        labels = np.array([label for _, label in kept])
        rows += [row for row, _ in kept]
        belongs += labels.tolist()
        weights += np.where(labels, 300 / labels.sum(), 200 / (~labels).sum()).tolist()
    table = np.array(rows)
    slope = yes_or_no(np.array(belongs), np.array(weights))
    belonging = Network.untrained(table, ()).fitted(table, slope, epochs=20, rate=1e-2, pull=0.02)
    return {
        "signals": real[0][0].names,
        **ranking.listed("ranking"),
        **belonging.listed("belonging"),
        "usual": np.mean(usual, axis=0, dtype=float).round(3).tolist(),
    }
