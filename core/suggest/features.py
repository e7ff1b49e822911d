"""What speaks for or against each candidate tag. Every feature is an array (candidates,)."""

import numpy as np

from ..corpus import DAY, HOUR, WEEK
from ..ml.sparse import Array
from ..text.vectorizer import word_columns
from .retrieval import Retrieval
from .tag_names import NewTagCandidate, strip_separators

LAST_USES = 40  # of each tag, from which its recent life is judged
HOUR_SHARPNESS, WEEKDAY_SHARPNESS = 6, 20  # of the von Mises kernels on the time of day and week

Features = dict[str, Array]


def from_words(retrieval: Retrieval, tags: Array) -> Features:
    """How the draft's features were shared out among the tags before."""
    draft, together = retrieval.draft, retrieval.together(tags)
    uses, holders = retrieval.timeline.uses_before(tags, draft.known), retrieval.holders[:, None]
    precision = together / (holders + 2)
    surest = np.sort(np.vstack([precision, np.zeros((3, len(tags)))]), axis=0)
    is_name = draft.features[:, None] == word_columns([retrieval.index.tags[tag] for tag in tags])
    emphasis = draft.values * retrieval.index.idf[draft.features] / 10
    return {
        "surest word": surest[-1],
        "third surest word": surest[-3],
        "its name as a word": (is_name * (together + 0.5) / (holders + 1)).sum(axis=0),
        "typical word": (2 * together / (holders + uses + 1)).max(axis=0, initial=0),
        "words seen": draft.values**2 @ (together > 0),
        "word lift": draft.values**2 @ np.log1p(retrieval.lift(tags, together)),
        "tag document": emphasis @ np.sqrt(together / (uses + 1)),
    }


def from_uses(retrieval: Retrieval, tags: Array) -> Features:
    """How much, how lately, when and by whom each tag is used."""
    timeline, known = retrieval.timeline, retrieval.draft.known
    owners, posts = timeline.last_uses(tags, known, LAST_USES)
    counts = np.bincount(owners, minlength=len(tags))
    last, first = posts[counts.cumsum() - 1], posts[counts.cumsum() - counts]
    ages, span = retrieval.age(posts), timeline.times[last] - timeline.times[first]
    voices = np.unique(owners << 32 | timeline.authors[posts]) >> 32
    people = np.bincount(voices, minlength=len(tags))
    uses = timeline.uses_before(tags, known)
    own_recency = 11 - np.minimum(np.log1p(retrieval.age(retrieval.own) / HOUR), 10)

    def mean(values: Array) -> Array:
        return np.bincount(owners, values, len(tags)) / (counts + 1)

    def share_in_last(part: float) -> Array:
        return (uses - timeline.uses_before(tags, int(known * (1 - part)))) / (uses + 1)

    def in_phase(period: float, sharpness: float) -> Array:
        return mean(np.exp(sharpness * (np.cos(2 * np.pi * ages / period) - 1)))

    return {
        "uses": np.log1p(uses),
        "share of uses": np.log(uses / (retrieval.tagged_posts + 1)) + 10,
        "uses in the last 3%": share_in_last(0.03),
        "uses in the last 20%": share_in_last(0.2),
        "hours since used": np.log1p(retrieval.age(last) / HOUR),
        "posts since used": np.log(known - last),
        "hours in use": np.log1p(span / HOUR),
        "overdue": np.log1p(retrieval.age(last) / ((span + HOUR) / counts)),
        "own recency": retrieval.best(retrieval.own, own_recency)[tags],
        "own uses": np.log1p(retrieval.total(retrieval.own, np.ones(len(retrieval.own)))[tags]),
        "people": np.log(people),
        "people per use": people / (counts + 1),
        "mostly own": mean(timeline.authors[posts] == retrieval.draft.post.author),
        "last use alike": np.sqrt(retrieval.similarity[last]),
        "last uses alike": np.sqrt(mean(retrieval.similarity[posts])),
        "tags beside": mean(np.minimum(timeline.tag_counts[posts] - 1, 5)),
        "same hour": in_phase(DAY, HOUR_SHARPNESS),
        "same weekday": in_phase(WEEK, WEEKDAY_SHARPNESS),
    }


def from_names(retrieval: Retrieval, tags: Array) -> Features:
    """Whether the draft says each tag's own name."""
    post, stated = retrieval.draft.post, retrieval.stated
    text = strip_separators(post.body)
    words = [word for word in set(post.words) if len(word) > 2 or not word.isascii()]
    names = [retrieval.index.names.names[tag] for tag in tags]
    places = [stated.get(tag) for tag in tags.tolist()]
    letters = np.array([sum([len(word) for word in words if word in name]) for name in names])

    def inside_another(start: int, end: int) -> bool:
        return any(s <= start and end <= e and e - s > end - start for s, e in stated.values())

    return {
        "named": retrieval.named[tags],
        "named early": np.array([1 / (1 + place[0]) if place else 0 for place in places]),
        "named inside another": np.array([bool(p and inside_another(*p)) for p in places]),
        "name within the text": np.array([len(name) > 1 and name in text for name in names]),
        "name made of words": np.minimum(letters / [len(name) or 1 for name in names], 1),
        "letters in words": np.minimum(letters, 12) / 12,
    }


def from_spelling(
    retrieval: Retrieval, tags: list[str], coined: dict[str, NewTagCandidate]
) -> Features:
    """All that is known of a tag that nobody has used."""
    found = [coined.get(tag) for tag in tags]
    offered = np.array([candidate is not None for candidate in found])
    return {
        "letters": np.log([len(tag) for tag in tags]),
        "latin": np.array([tag.isascii() for tag in tags]),
        "katakana": np.array(["ァ" <= tag[0] <= "ヶ" for tag in tags]),
        "ends in a digit": np.array([tag[-1].isdigit() for tag in tags]),
        "a noun of the draft": offered,
        "rare noun": offered * retrieval.index.rarity(tags),
        "early noun": np.array([1 - c.place if c else 0 for c in found]),
        "two nouns": np.array([bool(c and c.parts > 1) for c in found]),
        "part of a name": np.array([bool(c and c.joinable) for c in found]),
        "capitalised": np.array([bool(c and c.spelling != c.spelling.lower()) for c in found]),
    }
