"""Choose the one sentence of a conversation that best says what it is about (extractive)."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest

from ..corpus import Post
from ..text.tags import fold
from . import cues, fitness
from .grouping import LONG_RUN, Conversation, text_length
from .personal import is_personal
from .sentences import SOMEONE, Sentence, sentences
from .shortening import GOOD_LENGTH, MAX_LENGTH, shortened
from .terms import terms

MIN_LENGTH = 15  # see `text_length`
MAX_POSTS = 6  # the first of a conversation, and as many of those with the most reactions
MAX_SENTENCES = 8  # of a post
MAX_POSTS_COUNTED = 200  # to learn which terms are central
LEADING_NEWS_QUALITY = 1.3  # After an opening sentence of news this good, the rest is detail.
REMARK = -0.6  # for a sentence that neither reports, asks nor shares anything
DETAIL = -0.5  # for a later sentence: a notice says first what it is about
MIN_QUALITY = 0.8  # Below this, no headline is better than the best sentence.

_SITE_NAME = re.compile(r"^Git(?:Hub|Lab) - | · .*|\s+[|·–—-]\s+[^|·–—]{1,40}$|\s*｜.*")
_NO_TITLE = re.compile(r"\(@|\bon (?:Twitter|X)\b|^Join our|^(?:Sign|Log) ?in| / .+ / ", re.I)
_SUBJECT_UNNAMED = re.compile(rf"^{SOMEONE}(?= (?:has|is|was|will|[a-z]+(?:ed|s))\b)")
_UNFINISHED = re.compile(
    r"(?:(?<!すが)…|\.\.|・・・?|[、をにはがとて]|すが[(（].*|けど|ので|から)[。.]?$"
)


@dataclass(frozen=True)
class Headline:
    text: str
    post: Post  # the one quoted
    quality: float  # about 0 for a sentence that will barely do, and 3 for a good one


def headline(
    conversation: Conversation,
    names: Mapping[int, str] | None = None,
    among: Sequence[Post] | None = None,
    accept: Callable[[str], bool] = bool,
    min_quality: float = MIN_QUALITY,
    strict: bool = False,
) -> Headline | None:
    """The best sentence or link title, or None if none is fit to quote.

    `names` are authors' names by id: no sentence that names a participant is quoted.
    `among` limits the posts quoted from, and `accept` the sentences. `strict` is for readers who
    do not know the subject: it takes only what an editor would print.
    """
    if is_personal_conversation(conversation):
        return None
    centrality = _centrality(conversation)
    named = _name_pattern([names[a] for a in conversation.authors if a in names] if names else [])
    found = []
    for post, standing in _candidates(among or conversation.posts, centrality):
        for position, sentence in _quotable(post):
            text = _as_quoted(sentence)
            names_author = named.search(text) or cues.OWN_NAME.search(text)
            if text_length(text) < MIN_LENGTH or names_author or not accept(sentence.text):
                continue
            quoted = replace(sentence, text=text)
            if strict and not fitness.is_fit(quoted, position, post, conversation):
                continue
            quality = _quality(quoted, centrality) + strict * _as_news(quoted, position)
            found.append(Headline(text, post, quality + standing - 0.45 * min(position, 4)))
            if not position and cues.is_news(text) and quality >= LEADING_NEWS_QUALITY:
                break
    best = max(found, key=lambda each: each.quality, default=None)
    return best if best and best.quality >= min_quality else None


def quotable_texts(post: Post) -> list[str]:
    """Every text that a headline from this post could have."""
    found = () if is_personal(post.text) else _quotable(post)
    return [_as_quoted(sentence) for _, sentence in found]


def is_personal_conversation(conversation: Conversation) -> bool:
    """Whether it opens with personal news, or a third of its first posts are about some."""
    personal = [is_personal(post.text) for post in conversation.posts[: 2 * MAX_POSTS]]
    return personal[0] or 3 * sum(personal) >= len(personal)


def _as_quoted(sentence: Sentence) -> str:
    """What a member has done is clear without the name."""
    text = shortened(sentence.text)
    return _SUBJECT_UNNAMED.sub("Someone", text) if cues.reports_news(text) else text


def _as_news(sentence: Sentence, position: int) -> float:
    """What a sentence loses as a story's headline. A question often follows its background."""
    remark = not (sentence.title or fitness.has_point(sentence.text))
    detail = position and not cues.is_question(sentence.text)
    return REMARK * remark + DETAIL * bool(detail)


def _candidates(
    posts: Sequence[Post], centrality: Mapping[str, float]
) -> Iterator[tuple[Post, float]]:
    """The posts worth quoting, each with what its place and its reactions add to a sentence."""
    first, positions = fitness.real_opener(posts), range(min(len(posts), MAX_POSTS_COUNTED))
    liked = nlargest(MAX_POSTS, range(len(posts)), key=lambda n: posts[n].reactions)
    central = nlargest(
        MAX_POSTS,
        positions,
        key=lambda n: math.fsum(centrality.get(w, 0) for w in terms(posts[n].body)),
    )
    most = math.log1p(posts[liked[0]].reactions) + 1
    # A long chat seldom keeps to what its first post said.
    lead = 1 / max(sum(not post.thread for post in posts) / LONG_RUN, 1)
    for position in sorted({*positions[:MAX_POSTS], *liked, *central}):
        post = posts[position]
        if is_personal(post.text):
            continue
        acclaim = math.log1p(post.reactions) / most
        if not post.channel:  # like posts were written apart, so the first has no claim
            yield post, 1.5 * acclaim - bool(post.thread or post.text.startswith("@"))
        else:
            # Amid it, only a question or news is likely to make sense alone.
            opens = cues.ASKING.search(post.body[:400]) or cues.is_news(post.body[:400])
            later = 1.4 - 0.5 * (post.author == first.author) + 0.35 * math.log1p(position)
            later = later * (lead if opens else 1) + 1.0 * bool(post.thread)
            private = 0.8 * bool(cues.TO_ONE_PERSON.match(post.text))
            leads = not position or post is first
            yield post, 0.5 + 0.6 * acclaim - private - (0 if leads else later)


def _quotable(post: Post) -> Iterator[tuple[int, Sentence]]:
    """A post's sentences and the titles of its link cards, each with its position."""
    found = sentences(post.text)[:MAX_SENTENCES]
    position = 0
    for sentence, following in zip(found, [*found[1:], None], strict=False):
        # A notice often has its title on one line and its date on the next.
        if following and not position and _is_title_and_date(sentence.text, following.text):
            sentence = replace(sentence, text=f"{sentence.text}: {following.text}")
        yield position, sentence
        position += text_length(sentence.text) >= MIN_LENGTH and not cues.COURTESY.search(
            sentence.text
        )
    yield from ((0, Sentence(title, title=True)) for title in _card_titles(post))


def _card_titles(post: Post) -> list[str]:
    return [
        " ".join(part.text for part in sentences(_SITE_NAME.sub("", title)))
        for title in post.link_titles
        if not _NO_TITLE.search(title) and not is_personal(title)
    ]


def _is_title_and_date(line: str, following: str) -> bool:
    short = max(text_length(line), text_length(following)) < MAX_LENGTH / 2
    dated = cues.DATE.search(following) and not cues.DATE.search(line)
    return bool(short and dated) and line[-1] not in ".!?。！？" and following[-1] not in ".?。？"


def _quality(sentence: Sentence, centrality: Mapping[str, float]) -> float:
    text, length, said = sentence.text, text_length(sentence.text), terms(fold(sentence.text))
    count = fitness.count_terms(text)
    central = sorted((centrality.get(word, 0.0) for word in said), reverse=True)[:4]
    return (
        1.2 * min(length / GOOD_LENGTH, 1)
        - 0.5 * (length > 0.8 * MAX_LENGTH)
        + 0.35 * min(count, 4)
        + 0.15 * min(max(count - 4, 0), 3)
        - 1.5 * (count < 2)
        + 0.5 * sum(central)
        + 0.45 * (cues.is_news(text) + cues.reports_news(text))
        + 0.4 * bool(cues.PROBLEM.search(text))
        + 0.4 * bool(cues.DATE.search(text))
        + 0.5 * bool(cues.ASKING.search(text) or text[-1] in "?？")
        - 1.0 * bool(cues.CHECKS.search(text))
        - 1.5 * bool(cues.COURTESY.search(text))
        - 1.2 * bool(cues.FLEETING.search(text))
        - 2.0 * bool(cues.INTRODUCTION.search(text))
        - 1.1 * sentence.follows_on
        - 0.7 * sentence.musing
        - 1.0 * fitness.names_someone(text)
        - 0.8 * bool(cues.POINTS_ELSEWHERE.search(text))
        - 1.0 * bool(_UNFINISHED.search(text))
        - 1.5 * fitness.has_stub(text)
        - 2.0 * sentence.broken
        - 0.8 * (sentence.aside or text[0] in "(（")
        - 0.8 * bool(cues.SECOND_PERSON.search(text))
        - 3.0 * fitness.looks_like_code(text)
        - 1.0
    )


def _centrality(conversation: Conversation) -> dict[str, float]:
    """From 0 for a term of one post, to 1 for that which most posts come back to."""
    counts = Counter(w for post in conversation.posts[:MAX_POSTS_COUNTED] for w in terms(post.body))
    most = math.log(max(3, *counts.values(), 0))
    return {word: math.log(count) / most for word, count in counts.items()}


def _name_pattern(names: Sequence[str]) -> re.Pattern[str]:
    """Finds any part of the names, as its owner writes it or with a capital."""
    parts = {part for name in names for part in name.split() if text_length(part) > 2}
    forms = (form for part in parts if (terms(fold(part))) for form in (part, part.capitalize()))
    either = "|".join(map(re.escape, sorted(forms))) or "(?!)"
    return re.compile(rf"(?<![A-Za-z])(?:{either})(?![A-Za-z])")
