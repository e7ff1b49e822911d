"""Which tags each draft of a batch names, and how."""

import re
from collections.abc import Sequence

import numpy as np

from ..corpus import Post
from ..ml.sparse import Array
from ..text.tags import fold, without_tags
from .tag_names import OPENING, NameIndex, Span, pieces, strip_separators


class NameMatches:
    """Its arrays are (drafts, tags), and 0 for a tag that is not `in_use`.

    `whole` and `alias` are 1 or 0. `part` is 1 over the number of names that share the word.
    """

    def __init__(self, names: NameIndex, drafts: Sequence[Post], in_use: Array) -> None:
        self.stripped = [strip_separators(post.body[:OPENING]) for post in drafts]
        self.stated: list[dict[int, Span]] = []  # where each whole name is first said
        self.words: list[dict[int, list[str]]] = []  # each tag's name, alias or parts of its name
        self.whole, self.alias, self.part = (np.zeros(in_use.shape, np.float32) for _ in range(3))
        for row, post in enumerate(drafts):
            said, words = pieces(post.body), dict[int, list[str]]()
            stated = {tag: span for tag, span in names.whole.find(said).items() if in_use[row, tag]}
            self.whole[row, list(stated)] = 1
            # A link's address or an emoji's code often names the subject too.
            for part in names.parts(pieces(fold(without_tags(post.text[:OPENING])))):
                self.part[row, part.tag] = max(self.part[row, part.tag], 1 / part.names)
                words.setdefault(part.tag, []).append(part.word)
            aliased = names.aliases.find(said)
            self.alias[row, list(aliased.keys() - stated.keys())] = 1
            for tag, (start, end) in (aliased | stated).items():
                words[tag] = [_as_spaced(said[start:end], post.body)]
            self.stated.append(stated)
            self.words.append(words)
        self.alias *= in_use
        self.part *= in_use


def _as_spaced(said: Sequence[str], body: str) -> str:
    """Pieces of a text with what stands between them there."""
    found = re.search(r"[\W_]*".join(map(re.escape, said)), body)
    return found[0] if found else "".join(said)
