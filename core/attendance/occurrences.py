"""When an event took place, going by what people wrote as well as by how much.

A crowd that types a hashtag is an event. A busy channel is only a discussion, unless its posts
show an event: an announced time, a join link, arrivals, thanks or minutes.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from ..corpus import DAY, HOUR, WEEK
from ..periods import Period
from .announcements import USUAL_LENGTH, StatedTime, stated_times
from .bursts import SEVERAL_PEOPLE, Burst
from .cancellations import called_off_at, is_about_a_part
from .cues import GATHERING, JOIN, Cue, has_event_word
from .names import EventMessage, is_daily

NAME_REACH = 160  # characters from the name within which a date or a cue is about the event
CUE_REACH = 80  # characters from "starting now" within which it is said what starts
MAX_GAP = 30 * HOUR  # signs this close are one event, which so lasts through its nights
MAX_LENGTH = WEEK  # a longer chain of signs is a daily routine, and is cut at its nights
NIGHT = 10 * HOUR
CONFERENCE_LENGTH = 2 * DAY  # how long "we are at" a named event may go on with no other sign
SESSION_GAP = HOUR
LATE_THANKS = 6 * HOUR  # thanks within this long of the last sign tell when it ended
MIN_WEIGHT = 1.0  # of the signs that make an event: one clear sign, or two or three hints
POSTS_PER_FALSE_SIGN = 40  # everyday talk has a unit of weight by chance in so many posts
MAX_SIGNS_EACH = 2  # of one kind from one person
HINT_WEIGHTS = {
    Cue.START: 0.5,
    Cue.JOIN_LINK: 0.6,
    Cue.PRESENT: 0.4,
    Cue.TRAVEL: 0.3,
    Cue.THANKS: 0.5,
    Cue.RECORD: 0.3,
}
ZONE_SLACK = 14 * HOUR  # announced days may be those of any time zone
TURNOUT_WEIGHT = 0.5  # of people writing in the very hours that were announced
MAX_NOTICE = 30 * DAY  # "it is cancelled", with no date, is about a time at most this far ahead
MAX_SITTING = 4 * HOUR
_SENTENCE_END = re.compile(r"\n|[.!?] |。|[!?](?=[ぁ-鿿].{3})")
_LIVE = (Cue.START, Cue.JOIN_LINK, Cue.PRESENT)
STRAY_SHARE = 0.25  # with no clear sign and under this share of the main event's weight


@dataclass(frozen=True)
class Occurrence:
    since: float
    until: float  # exclusive
    people: int  # who wrote about it while it was on
    weight: float  # of the evidence for it; only comparable within one subject
    sessions: tuple[Period, ...]
    post: int | None = None  # one that shows it by itself, such as its announcement
    crowd: bool = False  # it was found by volume


@dataclass(frozen=True)
class _Sign:
    message: EventMessage
    kind: Cue | None  # None for a stated time
    period: Period
    weight: float
    sets_window: bool  # otherwise it only adds weight, as arrivals and thanks do

    @property
    def reach(self) -> float:
        """The time up to which a later sign is of the same event."""
        at_conference = self.kind is Cue.PRESENT and self.message.says_at_name
        return self.period.until + CONFERENCE_LENGTH * at_conference


def find_occurrences(
    messages: Sequence[EventMessage], crowds: Sequence[Burst], busy: Sequence[Burst], zone: tzinfo
) -> list[Occurrence]:
    """One subject's occurrences, oldest first, those announced for the future included.

    `messages` have its tag or its name, or are replies to one that has. `crowds` are bursts that
    are events by their volume alone, and `busy` are the others, which can only lengthen an event.
    """
    signs = sorted((s for m in messages for s in _signs(m, zone)), key=lambda s: s.period.since)
    for message in sorted(messages, key=lambda each: each.ts) if signs else ():
        signs = _after_notice(message, signs, zone)
    chains = _chains(signs, NIGHT if any(is_daily(s.message.name) for s in signs) else MAX_GAP)
    told = [found for chain in chains if (found := _occurrence(chain, messages, busy))]
    told = [
        each for each in told if not any(crowd.is_near(each.since, each.until) for crowd in crowds)
    ]
    main = max((each.weight for each in told), default=0)
    real = [each for each in told if each.post or each.weight >= STRAY_SHARE * main]
    real += [
        Occurrence(c.since, c.until, c.people, c.people, c.sessions, crowd=True) for c in crowds
    ]
    return sorted(real, key=lambda each: each.since)


def _signs(message: EventMessage, zone: tzinfo) -> Iterator[_Sign]:
    said, named = message.said, message.name_span
    if not (named or message.tagged):
        return
    start, end = (0, len(said)) if message.tagged or not named else named
    near = range(start - NAME_REACH, end + NAME_REACH)
    in_passing = message.has_name_as_plain_word and not (message.tagged or message.says_at_name)
    if in_passing or _calls_off(message):
        return
    stated = [each for each in stated_times(said, message.ts, zone) if not each.withdrawn]
    times = [each for each in stated if _follows_name(each, message)]
    times += (each for each in stated if _belongs(each, said, start, end))
    time = min(times, key=lambda each: each.relative, default=None)
    of_event = has_event_word(said[max(near.start, 0) : near.stop])
    if time and (of_event or message.says_at_name):
        # A bare "today" in a channel is as often the day of travel.
        firm = bool(named) or time.period.exact or not time.relative
        yield _Sign(message, None, time.period, _time_weight(time, message), firm)
    if (time or stated) and (time or stated[0]).period.since > message.ts + USUAL_LENGTH:
        return  # an announcement's link and its "see you there" are not live
    cues = {cue for cue, at in message.cues.items() if at in near or cue is Cue.JOIN_LINK}
    if said.count(JOIN) > 1:  # a timetable
        cues.discard(Cue.JOIN_LINK)
    if message.says_at_name and not (time or cues):
        cues = {Cue.RECORD}
    for cue in cues:
        at = message.cues.get(cue, 0)
        opens = cue is Cue.START and has_event_word(said[max(at - CUE_REACH, 0) : at + CUE_REACH])
        is_at = cue is Cue.PRESENT and message.says_at_name and has_event_word(message.name)
        weight = MIN_WEIGHT if opens or is_at else HINT_WEIGHTS[cue]
        yield _Sign(message, cue, _period(cue, message.ts), weight, cue in _LIVE)


def _calls_off(message: EventMessage) -> bool:
    """Whether it cancels or moves this event, and not another that it also tells of."""
    at, named = called_off_at(message.said), message.name_span
    if at is None or not named:
        return at is not None
    start, end = named
    return start - CUE_REACH <= at <= end + CUE_REACH and not is_about_a_part(message.said, end)


def _after_notice(notice: EventMessage, signs: list[_Sign], zone: tzinfo) -> list[_Sign]:
    """The signs, in order, without the time that a post calls off and with the one it gives."""
    if not _calls_off(notice):
        return signs
    times = list(stated_times(notice.said, notice.ts, zone))
    announced = [sign for sign in signs if _may_withdraw(notice, sign)]
    pending = [s.period for s in announced if notice.ts < s.period.until <= notice.ts + MAX_NOTICE]
    off = [each.period for each in times if each.withdrawn] or pending[:1]
    gone = [s for s in announced if any(s.period.overlap(each) > 0 for each in off)]
    signs = [sign for sign in signs if all(sign is not each for each in gone)]
    new = next((each for each in times if not each.withdrawn), None)
    if new and (gone or has_event_word(notice.said)):
        weight = max([_time_weight(new, notice), *(sign.weight for sign in gone)])
        signs.append(_Sign(notice, None, new.period, weight, True))
    return sorted(signs, key=lambda sign: sign.period.since)


def _may_withdraw(notice: EventMessage, sign: _Sign) -> bool:
    """Days on end are called off by name and beforehand. Otherwise one of their sessions is."""
    if sign.kind is not None or sign.message.ts >= notice.ts:
        return False
    direct = bool(notice.name_span) or sign.message.thread == notice.thread
    if _is_range(sign.period):
        return direct and notice.ts < sign.period.since
    return direct or (notice.tagged and has_event_word(notice.said))


def _is_range(period: Period) -> bool:
    return period.until - period.since > 1.5 * DAY


def _follows_name(time: StatedTime, message: EventMessage) -> bool:
    """In a list of events, each date is that of the name on its own line."""
    before = _SENTENCE_END.split(message.said[max(time.start - CUE_REACH, 0) : time.start])[-1]
    return bool(message.names and message.name_span and message.names.find(before, message.ts))


def _belongs(time: StatedTime, said: str, start: int, end: int) -> bool:
    """A time follows the name or is in its sentence: a date above an agenda is another's."""
    if time.start >= start:
        same_line, _, next_lines = said[end : time.start].partition("\n")
        if len(same_line) > CUE_REACH and _SENTENCE_END.search(same_line):
            return False
        return time.start - end <= NAME_REACH and not re.search(rf"\b{GATHERING}", next_lines)
    return start - time.end <= NAME_REACH / 2 and not _SENTENCE_END.search(said[time.end : start])


def _time_weight(time: StatedTime, message: EventMessage) -> float:
    """A channel also passes on other people's events, so there an announcement is not enough."""
    announced = not time.relative and time.period.until > message.ts
    weight = 0.7 if announced else 0.3
    if message.name_span:
        return weight + 0.3 + 0.4 * time.period.exact
    return weight + 0.2 * time.period.exact


def _period(cue: Cue, written: float) -> Period:
    if cue in (Cue.THANKS, Cue.RECORD):
        return Period(written - USUAL_LENGTH, written + 1, exact=True)
    return Period(written, written + (HOUR if cue is Cue.PRESENT else USUAL_LENGTH), exact=True)


def _chains(signs: Sequence[_Sign], gap: float = MAX_GAP) -> list[list[_Sign]]:
    chains: list[list[_Sign]] = []
    reach = float("-inf")
    for sign in signs:
        if sign.period.since - reach > gap:
            chains.append([])
        chains[-1].append(sign)
        reach = max(reach, sign.reach)
    if gap == NIGHT:
        return chains
    return [
        part
        for chain in chains
        for part in (
            _chains([sign for sign in chain if sign.period.exact], NIGHT)
            if chain[-1].period.since - chain[0].period.since > MAX_LENGTH
            else [chain]
        )
    ]


def _occurrence(
    chain: Sequence[_Sign], messages: Sequence[EventMessage], busy: Sequence[Burst]
) -> Occurrence | None:
    sessions = _sessions(chain)
    since, until = sessions[0].since, sessions[-1].until
    nearby = [each for each in messages if since - NIGHT <= each.ts < until + NIGHT]
    written = sum(bool(each.tagged or each.name_span) for each in nearby)
    clearest = max(chain, key=lambda sign: sign.weight)
    clear = clearest.weight >= MIN_WEIGHT
    people = {message.author for message in nearby if since <= message.ts < until}
    weight = _total_weight(chain)
    if clearest.kind is None and until - since <= MAX_SITTING and len(people) > 1:
        weight += TURNOUT_WEIGHT
    elif all(sign.kind is None and not sign.message.name_span for sign in chain):
        return None  # dates that a channel passed on, and nothing came of
    elif clearest.kind is Cue.JOIN_LINK and len(people) >= SEVERAL_PEOPLE:
        weight += TURNOUT_WEIGHT * (not clearest.message.tagged)  # they answered in its thread
    if not any(_tells_of_event(sign.message) for sign in chain):
        return None  # work, too, is started and ends with thanks
    if not clear and weight < MIN_WEIGHT + written / POSTS_PER_FALSE_SIGN:
        return None
    for burst in busy:
        if burst.since < until and burst.until > since and burst.until - burst.since < MAX_LENGTH:
            until = max([until, *(m.ts + 1 for m in nearby if m.ts < burst.until)])
    return Occurrence(
        since, until, len(people), weight, sessions, clearest.message.id if clear else None
    )


def _tells_of_event(message: EventMessage) -> bool:
    return (
        message.tagged
        or message.says_at_name
        or has_event_word(message.said)
        or _calls_off(message)
    )


def _total_weight(chain: Iterable[_Sign]) -> float:
    seen: Counter[object] = Counter()
    total = 0.0
    for sign in sorted(chain, key=lambda sign: -sign.weight):
        seen[sign.message.author, sign.kind] += 1
        total += sign.weight * (seen[sign.message.author, sign.kind] <= MAX_SIGNS_EACH)
    return total


def _sessions(chain: Sequence[_Sign]) -> tuple[Period, ...]:
    """The stretches in which it was on. A whole day stands only if nothing gives its hours."""
    signs = [sign for sign in chain if sign.sets_window] or chain
    ranges = [s.period for s in signs if _is_range(s.period)]
    if ranges:  # announced days stand, however early the first people arrive
        signs = [s for s in signs if any(s.period.overlap(r) > -ZONE_SLACK for r in ranges)]
    timed = [sign.period for sign in signs if sign.period.exact]
    announced = [s.period for s in signs if s.kind is None and s.period.exact]
    starts = announced + [s.period for s in signs if s.kind in (Cue.START, Cue.JOIN_LINK)]
    days = [
        day
        for day in (sign.period for sign in signs if not sign.period.exact)
        if day in ranges or not any(day.overlap(each) > 0 for each in starts)
    ]
    sessions: list[Period] = []
    for period in sorted(timed + days, key=lambda each: each.since):
        if sessions and period.since - sessions[-1].until <= SESSION_GAP:
            sessions[-1] = Period(sessions[-1].since, max(sessions[-1].until, period.until))
        else:
            sessions.append(Period(period.since, period.until))
    last = sessions[-1]
    thanks = (sign.period.until for sign in chain if sign.kind is Cue.THANKS)
    end = min(
        (ts for ts in thanks if last.until < ts <= last.until + LATE_THANKS), default=last.until
    )
    return (*sessions[:-1], Period(last.since, end))
