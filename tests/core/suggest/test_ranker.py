"""The ranker on a made-up community. The floors are tripwires, and no measure of quality."""

import json
from dataclasses import replace
from math import log1p

import numpy as np
import pytest
from made_up import community

from tagyose.core.corpus import HOUR, Corpus, Post
from tagyose.core.evaluation.suggestions import evaluate
from tagyose.core.suggest import inverted_index, text_model
from tagyose.core.suggest.candidates import candidates
from tagyose.core.suggest.model import SuggestModel
from tagyose.core.suggest.post_index import PostIndex, ubiquitous_tags
from tagyose.core.suggest.ranker import Ranker
from tagyose.core.suggest.retrieval import Draft, Retrieval
from tagyose.core.suggest.text_model import TextModel
from tagyose.core.suggest.training_data import Replay
from tagyose.storage.model.snapshots import SHIPPED_WEIGHTS

SHIPPED = Ranker.from_arrays(json.loads((SHIPPED_WEIGHTS / "suggest.json").read_bytes()))
POSTS = community(400)


def post(hour, author, text, *tags):
    return Post(hour, author, hour * HOUR, text, text, tuple(text.split()), tags)


def features(index, model, draft, tag):
    found = candidates(Retrieval(index, model, [draft]))
    return dict(zip(found.names, found.table[0, found.tags[0].index(tag)], strict=True))


@pytest.fixture(scope="module")
def model():
    return SuggestModel.train(Corpus(POSTS), SHIPPED)


@pytest.fixture(scope="module")
def drafts():
    later = community(420)[400:]
    return [Draft(replace(each, tags=(), author=each.author * (each.id % 2))) for each in later]


def test_scores_stay_above_their_floors():
    scores = dict(evaluate(Corpus(POSTS), SHIPPED, ratios=()))
    assert scores["default"]["hit@1"] >= 0.62
    assert scores["default"]["recall@5"] >= 0.8


def test_fine_tuning_lowers_the_loss_on_drafts_that_it_has_not_seen(model):
    replay = Replay(Corpus(community(400, seed=1)))
    unseen = replay.examples(replay.questions(200))

    def loss(ranker):
        p = ranker.predict_proba(unseen.features)
        return -np.log(np.where(unseen.right, p, 1 - p))[unseen.present].sum()

    assert loss(model.ranker) < 0.9 * loss(SHIPPED)


def test_a_draft_is_ranked_alike_in_a_batch_alone_and_after_saving(model, drafts):
    loaded = SuggestModel.from_arrays(model.to_arrays())
    for draft, in_batch in zip(drafts, model.rank(drafts), strict=True):
        (alone,), (saved,) = model.rank([draft]), loaded.rank([draft])
        assert alone.probabilities == pytest.approx(in_batch.probabilities, abs=1e-4)
        assert alone.in_domain == pytest.approx(in_batch.in_domain, abs=1e-4)
        assert saved.probabilities == pytest.approx(alone.probabilities, abs=0.02)  # float16


def test_a_replayed_draft_learns_nothing_from_its_own_tag_or_from_later_ones():
    def table(posts):
        replay = Replay(Corpus(posts))
        draft = Draft(replace(posts[200], tags=()), known=200)
        return candidates(Retrieval(replay.index, replay.text_model, [draft])).table

    retagged = [replace(each, tags=POSTS[0].tags) for each in POSTS[200:]]
    assert table([*POSTS[:200], *retagged]) == pytest.approx(table(POSTS), abs=1e-4)


def test_the_text_model_as_of_a_period_is_kernel_ridge_regression_on_the_posts_before():
    from sklearn.kernel_ridge import KernelRidge

    corpus = Corpus(POSTS[:60])
    fitted = TextModel.fit(corpus.posts, corpus.tag_numbers, {}, [POSTS[40].ts])
    vectors, labels = fitted.documents.T.toarray(), fitted.labels.toarray()
    expected = KernelRidge(alpha=text_model.RIDGE).fit(vectors[:40], labels[:40])
    found = fitted.predict(POSTS[40:60], as_of=POSTS[45].ts).predicted
    rates, roots = labels[:40].mean(axis=0), np.sqrt(labels[:40].mean(axis=0))
    plain = expected.predict(vectors[40:])
    flattened = plain + plain.sum(axis=1, keepdims=True) * (roots / roots.sum() - rates)
    assert found == pytest.approx(flattened, abs=1e-4)


def test_one_long_conversation_does_not_win_every_draft_for_its_channel():
    chat = [replace(each, id=1000 + each.id, tags=("busy",)) for each in POSTS[150:300]]
    corpus = Corpus([*POSTS[:150], *chat])
    fitted = TextModel.fit(corpus.posts, corpus.tag_numbers, {each.id: chat[0].id for each in chat})
    best = fitted.predict(POSTS[300:]).predicted.argmax(axis=1)
    assert np.mean(best == corpus.tag_numbers["busy"]) < 0.1


def test_a_large_store_shares_few_documents_among_all_its_tags(monkeypatch):
    monkeypatch.setattr(text_model, "MAX_DOCUMENTS", 40)
    corpus = Corpus(POSTS[:300])
    fitted = TextModel.fit(corpus.posts, corpus.tag_numbers, {})
    assert 30 <= len(fitted.until) <= 40
    assert fitted.labels.sum(axis=0).min() >= 1
    best = fitted.predict(POSTS[300:]).predicted.argmax(axis=1)
    assert (
        np.mean([(corpus.tags[n],) == p.tags for n, p in zip(best, POSTS[300:], strict=True)])
        > 0.35
    )


def test_a_common_word_is_looked_up_in_its_newest_posts_across_segments(monkeypatch):
    monkeypatch.setattr(inverted_index, "MAX_POSTINGS", 3)
    index = PostIndex.of(Corpus(post(hour, 1, "tea") for hour in range(1, 21)))
    index.add(Corpus([post(21, 1, "tea")]))
    assert index.texts.postings(index.vectors([post(0, 1, "tea")]).indices).indices.tolist() == [
        18,
        19,
        20,
    ]


def test_features_hold_what_their_names_say():
    posts = [
        *(post(hour, 1, "green leaves", "tea") for hour in (1, 2, 3)),
        post(6, 2, "black leaves", "tea"),
    ]
    index = PostIndex.of(Corpus(posts))
    fitted = TextModel.fit(posts, index.numbers, {})
    row = features(index, fitted, Draft(post(10, 1, "green leaves")), "tea")
    expected = {
        "uses": log1p(4),
        "sessions": log1p(2),
        "own uses": log1p(3),
        "own recency": 11 - log1p(7),
        "hours since used": log1p(4),
        "hours in use": log1p(5),
        "people": log1p(1),
        "nearest post": 1,
        "named": 0,
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-3)


def test_what_was_posted_a_minute_ago_does_not_sway_a_newcomers_draft(model, drafts):
    newcomer = replace(drafts[0].post, author=0, ts=POSTS[-1].ts + 60)
    soon, late = model.rank([Draft(newcomer), Draft(replace(newcomer, ts=newcomer.ts + 99 * HOUR))])
    assert soon.probabilities == pytest.approx(late.probabilities, abs=1e-4)


@pytest.mark.parametrize(
    ("tags", "channel", "expected"),
    [
        ([("conf",)] * 30 + [("conf", "shiny")] * 10, None, {"conf": 1.0}),
        ([("conf",)] * 30 + [("shiny",)] * 10, None, {}),  # an alternative, however common
        ([("conf",)] * 30 + [("conf", "shiny")] * 10, "C1", {}),
        ([("conf",)] * 5, None, {}),
    ],
)
def test_a_tag_is_ubiquitous_if_it_comes_with_all_the_others(tags, channel, expected):
    posts = (replace(post(n, 1, "text", *own), channel=channel) for n, own in enumerate(tags))
    assert ubiquitous_tags(Corpus(posts)) == expected


def test_keyness_sets_a_words_use_here_against_its_use_anywhere():
    posts = [post(hour, 1, "weblate glossary", ("tea", "pot")[hour % 2]) for hour in range(1, 2001)]
    index = PostIndex.of(Corpus([*posts, post(2001, 1, "government", "tea")]))
    fitted = TextModel.fit(posts[:5], index.numbers, {})

    def keyness(word):
        return features(index, fitted, Draft(post(2002, 1, word)), "tea")["keyness"]

    assert keyness("weblate") > 2
    assert keyness("president") < keyness("government") < 0  # common words, missing or rare here
    assert keyness("president") < keyness("zanzibarite")  # nobody expects a rare word


def test_a_tags_life_runs_from_its_first_post_to_its_last_and_ignores_its_description():
    posts = [
        post(hour, 1, "leaves", "tea" if hour in (41, 91) else "news") for hour in range(1, 101)
    ]
    index = PostIndex.of(Corpus(posts))
    index.describe([replace(post(0, 0, "green leaves", "tea"), id=-1)])
    row = features(
        index, TextModel.fit(posts, index.numbers, {}), Draft(post(101, 0, "leaves")), "tea"
    )
    assert (row["life"], row["channel"]) == pytest.approx((log1p(0.5 / 0.02), 1), abs=1e-3)
