"""What speaks for or against each candidate tag.

`tags` is (drafts, candidates), and so is every feature. Small added numbers are pseudo-counts.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ..corpus import DAY, HOUR, WEEK
from ..ml.sparse import Array, pick, row_indices
from ..text.vectorizer import word_columns
from .new_tags import NewTagCandidate
from .retrieval import Retrieval

LAST_USES = 24  # of each tag, from which its recent life is judged
HOUR_SHARPNESS, WEEKDAY_SHARPNESS = 6, 20  # of the von Mises kernels on the time of day and week
MAX_LOG_HOURS = 10  # about two and a half years
SHORT_LIFE = 0.02  # of the history; a tag with a shorter life belongs to one occasion
MAX_NAME_LETTERS = 12
LAST_OWN_POSTS = 20  # over which the variety of an author's tags is measured

Features = dict[str, Array]


def from_words(retrieval: Retrieval, tags: Array) -> Features:
    """How the draft's words and n-grams were shared out among the tags before."""
    vectors, timeline, index = retrieval.vectors, retrieval.timeline, retrieval.index
    rows, terms = row_indices(vectors), vectors.indices
    places = np.arange(vectors.nnz) - vectors.indptr[rows]

    def padded(values: Array) -> Array:
        """(nnz, ...) -> (drafts, terms of the longest draft, ...)"""
        found = np.zeros((len(tags), places.max(initial=0) + 1, *values.shape[1:]), np.float32)
        found[rows, places] = values
        return found

    def weighted_sum(weights: Array, values: Array) -> Array:
        return (padded(weights)[:, None] @ values)[:, 0]

    distinct, slots = np.unique(tags, return_inverse=True)
    table = retrieval.together[:, distinct].toarray()
    together = padded(table[terms[:, None], slots.reshape(tags.shape)[rows]])
    holders = padded(retrieval.holders[terms])[..., None]
    uses = timeline.by_tag.count(tags, retrieval.settled).astype(np.float32)[:, None]
    tagged = float(timeline.tagged.count(np.zeros(1), retrieval.settled)[0])
    precision = together / (holders + 2)
    lift = together / (uses + 3) * ((tagged + 3) / (holders + 1))
    name_columns = word_columns([index.tags[tag] for tag in distinct] if index.tags else [""])
    is_name = (
        padded(retrieval.terms[terms])[..., None]
        == name_columns[slots.reshape(tags.shape)][:, None]
    )
    mass, emphasis = vectors.data**2, vectors.data * index.idf[retrieval.terms[terms]] / 10
    excess = np.maximum(precision - uses / (tagged + 1), 0)  # over the tag's base rate
    words = padded(retrieval.is_word).sum(axis=1, keepdims=True)
    log_lift = np.log1p(lift)
    return {
        "surest word": precision.max(axis=1),
        "sure words": np.sqrt((precision**2).sum(axis=1)),
        "its name as a word": (is_name * (together + 0.5) / (holders + 1)).sum(axis=1),
        "typical word": (2 * together / (holders + uses + 1)).max(axis=1),
        "telling word": np.log1p(
            (np.maximum(together - 1, 0) * np.maximum(log_lift - 1, 0)).max(axis=1)
        ),
        "pointing words": np.sqrt(weighted_sum(retrieval.is_word, excess**2) / np.sqrt(words + 1)),
        "words seen": weighted_sum(mass, np.minimum(together, 1)),
        "word lift": weighted_sum(mass, log_lift),
        "tag document": weighted_sum(emphasis, np.sqrt(together / (uses + 1))),
    }


def from_text_model(retrieval: Retrieval, tags: Array, chosen: Array) -> Features:
    """The regression's score, which can be negative, and its place among the `chosen` tags."""
    scores = pick(retrieval.text.predicted, tags) * chosen
    ranks = np.argsort(np.argsort(np.where(chosen, -scores, np.inf), axis=1, kind="stable"), axis=1)
    return {
        "text score": scores,
        "text score, below the best": scores.max(axis=1, keepdims=True) - scores,
        "text rank": np.log1p(ranks),
    }


def from_uses(retrieval: Retrieval, tags: Array) -> Features:
    """How much, how lately, when and by whom each tag is used."""
    timeline, known, own = retrieval.timeline, retrieval.known, retrieval.own
    recent = timeline.by_tag.last(tags, known, LAST_USES)
    posts, valid = recent.posts, recent.valid.astype(np.float32)
    counts, ages = valid.sum(axis=2), retrieval.age(posts)
    similarity, authors = retrieval.similarity_to(recent), timeline.authors[posts]
    span = (ages * valid).max(axis=2) - ages[..., 0] * valid[..., 0]
    voices = np.sort(np.where(recent.valid, authors, authors[..., :1]), axis=2)
    people = 1 + np.count_nonzero(np.diff(voices, axis=2), axis=2)
    uses, sessions = timeline.by_tag.count(tags, known), timeline.sessions(tags, known)
    lately = (known * 0.8).astype(int)  # where the last 20% begin
    new_sessions = sessions - timeline.sessions(tags, lately)
    first = np.minimum(timeline.first_use[tags], len(timeline) - 1)
    is_channel = timeline.ids[first] < 0  # its description comes first
    first_post = timeline.by_tag.posts[timeline.by_tag.position(tags, 0) + is_channel]
    life = np.maximum(timeline.times[posts[..., 0]] - timeline.times[first_post], 0) * (uses > 1)
    history = timeline.times[known - 1] - timeline.times[0] + HOUR
    own_recency = (
        1 + MAX_LOG_HOURS - np.minimum(np.log1p(retrieval.age(own.posts) / HOUR), MAX_LOG_HOURS)
    )

    def mean(values: Array) -> Array:
        return np.einsum("dcu,dcu->dc", values.astype(np.float32, copy=False), valid) / (counts + 1)

    def share_since(posts: Array) -> Array:
        return (uses - timeline.by_tag.count(tags, posts)) / (uses + 1)

    def in_phase(period: float, sharpness: float) -> Array:
        return mean(np.exp(sharpness * (np.cos(2 * np.pi / period * ages) - 1)))

    return {
        "uses": np.log1p(uses),
        "share of uses": np.log((uses + 0.1) / (timeline.tagged.count(0 * known, known) + 1)) + 10,
        "uses in the last 3%": share_since((known * 0.97).astype(int)),
        "uses in the last 20%": share_since(lately),
        "sessions": np.log1p(sessions),
        "sessions in the last 20%": np.log1p(new_sessions),
        "sessions, of the best": sessions / (sessions.max(axis=1, keepdims=True) + 1),
        "new sessions, of the best": new_sessions / (new_sessions.max(axis=1, keepdims=True) + 1),
        "hours since used": np.log1p(ages[..., 0] / HOUR),
        "posts since used": np.log1p(known - posts[..., 0]),
        "hours in use": np.log1p(span / HOUR),
        "life": np.log1p(life / history / SHORT_LIFE),
        "overdue": np.log1p(ages[..., 0] * counts / (span + HOUR)),
        "own recency": pick(own.best(own_recency), tags),
        "own uses": np.log1p(pick(own.total(own.valid), tags)),
        "people": np.log(people),
        "people per use": people / (counts + 1),
        "mostly own": mean(authors == retrieval.authors[..., None]),
        "last use alike": np.sqrt(similarity[..., 0]),
        "last uses alike": np.sqrt(mean(similarity)),
        "description alike": np.sqrt(pick(retrieval.similarity, first)) * is_channel,
        "channel": is_channel,
        "tags beside": mean(np.minimum(timeline.tag_counts[posts] - 1, 5)),
        "same hour": in_phase(DAY, HOUR_SHARPNESS),
        "same weekday": in_phase(WEEK, WEEKDAY_SHARPNESS),
    }


def from_names(retrieval: Retrieval, tags: Array, overlap: Array) -> Features:
    """Whether the draft says each tag's own name. `overlap` marks the names worth a look."""
    early, inside, within, letters, share = (np.zeros(tags.shape, np.float32) for _ in range(5))
    named = pick(retrieval.names.whole, tags)
    words = [
        [w for w in set(post.words) if len(w) > 2 or not w.isascii()] for post in retrieval.drafts
    ]
    for cell in map(tuple, np.argwhere(overlap + named).tolist()):
        row, tag = cell[0], int(tags[cell])
        name, stated = retrieval.index.names.names[tag], retrieval.names.stated[row]
        within[cell] = name in retrieval.names.stripped[row]
        letters[cell] = total = sum([len(word) for word in words[row] if word in name])
        share[cell] = min(total / len(name), 1)
        if tag in stated:
            start, end = stated[tag]
            early[cell] = 1 / (1 + start)
            inside[cell] = any(
                s <= start and end <= e and e - s > end - start for s, e in stated.values()
            )
    return {
        "named": named,
        "alias": pick(retrieval.names.alias, tags),
        "named early": early,
        "named inside another": inside,
        "name within the text": within,
        "name made of words": share,
        "letters in words": np.minimum(letters / MAX_NAME_LETTERS, 1),
    }


def from_spelling(
    retrieval: Retrieval,
    names: Sequence[Sequence[str]],
    nouns: Sequence[Mapping[str, NewTagCandidate]],
) -> Features:
    """All that is known of a tag that nobody has used. `names` are padded with empty strings."""
    shape = len(names), len(names[0])
    flat = [name for row in names for name in row]
    found = [coined.get(name) for row, coined in zip(names, nouns, strict=True) for name in row]
    places = [place for place, noun in enumerate(found) if noun]

    def of_nouns(values: Sequence[float] | Array) -> Array:
        column = np.zeros(len(flat), np.float32)
        column[places] = values
        return column

    features = {
        "letters": np.log([len(name) or 1 for name in flat]),
        "latin": [name.isascii() for name in flat],
        "katakana": ["ァ" <= name[:1] <= "ヶ" for name in flat],
        "ends in a digit": [name[-1:].isdigit() for name in flat],
        "a noun of the draft": of_nouns([1]),
        "rare noun": of_nouns(retrieval.index.rarity([flat[place] for place in places])),
        "early noun": of_nouns([1 - noun.place for noun in found if noun]),
        "two nouns": of_nouns([noun.parts > 1 for noun in found if noun]),
        "part of a name": of_nouns([noun.joinable for noun in found if noun]),
        "capitalised": of_nouns([n.spelling != n.spelling.lower() for n in found if n]),
    }
    return {name: np.reshape(values, shape) for name, values in features.items()}


def from_draft(retrieval: Retrieval) -> Features:
    """What holds for all of a draft's candidates, each (drafts,)."""
    vectors, own, known = retrieval.vectors, retrieval.own, retrieval.known
    mass, seen = vectors.power(2), retrieval.seen
    own_posts = own.valid.sum(axis=1)
    last_own = own.valid & (np.arange(own.valid.shape[1]) < LAST_OWN_POSTS)
    rows, words = row_indices(vectors)[retrieval.is_word], vectors.indices[retrieval.is_word]
    word_seen, keyness = seen[words], retrieval.keyness[words]
    commonest = np.zeros(len(retrieval.drafts))
    np.maximum.at(commonest, rows, word_seen)

    def total(values: Array | None) -> Array:
        return np.bincount(rows, values, len(retrieval.drafts))

    def mean(values: Array, pseudo_count: float = 0.5) -> Array:
        return total(values) / (total(None) + pseudo_count)

    return {
        "length": np.log1p(np.diff(vectors.indptr)),
        "familiar": mass @ np.minimum(seen, 1),
        "common": mass @ np.log1p(seen),
        "words known": mean(word_seen > 0),
        "words unknown": np.log1p(total(word_seen == 0)),
        "words common": mean(np.log1p(word_seen)),
        "keyness": mean(keyness, pseudo_count=2),
        "words at home": np.log1p(total(np.maximum(keyness - 1, 0))),
        "words out of place": np.log1p(total(np.maximum(-keyness, 0))),
        "commonest word": np.sqrt(commonest / retrieval.settled),
        "explained": np.sqrt(retrieval.text.explained),
        "nearest of any": np.sqrt(retrieval.similarity.max(axis=1)),
        "like the author": np.sqrt(retrieval.similarity_to(own).sum(axis=1) / (own_posts + 1)),
        "own posts": np.log1p(own_posts),
        "own variety": np.count_nonzero(own.total(last_own), axis=1) / (last_own.sum(axis=1) + 1),
        "tags typed": np.minimum([len(post.tags) for post in retrieval.drafts], 3),
        "tags named": np.log1p(retrieval.names.whole.sum(axis=1)),
        "hours of silence": np.log1p(retrieval.age(known - 1)[:, 0] / HOUR),
    }
