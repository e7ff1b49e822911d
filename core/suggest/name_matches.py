"""Which tags each draft of a batch names, and how."""

import re
from collections.abc import Sequence

import numpy as np

from ..corpus import Post
from ..ml.sparse import Array
from ..text.tags import fold, without_tags
from .tag_names import OPENING, NameIndex, Span, pieces, strip_separators


class NameMatches:
    """Its arrays are (drafts, tags), and 0 for a tag that is not `in_use`."""

    def __init__(self, names: NameIndex, drafts: Sequence[Post], in_use: Array) -> None:
        self.stripped = [strip_separators(post.body[:OPENING]) for post in drafts]
        self.stated: list[dict[int, Span]] = []  # where each whole name is first said
        self.words: list[dict[int, list[str]]] = []  # each tag's alias, or parts of its name
        found = np.zeros((3, *in_use.shape), np.float32)
        self.whole, self.alias, self.part = found  # `part` is 1 over the names that share the word
        for row, post in enumerate(drafts):
            said, words = pieces(post.body), dict[int, list[str]]()
            stated = {tag: span for tag, span in names.whole.find(said).items() if in_use[row, tag]}
            self.whole[row, list(stated)] = 1
            # A link's address or an emoji's code often names the subject too.
            for part in names.parts(pieces(fold(without_tags(post.text[:OPENING])))):
                self.part[row, part.tag] = max(self.part[row, part.tag], 1 / part.names)
                words.setdefault(part.tag, []).append(part.word)
            for tag, (start, end) in names.aliases.find(said).items():
                if tag not in stated:
                    self.alias[row, tag] = 1
                    words[tag] = [_as_spaced(said[start:end], post.body)]
            self.stated.append(stated)
            self.words.append(words)
        found *= in_use


def _as_spaced(said: Sequence[str], body: str) -> str:
    """Pieces of a text with what stands between them there."""
    found = re.search(r"[\W_]*".join(map(re.escape, said)), body)
    return found[0] if found else "".join(said)
