"""Choose the conversations that a roundup should tell, each subject once."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest

from ..corpus import DAY, HOUR, Post
from ..text.tags import fold
from . import cues
from .fitness import asks_for_help, is_clean
from .grouping import LONG_RUN, Conversation, text_length
from .headlines import Headline, headline
from .questions import asks_question, is_answered
from .sentences import Sentence
from .terms import Vector, cosine, idf, terms, tf_idf

MAX_STORIES = 7
CANDIDATES_PER_STORY = 8  # Only so many of the liveliest conversations get a headline.
MIN_SCORE = 3.9
MAX_QUALITY = 3.5  # A headline that is better still makes no better story.
GOOD_QUALITY = 2.0
MIN_NEWS_REACTIONS, MIN_NEWS_PEOPLE = 2, 3  # Either lets an older thread return with news.
MIN_PEOPLE, MIN_REACTIONS = 3, 5  # Either shows that a conversation was noticed.
MIN_UPDATE_QUALITY = -2.0  # An update is shown after its thread's headline, so may lean on it.
AFTERWORDS = 3  # posts that are taken to respond to one on the subject
MAX_POST_LENGTH, MAX_LENGTH = 500, 3000  # More, of a post and of all, adds no substance.
REACTOR, MAX_REACTORS = 0.3, 40  # Someone who only reacted counts as this much of a person.
SAME_STORY, SAME_STORY_NEARBY = 0.3, 0.12  # cosine of two conversations' terms
SAME_TROUBLE_WITHIN = 2 * DAY
MAX_POSTS_COMPARED = 60  # the first of a conversation
MAX_EARLIER = 300  # of the liveliest earlier conversations, against which novelty is measured

# The score is a weighted sum. Counts enter as logarithms, so it suits any size of community.
PEOPLE = 1.3
REACTIONS = 0.45
SUBSTANCE = 0.8
NEWS = 1.5
ANSWERED = 0.9
HEADLINE = 0.7
ROUTINE = -3.0  # times the similarity to the closest earlier conversation
WEAK_HEADLINE = -1.2  # for each point of quality below GOOD_QUALITY: no crowd makes up for that
UNNOTICED = -1.0  # neither news nor an answer, and with few people and reactions
FLEETING = -2.0
INTRODUCTION = -4.0  # Everyone is welcomed, and nobody is profiled.
CROWDING = -0.6  # for each story told under a topic beyond its share of the posts


@dataclass(frozen=True)
class Story:
    conversation: Conversation  # only its posts in the period
    headline: Headline
    score: float
    follows: Headline | None = None  # of the earlier talk, if this is news in a thread that goes on


@dataclass(frozen=True)
class _Candidate:
    story: Story
    vector: Vector
    topic: Hashable


def choose_stories(
    conversations: Iterable[Conversation],
    since: float = -math.inf,
    *,
    names: Mapping[int, str] | None = None,
    topic_of: Callable[[Conversation], Hashable] = lambda conversation: conversation.channel,
    limit: int = MAX_STORIES,
    accept: Callable[[str], bool] = bool,
) -> list[Story]:
    """Up to `limit` stories, the best first, and none that is not worth telling.

    Posts from before `since` are not told: they show what is routine, and what a thread had
    already said. `topic_of` spreads the stories over topics. For `names` and `accept`
    see `headline`.
    """
    current: list[tuple[Conversation, Conversation]] = []
    earlier: list[Conversation] = []
    for whole in conversations:
        start = bisect_left(whole.posts, since, key=lambda post: post.ts)
        part = Conversation(whole.posts[start:])
        if not part.posts:
            earlier.append(whole)
        elif start and not whole.channel and not part.opener.thread:
            # Like posts do not answer one another, so the earlier ones are only precedent.
            earlier.append(Conversation(whole.posts[:start]))
            current.append((part, part))
        else:
            current.append((whole, part))
    sizes = Counter(topic_of(part) for _, part in current)
    lively = nlargest(limit * CANDIDATES_PER_STORY, current, key=lambda pair: _interest(pair[1]))
    earlier = nlargest(MAX_EARLIER, earlier, key=_interest)
    compared = [*(whole for whole, _ in lively), *earlier]
    weights = idf(frozenset().union(*_terms(each)) for each in compared)
    routine = [tf_idf(_terms(conversation), weights) for conversation in earlier]
    candidates = []
    for whole, part in lively:
        if story := _story(whole, part, names, accept):
            vector = tf_idf(_terms(whole), weights)
            repeats = max((cosine(vector, other) for other in routine), default=0.0)
            story = replace(story, score=story.score + ROUTINE * repeats**2)
            candidates.append(_Candidate(story, vector, topic_of(part)))
    shares = {topic: limit * size / len(current) for topic, size in sizes.items()}
    return _diverse(candidates, shares, limit)


def _interest(conversation: Conversation) -> float:
    """The part of the score that needs no reading: people, reactions and substance."""
    posts = conversation.posts
    length = sum(min(text_length(body), MAX_POST_LENGTH) for body in {post.body for post in posts})
    # Reactions to how it began are for the subject; later ones are often for a joke.
    liked = max(post.reactions for post in (posts[:3] if conversation.channel else posts))
    return (
        PEOPLE * math.log(len(conversation.authors) + min(liked, MAX_REACTORS) * REACTOR)
        + REACTIONS * math.log1p((conversation.reactions + liked) / 2)
        + SUBSTANCE * math.log1p(min(length, MAX_LENGTH) / 200)
    )


def _story(
    whole: Conversation,
    part: Conversation,
    names: Mapping[int, str] | None,
    accept: Callable[[str], bool],
) -> Story | None:
    """`part` is what `whole` said in the period."""
    if not whole.channel and len(whole.authors) == 1 and not whole.reactions:
        return None  # On a social network, nothing shows that anyone read it.
    before = Conversation(whole.posts[: len(whole.posts) - len(part.posts)])
    told = _story(before, before, names, accept) if before.posts else None
    follows = told.headline if told and told.score >= MIN_SCORE else None
    quoted = (
        _update(whole, part, names, accept)
        if follows
        else headline(whole, names, accept=accept, strict=True)
    )
    if quoted is None:
        return None
    part = _on_subject(part, quoted.post)
    merit = _merit(whole, part, quoted, asked_before=follows is not None)
    score = _interest(part) + _headline_score((follows or quoted).quality) + merit
    return Story(part, quoted, score, follows)


def _update(
    whole: Conversation,
    part: Conversation,
    names: Mapping[int, str] | None,
    accept: Callable[[str], bool],
) -> Headline | None:
    """A thread that was fit to tell earlier returns only with news that someone welcomed."""

    def is_update(text: str) -> bool:
        return cues.reports_news(text) and is_clean(Sentence(text)) and accept(text)

    welcomed = [post for post in part.posts if post.reactions >= MIN_NEWS_REACTIONS]
    among = part.posts if len(part.authors) >= MIN_NEWS_PEOPLE else welcomed
    return headline(whole, names, among, is_update, MIN_UPDATE_QUALITY) if among else None


def _headline_score(quality: float) -> float:
    return HEADLINE * min(quality, MAX_QUALITY) + WEAK_HEADLINE * max(GOOD_QUALITY - quality, 0)


def _merit(whole: Conversation, part: Conversation, quoted: Headline, asked_before: bool) -> float:
    """What its kind adds to a story's score: news and answers gain, and small talk loses."""
    text, post = quoted.text, quoted.post
    news = (cues.reports_news(text) + cues.is_news(f"{text}\n{post.body[:MAX_POST_LENGTH]}")) / 2
    asks = asks_question(whole) or cues.is_question(text)
    teaches = (
        asks and not asked_before and not cues.SEEKS_PERSON.search(text) and is_answered(whole)
    )
    noticed = len(part.authors) >= MIN_PEOPLE or part.reactions >= MIN_REACTIONS
    return (
        NEWS * news
        + ANSWERED * teaches
        + UNNOTICED * (not (news or teaches or noticed))
        + FLEETING * bool(cues.FLEETING.search(" ".join([text, *post.tags])))
        + INTRODUCTION
        * (not cues.is_question(text) and any(map(_introduces_someone, {post, whole.opener})))
    )


def _on_subject(conversation: Conversation, quoted: Post) -> Conversation:
    """The part of a long chat that is about the quoted post, which gets no credit for the rest."""
    posts = conversation.posts
    if not conversation.channel or sum(not post.thread for post in posts) <= LONG_RUN:
        return conversation
    subject = terms(quoted.body)
    on_it = (n for n, post in enumerate(posts) if post is quoted or subject & terms(post.body))
    kept = {n + after for n in on_it for after in range(AFTERWORDS + 1)}
    return Conversation(tuple(post for n, post in enumerate(posts) if n in kept) or posts)


def _introduces_someone(post: Post) -> bool:
    in_its_channel = post.channel and any(map(cues.INTRODUCTIONS_CHANNEL.search, post.tags))
    text = post.text[:MAX_POST_LENGTH]
    return bool(in_its_channel or cues.INTRODUCTION.search(text) or cues.OWN_NAME.search(text))


def _diverse(
    candidates: Sequence[_Candidate], shares: Mapping[Hashable, float], limit: int
) -> list[Story]:
    """Greedy selection: take the best, drop what repeats it, and hold its topic back a little."""
    chosen: list[Story] = []
    told: Counter[Hashable] = Counter()

    def priority(each: _Candidate) -> float:
        return each.story.score + CROWDING * max(
            told[each.topic] + 1 - max(shares[each.topic], 1), 0
        )

    waiting = [each for each in candidates if each.story.score >= MIN_SCORE]
    while waiting and len(chosen) < limit:
        best = max(waiting, key=priority)
        chosen.append(best.story)
        told[best.topic] += 1
        waiting = [each for each in waiting if not _same_story(best, each)]
    return chosen


def _same_story(one: _Candidate, other: _Candidate) -> bool:
    if one.story.headline.text == other.story.headline.text:
        return True
    a, b = one.story.conversation, other.story.conversation
    if a.channel and a.channel == b.channel and _one_persons_trouble(one.story, other.story):
        return True
    similarity = cosine(one.vector, other.vector)
    # The same people in one channel, or posts of the same hour, need fewer words in common.
    close = (
        a.channel == b.channel and not a.authors.isdisjoint(b.authors)
        if a.channel
        else abs(one.story.headline.post.ts - other.story.headline.post.ts) < HOUR
    )
    return similarity >= (SAME_STORY_NEARBY if close else SAME_STORY)


def _one_persons_trouble(*stories: Story) -> bool:
    """Someone who is stuck asks again and again, each time in other words."""
    first, second = (story.headline for story in stories)
    return (
        first.post.author == second.post.author
        and abs(first.post.ts - second.post.ts) < SAME_TROUBLE_WITHIN
        and all(asks_for_help(each.text) for each in (first, second))
    )


def _terms(conversation: Conversation) -> list[frozenset[str]]:
    return [
        terms(post.body).union(*(terms(fold(title)) for title in post.link_titles))
        for post in conversation.posts[:MAX_POSTS_COMPARED]
    ]
