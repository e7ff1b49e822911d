"""The topics that more people than usual wrote about, each once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ..clusters.thesaurus import Thesaurus
from .trend_score import AuthorCounts, Trend

MAX_TOPICS = 5
MIN_PEOPLE = 5  # Fewer are a conversation, which the stories tell.
SHARED_POSTS = 0.4  # A tag that is on this share of another topic's posts belongs to it.
MIN_SHARE = 0.04  # of the leading topic's people; a smaller one is padding

Spellings = tuple[str, ...]
"""The keys of a tag and its synonyms, the one to use first."""


@dataclass
class TagUses:
    posts: set[int] = field(default_factory=set)
    authors: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Topic:
    members: tuple[Spellings, ...]  # the one that leads comes first
    counts: AuthorCounts

    @property
    def tags(self) -> list[str]:
        return _flat(self.members)


def merge_synonyms(
    uses: Iterable[tuple[str, int, int]], thesaurus: Thesaurus
) -> dict[Spellings, TagUses]:
    """Rows of (tag, post, author) by group of synonyms, the group with most authors first."""
    by_tag: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for tag, post, author in uses:
        by_tag[tag].append((post, author))
    merged: defaultdict[Spellings, TagUses] = defaultdict(TagUses)
    for tag in by_tag.keys() - thesaurus.hidden:
        group = merged[thesaurus.spellings(tag)]
        group.posts.update(post for post, _ in by_tag[tag])
        group.authors.update(author for _, author in by_tag[tag])
    return dict(sorted(merged.items(), key=lambda item: (-len(item[1].authors), item[0])))


def rising_topics(
    used: Mapping[Spellings, TagUses],
    thesaurus: Thesaurus,
    count: Callable[[Sequence[str]], AuthorCounts],
) -> list[Topic]:
    """The new and rising topics, most surprising first; in the first week on record, the largest.

    `count` gives the people who used any of some tags.
    """
    counts = {tags: count(tags) for tags in used}
    rising = sorted((tags for tags in used if _rises(counts[tags])), key=lambda t: _rank(counts[t]))
    topics = [
        Topic(tuple(group), count(_flat(group)) if group[1:] else counts[group[0]])
        for group in _grouped(rising, used, thesaurus)[: 2 * MAX_TOPICS]
    ]
    topics = sorted((t for t in topics if _rises(t.counts)), key=lambda t: _rank(t.counts))
    return [t for t in topics if t.counts.people >= MIN_SHARE * topics[0].counts.people][
        :MAX_TOPICS
    ]


def _rises(counts: AuthorCounts) -> bool:
    return counts.trend is not Trend.STEADY and counts.people >= MIN_PEOPLE


def _rank(counts: AuthorCounts) -> tuple[float, int]:
    return -counts.surprise, -counts.people


def _grouped(
    ranked: Sequence[Spellings], used: Mapping[Spellings, TagUses], thesaurus: Thesaurus
) -> list[list[Spellings]]:
    """Each joins the first group that is in its cluster or holds many of its posts, bar rivals."""
    groups: list[tuple[list[Spellings], set[int]]] = []
    for tags in ranked:
        posts = used[tags].posts
        cluster, rivals = thesaurus.cluster(tags[0]), thesaurus.rivals(tags[0])
        for group, held in groups:
            related = group[0][0] in cluster or len(posts & held) >= SHARED_POSTS * len(posts)
            if related and not any(member[0] in rivals for member in group):
                group.append(tags)
                held |= posts
                break
        else:
            groups.append(([tags], set(posts)))
    return [group for group, _ in groups]


def _flat(groups: Iterable[Spellings]) -> list[str]:
    return [tag for tags in groups for tag in tags]
