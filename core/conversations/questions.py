"""Whether a conversation opens with a question, and whether anyone answered it."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from ..corpus import HOUR, Post
from . import cues
from .grouping import MAX_PAUSE, Conversation, text_length
from .headlines import Headline, headline
from .sentences import sentences
from .terms import terms

MAX_QUESTIONS = 3
MIN_WAIT = 6 * HOUR  # A younger question has not been passed over yet.
NEARBY = HOUR / 2  # What others post this close to a question may be its context or its answer.
LATER_POSTS, MIN_SHARED_TERMS = 3, 2  # A late answer is one of the next posts, in its words.
MIN_ANSWER_LENGTH = 12  # see `text_length`
MIN_QUALITY = 1.8  # of its headline: a question is listed only if it can be understood alone


def asks_question(conversation: Conversation) -> bool:
    """Whether its first post puts a question to everyone."""
    opening = sentences(conversation.opener.text)
    to_someone = bool(opening) and opening[0].addressed
    return not to_someone and any(
        cues.is_question(each.text) and not each.aside for each in opening
    )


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
            and not _is_taken_up(opener, timelines[opener.channel])
            and asks_question(conversation)
            and not is_answered(conversation)
        ):
            question = headline(
                conversation, names, [opener], _stands_alone, MIN_QUALITY, strict=True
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
    return cues.is_question(sentence) and not titled and not cues.POINTS_ELSEWHERE.search(sentence)


def _time(post: Post) -> float:
    return post.ts


def _is_taken_up(post: Post, timeline: Sequence[Post]) -> bool:
    """Whether others wrote around it, or came back to its words outside its conversation."""
    start, end = (bisect(timeline, post.ts + side * NEARBY, key=_time) for side in (-1, 1))
    later = (each for each in timeline[end : end + LATER_POSTS] if each.ts - post.ts < MAX_PAUSE)
    echoes = (e for e in later if len(terms(e.body) & terms(post.body)) >= MIN_SHARED_TERMS)
    return any(each.author != post.author for each in chain(timeline[start:end], echoes))


def _answers(post: Post) -> bool:
    if cues.SAME_PROBLEM.search(post.body):
        return False
    statements = (each.text for each in sentences(post.text) if each.text[-1] not in "?？")
    shows = "://" in post.text or "`" in post.text
    return shows or sum(map(text_length, statements)) >= MIN_ANSWER_LENGTH
