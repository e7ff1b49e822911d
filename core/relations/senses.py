"""Word sense disambiguation: which lexicon entry a tag stands for, judged by its posts.

#giants is three teams, and #go is often no language. Evidence for an entry is *specific* (its
other names, its rivals' names, its section's context words) or *broad* (any name or context word
of its file).
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from ..corpus import Post
from .lexicon import Entry, Lexicon, Role
from .mentions import find_names
from .name_forms import plain, without_year
from .types import Category, ReasonKind, Relation

POSTS_READ = 40  # of each tag; enough to tell a share of a fifth from none
MIN_SUPPORT = 0.2  # for an ambiguous name: the share of its posts with any evidence
MIN_SPECIFIC_SUPPORT = 0.05  # and with specific evidence
MIN_POSTS_TO_REFUTE = 10  # so many posts without any evidence take a clear name's rivals away
SPECIFIC_WEIGHT = 2  # in choosing between the entries that share a name
MIN_EVIDENCE_LENGTH = 3  # of an ambiguous Latin name; `go` and `r` are in every other post


class Sense(NamedTuple):
    entry: Entry
    is_name: bool  # false for a slogan, and for a name with a year added
    has_rivals: bool


class KnownPair(NamedTuple):
    relation: Relation  # relevant, for two slogans of one side
    kind: ReasonKind
    category: Category


class _Support(NamedTuple):
    """Shares of a tag's posts."""

    specific: float
    total: float


def possible_entries(lexicon: Lexicon, tag: str) -> list[Entry]:
    """Those that have the tag's name, with or without its year."""
    names = dict.fromkeys([plain(tag), plain(without_year(tag))])
    return list(dict.fromkeys(entry for name in names for entry in lexicon.named(name)))


def find_senses(lexicon: Lexicon, posts_of: Mapping[str, Sequence[Post]]) -> dict[str, list[Sense]]:
    """The senses of each tag that has any. `posts_of` holds about `POSTS_READ` posts a tag."""
    possible = {tag: possible_entries(lexicon, tag) for tag in posts_of}
    present = {entry for entries in possible.values() for entry in entries}
    words_of = _evidence_in_posts(lexicon, present, posts_of)
    found = {}
    for tag, entries in possible.items():
        senses, scores = [], {}
        for entry in entries:
            exact = plain(tag) in entry.names
            name = plain(tag if exact else without_year(tag))
            support = _support(lexicon, entry, name, words_of[tag])
            sense = Sense(entry, exact and not entry.is_side, has_rivals=True)
            if name not in entry.ambiguous:
                judged = len(words_of[tag]) >= MIN_POSTS_TO_REFUTE and _has_context(lexicon, entry)
                senses.append(sense._replace(has_rivals=support.total > 0 or not judged))
            elif support.total < MIN_SUPPORT or support.specific < MIN_SPECIFIC_SUPPORT:
                continue
            elif entry.is_side:
                senses.append(sense)
            else:
                # Where the posts cannot choose, the rivals that are tags here do.
                rivals_here = sum(other in present for other, _ in entry.rivals())
                scores[sense] = support.total + SPECIFIC_WEIGHT * support.specific, rivals_here
        if scores and not any(sense.is_name for sense in senses):
            senses.append(max(scores, key=scores.__getitem__))
        if senses:
            found[tag] = senses
    return found


def known_pairs(senses: Mapping[str, Sequence[Sense]]) -> dict[tuple[str, str], KnownPair]:
    """What the lexicon says of pairs of these tags. Each pair is in sorted order."""
    tags_of: defaultdict[Entry, dict[str, Sense]] = defaultdict(dict)
    for tag, each in senses.items():
        for sense in each:
            tags_of[sense.entry][tag] = sense
    allies, rivals, synonyms = {}, {}, {}
    for entry, tags in tags_of.items():
        category = entry.groups[0].category
        for tag, other in combinations(sorted(tags), 2):
            if tags[tag].is_name and tags[other].is_name:
                synonyms[tag, other] = KnownPair(Relation.SYNONYM, ReasonKind.KNOWN_NAMES, category)
            elif entry.is_side:
                allies[tag, other] = KnownPair(Relation.RELEVANT, ReasonKind.KNOWN_ALLIES, category)
        for rival, group in entry.rivals():
            kind = ReasonKind.KNOWN_SIDES if entry.is_side else ReasonKind.KNOWN_RIVALS
            for tag, other in product(_with_rivals(tags), _with_rivals(tags_of.get(rival, {}))):
                if tag < other:
                    rivals.setdefault(
                        (tag, other), KnownPair(Relation.CONFLICT, kind, group.category)
                    )
    return rivals | allies | synonyms


def has_known_rivals(senses: Iterable[Sense]) -> bool:
    """Whether the lexicon lists the alternatives to what a tag names."""
    return any(
        group.role is Role.RIVALS
        for sense in senses
        if sense.has_rivals
        for group in sense.entry.groups
    )


def _with_rivals(tags: Mapping[str, Sense]) -> list[str]:
    return [tag for tag, sense in tags.items() if sense.has_rivals]


def _has_context(lexicon: Lexicon, entry: Entry) -> bool:
    return bool(lexicon.domain_context[entry.domain]) or any(g.context for g in entry.groups)


def _specific_words(entry: Entry) -> set[str]:
    own = {n for n in entry.ambiguous if len(n) >= MIN_EVIDENCE_LENGTH or not n.isascii()}
    return own.union(
        entry.clear_names,
        *(group.context for group in entry.groups),
        *(rival.clear_names for rival, _ in entry.rivals()),
    )


def _support(lexicon: Lexicon, entry: Entry, name: str, posts: Sequence[set[str]]) -> _Support:
    """`name` is no evidence for itself."""
    specific_words = _specific_words(entry)
    broad = lexicon.domain_context[entry.domain], lexicon.domain_names[entry.domain]
    specific = total = 0
    for words in posts:
        words = words - {name}
        is_specific = not words.isdisjoint(specific_words)
        specific += is_specific
        total += is_specific or not all(map(words.isdisjoint, broad))
    return _Support(specific / max(len(posts), 1), total / max(len(posts), 1))


def _evidence_in_posts(
    lexicon: Lexicon, entries: set[Entry], posts_of: Mapping[str, Sequence[Post]]
) -> dict[str, list[set[str]]]:
    """For each post of each tag, its tags and those of its words that bear on the entries."""
    domains = {entry.domain for entry in entries}
    words = sorted(
        set[str]().union(
            *map(_specific_words, entries),
            *(lexicon.domain_context[each] | lexicon.domain_names[each] for each in domains),
        )
    )
    posts = {post.id: post for each in posts_of.values() for post in each}
    found = [set(map(plain, post.tags + post.links)) for post in posts.values()]
    matches = find_names([post.body for post in posts.values()], words)
    for row, word in zip(matches.text.tolist(), matches.name.tolist(), strict=True):
        found[row].add(words[word])
    by_id = dict(zip(posts, found, strict=True))
    return {tag: [by_id[post.id] for post in each] for tag, each in posts_of.items()}
