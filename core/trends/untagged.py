"""Talk that burst with no tag: a phrase that many people suddenly wrote."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..corpus import Post
from .phrases import as_written, distinct, fullness, overlaps
from .topics import Topic
from .trend_score import surprise
from .week import Week, people

MAX_PROPOSALS = 3
MAX_PHRASES = 3
MAX_TRIED = 60  # of the most surprising phrases
MIN_EARLIER = 30  # posts, without which no phrase can be called unusual
MIN_PEOPLE = 4
LIFT = 4  # times the usual number of posts
SURPRISING = 5.0  # Far above a tag's bar, since thousands of phrases get a chance each week.
TOLD = 0.4  # With this share of its posts in a topic, or its people under one tag, it has a tag.
SMALL_BESIDE = 0.15  # of the leading topic's people
AS_COMMON = 0.6  # A longer phrase names the talk if this share of the people wrote it.

_PLAIN_WORD = re.compile("[a-z]+")  # `reporting` names no subject, as a name or a phrase does


@dataclass(frozen=True)
class Untagged:
    phrase: str
    proposed: str  # a tag for it, without `#`
    people: int
    phrases: tuple[str, ...]
    typical: Post
    posts: Sequence[Post] = field(repr=False)


def find_untagged(week: Week, topics: Sequence[Topic]) -> list[Untagged]:
    """The most surprising phrases that `topics` do not cover, one for each conversation."""
    if len(week.earlier) < MIN_EARLIER:
        return []
    told = {post.id for topic in topics for post in topic.posts}
    said = [text.casefold() for topic in topics for text in (*topic.tags, *topic.phrases)]
    said += week.thesaurus.hidden
    minimum = max(MIN_PEOPLE, SMALL_BESIDE * people(topics[0].posts) if topics else 0)
    found: list[Untagged] = []
    for phrase in _surging(week, minimum)[:MAX_TRIED]:
        posts = [post for post in week.posts if phrase in week.phrasebook.of(post)]
        repeats = sum(post.id in told for post in posts) >= TOLD * len(posts)
        if repeats or any(overlaps(phrase, text) for text in said) or _has_a_tag(posts, week):
            continue
        telling = week.phrasebook.telling(posts)
        name = _in_full(phrase, telling, posts, week)
        around = distinct(telling, MAX_PHRASES, said=[name])
        written = as_written(name, posts)
        echoes = sum(any(overlaps(other, text) for text in said) for other in around)
        if echoes > MAX_PHRASES / 2 or _PLAIN_WORD.fullmatch(written):
            continue
        found.append(
            Untagged(
                phrase=written,
                proposed=propose_tag(written),
                people=people(posts),
                phrases=tuple(as_written(other, posts) for other in around),
                typical=week.phrasebook.typical(posts, telling),
                posts=posts,
            )
        )
        told.update(post.id for post in posts)
        said += [name, *around]
        if len(found) == MAX_PROPOSALS:
            break
    return found


def propose_tag(phrase: str) -> str:
    """`lunar eclipse` gives `LunarEclipse`, which screen readers can pronounce."""
    first, *rest = re.split("[ ._-]+", phrase)
    return "".join(word[:1].upper() + word[1:] for word in (first, *rest)) if rest else first


def _surging(week: Week, minimum: float) -> list[str]:
    before = week.phrasebook.counts(week.earlier)
    scale = len(week.posts) / len(week.earlier)
    scored = []
    for phrase, writers in week.phrasebook.writers(week.posts).items():
        usual = (before[phrase] + 1) * scale
        if writers >= max(minimum, LIFT * usual) and surprise(writers, usual) >= SURPRISING:
            scored.append((-surprise(writers, usual), -len(phrase), phrase))
    return [phrase for *_, phrase in sorted(scored) if not week.phrasebook.names.appear_in(phrase)]


def _has_a_tag(posts: Sequence[Post], week: Week) -> bool:
    uses = {(subject, post.author) for post in posts for subject in week.subjects_of(post)}
    taggers = Counter(subject for subject, _ in uses)
    return max(taggers.values(), default=0) >= TOLD * people(posts)


def _in_full(phrase: str, telling: Sequence[str], posts: Sequence[Post], week: Week) -> str:
    """`皆既月食` for `月食`, if that is what most people wrote."""
    writers = week.phrasebook.writers(posts)
    longer = [p for p in telling if phrase in p and writers[p] >= AS_COMMON * writers[phrase]]
    return max([phrase, *longer], key=lambda p: (fullness(p), len(p)))
