"""The ranker on a made-up community. The floors are tripwires, and no measure of quality."""

import json
from dataclasses import replace
from math import log1p

import numpy as np
import pytest
from made_up import community

from tagyose.core.corpus import HOUR, Corpus, Post
from tagyose.core.evaluation.suggestions import evaluate
from tagyose.core.suggest.candidates import candidates
from tagyose.core.suggest.post_index import PostIndex
from tagyose.core.suggest.ranker import Ranker
from tagyose.core.suggest.retrieval import Draft, Retrieval
from tagyose.core.suggest.training_data import Examples, replay
from tagyose.storage.model.snapshots import SHIPPED_WEIGHTS

SHIPPED = Ranker.from_arrays(json.loads((SHIPPED_WEIGHTS / "suggest.json").read_bytes()))


def test_scores_stay_above_their_floors():
    scores = dict(evaluate(Corpus(community(400)), SHIPPED, ratios=()))
    assert scores["default"]["hit@1"] >= 0.62
    assert scores["default"]["recall@5"] >= 0.85


def test_fine_tuning_lowers_the_loss_on_drafts_that_it_has_not_seen():
    corpus = Corpus(community(400))
    asked = replay(PostIndex.of(corpus), corpus)
    later = Examples.of(asked[200:])

    def loss(ranker):
        logits = ranker.ranking.logits(later.features)
        return ((np.logaddexp(0, logits) - later.right * logits) * later.present).sum()

    assert loss(SHIPPED.fine_tune(asked[:200])) < 0.85 * loss(SHIPPED)


def test_features_hold_what_their_names_say():
    def post(hour, author, text, *tags):
        return Post(hour, author, hour * HOUR, text, text, tuple(text.split()), tags)

    posts = [post(hour, 1, "green leaves", "tea") for hour in (1, 2, 3)]
    index = PostIndex.of(Corpus([*posts, post(6, 2, "black leaves", "tea")]))
    draft = replace(posts[0], ts=10 * HOUR, tags=())
    found = candidates(Retrieval(index, Draft.each(index, [draft])[0]))
    row = dict(zip(found.names, found.table[found.tags.index("tea")], strict=True))
    expected = {
        "uses": log1p(4),
        "own uses": log1p(3),
        "own recency": 11 - log1p(7),
        "hours since used": log1p(4),
        "hours in use": log1p(5),
        "people": log1p(1),
        "nearest post": 1,
        "named": 0,
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-3)
