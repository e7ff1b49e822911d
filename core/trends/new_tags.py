"""Propose a tag for a name that many people suddenly wrote without one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import regex

from ..conversations.grouping import Conversation
from ..conversations.personal import is_personal
from ..corpus import Post
from ..text.stopwords import FILLER, STOPWORDS
from ..text.tags import fold, prose
from .trend_score import surprise

MAX_PROPOSALS = 2
MAX_CANDIDATES = 40  # the names that most people wrote
MAX_CHARACTERS = 400  # read of a post
MAX_NAME_LENGTH = 30
MIN_EARLIER = 30  # posts, without which no name can be called unusual
MIN_PEOPLE = 4
MIN_LIFT = 4  # times the usual number of posts
MIN_SURPRISE = 5.0  # Far above a tag's bar, since hundreds of names get a chance each week.
MAX_TAGGED = 0.4  # If this share of its people used some tag, it needs no other.
MIN_CONVERSATIONS = 3  # in channels, where one conversation needs no tag to be found

# Capitals inside a sentence mark a name. In Japanese a compound or a long loanword stands in for
# them: 皆既月食 and スプラトゥーン name something, while 行動 and ネタ do not.
_NAME = regex.compile(
    r"(?<=[\p{Ll},] |[\p{Hiragana}、])\p{Lu}[\p{Latin}\d]{2,}(?: \p{Lu}[\p{Latin}\d]+){0,2}"
    r"|(?=[\p{Katakana}ー]*\p{Han})[\p{Han}\p{Katakana}ー]{4,}+|\p{Katakana}[\p{Katakana}ー]{6,}+\d*"
)


@dataclass(frozen=True)
class Proposal:
    name: str
    posts: tuple[Post, ...]

    @property
    def tag(self) -> str:
        """`Lunar Eclipse` gives `LunarEclipse`, which screen readers can pronounce."""
        return self.name.replace(" ", "")

    @property
    def people(self) -> int:
        return len({post.author for post in self.posts})


def propose_tags(
    conversations: Iterable[Conversation], since: float, allowed: Callable[[str], bool]
) -> list[Proposal]:
    """The most surprising untagged names since a time. `allowed` can refuse a name."""
    earlier: list[Post] = []
    holder: dict[int, int] = {}
    written: defaultdict[str, list[Post]] = defaultdict(list)
    for number, conversation in enumerate(conversations):
        for post in conversation.posts:
            if post.ts < since:
                earlier.append(post)
                continue
            holder[post.id] = number
            for name in set(_names(post)):
                written[name].append(post)
    if len(earlier) < MIN_EARLIER:
        return []
    candidates = [Proposal(name, tuple(posts)) for name, posts in written.items()]
    candidates.sort(key=lambda each: (-each.people, -len(each.name), each.name))
    found: list[Proposal] = []
    for each in candidates[:MAX_CANDIDATES]:
        folded = fold(each.name)
        usual = (sum(folded in post.body for post in earlier) + 1) * len(holder) / len(earlier)
        spread = len({holder[post.id] for post in each.posts}) >= MIN_CONVERSATIONS
        if (
            each.people >= max(MIN_PEOPLE, MIN_LIFT * usual)
            and surprise(each.people, usual) >= MIN_SURPRISE
            and (spread or not each.posts[0].channel)
            and not _has_a_tag(each)
            and not any(is_personal(post.text) for post in each.posts)
            and all(set(each.posts).isdisjoint(other.posts) for other in found)
            and allowed(each.name)
        ):
            found.append(each)
    return found[:MAX_PROPOSALS]


def _names(post: Post) -> Iterator[str]:
    text = re.sub("`.*", "", prose(post.text[:MAX_CHARACTERS]), flags=re.S)
    for name in _NAME.findall(unicodedata.normalize("NFKC", text)):
        if len(name) <= MAX_NAME_LENGTH and not _is_common(fold(name).split()):
            yield name


def _is_common(words: Sequence[str]) -> bool:
    return all(word in STOPWORDS or word in FILLER for word in words)


def _has_a_tag(proposal: Proposal) -> bool:
    taggers = {post.author for post in proposal.posts if post.tags}
    return len(taggers) >= MAX_TAGGED * proposal.people
