"""Which other tags belong to an event, and which name a larger event that hosts it."""

from collections.abc import Sequence
from dataclasses import dataclass

from .absence import is_no_evidence
from .bursts import SEVERAL_PEOPLE
from .names import is_everyday_word

MIN_INSIDE = 0.9  # the share of a side tag's posts of that season that fall in the event
MIN_NEARBY = 0.8  # the share of a host's, or of a namesake's, that fall in or near it
MIN_TOGETHER = 0.25  # the share of a side tag's posts that have the event's tag too
MAX_TOGETHER = 0.9  # likewise; a plain word that never stands alone is a subject of the talks
MIN_HOST_SIZE = 1.5  # times the event's people


@dataclass(frozen=True)
class TagOverlap:
    """How another tag was used around an event."""

    tag: str
    people: int  # while the event was on
    posts: int  # likewise
    together: int  # of those posts, with the event's tag
    inside: float  # the share of its posts of that season that fall in the event
    nearby: float  # likewise, with a few days on each side


def side_tags(overlaps: Sequence[TagOverlap], people: int, stems: Sequence[str]) -> list[str]:
    """The tags of its tracks, rooms and parties, the largest first. `people` is the event's count.

    A subject such as #python is used all season, and so is no side tag however often it comes up.
    """

    def belongs(other: TagOverlap) -> bool:
        if is_no_evidence(other.tag):  # #fomo
            return False
        if other.tag.startswith(tuple(stems)):
            return other.nearby >= MIN_NEARBY
        # In posts that were collected by the event's tag, every word is used only at the event.
        if other.together >= MAX_TOGETHER * other.posts and is_everyday_word(other.tag):
            return False
        return other.inside >= MIN_INSIDE and other.together >= MIN_TOGETHER * other.posts

    ranked = sorted(overlaps, key=lambda each: -each.people)
    return [e.tag for e in ranked if SEVERAL_PEOPLE <= e.people <= people and belongs(e)]


def host_tags(overlaps: Sequence[TagOverlap], people: int) -> list[str]:
    """The tags of a larger event at the same time, of which this one is a part."""
    return [
        each.tag
        for each in overlaps
        if each.nearby >= MIN_NEARBY and each.people >= MIN_HOST_SIZE * people
    ]
