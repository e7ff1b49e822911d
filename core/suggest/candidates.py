"""The tags worth ranking for a draft, each with a row of signals."""

from dataclasses import dataclass

import numpy as np

from ..corpus import HOUR
from ..sparse import Array, largest
from . import signals
from .names import coinages
from .recall import Recall

MOST_IN_USE = 45
MOST_NEW = 8
MOST_CANDIDATES = MOST_IN_USE + MOST_NEW
# The votes whose best value says how well the draft is understood at all.
_TELLING = ("nearest post", "words point", "regression", "regression in context", "own nearest")


@dataclass(frozen=True)
class Candidates:
    tags: list[str]  # those in use, then new ones
    new: dict[str, str]  # the spelling of each tag that nobody has used
    names: list[str]  # of the signals
    table: Array  # a row for each tag, and a column for each signal


def candidates(recall: Recall) -> Candidates:
    votes = recall.votes()
    table = np.array(list(votes.values()), np.float32)
    best = table.max(axis=1, initial=0)
    promise = ((table / (best[:, None] + 0.05)) ** 2).sum(axis=0) + recall.named
    promise[recall.typed > 0] = 0
    tags = largest(promise, MOST_IN_USE)
    tags = tags[promise[tags] > 0]

    of_known = dict(zip(votes, np.sqrt(table[:, tags]), strict=True))
    words = signals.from_words(recall, tags)
    compared = dict(zip(votes, table[:, tags], strict=True)) | words
    of_known |= {f"{n}, of the best": v / (v.max(initial=0) + 1e-3) for n, v in compared.items()}
    of_known |= words | signals.from_uses(recall, tags) | signals.from_names(recall, tags)

    coined = coinages(recall.draft.post.text)
    unused = [tag for tag in coined if tag not in recall.draft.post.tags and not recall.in_use(tag)]
    capitalised = np.array([not coined[tag].spelling.islower() for tag in unused])
    new = [unused[n] for n in largest(recall.memory.rarity(unused) + capitalised, MOST_NEW)]
    offered = [recall.memory.tags[tag] for tag in tags] + new
    of_any = signals.from_spelling(recall, offered, coined)
    of_any["new"] = np.arange(len(offered)) >= len(tags)

    tops = dict(zip(votes, np.sqrt(best), strict=True))
    of_draft = _draft_signals(recall) | {f"best {name}": tops[name] for name in _TELLING}
    names = [*of_known, *of_any, *of_draft]
    columns = np.zeros((len(names), len(offered)), np.float32)
    columns[: len(of_known), : len(tags)] = list(of_known.values())
    columns[len(of_known) : -len(of_draft)] = list(of_any.values())
    columns[-len(of_draft) :] = [[value] for value in of_draft.values()]
    return Candidates(offered, {tag: coined[tag].spelling for tag in new}, names, columns.T)


def _draft_signals(recall: Recall) -> dict[str, float]:
    draft = recall.draft
    seen = np.bincount(recall.match_features, minlength=len(draft.features))
    own = recall.written[-300:]
    return {
        "length": np.log1p(len(draft.features)),
        "familiar": float(draft.values**2 @ (seen > 0)),
        "common": float(draft.values**2 @ np.log1p(seen)),
        "nearest of any": float(recall.likeness.max(initial=0)) ** 0.5,
        "like the author": float(recall.likeness[own].sum() / (len(own) + 1)) ** 0.5,
        "own posts": np.log1p(len(recall.own)),
        "own variety": len(np.unique(recall.timeline.tags_of[recall.own[-20:]][1]))
        / (len(recall.own[-20:]) + 1),
        "tags typed": min(len(draft.post.tags), 3),
        "tags named": np.log1p(len(recall.stated)),
        "hours of silence": float(np.log1p(recall.age(draft.known - 1) / HOUR)),
    }
