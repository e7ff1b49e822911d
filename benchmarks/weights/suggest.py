"""The ranking models that each workspace then fine-tunes, and the in-domain classifier.

Posts are their own labels, so any corpus will do. No question of a case is learned from.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from statistics import mean
from typing import Any

import numpy as np

from tagyose.bot.demo.posts import made_up_posts
from tagyose.bot.services import suggest_model, training
from tagyose.bot.workspace import Workspace
from tagyose.core.corpus import Corpus, Post
from tagyose.core.ml.mlp import JSON_DECIMALS, MLP
from tagyose.core.ml.sparse import Array
from tagyose.core.suggest import ranker
from tagyose.core.suggest.candidates import feature_names
from tagyose.core.suggest.training_data import (
    MIN_OPENER_WORDS,
    Examples,
    Question,
    Replay,
    first_words,
)
from tagyose.storage.model import lexicon_files
from tagyose.storage.posts.channel_descriptions import places

from ..corpora import temporary_workspace
from .logistic import logistic_regression
from .sources import Source

HIDDEN = (48, 24)
NETWORK_TRAINING = {"epochs": 3, "learning_rate": 2e-3, "l2_to_initial": 0.1}
LINEAR_TRAINING = {"epochs": 3, "learning_rate": 2e-2, "l2_to_initial": 0.01}
DRAFTS, SMALL_DRAFTS = 3500, 1000  # of a whole corpus, and of each small version of it
SMALL_PARTS, MIN_SMALL_POSTS = 10, 100  # a young workspace is a tenth of one of these
FOREIGN_SHARE = 0.35  # of the drafts, which are asked again with another corpus's text
IN_DOMAIN_L2 = 5e-3


@dataclass(frozen=True)
class Sample:
    """What a training reads."""

    posts: list[Post]
    descriptions: list[Post]

    @property
    def is_japanese(self) -> bool:
        return mean(any("ぁ" <= c <= "ヶ" for c in post.body) for post in self.posts) > 0.3


@dataclass(frozen=True)
class Replayed:
    own: Examples
    foreign: Array  # (drafts, candidates, features)


TrainingSet = list[Replayed]  # the whole corpus, and its small versions


def extract_all(sources: Sequence[Source]) -> dict[Source, TrainingSet]:
    """Each corpus's drafts that fit nothing are the others' posts, or else the demo's."""
    samples, found = {}, {}
    for source in sources:
        with source.workspace() as workspace:
            samples[source] = read_sample(workspace)
    for source, sample in samples.items():
        unrelated = [samples[other] for other in samples if not source.overlaps(other)]
        found[source] = extract_features(sample, unrelated or [_demo_sample()])
    return {source: replays for source, replays in found.items() if replays}


def read_sample(workspace: Workspace) -> Sample:
    corpus, _ = training.read(workspace)
    return Sample(
        corpus.posts, suggest_model.descriptions(workspace, places(workspace.reader).values())
    )


def extract_features(sample: Sample, unrelated: Sequence[Sample]) -> TrainingSet:
    """`unrelated` corpora supply the drafts that fit nothing; those in the same language if any."""
    alike = [other for other in unrelated if other.is_japanese == sample.is_japanese]
    pools = [
        [post for post in other.posts if len(post.words) >= MIN_OPENER_WORDS]
        for other in alike or unrelated
    ]
    posts, found, lexicon = sample.posts, [], lexicon_files.load()
    small = (posts[-(len(posts) // SMALL_PARTS) :], posts[::SMALL_PARTS])
    versions = [(posts, DRAFTS), *((s, SMALL_DRAFTS) for s in small if len(s) >= MIN_SMALL_POSTS)]
    for version, limit in versions:
        replay = Replay(Corpus(version), sample.descriptions, lexicon)
        questions = replay.questions(limit)
        own, foreign = replay.examples(questions), replay.examples(_foreign(questions, pools))
        if own and foreign:
            found.append(Replayed(own, foreign.features))
    return found


def fit(training_sets: Sequence[TrainingSet]) -> dict[str, Any]:
    replays, names = [each for versions in training_sets for each in versions], feature_names()
    examples = Examples.join([each.own for each in replays])
    stats = [ranker.feature_stats(each.own.features, names) for each in replays]
    linear = _trained(ranker.linear_examples(examples, names), (), **LINEAR_TRAINING)
    networks = {}
    for seed, name in enumerate(ranker.NETWORKS):
        networks |= _trained(examples, HIDDEN, seed, **NETWORK_TRAINING).to_json(name)
    return {
        "features": names,
        "subsets": ranker.subset_names(),
        **networks,
        **linear.to_json("linear"),
        **_in_domain(replays, stats).to_json("in_domain"),
        "feature stats": np.mean(stats, axis=0, dtype=float).round(JSON_DECIMALS).tolist(),
    }


def _demo_sample() -> Sample:
    with temporary_workspace(made_up_posts()) as workspace:
        return read_sample(workspace)


def _foreign(questions: Sequence[Question], pools: Sequence[list[Post]]) -> list[Question]:
    """Some of the drafts with only their text replaced, by another corpus's."""
    random, found = Random(0), []
    for draft, _ in random.sample(questions, int(FOREIGN_SHARE * len(questions))):
        other = random.choice(random.choice(pools))
        if random.random() < 0.5:  # or else length alone would give a corpus away
            other = first_words(other, max(len(draft.post.words), MIN_OPENER_WORDS))
        post = replace(draft.post, text=other.text, body=other.body, words=other.words, tags=())
        found.append((replace(draft, post=post), set()))
    return found


def _trained(
    examples: Examples, hidden: Sequence[int], seed: int = 0, **hyperparameters: Any
) -> MLP:
    rows = examples.features[examples.present]
    network = MLP.untrained(rows, hidden, init_scale=1 if hidden else 0, seed=seed)
    return network.fit(examples.features, examples.loss_gradient, seed=seed, **hyperparameters)


def _in_domain(replays: Sequence[Replayed], stats: Sequence[Array]) -> MLP:
    """Own and foreign drafts weigh the same, and so does each replay."""
    rows, labels, weights = [], [], []
    for each, usual in zip(replays, stats, strict=True):
        # It costs nothing to turn away a draft whose tag nobody could have found.
        own = ranker.latest(each.own.features[each.own.right.any(axis=1)])
        for table, label in ((own, True), (ranker.latest(each.foreign), False)):
            rows.append(ranker.in_domain_features(table, feature_names(), usual))
            labels += [label] * len(table)
            weights += [1 / len(table) for _ in table]
    return logistic_regression(np.vstack(rows), np.array(labels), np.array(weights), IN_DOMAIN_L2)
