"""Why each person is listed, and the one post that is shown for it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ..conversations.personal import is_personal
from ..corpus import sample_evenly
from .cues import WAS_THERE, Presence, stated_place
from .names import EventMessage

MIN_SUBSTANCE = 30  # bytes, about six English words or ten Japanese characters
AMPLE_SUBSTANCE = 120  # a longer post convinces no better
THIN_EVIDENCE = 0.7  # the most confidence that a post with less substance can give
MAX_COMPARED = 8  # of one person's posts


class EvidenceKind(StrEnum):
    OWN_WORD = "own_word"  # they pressed "I was there"
    CURATOR = "curator"
    TAG = "tag"
    SIDE_TAG = "side_tag"
    SAID_SO = "said_so"  # they wrote as someone who is or was there
    NAME = "name"  # they named it while it was on
    SIMILAR = "similar"  # their posts sound like the event's
    CONVERSATION = "conversation"  # they wrote in one of its threads, or beside its posts

    @property
    def is_tag(self) -> bool:
        return self in (EvidenceKind.TAG, EvidenceKind.SIDE_TAG)


@dataclass(frozen=True)
class AttendanceEvidence:
    reason: EvidenceKind
    confidence: float
    post: int | None = None  # None if a person said so, or if the only post is too personal
    place: Presence | None = None  # if they said where they were
    follows: int | None = None  # the post that it answers, if it says little without that


_INDIRECT = (EvidenceKind.SIMILAR, EvidenceKind.CONVERSATION)
Claim = tuple[
    EventMessage, EvidenceKind, float
]  # a post, why it speaks for its author, and how surely


def best_evidence(
    claims: Iterable[Claim], openers: Mapping[int, int]
) -> dict[int, AttendanceEvidence]:
    """Each author's strongest claim. `openers` gives the post that began a post's conversation.

    A post about someone's health is never shown, and nobody is inferred from one.
    """
    by_author: defaultdict[int, list[Claim]] = defaultdict(list)
    for message, reason, confidence in claims:
        if not reason.is_tag and _substance(message) < MIN_SUBSTANCE:
            confidence = min(confidence, THIN_EVIDENCE)
        by_author[message.author].append((message, reason, confidence))
    found = {}
    for author, own in by_author.items():
        own.sort(key=lambda claim: (claim[1].is_tag, claim[2], _substance(claim[0])), reverse=True)
        fit = [claim for claim in own[:MAX_COMPARED] if not is_personal(claim[0].text)]
        if not fit:
            if own[0][1].is_tag:
                found[author] = AttendanceEvidence(*own[0][1:])
            continue
        ample = (c for c in fit if c[1] not in _INDIRECT and _substance(c[0]) >= MIN_SUBSTANCE)
        shown = next(ample, fit[0])
        message, reason, confidence = shown
        if own[0][1].is_tag:
            _, reason, confidence = own[0]
        place = next(filter(None, (stated_place(each.said) for each, _, _ in fit)), None)
        leans = reason is EvidenceKind.CONVERSATION or _substance(message) < 2 * MIN_SUBSTANCE
        follows = openers.get(message.id) if leans else None
        found[author] = AttendanceEvidence(reason, confidence, message.id, place, follows)
    return found


def most_convincing(messages: Sequence[EventMessage]) -> EventMessage:
    """Of one person's posts, the one that best shows by itself that they took part."""
    if len(messages) == 1:
        return messages[0]

    def merit(message: EventMessage) -> tuple[int, ...]:
        return (
            not is_personal(message.text),
            stated_place(message.said) is not None,
            not WAS_THERE.isdisjoint(message.cues),
            min(_substance(message), AMPLE_SUBSTANCE),
        )

    return max(sample_evenly(messages, MAX_COMPARED), key=merit)


def _substance(message: EventMessage) -> int:
    return len(message.said.strip().encode())
