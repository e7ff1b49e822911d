"""A workspace's own posts asked again as drafts, each knowing only what came before it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil, inf
from random import Random

import numpy as np

from ..conversations.grouping import group_conversations
from ..corpus import DAY, Corpus, Post
from ..ml.sparse import Array
from ..relations.lexicon import Lexicon
from .candidates import Candidates, candidates
from .post_index import PostIndex
from .retrieval import Draft, Retrieval
from .text_model import TextModel

MAX_REPLAYED = 1700  # drafts; more cost time and gain little
WINDOW_SHARE, MAX_WINDOW = 0.7, 4000  # the newest tagged posts; older ones have too little past
PERIODS = 10  # into which the window is cut, as if the text model had been trained between them
MAX_GROUPED = 12_000  # the newest tagged posts, which are grouped into conversations
OWN_PAUSE = DAY  # someone who takes up a tag after this long is opening a subject
MIN_OPENER_WORDS = 3  # nobody asks where to post "thanks!"
BATCH_SIZE, MAX_BATCH_CELLS = 64, 2_000_000  # drafts, and drafts times posts
THREADS = 2  # NumPy releases the GIL for about half of the work

# The shares of the drafts that are openers with no author, openers with theirs, and any post.
NEWCOMER_SHARE, OPENER_SHARE, ANY_POST_SHARE = 0.22, 0.05, 0.73
TRUNCATED_SHARE = 0.15  # of the drafts, which are cut to their first words
TRUNCATED_WORDS = (3, 8)
PARTLY_TAGGED_SHARE = 0.12  # of the drafts with several tags, which keep one of them as typed
# Most drafts miss the latest share of the history. Posts may arrive by import, and a newcomer's
# draft must not be matched with the conversation that it was really written in.
LAGGING_SHARE, LAG = 0.7, (0.0, 0.05)
NEWCOMER_LAGGING_SHARE, NEWCOMER_LAG = 0.85, (0.02, 0.25)
MAX_LOGIT = 30  # keeps float32 exponentials finite

Question = tuple[Draft, set[str]]  # with the tags that its post went on to have


@dataclass(frozen=True)
class Examples:
    features: Array  # (drafts, candidates, features)
    right: Array  # (drafts, candidates): True for a tag that the post had
    present: Array  # (drafts, candidates): False for an empty place

    @classmethod
    def of(cls, found: Candidates, used: Sequence[set[str]]) -> "Examples":
        """Without the drafts that have no candidate."""
        right = [[tag in own for tag in tags] for tags, own in zip(found.tags, used, strict=True)]
        return cls(found.table, np.array(right), found.present)[found.present.max(axis=1)]

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        columns = zip(*((part.features, part.right, part.present) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, drafts: Array | slice) -> "Examples":
        return Examples(self.features[drafts], self.right[drafts], self.present[drafts])

    def loss_gradient(self, logits: Array, batch: Array) -> Array:
        """Of log loss, which calibrates, plus listwise softmax cross-entropy, which orders."""
        right, present = self.right[batch], self.present[batch]
        odds = np.exp(logits.clip(-MAX_LOGIT, MAX_LOGIT)) * present
        hits = right.sum(axis=1, keepdims=True)
        ordering = odds / odds.sum(axis=1, keepdims=True) * (hits > 0) - right / hits.clip(1)
        return odds / (1 + odds) - right + ordering


class Replay:
    """The index and the text model of a corpus, and its newer posts as training examples."""

    def __init__(
        self, corpus: Corpus, descriptions: Sequence[Post] = (), lexicon: Lexicon | None = None
    ) -> None:
        self.index = PostIndex.of(corpus)
        self.index.describe(descriptions)
        self.index.learn_aliases(lexicon or Lexicon())
        posts = _with_specific_tags(corpus.posts, self.index)
        self._window = posts[len(posts) - min(int(WINDOW_SHARE * len(posts)), MAX_WINDOW) :]
        starts = {len(self._window) * period // PERIODS for period in range(PERIODS)}
        cuts = sorted({self._window[start].ts for start in starts if self._window})
        self._period_starts = self.index.timeline.before(np.array(cuts))
        openers = _conversation_openers(posts[-MAX_GROUPED:])
        self.text_model = TextModel.fit([*descriptions, *posts], self.index.numbers, openers, cuts)
        opening = {*openers.values(), *_taking_up_a_tag(posts[-MAX_GROUPED:])}
        found = (p for p in self._window if p.id in opening and len(p.words) >= MIN_OPENER_WORDS)
        self._openers = list(found) or self._window

    def questions(self, limit: int = MAX_REPLAYED) -> list[Question]:
        """Posts as they might have been asked. Where there are few, each is asked many ways."""
        random = Random(0)

        def sample(posts: Sequence[Post], share: float) -> list[Post]:
            return random.sample(posts, min(len(posts), int(share * limit)))

        posts = [replace(post, author=0) for post in sample(self._openers, NEWCOMER_SHARE)]
        posts += sample(self._openers, OPENER_SHARE) + sample(self._window, ANY_POST_SHARE)
        drafts = [(self._as_draft(post, random), set(post.tags)) for post in posts]
        return [(draft, tags - set(draft.post.tags)) for draft, tags in drafts if draft.known]

    def examples(self, questions: Sequence[Question]) -> Examples | None:
        """In order of what the drafts know. None if there is no question."""

        def ask(batch: list[Question]) -> Examples:
            drafts, used = zip(*batch, strict=True)
            return Examples.of(candidates(Retrieval(self.index, self.text_model, drafts)), used)

        with ThreadPoolExecutor(THREADS, "replay") as pool:
            parts = list(pool.map(ask, self._batches(questions)))
        return Examples.join(parts) if parts else None

    def _as_draft(self, post: Post, random: Random) -> Draft:
        partly = len(post.tags) > 1 and random.random() < PARTLY_TAGGED_SHARE
        post = replace(post, tags=(random.choice(post.tags),) if partly else (), links=())
        if random.random() < TRUNCATED_SHARE:
            post = first_words(post, random.randint(*TRUNCATED_WORDS))
        known, starts = int(self.index.timeline.before(post.ts)), self._period_starts
        if post.author and random.random() < LAGGING_SHARE:
            known = max(known * (1 - random.uniform(*LAG)), starts[0])
        elif not post.author and random.random() < NEWCOMER_LAGGING_SHARE:
            # It goes back to a training, when the text model knew as much as the index.
            earlier = starts <= known * (1 - random.uniform(*NEWCOMER_LAG))
            known = starts[earlier].max(initial=starts[0])
        return Draft(post, int(known))

    def _batches(self, questions: Sequence[Question]) -> Iterator[list[Question]]:
        """Even batches of drafts that know about as much, and never of two periods."""
        ordered = sorted(questions, key=lambda question: question[0].known or 0)
        for _, group in groupby(ordered, lambda q: np.sum(self._period_starts <= q[0].known)):
            period = list(group)
            size = ceil(len(period) / ceil(len(period) / batch_size(self.index)))
            yield from (period[start : start + size] for start in range(0, len(period), size))


def batch_size(index: PostIndex) -> int:
    """How many drafts may be scored at once, with a similarity to every post for each."""
    return max(min(MAX_BATCH_CELLS // len(index), BATCH_SIZE), 1)


def first_words(post: Post, words: int) -> Post:
    """About as much of a post as holds its first few words."""
    if len(post.words) <= words:
        return post
    said = post.body[: len(post.body) * words // len(post.words)]
    kept = tuple(word for word in post.words[: words + 2] if word[:-1] in said)
    return replace(post, text=said, body=said, words=kept)


def _with_specific_tags(posts: Sequence[Post], index: PostIndex) -> list[Post]:
    """The posts that say something and have a tag, leaving out the ubiquitous tags."""
    if index.ubiquitous:
        specific = (tuple(t for t in post.tags if t not in index.ubiquitous) for post in posts)
        posts = [replace(p, tags=tags) for p, tags in zip(posts, specific, strict=True) if tags]
    return [post for post in posts if post.tags and post.body]


def _conversation_openers(posts: Sequence[Post]) -> dict[int, int]:
    """For each post in a channel, the id of the post that opened its conversation."""
    conversations = group_conversations(post for post in posts if post.channel)
    return {post.id: each.opener.id for each in conversations for post in each.posts}


def _taking_up_a_tag(posts: Sequence[Post]) -> Iterator[int]:
    """The ids of the posts with a tag that their author had not used lately."""
    last_used: dict[tuple[int, str], float] = {}
    for post in posts:
        oldest = inf
        for tag in post.tags:
            oldest = min(oldest, last_used.get((post.author, tag), -inf))
            last_used[post.author, tag] = post.ts
        if post.ts - oldest > OWN_PAUSE:
            yield post.id
