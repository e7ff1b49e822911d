"""How many took part in an event, and how many of them had been at the one before."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ...core.attendance.cues import Presence
from ...core.errors import UserError
from ...storage.posts.event_posts import EventSubject
from ..privacy import attendance_reader
from ..workspace import Workspace
from .attendance import Attendee, Basis, attendees
from .events import Event, event_at
from .occasions import occasions

# An earlier occasion with far fewer people was a planning call or an echo, and no edition.
MIN_SHARE, ENOUGH_PEOPLE = 0.2, 5
MAX_TRIED = 2  # earlier occasions; each costs as much as `/who-attended`
EDITIONS_BACK = 2  # in which an earlier tag is sought, since some events are biennial
_EDITION = re.compile(r"\d{1,4}(?=\D*$)")


@dataclass(frozen=True)
class Comparison:
    """With the previous occurrence."""

    label: str
    since: float
    until: float
    people: int  # then
    returning: int
    new: int


@dataclass(frozen=True)
class Turnout:
    tagged: int
    inferred: int
    added: int  # by a curator, or by themselves
    remote: int  # who said so
    partial: bool  # the window was too busy to read whole
    previous: Comparison | None

    @property
    def people(self) -> int:
        return self.tagged + self.inferred + self.added


def turnout(
    workspace: Workspace, event: Event, everyone: Sequence[Attendee], partial: bool
) -> Turnout:
    """Counts of the same people that `/who-attended` lists."""
    tagged = sum(each.basis is Basis.TAGGED for each in everyone)
    added = sum(each.was_added for each in everyone)
    remote = sum(each.place is Presence.REMOTE for each in everyone)
    previous = _compare(workspace, event, {each.account.id for each in everyone})
    return Turnout(tagged, len(everyone) - tagged - added, added, remote, partial, previous)


def _compare(workspace: Workspace, event: Event, people: set[int]) -> Comparison | None:
    least = min(max(round(MIN_SHARE * len(people)), 1), ENOUGH_PEOPLE)
    for earlier in islice(_earlier(workspace, event), MAX_TRIED if event.occasion.is_event else 0):
        try:
            found, _ = attendees(workspace, workspace.reader, earlier)
        except UserError:  # it was a sensitive tag's occasion
            continue
        if len(then := {each.account.id for each in found}) >= least:
            window = earlier.occasion.since, earlier.occasion.until
            returning = len(people & then)
            return Comparison(earlier.label, *window, len(then), returning, len(people) - returning)
    return None


def _earlier(workspace: Workspace, event: Event) -> Iterator[Event]:
    """Those under its own tag or name, the latest first; then under an earlier year's tag."""
    reader, since = attendance_reader(workspace), event.occasion.since
    for occasion in event.others:
        if occasion.since < since:
            yield event_at(workspace, reader, event.label, event.subject, occasion)
    for tag in _earlier_editions(event.subject.tags):
        if tag not in workspace.thesaurus.hidden and (spelling := reader.spelling(tag)):
            subject = EventSubject((tag,))
            found = occasions(workspace, reader, subject, until=since)
            if past := [each for each in found if each.until <= since]:
                main = max(past, key=lambda each: each.weight)
                yield event_at(workspace, reader, f"#{spelling}", subject, main)


def _earlier_editions(tags: Sequence[str]) -> list[str]:
    """`devconf2024` gives `devconf2023` and `devconf2022`, and `meetup10` gives `meetup9` too."""
    editions = (
        tag[: number.start()] + str(int(number[0]) - back).zfill(width) + tag[number.end() :]
        for back in range(1, EDITIONS_BACK + 1)
        for tag in tags
        if (number := _EDITION.search(tag)) and int(number[0]) > back
        for width in (len(number[0]), 1)
    )
    return list(dict.fromkeys(editions))
