"""Whether an editor would print a sentence for readers who were not there.

It has to be clean, to make sense alone, and to have a point. These are vetoes: `headlines` ranks
the sentences that pass.
"""

import re
from collections.abc import Sequence
from itertools import islice

from ..corpus import Post
from ..text.tags import fold
from . import cues
from .grouping import LONG_POST, Conversation, text_length
from .sentences import JAPANESE, SOMEONE, Sentence
from .terms import terms

MIN_TERMS, MIN_LENGTH = 2, 20  # With less, it names no subject.
MIN_SPECIFIC_TERMS = 4  # With fewer, a sentence may well be about something already known.
MANY_TERMS = 6
MIN_REMARK_REACTIONS, MIN_REMARK_REPLIES = 5, 2  # Either makes a remark worth telling.
CROWD = 5  # people
OPENING_POSTS = 3  # in which whoever began a conversation may still be coming to the point
MIN_TERMS_BEFORE_PRONOUN = 2  # With fewer, what it stands for is in another sentence.

# "Who is leading the migration?" is clear only to those who know which.
_UNNAMED = re.compile(r"(?!.*\w[ -](?:[A-Z]\w|[A-HJ-Z]|\w*[\d#._]\w)).*\bthe(?: [a-z]+){1,2}\W*$")
# An aside, or a condition whose main clause was a link or a list.
_FRAGMENT = re.compile(
    r"[(\[（][^)\]）]*[)\]）]|(?:If|In case|Now that|Although|While|Since)\b[^,?]*"
)
_VERSION = re.compile(r"\d\.\d")
_NAMES_SOMEONE = re.compile(r"(?<![皆なく客])さん|氏[がのはに]")
_PRONOUN = re.compile(
    rf"""\b(?:they|them|he|she|him|such|(?<!\bis\ )(?<!\bwould\ )(?!{cues.EMPTY_IT})it)\b
    |[こそ]れ(?!から|まで|ぞれ)|[こそあ]の(?!度|たび|他|前|まま|[a-z])|[こそあ][うあ]い[うっ]|[こそ]んな
    |[こそ]ちら|[こそ]っち|例の|^上[ので]""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
# "This event" is some event, while "this week" and "this ggplot2 theme" say which.
_DEMONSTRATIVE = re.compile(
    r"""\b(?:[Tt]his|[Tt]hese|[Tt]hose)\b
    (?!\ (?:[A-Z#]|[a-z]*[\d_-]|who\b|of\ you|interested|year|month|week|\w*day|morning|afternoon
        |evening|summer|autumn|fall|winter|spring|time|slack|workspace|community
        |(?:an?|seem|look)\ .{30}))  # "Is this a bug in..." goes on to say what
    |\bthe\ (?:above|former|latter|same|description)\b|\b(?:mentioned|see)\ (?:above|below)
    |^The\ (?:link|problem|issue|error|idea|point|thing|event)\b(?!\ (?:of|to|with|for)\b)""",
    re.VERBOSE,
)


def is_fit(sentence: Sentence, position: int, post: Post, conversation: Conversation) -> bool:
    """Whether a post's sentence, the first at `position` 0, may head a story."""
    text = sentence.text
    if not (is_clean(sentence) and stands_alone(sentence)):
        return False
    if sentence.title:
        return True
    pasted = JAPANESE.search(post.body) and not JAPANESE.search(text)
    musing = sentence.musing and not (post is conversation.opener and asks_for_help(text))
    if pasted or musing or (sentence.aside and not cues.reports_news(text)):
        return False
    if post.channel:
        return _raises_subject(text, position, post, conversation)
    # What a speaker said is a remark too. A later line, or the rest of "@ana says", is not one.
    return cues.reports_news(text) or not (sentence.addressed or (position and not has_point(text)))


def is_clean(sentence: Sentence) -> bool:
    """Whether it is whole, and holds no stub, person, apology, swearing or pasted output."""
    text = sentence.text
    return not (
        sentence.broken
        or _FRAGMENT.fullmatch(text)
        or has_stub(text)
        or names_someone(text)
        or cues.UNPRINTABLE.search(text)
        or looks_like_code(text)
    )


def stands_alone(sentence: Sentence) -> bool:
    """Whether it names its subject, and leans on nothing that was said before."""
    text, count = sentence.text, count_terms(sentence.text)
    if count < MIN_TERMS or text_length(text) < MIN_LENGTH:
        return False
    # Once its "OK," or "So" is gone, a sentence that says much needs nothing before it.
    follows_on = cues.FOLLOWS_ON.match(text) or (sentence.follows_on and count < MANY_TERMS)
    vague = count < MIN_SPECIFIC_TERMS and _UNNAMED.match(text)
    pronoun = _PRONOUN.search(text)
    dangles = pronoun and count_terms(text[: pronoun.start()]) < MIN_TERMS_BEFORE_PRONOUN
    return not (follows_on or vague or dangles or _DEMONSTRATIVE.search(text))


def has_point(text: str) -> bool:
    """Whether it reports, asks, proposes, shares or tells of a problem. All else is a remark."""
    kinds = cues.ASKING, cues.PROBLEM, cues.PROPOSAL, cues.SHARING, cues.INVITATION, cues.DATE
    return (
        cues.reports_news(text)
        or text.endswith(("?", "？"))
        or any(cue.search(text) for cue in kinds)
    )


def real_opener(posts: Sequence[Post]) -> Post:
    """The first post, or its writer's next if the first only greets or asks leave to ask."""
    first = posts[0]
    if text_length(first.body) < LONG_POST / 2 and (
        cues.GREETING.match(first.body) or cues.COURTESY.search(first.body)
    ):
        return next((post for post in posts[1:] if post.author == first.author), first)
    return first


def has_stub(text: str) -> bool:
    """Whether a mention, or a channel that may not be named, has left a gap in it."""
    return SOMEONE in text or "#…" in text


def names_someone(text: str) -> bool:
    return bool(_NAMES_SOMEONE.search(text) or cues.OWN_NAME.search(text))


def looks_like_code(text: str) -> bool:
    symbols = sum(character in "{}[]<>=$\\|;_/*~^" for character in text)
    symbols += 2 * text.count(" --") * (" -- " not in text)
    return (
        symbols > 2 + len(text) / 25
        or any(text.count(a) != text.count(b) for a, b in ("()", "“”", "「」", "（）"))
        or text.count('"') % 2 == 1
    )


def asks_for_help(text: str) -> bool:
    return bool(cues.is_question(text) or cues.PROBLEM.search(text))


def _raises_subject(text: str, position: int, post: Post, conversation: Conversation) -> bool:
    """Whether it brings something up in a channel, and is no answer or passing remark."""
    if cues.ADVICE.search(post.body[:400]) and not post.reactions:
        return False
    opener, linked = real_opener(conversation.posts), "://" in post.text
    well_received = post.reactions >= MIN_REMARK_REACTIONS
    # A run can hold two subjects, and a post that many liked is apt to begin the second.
    if post in (opener, conversation.opener) or (well_received and not post.thread):
        replies = sum(each.thread == post.id for each in conversation.posts)
        taken_up = well_received or linked or replies >= MIN_REMARK_REPLIES
        # What leads up to a question, or begins a long post, often names the subject best.
        draws = has_point(post.body[:400]) or len(conversation.authors) >= CROWD
        composed = text_length(post.body) > LONG_POST * (1 if draws else 2)
        taken_up |= composed and len(conversation.authors) > 1
        return has_point(text) or (taken_up and not position)
    opening = (each for each in conversation.posts if each.author == opener.author)
    if post in islice(opening, OPENING_POSTS):
        return has_point(text)
    if cues.reports_news(text):
        return linked or post.reactions > 0
    checks = cues.CHECKS.search(text) and count_terms(text) < MIN_SPECIFIC_TERMS
    return not post.thread and cues.is_question(text) and not checks


def count_terms(text: str) -> int:
    """Its content words. A version number is one too."""
    return len(terms(fold(text))) + bool(_VERSION.search(text))
