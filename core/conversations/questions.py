"""Whether a conversation opens with a question, and whether anyone answered it."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ..corpus import HOUR, Post
from . import cues
from .grouping import Conversation, text_length
from .headlines import Headline, headline
from .sentences import sentences

MAX_QUESTIONS = 3
MIN_WAIT = 6 * HOUR  # A younger question has not been passed over yet.
NEARBY = HOUR / 2  # What others post this close to a question may be its context or its answer.
MIN_ANSWER_LENGTH = 12  # see `text_length`
MIN_QUALITY = 1.8  # of its headline: a question is listed only if it can be understood alone

_QUESTION_END = re.compile(
    r"(?:[?？]|(?:でしょう|ます|ません)か|教えて(?:ください|下さい|ほしい|欲しい)(?:です)?)[。.!！…]*$"
)
_SUGGESTS = re.compile(r"(?:じゃ|では)ないで(?:す|しょう)か|^(?:how|what) about|^why not", re.I)


def is_question(sentence: str) -> bool:
    """Whether a sentence asks for an answer. "Nice, isn't it?" does not."""
    asks = _QUESTION_END.search(sentence) and cues.ASKING.search(sentence)
    return bool(asks) and not _SUGGESTS.search(sentence)


def asks_question(conversation: Conversation) -> bool:
    """Whether its first post puts a question to everyone."""
    opening = sentences(conversation.opener.text)
    to_someone = bool(opening) and opening[0].addressed
    return not to_someone and any(is_question(each.text) and not each.aside for each in opening)


def is_answered(conversation: Conversation) -> bool:
    """Whether someone else gave more than a question back, or the asker said it was solved."""
    asker = conversation.opener.author
    return any(
        bool(cues.SOLVED.search(post.body)) if post.author == asker else _answers(post)
        for post in conversation.posts[1:]
    )


def open_questions(
    conversations: Iterable[Conversation],
    now: float,
    names: Mapping[int, str] | None = None,
    limit: int = MAX_QUESTIONS,
) -> list[Headline]:
    """The clearest questions in channels that nobody has taken up, one for each asker.

    Social posts are left out, since their replies are seldom collected with them.
    """
    conversations = [each for each in conversations if each.channel]
    timelines: defaultdict[str | None, list[Post]] = defaultdict(list)
    for post in sorted((p for each in conversations for p in each.posts), key=_time):
        if not post.thread:
            timelines[post.channel].append(post)
    found = []
    for conversation in conversations:
        opener = conversation.opener
        others = (post for post in conversation.posts if post.author != opener.author)
        if (
            not opener.thread
            and now - opener.ts >= MIN_WAIT
            and all(cues.SAME_PROBLEM.search(post.body) for post in others)
            and not _amid_talk(opener, timelines[opener.channel])
            and asks_question(conversation)
            and not is_answered(conversation)
        ):
            question = headline(
                conversation, names, among=[opener], accept=_stands_alone, min_quality=MIN_QUALITY
            )
            if question:
                found.append(question)
    by_asker: dict[int, Headline] = {}
    for question in sorted(found, key=lambda question: -question.quality):
        if all(question.text != other.text for other in by_asker.values()):
            by_asker.setdefault(question.post.author, question)
    return list(by_asker.values())[:limit]


def _stands_alone(sentence: str) -> bool:
    """Whether it is a question that needs no context, and not the title of a talk."""
    titled = len(sentence.rpartition(": ")[0].split()) > 3
    return is_question(sentence) and not titled and not cues.POINTS_ELSEWHERE.search(sentence)


def _time(post: Post) -> float:
    return post.ts


def _amid_talk(post: Post, timeline: Sequence[Post]) -> bool:
    start, end = (bisect(timeline, post.ts + side * NEARBY, key=_time) for side in (-1, 1))
    return any(timeline[n].author != post.author for n in range(start, end))


def _answers(post: Post) -> bool:
    if cues.SAME_PROBLEM.search(post.body):
        return False
    statements = (each.text for each in sentences(post.text) if each.text[-1] not in "?？")
    shows = "://" in post.text or "`" in post.text
    return shows or sum(map(text_length, statements)) >= MIN_ANSWER_LENGTH
