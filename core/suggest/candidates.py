"""The tags worth ranking for each draft of a batch, each with a row of features."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..corpus import Corpus, Post
from ..ml.sparse import Array, largest, largest_per_row, pick
from . import features
from .new_tags import NewTagCandidate, new_tag_candidates
from .post_index import PostIndex
from .retrieval import Draft, Retrieval
from .text_model import TextModel
from .votes import votes

MAX_IN_USE = 32
MAX_NEW = 5
WEAK_VOTE = 0.05  # a vote whose best tag gets no more than this should not choose candidates
EPSILON = 1e-3
_RELATIVE = ", of the best"  # ends the name of a feature that is divided by its best for the draft
# Whatever was posted a minute ago says nothing about a draft from someone with no history.
_RECENCY = (
    *("nearest lately", "recent alike", "last 20", "last 300", "last hours", "last use alike"),
    *("uses in the last 3%", "hours since used", "posts since used", "overdue", "same hour"),
    *("same weekday", "hours of silence", "regression in context"),
)
# The votes whose best value says how well the draft is understood at all.
_DRAFT_VOTES = ("text model", "nearest post", "words point", "regression", "own nearest")


@dataclass(frozen=True)
class Candidates:
    """Each draft has `MAX_IN_USE` places for tags in use, then `MAX_NEW` for new ones."""

    tags: list[list[str]]  # (drafts, candidates), with "" for an empty place
    new: list[dict[str, str]]  # for each draft, the spelling of each tag that nobody has used
    names: list[str]  # of the features
    table: Array  # (drafts, candidates, features)
    present: Array  # (drafts, candidates): False for an empty place


def candidates(retrieval: Retrieval) -> Candidates:
    """The tags that some vote favours, then nouns of the draft as new tags, with features."""
    tags, chosen, of_known = _in_use(retrieval)
    nouns = [new_tag_candidates(post.text) for post in retrieval.drafts]
    new = [_unused(retrieval, row, found) for row, found in enumerate(nouns)]
    offered = [
        _padded([retrieval.index.tags[tag] for tag in row[kept].tolist()], MAX_IN_USE)
        + _padded(list(coined), MAX_NEW)
        for row, kept, coined in zip(tags, chosen, new, strict=True)
    ]
    present = np.array([[bool(tag) for tag in row] for row in offered])
    of_any = features.from_spelling(retrieval, offered, nouns)
    of_any["new"] = np.arange(MAX_IN_USE + MAX_NEW) >= MAX_IN_USE
    of_any |= {name: values[:, None] for name, values in features.from_draft(retrieval).items()}
    of_any |= {f"best {name}": of_known[name].max(axis=1, keepdims=True) for name in _DRAFT_VOTES}

    names = [*of_known, *of_any]
    columns = np.zeros((len(names), *present.shape), np.float32)
    columns[: len(of_known), :, : tags.shape[1]] = list(of_known.values())
    for column, values in zip(columns[len(of_known) :], of_any.values(), strict=True):
        column[:] = values
    columns *= present
    recency = [name.removesuffix(_RELATIVE) in _RECENCY for name in names]
    columns[recency] *= retrieval.own.valid[:, :1]
    return Candidates(offered, new, names, np.moveaxis(columns, 0, -1), present)


@cache
def feature_names() -> list[str]:
    """The last axis of `Candidates.table`, found by running the extraction on a single post."""
    post = Post(1, 1, 0, "word", "word", ("word",), ("tag",))
    index = PostIndex.of(Corpus([post]))
    return candidates(
        Retrieval(index, TextModel.fit([post], index.numbers, {}), [Draft(post)])
    ).names


def _in_use(retrieval: Retrieval) -> tuple[Array, Array, features.Features]:
    """(tag numbers, whether each has any vote, features), all (drafts, up to MAX_IN_USE)."""
    all_votes = votes(retrieval)
    promise = retrieval.names.whole + retrieval.names.alias
    for vote in all_votes.values():
        promise += np.square(vote / (vote.max(axis=1, keepdims=True) + WEAK_VOTE))
    promise[retrieval.typed > 0] = 0
    tags = largest_per_row(promise, MAX_IN_USE)
    chosen = pick(promise, tags) > 0

    picked = {name: pick(vote, tags) * chosen for name, vote in all_votes.items()}
    words = {name: values * chosen for name, values in features.from_words(retrieval, tags).items()}
    found = {name: np.sqrt(values) for name, values in picked.items()}
    for name, values in (picked | words).items():
        found[name + _RELATIVE] = values / (values.max(axis=1, keepdims=True) + EPSILON)
    found |= words | features.from_text_model(retrieval, tags, chosen)
    found |= features.from_uses(retrieval, tags)
    return tags, chosen, found | features.from_names(retrieval, tags, picked["name overlap"])


def _unused(retrieval: Retrieval, row: int, nouns: Mapping[str, NewTagCandidate]) -> dict[str, str]:
    """The spellings of the draft's rarest nouns that are no tag yet, capitalised ones first."""
    numbers, typed = (
        retrieval.index.numbers,
        {*retrieval.drafts[row].tags, *retrieval.index.ubiquitous},
    )
    in_use = retrieval.in_use[row]
    unused = [
        tag for tag in nouns if tag not in typed and not (tag in numbers and in_use[numbers[tag]])
    ]
    capitalised = np.array([not nouns[tag].spelling.islower() for tag in unused])
    chosen = largest(retrieval.index.rarity(unused) + capitalised, MAX_NEW)
    return {unused[n]: nouns[unused[n]].spelling for n in chosen}


def _padded(tags: list[str], length: int) -> list[str]:
    return tags + [""] * (length - len(tags))
