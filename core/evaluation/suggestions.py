"""Learn from the older posts, then ask the newer ones as drafts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import mean
from typing import get_args

from ..corpus import Corpus, Post, sample_evenly
from ..errors import UserError
from ..papers import inoue
from ..suggest.model import SuggestModel
from ..suggest.ranker import Ranker
from ..suggest.retrieval import Draft

TRAIN_SHARE = 0.8  # of the tagged posts, the oldest
MAX_DRAFTS = 1000
MIN_POSTS = 50

Scores = dict[str, float]


def evaluate(
    corpus: Corpus, ranker: Ranker, ratios: Sequence[float]
) -> Iterator[tuple[str, Scores]]:
    """Each method with its scores. Only `default` learns of posts after the split, as in use."""
    tagged = [post for post in corpus.posts if post.tags and post.body]
    split = tagged[int(TRAIN_SHARE * len(tagged))].ts if tagged else 0
    past = Corpus(post for post in corpus.posts if post.ts < split)
    if len(tagged) < MIN_POSTS or not past.tags:
        raise UserError("evaluation.too_few_posts", minimum=MIN_POSTS)
    asked = sample_evenly([post for post in tagged if post.ts >= split], MAX_DRAFTS)

    model = SuggestModel.train(past, ranker)
    model.index.add(Corpus(post for post in corpus.posts if post.ts >= split))

    def default(as_of: Iterable[float]) -> Scores:
        known = (int(model.index.timeline.before(ts)) for ts in as_of)
        drafts = list(map(Draft, (replace(post, tags=(), links=()) for post in asked), known))
        found = ({**each.probabilities, **model.index.ubiquitous} for each in model.rank(drafts))
        return _scored(asked, (sorted(of, key=of.__getitem__, reverse=True) for of in found))

    yield "default", default(post.ts for post in asked)
    yield "default, no new posts", default(split for _ in asked)
    for ratio in ratios:
        clusters = inoue.cluster_tags(past, ratio)
        for assignment in get_args(inoue.Assignment):
            rankings = (list(clusters.scores(post.words, assignment)) for post in asked)
            yield f"{assignment}, ratio {ratio:g}", _scored(asked, rankings)
    popular = [
        tag for tag, _ in Counter(t for post in past.posts for t in post.tags).most_common(5)
    ]
    yield "most popular", _scored(asked, [popular] * len(asked))


def _scored(posts: Sequence[Post], rankings: Iterable[list[str]]) -> Scores:
    pairs = [(set(post.tags), ranked) for post, ranked in zip(posts, rankings, strict=True)]
    return {
        "hit@1": mean(float(not used.isdisjoint(ranked[:1])) for used, ranked in pairs),
        "recall@5": mean(len(used.intersection(ranked[:5])) / len(used) for used, ranked in pairs),
        "drafts": len(pairs),
    }
