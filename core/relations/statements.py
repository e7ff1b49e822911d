"""What posts say outright about two names: "A vs B", "AからBに移行", "A (B)", "AことB".

These are lexico-syntactic patterns in the manner of Hearst. Each name in a post is first replaced
by one private-use character, so that a pattern is an ordinary regular expression.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, product

import numpy as np

from ..corpus import Post
from ..text.tags import fold
from .mentions import find_names
from .name_forms import plain
from .types import Pair

MAX_GAP = 20  # characters between two names; no pattern spans more
_FIRST_MARK = 0xF0000
_NAME = "([\U000f0000-\U000ffffd])"


def _patterns(*templates: str) -> list[re.Pattern[str]]:
    """`A` and `B` stand for names, and a space for any number of spaces."""
    return [
        re.compile(re.sub("[AB]", _NAME, template).replace(" ", r"\s*")) for template in templates
    ]


_CONTRASTS = _patterns(
    r"A (?:vs\.?|versus|対|instead\sof|rather\sthan|is\sbetter\sthan) (?:the)? B",
    r"(?:mov|migrat|switch)\w* (?:away|over)? from A to B",
    r"(?:differences?\sbetween|compar\w+|choos\w+\sbetween) A (?:and|or|with|to) B",
    r"A or B \?",
    r"A から B [にへ]の?(?:移行|乗り?換|引っ?越|切り?替|置き?換|リプレ)",
    r"A [とか] B [、,]? (?:の違い|[のを]比較|を比べ|の?どっち|の?どちら)",
    r"A (?:ではなく|じゃなくて?|の代わりに|をやめて) B",
)
_ALIASES = _patterns(r"A [,、(]? (?:こと|略して|通称|a\.?k\.?a\.?|also\sknown\sas) B")
_BRACKETS = _patterns(r"A \( B \)")
# Every pattern needs one of these, and most posts have none. This is quicker than one expression.
_CUES = (
    *("(", "vs", "versus", "instead of", "rather than", "better than", "mov", "migrat", "switch"),
    *("between", "compar", "aka", "a.k.a", "known as"),
    *(
        "対",
        "移行",
        "乗り換",
        "乗換",
        "引っ越",
        "引越",
        "切り替",
        "切替",
        "置き換",
        "置換",
        "リプレ",
    ),
    *("違い", "比較", "比べ", "どっち", "どちら", "ではなく", "じゃなく", "代わりに", "をやめて"),
    *("こと", "略して", "通称"),
)
_JOINING_WORDS = {"vs", "versus", "対", "or", "and", "to", "from", "the", "aka"}  # may be tags too
_IGNORED = re.compile(f'[#"“”「」『』]|{_NAME}')


@dataclass
class Statement:
    authors: set[int] = field(default_factory=set)  # so that one person's habit counts once
    example: int = 0  # the id of the newest post that makes it


@dataclass(frozen=True)
class StatedRelations:
    """By pairs of indices into the tags, the lower first."""

    contrasts: dict[Pair, Statement]
    aliases: dict[Pair, Statement]
    brackets: dict[Pair, Statement]  # "A (B)": another name, but as often an example or a part


def find_statements(posts: Sequence[Post], tags: Sequence[str]) -> StatedRelations:
    """`posts` are oldest first. A name counts whether or not it is typed as a tag."""
    rows_of = defaultdict(list)
    for row, tag in enumerate(tags):
        if plain(tag) not in _JOINING_WORDS:
            rows_of[plain(tag)].append(row)
    rows = list(rows_of.values())
    cued = [post for post in posts if _has_cue(post.body)]
    contrasts, aliases, brackets = (defaultdict(Statement) for _ in range(3))
    kinds = (_CONTRASTS, contrasts), (_ALIASES, aliases), (_BRACKETS, brackets)
    for post, text in _with_names_marked(cued, list(rows_of)):
        for patterns, found in kinds:
            for marks in (marks for pattern in patterns for marks in pattern.findall(text)):
                for one, two in product(*(rows[ord(mark) - _FIRST_MARK] for mark in marks)):
                    if marks[0] != marks[1]:
                        statement = found[min(one, two), max(one, two)]
                        statement.authors.add(post.author)
                        statement.example = post.id
    return StatedRelations(dict(contrasts), dict(aliases), dict(brackets))


def _has_cue(body: str) -> bool:
    return any(map(body.__contains__, _CUES)) or ("?" in body and "or " in body)


def _with_names_marked(posts: Sequence[Post], names: Sequence[str]) -> Iterator[tuple[Post, str]]:
    """The posts in which two names stand close. The longest name wins: React Native, not React."""
    texts = [_IGNORED.sub(" ", fold(post.text)) for post in posts]
    found = find_names(texts, names)
    ordered = np.array(found).T[np.lexsort((-found.end, found.start, found.text))]
    for row, matches in groupby(ordered.tolist(), lambda match: match[0]):
        pieces, done = [], 0
        for _, name, start, end in matches:
            if start >= done:
                pieces += texts[row][done:start], chr(_FIRST_MARK + name)
                done = end
        if any(len(gap) <= MAX_GAP for gap in pieces[2::2]):
            yield posts[row], "".join(pieces) + texts[row][done:]
