"""Whether an earlier conversation is close enough to a draft to be worth a reader's click."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..conversations.grouping import LONG_POST, Conversation, text_length
from ..conversations.headlines import Headline, headline, quotable_texts
from ..conversations.questions import asks_question, is_answered
from ..corpus import Post
from ..text.tags import fold
from .stems import stems
from .wording import Wording

MAX_LISTED = 3
MIN_COVERED = 0.15  # of a draft, by an opener; with less it is not worth reading
MIN_CLOSENESS = 0.65  # Below this, fewer than half of the lists helped.
MIN_CLOSENESS_OF_REMARK = 0.8  # Whoever seeks no help wants to hear only of the very same thing.
MIN_HEADLINE_QUALITY = 0.0  # The reader knows the subject, so it may be plainer than a story's.
MIN_MATCHED = 0.7  # of the shared terms in its closest sentence, which the headline must show
MIN_PEOPLE = 4  # If neither seeks help, only a real discussion is more than a routine notice.
DRAFT_SHARE = 0.7  # An opener may say more than the draft, but should not say much less.
SAME_WORDS = 0.7  # With this overlap, two reports of trouble need share only the thing's name.

# The log-odds that two posts are on one subject: logistic regression on model-labelled pairs.
BIAS = -6.1
WHOLE_TEXTS = 2.1  # times their overlap
CLOSEST_POINTS = 3.9  # times that of the closest two things that they ask
SHARED_WEIGHT = 0.9  # times the summed IDF of the shared terms
SHARED_THINGS = 0.8  # for each separate thing that both name
MAX_SHARED = 3  # of either; long posts share many words by chance
# Not fitted, since those pairs had few drafts as short as "How do I reset the kiln?".
ALL_TERMS = 0.6  # the opener has every term of the draft

_ANSWERED_FIRST = {True: 0, None: 1, False: 2}


@dataclass(frozen=True)
class Precedent:
    """An earlier conversation on a draft's subject."""

    headline: Headline
    closeness: float
    answered: bool | None  # None for a discussion that opens with no question


def close_openers(
    draft: Wording, openers: Iterable[Post], idf: Callable[[Collection[str]], Mapping[str, float]]
) -> dict[int, float]:
    """The closeness of each opener that is close, by its id, the closest first."""
    wordings = {post.id: Wording(post.text) for post in openers}
    weights = idf(draft.terms.union(*(each.terms for each in wordings.values())))
    least = MIN_CLOSENESS if draft.seeks_help else MIN_CLOSENESS_OF_REMARK
    found = ((closeness(draft, each, weights), post) for post, each in wordings.items())
    return {
        post: value
        for value, post in sorted(found, reverse=True)
        if value >= least and not wordings[post].is_passing
    }


def closeness(draft: Wording, opener: Wording, weights: Mapping[str, float]) -> float:
    """The probability that they are on one subject. `weights` has the IDF of the terms of both."""
    shared = draft.terms & opener.terms
    whole = _overlap(draft.terms, opener.terms, weights)
    if len(shared) > 1:
        pairs = ((a, b) for a in draft.points for b in opener.points if len(a & b) > 1)
        points = max((_overlap(a, b, weights) for a, b in pairs), default=0.0)
    else:
        points = whole * (
            whole >= SAME_WORDS and draft.tells_of_trouble and opener.tells_of_trouble
        )
    things = {thing & shared for thing in draft.things} - {frozenset()}
    odds = (
        BIAS
        + WHOLE_TEXTS * whole
        + CLOSEST_POINTS * points
        + SHARED_WEIGHT * min(math.fsum(weights[word] for word in shared), MAX_SHARED)
        + SHARED_THINGS * min(len(things), MAX_SHARED)
        + ALL_TERMS * (shared == draft.terms and len(things) > 1)
    )
    return 1 / (1 + math.exp(-odds))


def precedents(
    draft: Wording,
    close: Mapping[int, float],
    conversations: Sequence[Conversation],
    names: Mapping[int, str],
) -> list[Precedent]:
    """Up to `MAX_LISTED`, the answered first. `close` is what `close_openers` gave."""
    found = filter(None, (_precedent(draft, close, each, names) for each in conversations))
    by_headline: dict[str, Precedent] = {}
    for each in sorted(found, key=lambda p: (_ANSWERED_FIRST[p.answered], -p.closeness)):
        by_headline.setdefault(each.headline.text, each)
    return list(by_headline.values())[:MAX_LISTED]


def _precedent(
    draft: Wording, close: Mapping[int, float], whole: Conversation, names: Mapping[int, str]
) -> Precedent | None:
    start = max(range(len(whole.posts)), key=lambda n: close.get(whole.posts[n].id, 0))
    talk = Conversation(whole.posts[start:])
    asked, answered = asks_question(talk), is_answered(talk)
    if not (asked or answered) or _is_interjection(whole, start):
        return None
    opener = Wording(talk.opener.text)
    if not (draft.seeks_help or opener.seeks_help or len(talk.authors) >= MIN_PEOPLE):
        return None
    shared = draft.terms & opener.terms

    def matched(sentence: str) -> int:
        return len(shared & stems(fold(sentence)))

    most = max(map(matched, quotable_texts(talk.opener)), default=0)
    least = max(min(len(shared), 2), MIN_MATCHED * most)
    quoted = headline(
        whole, names, [talk.opener], lambda text: matched(text) >= least, MIN_HEADLINE_QUALITY
    )
    return quoted and Precedent(quoted, close[talk.opener.id], answered if asked else None)


def _is_interjection(whole: Conversation, position: int) -> bool:
    """Whether a post is a short word amid someone else's conversation, as a helper's query is."""
    post = whole.posts[position]
    has_thread = any(each.thread == post.id for each in whole.posts)
    amid = post.author != whole.opener.author and not has_thread
    return amid and text_length(post.body) < LONG_POST


def _overlap(drafted: frozenset[str], said: frozenset[str], weights: Mapping[str, float]) -> float:
    """The weighted geometric mean of how much of each the other covers, by squared IDF.

    With a `DRAFT_SHARE` of a half it would be their cosine.
    """
    common, first, second = (
        math.fsum(weights[word] ** 2 for word in words) for words in (drafted & said, drafted, said)
    )
    return common and common / (first**DRAFT_SHARE * second ** (1 - DRAFT_SHARE))
