"""A time as people type it, in English or Japanese: `yesterday`, `先週`, `11/3 18:00-21:00`."""

import calendar
import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta, tzinfo

from .text.tags import fold

MAX_TEXT_LENGTH = 80  # characters
_MAX_DAY = 25 * 3600  # when the clocks go back

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_WEEKDAY_NUMBERS = {
    spelling: number
    for number, (name, kanji) in enumerate(zip(_WEEKDAYS.split(), "月火水木金土日", strict=True))
    for spelling in (name, name[:3], f"{kanji}曜", f"{kanji}曜日")
} | {"tues": 1, "thur": 3, "thurs": 3}
_SATURDAY = _WEEKDAY_NUMBERS["saturday"]
# Each has its unit and how many of them ago it was.
_RELATIVE = {
    "today|this|今日?|きょう|本日": ("day", 0),
    "yesterday|last|昨日?|きのう": ("day", 1),
    "(the )?day before yesterday|一昨日?|おととい": ("day", 2),
    "tomorrow|明日|あした|あす": ("day", -1),
    "(the )?day after tomorrow|明後日|あさって": ("day", -2),
    "this week|今週": ("week", 0),
    "last week|先週": ("week", 1),
    "先々週": ("week", 2),
    "next week|来週": ("week", -1),
    "今週末": ("weekend", 0),
    "先週末": ("weekend", 1),
    "来週末": ("weekend", -1),
    "this month|今月": ("month", 0),
    "last month|先月": ("month", 1),
    "先々月": ("month", 2),
    "next month|来月": ("month", -1),
    "this year|今年": ("year", 0),
    "last year|去年|昨年": ("year", 1),
    "一昨年|おととし": ("year", 2),
    "next year|来年": ("year", -1),
}
_NO_DAY_ALONE = ("this", "last", "今", "昨", "一昨")  # days only as in "last night" and 今夜
_UNITS = {"日": "day", "週間": "week", "か月": "month", "ヶ月": "month", "年": "year"}
_AGO = re.compile(rf"(\d{{1,3}}|a) ?(?:(day|week|month|year)s? ago|({'|'.join(_UNITS)})前)")
_WEEKS_AGO = {"先々週": 2, "先週": 1, "今週": 0, "来週": -1}
_DAY_NAME = "|".join(sorted(_WEEKDAY_NUMBERS, key=len, reverse=True))
_WEEKDAY = re.compile(
    rf"(?:(last|this|next|the|{'|'.join(_WEEKS_AGO)}|今度|次|この前|この)[ の]?)?"
    rf"({_DAY_NAME}|weekend|週末)"
)
_WEEKDAY_AND_DATE = re.compile(
    rf"(?P<before>{_DAY_NAME})\.?,? (?:the )?(?P<date>.+)|(?P<dated>.+?),? ?(?P<after>{_DAY_NAME})"
)

_Y, _M, _D = r"(?P<y>(?:19|20)\d\d)", r"(?P<m>\d\d?)", r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_NAME = rf"(?P<m>{'|'.join(_MONTH_NUMBERS)})\.?"
_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"{_Y}(?:[-/.]{_M}(?:[-/.]{_D})?|年)?",
        rf"{_M}/{_D}(?:/{_Y})?",
        rf"(?:{_Y}年 ?)?{_M}月(?: ?{_D}日)?",
        rf"{_NAME}(?: {_D})?(?:,? {_Y})?",
        rf"{_D} (?:of )?{_NAME}(?:,? {_Y})?",
    )
]
_DASH = re.compile(r" ?(?:[-–~]|\.\.|から| to | until | till ) ?")
# In `Nov 3-5, 2026`, `11月3日〜5日` and `3-5 Nov`, one end of the range borrows the other's month.
_LAST_DAY = re.compile(rf"{_D}日?(?:,? {_Y})?")
_FIRST_DAY = re.compile(_D)

# The hours of each part of a day. A clock time with no am or pm is read as lying in or near them.
_PARTS = {
    "morning|午前中|午前|朝": (0, 12),
    "昼": (10, 16),
    "afternoon|午後": (12, 24),
    "夕方": (15, 20),
    "evening|night|夜|晩": (17, 29),
    "深夜|夜中": (22, 29),
}
_PART = "|".join(_PARTS)
_DAY_AND_PART = re.compile(rf"(.*?)[ の]?(?:in the )?({_PART})")
_CLOCK = r"(午前|午後)?(\d\d?)(?::(\d\d)(?::\d\d)?|時(?:(\d\d?)分|(半))?)? ?([ap]m)?"
_HOURS = re.compile(
    r"(?:(.*?)(?:,? |の|(?<=\d)t|(?<=[^ -~]))(?:at |from )?)??"
    rf"{_CLOCK}(?:{_DASH.pattern}{_CLOCK})?"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^(?:on|in|at|from|during) |\((?:[月火水木金土日](?:曜日?)?|[a-z]{3})\)", " "),
        (r"(?:まで|の|に) ?$", ""),
        (r"(?<![a-z])([ap])\.m\.?", r"\1m"),
        (r"\b(?:12 )?(?:noon|midday)\b|正午", "12pm"),
        (r"\b(?:12 )?midnight\b", "24:00"),
        (r"\btonight\b", "this night"),
        (r"ゆうべ", "昨夜"),
    )
]
_TIME_LIKE = re.compile(
    rf"\d|\b(?:last|next|this|ago|{_DAY_NAME}|{_NAME})\b|day\b|[昨今先来][日夜晩週月年]|[曜時]"
)

_Days = tuple[date, date]  # the first, and the one after the last


@dataclass(frozen=True)
class Period:
    since: float
    until: float  # exclusive
    exact: bool = False  # the hours were given, not just the days

    def overlap(self, other: "Period") -> float:
        """The seconds that both cover; negative for the gap between them."""
        return min(self.until, other.until) - max(self.since, other.since)


def midnight(day: date, zone: tzinfo) -> float:
    return datetime.combine(day, time.min, zone).timestamp()


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def week_of(day: date, zone: tzinfo) -> tuple[float, float]:
    """The start and end of the week, Monday to Sunday, that holds a day."""
    return midnight(monday_of(day), zone), midnight(monday_of(day) + timedelta(weeks=1), zone)


def parse_when(typed: str, now: datetime, ahead: int = 0) -> Period | None:
    """None if it is no time.

    A date with no year is the latest up to `ahead` days from now. With any `ahead`, a weekday or
    a weekend is the coming one.
    """
    text = " ".join(fold(typed).split())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_TEXT_LENGTH:
        return None
    reader = _PeriodParser(now, now.date() + timedelta(ahead), now.date() if ahead else None)
    try:
        found = reader.single(text) or reader.range(text)
    except (ValueError, OverflowError):  # the 31st of February
        return None
    return found if found and found.since < found.until else None


def looks_like_time(text: str) -> bool:
    """Whether words that could not be read were probably meant as a time."""
    return bool(_TIME_LIKE.search(fold(text)))


def split_when(text: str, now: datetime) -> tuple[str, Period | None]:
    """What is asked about, and the time before or after it, if there is one."""
    cuts = [found.span() for found in re.finditer(r"\s+|(?<=\S)の(?=\S)", text)]
    splits = [
        (text[:start], text[end:]) for start, end in cuts if len(text) - end <= MAX_TEXT_LENGTH
    ]
    splits += [(text[end:], text[:start]) for start, end in cuts[::-1] if start <= MAX_TEXT_LENGTH]
    for subject, when in splits:
        if subject.strip() and (period := parse_when(when, now)):
            return subject.strip(), period
    return text.strip(), None


@dataclass(frozen=True)
class _PeriodParser:
    now: datetime
    latest: date  # a date with no year is the last one up to this day
    weekdays_from: date | None  # a bare weekday is the first from this day, or else the last so far

    def single(self, text: str) -> Period | None:
        if text not in _NO_DAY_ALONE and (days := self._days(text)):
            return Period(self._at(days[0], 0), self._at(days[1], 0))
        found = _HOURS.fullmatch(text)
        if found and (period := self._with_hours(found)):
            return period
        day, part = self._day_and_part(text)
        if day and part and not re.fullmatch(_PART, text):  # "night" alone is of "quiz night"
            return Period(self._at(day, part[0]), self._at(day, part[1]))
        return None

    def range(self, text: str) -> Period | None:
        for dash in _DASH.finditer(text):
            if ends := self._ends(text[: dash.start()], text[dash.end() :]):
                first, last = ends
                return Period(first.since, last.since if last.exact else last.until, True)
        return None

    def _ends(self, left: str, right: str) -> tuple[Period, Period] | None:
        if found := _FIRST_DAY.fullmatch(left):
            last = self.single(right) if re.search(_NAME, right) else None
            if not last or last.until - last.since > _MAX_DAY:
                return None
            first = self.single(self._date(last).replace(day=int(found["d"])).isoformat())
            return first and (first, last)
        year = re.search(_Y, right)
        reader = replace(self, latest=date(int(year["y"]), 12, 31)) if year else self
        if not (first := reader.single(left)):
            return None
        day = self._date(first)
        if (found := _LAST_DAY.fullmatch(right)) and first.until - first.since <= _MAX_DAY:
            right = day.replace(day=int(found["d"])).isoformat()
        last = _PeriodParser(self.now, day + timedelta(364), day).single(right)
        return last and (first, last)

    def _with_hours(self, found: re.Match[str]) -> Period | None:
        day, part = self._day_and_part(found[1] or "today")
        clocks = found.string[found.start(3) :]
        if not day or not (part or re.search(r"[:時]|[ap]m", clocks)):
            return None
        opens = _Clock.of(*found.groups()[1:7])
        closes = _Clock.of(*found.groups()[7:]) if found[9] else None
        start = opens.hours
        if part:  # the reading nearest to it: 1:00 last night is after midnight
            start = min(opens.readings, key=lambda hour: max(part[0] - hour, hour + 1 - part[1]))
        elif closes and closes.has_meridiem and opens.ambiguous and start + 12 < closes.hours:
            start += 12  # 6-9pm
        ends = closes.readings if closes else [24, 29, 48]
        end = min(hour for hour in ends if hour > start)
        return Period(self._at(day, start), self._at(day, end), exact=True)

    def _day_and_part(self, text: str) -> tuple[date | None, tuple[int, int] | None]:
        """One day, and the hours of the part of it that is named, as in `yesterday evening`."""
        part = None
        if found := _DAY_AND_PART.fullmatch(text):
            text = found[1] or "today"
            part = next(hours for words, hours in _PARTS.items() if re.fullmatch(words, found[2]))
        days = self._days(text) if part or text not in _NO_DAY_ALONE else None
        return days[0] if days and days[1] - days[0] == timedelta(1) else None, part

    def _days(self, text: str) -> _Days | None:
        today = self.now.date()
        for pattern, (unit, ago) in _RELATIVE.items():
            if re.fullmatch(pattern, text):
                return _ago(today, unit, ago)
        if found := _AGO.fullmatch(text):
            count = 1 if found[1] == "a" else int(found[1])
            return _ago(today, found[2] or _UNITS[found[3]], count)
        if found := _WEEKDAY.fullmatch(text):
            return self._weekday(found[1] or "", found[2])
        if found := _WEEKDAY_AND_DATE.fullmatch(text):
            days = self._dated(found["date"] or found["dated"])
            weekday = _WEEKDAY_NUMBERS[found["before"] or found["after"]]
            return days if days and days[0].weekday() == weekday else None
        return self._dated(text)

    def _weekday(self, which: str, name: str) -> _Days:
        today = self.now.date()
        weekday, length = _WEEKDAY_NUMBERS.get(name, _SATURDAY), 1 + (name not in _WEEKDAY_NUMBERS)
        first = monday_of(today) + timedelta(weekday)  # this week's
        if which in _WEEKS_AGO:
            first -= timedelta(weeks=_WEEKS_AGO[which])
        elif which in ("last", "この前"):
            first -= timedelta(weeks=first + timedelta(length) > today)
        elif which in ("next", "今度", "次"):
            first += timedelta(weeks=first <= today)
        elif start := self.weekdays_from:
            first = monday_of(start) + timedelta(weekday)
            first += timedelta(weeks=first + timedelta(length) <= start)
        else:
            first -= timedelta(weeks=first > today)
        return first, first + timedelta(length)

    def _dated(self, text: str) -> _Days | None:
        if not (found := next(filter(None, (each.fullmatch(text) for each in _DATES)), None)):
            return None
        year, month, day = found["y"], found["m"], found["d"]
        number = _MONTH_NUMBERS.get(month or "") or int(month or 1)
        passed = (number, int(day or 1)) <= (self.latest.month, self.latest.day)
        first = date(int(year or self.latest.year - (not passed)), number, int(day or 1))
        return _ago(first, "day" if day else "month" if month else "year", 0)

    def _date(self, period: Period) -> date:
        return datetime.fromtimestamp(period.since, self.now.tzinfo).date()

    def _at(self, day: date, hours: float) -> float:
        start = datetime.combine(day, time.min, self.now.tzinfo)
        return (start + timedelta(hours=hours)).timestamp()


def _ago(today: date, unit: str, ago: int) -> _Days:
    match unit:
        case "day":
            first, length = today - timedelta(days=ago), 1
        case "week":
            first, length = monday_of(today) - timedelta(weeks=ago), 7
        case "weekend":
            first, length = monday_of(today) + timedelta(_SATURDAY - 7 * ago), 2
        case "month":
            year, month = divmod(12 * today.year + today.month - 1 - ago, 12)
            first, length = date(year, month + 1, 1), calendar.monthrange(year, month + 1)[1]
        case _:
            first, length = date(today.year - ago, 1, 1), 365 + calendar.isleap(today.year - ago)
    return first, first + timedelta(days=length)


@dataclass(frozen=True)
class _Clock:
    hours: float  # since midnight
    has_meridiem: bool
    ambiguous: bool  # `8:00` may be in the evening, but `08:00` and `20:00` say which they are

    @classmethod
    def of(
        cls,
        meridiem_ja: str | None,
        hour: str,
        minute: str | None,
        minute_ja: str | None,
        half: str | None,
        meridiem: str | None,
    ) -> "_Clock":
        """Japanese listings count on past midnight, to 29:59."""
        hours, minutes = int(hour), int(minute or minute_ja or (30 if half else 0))
        if hours > (12 if meridiem else 29) or minutes > 59:
            raise ValueError(hour)
        if (meridiem := meridiem or meridiem_ja) and hours <= 12:
            return cls(hours % 12 + 12 * (meridiem in ("pm", "午後")) + minutes / 60, True, False)
        return cls(hours + minutes / 60, False, hours <= 12 and not hour.startswith("0"))

    @property
    def readings(self) -> list[float]:
        """The hours since midnight that it may mean, on that day and the next."""
        return [self.hours + later for later in range(0, 48, 12 if self.ambiguous else 24)]
