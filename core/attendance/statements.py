"""Who took part by their own account, in the days before, during and after an event.

These are rules on what a post says and where it stands. `classifier.py` finds the people whose
posts only sound like the event.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..corpus import DAY, HOUR
from ..periods import Period
from .absence import says_absent
from .cues import WAS_THERE, Cue, is_plan
from .evidence import Claim, EvidenceKind
from .names import EventMessage

ARRIVALS = 2 * DAY  # before an event, in which travel is to it
AFTERWARDS = 3 * DAY  # in which thanks and reports are about it
REGRETS = 5 * DAY  # on either side, in which "I can't come" is about it
DOORS_OPEN = HOUR  # on either side, in which "I've arrived" or "thanks all" needs no name
RUN_GAP = 0.75 * HOUR  # posts this close in one channel are one conversation
MAX_SESSION = 4 * HOUR  # in anything longer, its channel has other talk as well
MAX_RUN = 3 * HOUR  # after the post that named the event

_ON_THE_WAY = frozenset({Cue.TRAVEL, Cue.PRESENT})
_LOOKING_BACK = frozenset({Cue.THANKS, Cue.TRAVEL})


# The confidence of each rule, chosen to fall in the reply's three bands.
SAID_SO = 0.95
NAMED_IT = 0.8
IN_CONVERSATION = 0.65


@dataclass(frozen=True)
class Statements:
    """`messages` are oldest first, and reach as far around the window as is the event's."""

    messages: Sequence[EventMessage]
    window: Period
    sessions: Sequence[Period]
    is_event: bool  # if not, a conversation is only a conversation

    def evidence(self) -> Iterator[Claim]:
        """Each post that speaks for its author, apart from tagged ones inside the window."""
        for message in self.messages:
            if message.id in self._related and (found := self._judge(message)):
                yield message, *found

    def absent(self) -> set[int]:
        """The authors who said that they were not there."""
        related = (each for each in self.messages if each.id in self._related)
        return {m.author for m in related if says_absent(m.said, m.ts < self.window.since)}

    def openers(self) -> dict[int, int]:
        """For posts about the event that follow another: the thread's first, or the naming one."""
        found: dict[int, int] = {}
        threads: dict[str, int] = {}
        named: dict[str | None, int] = {}
        for message in (each for each in self.messages if each.id in self._related):
            if not message.is_reply:
                threads[message.thread] = message.id
            if message.is_reply and message.thread in threads:
                found[message.id] = threads[message.thread]
            elif message.tagged or message.name_span:
                if not message.is_no_evidence:  # someone's regrets explain nobody's post
                    named[message.channel] = message.id
            elif message.channel in named:
                found[message.id] = named[message.channel]
        return found

    @cached_property
    def _related(self) -> dict[int, bool]:
        """The posts about the event by id, and whether each is in a conversation held at it."""
        found: dict[int, bool] = {}
        threads: dict[str, bool] = {}
        homes: set[str] = set()  # channels in which it was announced or opened
        runs: defaultdict[str, tuple[float, float]] = defaultdict(lambda: (0.0, 0.0))
        for message in self.messages:
            during = self._is_during(message.ts)
            channel = message.channel or ""
            if message.tagged or message.name_span:
                found[message.id] = during
                if channel and not message.tagged:
                    if self.window.since - DAY <= message.ts < self.window.until:
                        homes.add(channel)
                    if during and not message.is_reply:
                        runs[channel] = message.ts, message.ts
            elif not self.is_event:
                continue
            elif message.thread in threads:
                found[message.id] = during or threads[message.thread]
            elif channel in homes and not message.is_reply:
                opened, last = runs[channel]
                in_run = during and message.ts - last <= RUN_GAP and message.ts - opened <= MAX_RUN
                if in_run:
                    runs[channel] = opened, message.ts
                if in_run or self._is_in_session(message.ts):
                    found[message.id] = True
                elif self._is_during(message.ts, DOORS_OPEN) and message.cues.keys() & WAS_THERE:
                    found[message.id] = False
            if message.id in found and not message.is_reply:
                threads[message.thread] = found[message.id]
        return found

    def _judge(self, message: EventMessage) -> tuple[EvidenceKind, float] | None:
        ts, window = message.ts, self.window
        if message.tagged and window.since <= ts < window.until:
            return None
        if self._is_during(ts):
            telling = WAS_THERE
        elif window.since - ARRIVALS <= ts < window.since:
            telling = _ON_THE_WAY
        elif window.until <= ts < window.until + AFTERWARDS:
            telling = _LOOKING_BACK
        else:
            return None
        if message.is_no_evidence:
            return None
        if not self.is_event:
            return EvidenceKind.NAME, NAMED_IT
        was_there, at_event = not telling.isdisjoint(message.cues), self._related[message.id]
        if not was_there and message.name_span and is_plan(message.said):
            return None
        if message.tagged:
            return (EvidenceKind.TAG, SAID_SO) if was_there else None
        if message.name_span:
            if was_there or (message.says_at_name and ts >= window.since):
                return EvidenceKind.SAID_SO, SAID_SO if was_there else NAMED_IT
            wrote_it_up = Cue.RECORD in message.cues and self._is_in_session(ts)
            return (EvidenceKind.NAME, NAMED_IT) if self._is_during(ts) or wrote_it_up else None
        if was_there:
            return EvidenceKind.SAID_SO, NAMED_IT
        return (EvidenceKind.CONVERSATION, IN_CONVERSATION) if at_event else None

    def _is_during(self, ts: float, margin: float = 0) -> bool:
        return self.window.since - margin <= ts < self.window.until + margin

    def _is_in_session(self, ts: float) -> bool:
        """People write up a short meeting in the minutes after it, too."""
        return any(
            each.until - each.since <= MAX_SESSION and each.since <= ts < each.until + RUN_GAP
            for each in self.sessions
        )
