"""A workspace's own posts asked again as drafts, each knowing only what came before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..corpus import Corpus, Post
from ..ml.sparse import Array
from .candidates import MAX_CANDIDATES, Candidates, candidates
from .post_index import PostIndex
from .retrieval import Draft, Retrieval

MAX_REPLAYED = 1500  # the newest; more cost time and gain next to nothing
WARM_UP_SHARE = 0.2  # the oldest posts have too little behind them to teach anything
LAGGING_SHARE = 0.7  # of drafts that miss the latest posts, as where posts arrive by import
MAX_LAG = 0.05  # of the history
ANONYMOUS_SHARE = 0.15  # of drafts that are asked with no author
TRUNCATED_SHARE = 0.15  # of drafts that are cut to their first words
PARTLY_TAGGED_SHARE = 0.12  # of drafts with several tags that keep one of them as typed
MAX_LOGIT = 30  # keeps float32 exponentials finite


@dataclass(frozen=True)
class Examples:
    """Training data, padded to `MAX_CANDIDATES` for each draft."""

    features: Array  # (drafts, candidates, features)
    right: Array  # (drafts, candidates): 1 for a tag that the post had
    present: Array  # (drafts, candidates): 0 for padding

    @classmethod
    def of(cls, asked: Sequence[tuple[Candidates, set[str]]]) -> "Examples":
        shape = len(asked), MAX_CANDIDATES
        features = np.zeros((*shape, len(asked[0][0].names)), np.float32)
        right, present = np.zeros((2, *shape), np.float32)
        for row, (found, used) in enumerate(asked):
            size = len(found.tags)
            features[row, :size], present[row, :size] = found.table, 1
            right[row, :size] = [tag in used for tag in found.tags]
        return cls(features, right, present)

    def loss_gradient(self, logits: Array, batch: Array) -> Array:
        """Of log loss, which calibrates, plus listwise softmax cross-entropy, which orders."""
        right, present = self.right[batch], self.present[batch]
        odds = np.exp(logits.clip(-MAX_LOGIT, MAX_LOGIT)) * present
        hits = right.sum(axis=1, keepdims=True)
        ordering = odds / odds.sum(axis=1, keepdims=True) * (hits > 0) - right / hits.clip(1)
        return odds / (1 + odds) - right + ordering


def replay(
    index: PostIndex, corpus: Corpus, limit: int = MAX_REPLAYED
) -> list[tuple[Candidates, set[str]]]:
    """The candidates for the newest tagged posts, and the tags that each really had.

    The memory must hold this corpus and no more.
    """
    asked = [(candidates(Retrieval(index, d)), used) for d, used in _drafts(index, corpus, limit)]
    return [(found, used) for found, used in asked if found.tags]


def _drafts(index: PostIndex, corpus: Corpus, limit: int) -> Iterator[tuple[Draft, set[str]]]:
    random = np.random.default_rng(0)
    tagged = [post for post in corpus.posts if post.tags and post.body]
    chosen = tagged[max(int(WARM_UP_SHARE * len(tagged)), len(tagged) - 3 * limit) :]
    chosen = [chosen[n] for n in np.sort(random.permutation(len(chosen))[:limit])]

    def unfinished(post: Post) -> Post:
        partly = len(post.tags) > 1 and random.random() < PARTLY_TAGGED_SHARE
        post = replace(post, tags=(str(random.choice(post.tags)),) if partly else (), links=())
        post = replace(post, author=0) if random.random() < ANONYMOUS_SHARE else post
        return (
            opening(post, int(random.integers(3, 9))) if random.random() < TRUNCATED_SHARE else post
        )

    drafts = Draft.each(index, [unfinished(post) for post in chosen])
    for post, draft in zip(chosen, drafts, strict=True):
        lag = MAX_LAG * random.random() * (random.random() < LAGGING_SHARE)
        if known := int(index.timeline.before(post.ts) * (1 - lag)):
            yield replace(draft, known=known), set(post.tags) - set(draft.post.tags)


def opening(post: Post, words: int) -> Post:
    """About as much of a post as holds its first few words."""
    if len(post.words) <= words:
        return post
    said = post.body[: len(post.body) * words // len(post.words)]
    kept = tuple(word for word in post.words[: words + 2] if word[:-1] in said)
    return replace(post, text=said, body=said, words=kept)
