"""The tags worth ranking for a draft, each with a row of features."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..corpus import HOUR, Corpus, Post
from ..ml.sparse import Array, largest
from . import features
from .post_index import PostIndex
from .retrieval import OWN_POSTS, Draft, Retrieval
from .tag_names import new_tag_candidates

MAX_IN_USE = 45
MAX_NEW = 8
MAX_CANDIDATES = MAX_IN_USE + MAX_NEW
WEAK_VOTE = 0.05  # a vote whose best tag gets no more than this should not choose candidates
EPSILON = 1e-3
LAST_OWN_POSTS = 20  # over which the variety of an author's tags is measured
# The votes whose best value says how well the draft is understood at all.
_DRAFT_VOTES = ("nearest post", "words point", "regression", "regression in context", "own nearest")


@dataclass(frozen=True)
class Candidates:
    tags: list[str]  # those in use, then new ones
    new: dict[str, str]  # the spelling of each tag that nobody has used
    names: list[str]  # of the features
    table: Array  # (tags, features)


def candidates(retrieval: Retrieval) -> Candidates:
    """The tags that some vote favours, then nouns of the draft as new tags, with features."""
    votes = retrieval.votes()
    table = np.array(list(votes.values()), np.float32)
    best = table.max(axis=1, initial=0)
    promise = ((table / (best[:, None] + WEAK_VOTE)) ** 2).sum(axis=0) + retrieval.named
    promise[retrieval.typed > 0] = 0
    tags = largest(promise, MAX_IN_USE)
    tags = tags[promise[tags] > 0]

    of_known = dict(zip(votes, np.sqrt(table[:, tags]), strict=True))
    words = features.from_words(retrieval, tags)
    to_compare = dict(zip(votes, table[:, tags], strict=True)) | words
    of_known |= {
        f"{n}, of the best": v / (v.max(initial=0) + EPSILON) for n, v in to_compare.items()
    }
    of_known |= words | features.from_uses(retrieval, tags) | features.from_names(retrieval, tags)

    coined = new_tag_candidates(retrieval.draft.post.text)
    unused = [
        tag for tag in coined if tag not in retrieval.draft.post.tags and not retrieval.in_use(tag)
    ]
    capitalised = np.array([not coined[tag].spelling.islower() for tag in unused])
    new = [unused[n] for n in largest(retrieval.index.rarity(unused) + capitalised, MAX_NEW)]
    offered = [retrieval.index.tags[tag] for tag in tags] + new
    of_any = features.from_spelling(retrieval, offered, coined)
    of_any["new"] = np.arange(len(offered)) >= len(tags)

    tops = dict(zip(votes, np.sqrt(best), strict=True))
    of_draft = _draft_features(retrieval) | {f"best {name}": tops[name] for name in _DRAFT_VOTES}
    names = [*of_known, *of_any, *of_draft]
    columns = np.zeros((len(names), len(offered)), np.float32)
    columns[: len(of_known), : len(tags)] = list(of_known.values())
    columns[len(of_known) : -len(of_draft)] = list(of_any.values())
    columns[-len(of_draft) :] = [[value] for value in of_draft.values()]
    return Candidates(offered, {tag: coined[tag].spelling for tag in new}, names, columns.T)


@cache
def feature_names() -> list[str]:
    """The columns of `Candidates.table`, found by running the extraction on a single post."""
    post = Post(1, 1, 0, "word", "word", ("word",), ("tag",))
    index = PostIndex.of(Corpus([post]))
    return candidates(Retrieval(index, Draft.each(index, [post])[0])).names


def _draft_features(retrieval: Retrieval) -> dict[str, float]:
    draft = retrieval.draft
    seen = np.bincount(retrieval.match_features, minlength=len(draft.features))
    own = retrieval.written[-OWN_POSTS:]
    return {
        "length": np.log1p(len(draft.features)),
        "familiar": float(draft.values**2 @ (seen > 0)),
        "common": float(draft.values**2 @ np.log1p(seen)),
        "nearest of any": float(retrieval.similarity.max(initial=0)) ** 0.5,
        "like the author": float(retrieval.similarity[own].sum() / (len(own) + 1)) ** 0.5,
        "own posts": np.log1p(len(retrieval.own)),
        "own variety": len(
            np.unique(retrieval.timeline.tags_of[retrieval.own[-LAST_OWN_POSTS:]][1])
        )
        / (len(retrieval.own[-LAST_OWN_POSTS:]) + 1),
        "tags typed": min(len(draft.post.tags), 3),
        "tags named": np.log1p(len(retrieval.stated)),
        "hours of silence": float(np.log1p(retrieval.age(draft.known - 1) / HOUR)),
    }
