"""The dates and times that posts give for an event: `Tue 16 - Wed 17 Dec`, `明日19時から`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from ..corpus import DAY
from ..periods import Period, parse_when
from .cancellations import called_off_at, is_new_date

MAX_DAYS_AHEAD = 270  # a date with no year; anything later is read as having passed
MAX_EVENT_LENGTH = 14 * DAY  # a longer range is a season or a call for papers
USUAL_LENGTH = 2 * 3600  # of an event for which only the start is given
MAX_HOURS = 16 * 3600  # `19:30-18:30` is a slip of the pen
CLOCK_REACH = 25  # characters after a date within which a clock time belongs to it
CHANGE_REACH = 60  # characters from "cancelled" or "postponed" within which a date is meant by it

_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?! (?:be|have|not))|june?|july?"
    r"|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?(?![\d:])"
_TO = rf" ?(?:[-–~]|to|and|&|から) ?(?:{_WEEKDAY},? )?"
_YEAR = r"(?:,? 20\d\d)?"
_WEEKDAY_JA = r"(?: ?\((?:[月火水木金土日](?:曜日?)?|[a-z]{3})\))"
_DATE = re.compile(
    rf"(?<![\w/.:-])(?a:{_DAY}(?: {_MONTH})?{_TO})?{_DAY} (?:of )?{_MONTH}{_YEAR}"
    rf"|\b{_MONTH}\.? {_DAY}(?:{_TO}(?:{_MONTH} )?{_DAY}(?! ?[ap]m))?{_YEAR}"
    r"|(?<!\d)20\d\d[-/]\d\d?[-/]\d\d?(?!\d)"
    rf"|(?:20\d\d年)?\d\d?月\d\d?日{_WEEKDAY_JA}?(?:{_TO}(?:\d\d?月)?\d\d?日)?"
    # `1/2` is a date only beside a weekday, a clock time or Japanese.
    rf"|(?<![\d/.])\d\d?/\d\d?(?:{_WEEKDAY_JA}|(?= ?\d\d?[:時]|[にのは]))(?:{_TO}\d\d?/\d\d?)?"
    rf"|(?P<relative>\b(?:today|tonight|tomorrow|yesterday|last night|(?:this|next|last) {_WEEKDAY}"
    r"|this (?:morning|afternoon|evening))\b"
    r"|今日|本日|今夜|今晩|明後?日|昨日|昨夜|(?:今|来|先)週の?[月火水木金土日]曜日?"
    # A weekday alone is as often a past or a weekly one, but with a clock time it is the next.
    rf"|(?<!every )\b{_WEEKDAY}(?=,? (?:at |from )?(?:noon|\d\d?(?:-\d\d?)?(?::\d\d| ?[ap]m)))"
    r"|(?<![週第\d(])[月火水木金土日]曜日?(?=[の ]?\d\d?[:時]))"
)
_MAY_HAVE_DATE = re.compile(
    r"\d|to(?:day|night|morrow)|yesterday|last |this |next |noon|[日夜晩曜]"
)
_CLOCK = r"(?:(?:午[前後])?\d\d?(?::\d\d ?(?:[ap]m)?|時(?!間)(?:\d\d?分|半)?| ?[ap]m)|\bnoon\b)"
_HOURS = re.compile(
    rf"(?<![\d:])(?P<hours>(?:(?:{_CLOCK}|\d\d?) ?(?:[-–~]|to|から) ?)?{_CLOCK})"
    r" ?\(?(?:(?P<zone>utc|gmt|jst|cest|cet|bst|[ecmp][sd]?t)\b(?P<offset>[+-]\d\d?)?)?"
)
_ZONE_HOURS = {"utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "jst": 9} | {
    f"{coast}{season}t": hours + (season == "d")
    for coast, hours in zip("ecmp", range(-5, -9, -1), strict=True)
    for season in ("s", "d", "")
}
_DEADLINE_BEFORE = re.compile(
    r"(?:deadline|due|clos(?:es?|ing)|\bby|until|before|since|締め?切り?|〆切|期限)[^.!\n]{0,25}$"
)
_DEADLINE_AFTER = re.compile(r"[^。\n]{0,6}(?:まで[にのだで]|締|〆)")
_MOVE = re.compile(r"(?<= )to(?= )|から(?=\d)")
_NOISE = re.compile(rf"\b{_WEEKDAY}\b,? |{_WEEKDAY_JA}")


@dataclass(frozen=True)
class StatedTime:
    period: Period  # `exact` if it has hours
    start: int  # where it stands in the text
    end: int
    relative: bool  # "today", as opposed to a date
    withdrawn: bool = False  # the post calls it off, or moves the event away from it


def stated_times(said: str, written: float, zone: tzinfo) -> Iterator[StatedTime]:
    """The times in text from `spoken`, in order and without deadlines.

    `zone` is used unless the post names its own.
    """
    if not _MAY_HAVE_DATE.search(said):
        return
    off = called_off_at(said)
    # `moved from 3 May to 10 May` is two dates, and no range.
    dated = said if off is None else _MOVE.sub(lambda word: "|" * len(word[0]), said)
    for found in _DATE.finditer(dated):
        start, end = found.span()
        before = _DEADLINE_BEFORE.search(said, max(start - 40, 0), start)
        changed = off is not None and abs(start - off) <= CHANGE_REACH
        moved_here = changed and is_new_date(said, start, end)
        if not moved_here and (before or _DEADLINE_AFTER.match(said, end)):
            continue
        relative = bool(found["relative"])
        text = found[0] if relative else re.sub(r" ?(?:and|&) ?", "-", _NOISE.sub("", found[0]))
        days = parse_when(text, datetime.fromtimestamp(written, zone), MAX_DAYS_AHEAD)
        if days and days.until - days.since <= MAX_EVENT_LENGTH:
            hours = _HOURS.search(said, end, end + 2 * CLOCK_REACH)
            one_day = days.until - days.since < 1.5 * DAY
            timed = hours and one_day and hours.start() - end <= CLOCK_REACH
            period = hours and timed and _with_hours(days, text, hours, zone)
            period = period or Period(days.since, days.until)
            yield StatedTime(period, start, end, relative, changed and not moved_here)


def _with_hours(day: Period, text: str, hours: re.Match[str], zone: tzinfo) -> Period | None:
    date = datetime.fromtimestamp(day.since, zone).date()
    if hours["zone"]:
        offset = _ZONE_HOURS[hours["zone"]] + int(hours["offset"] or 0)
        zone = timezone(timedelta(hours=offset)) if abs(offset) < 24 else UTC
    evening = "evening " if re.search("night|evening|[夜晩]", text) else ""
    now = datetime.fromtimestamp(day.since, zone)
    period = parse_when(f"{date} {evening}{hours['hours']}", now)
    has_end = re.search("[-–~]|to|から", hours["hours"])
    if period and (not has_end or period.until - period.since > MAX_HOURS):
        return Period(period.since, period.since + USUAL_LENGTH, exact=True)
    return period
