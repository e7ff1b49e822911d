"""A workspace's own posts asked again as drafts, each knowing only what came before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..corpus import Corpus, Post
from ..sparse import Array
from .candidates import MOST_CANDIDATES, Candidates, candidates
from .memory import Memory
from .recall import Draft, Recall

MOST_REPLAYED = 1500  # the newest; more cost time and gain next to nothing
WARM_UP = 0.2  # the oldest posts have too little behind them to teach anything
LAGGING = 0.7  # of the drafts miss the latest posts, as where posts arrive by import
LONGEST_LAG = 0.05  # of the history
ANONYMOUS = 0.15  # of the drafts are asked as a newcomer would
CUT_SHORT = 0.15  # and of the long ones, with only their first words
PARTLY_TAGGED = 0.12  # of the drafts with several tags keep one of them


@dataclass(frozen=True)
class Examples:
    """Drafts x candidates. A draft with fewer candidates than the most is padded."""

    signals: Array
    right: Array
    present: Array

    @classmethod
    def of(cls, asked: Sequence[tuple[Candidates, set[str]]]) -> "Examples":
        shape = len(asked), MOST_CANDIDATES
        signals = np.zeros((*shape, len(asked[0][0].names)), np.float32)
        right, present = np.zeros((2, *shape), np.float32)
        for row, (found, used) in enumerate(asked):
            size = len(found.tags)
            signals[row, :size], present[row, :size] = found.table, 1
            right[row, :size] = [tag in used for tag in found.tags]
        return cls(signals, right, present)

    def slope(self, logits: Array, batch: Array) -> Array:
        """Log loss keeps each chance honest, and a softmax over the draft sharpens their order."""
        right, present = self.right[batch], self.present[batch]
        odds = np.exp(logits.clip(-30, 30)) * present
        hits = right.sum(axis=1, keepdims=True)
        ordering = odds / odds.sum(axis=1, keepdims=True) * (hits > 0) - right / hits.clip(1)
        return odds / (1 + odds) - right + ordering


def replay(
    memory: Memory, corpus: Corpus, most: int = MOST_REPLAYED
) -> list[tuple[Candidates, set[str]]]:
    """The candidates for the newest tagged posts, and the tags that each really had.

    The memory must hold this corpus and no more.
    """
    asked = [(candidates(Recall(memory, d)), used) for d, used in _drafts(memory, corpus, most)]
    return [(found, used) for found, used in asked if found.tags]


def _drafts(memory: Memory, corpus: Corpus, most: int) -> Iterator[tuple[Draft, set[str]]]:
    random = np.random.default_rng(0)
    tagged = [post for post in corpus.posts if post.tags and post.body]
    chosen = tagged[max(int(WARM_UP * len(tagged)), len(tagged) - 3 * most) :]
    chosen = [chosen[n] for n in np.sort(random.permutation(len(chosen))[:most])]

    def unfinished(post: Post) -> Post:
        partly = len(post.tags) > 1 and random.random() < PARTLY_TAGGED
        post = replace(post, tags=(str(random.choice(post.tags)),) if partly else (), links=())
        post = replace(post, author=0) if random.random() < ANONYMOUS else post
        return opening(post, int(random.integers(3, 9))) if random.random() < CUT_SHORT else post

    drafts = Draft.each(memory, [unfinished(post) for post in chosen])
    for post, draft in zip(chosen, drafts, strict=True):
        lag = LONGEST_LAG * random.random() * (random.random() < LAGGING)
        if known := int(memory.timeline.before(post.ts) * (1 - lag)):
            yield replace(draft, known=known), set(post.tags) - set(draft.post.tags)


def opening(post: Post, words: int) -> Post:
    """About as much of a post as holds its first few words."""
    if len(post.words) <= words:
        return post
    said = post.body[: len(post.body) * words // len(post.words)]
    kept = tuple(word for word in post.words[: words + 2] if word[:-1] in said)
    return replace(post, text=said, body=said, words=kept)
