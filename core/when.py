"""A time as people type it, in English or Japanese: `yesterday`, `先週`, `11/3 18:00-21:00`."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from .tags import fold

LONGEST = 80  # characters

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_WEEKDAY_NUMBERS = {
    spelling: number
    for number, (name, kanji) in enumerate(zip(_WEEKDAYS.split(), "月火水木金土日", strict=True))
    for spelling in (name, name[:3], f"{kanji}曜", f"{kanji}曜日")
}
# Each has its unit and how many of them ago it was.
_RELATIVE = {
    "today|tonight|今日|きょう|本日|今夜|今晩|今朝": ("day", 0),
    "yesterday|last night|昨日|きのう|昨夜|昨晩": ("day", 1),
    "(the )?day before yesterday|一昨日|おととい": ("day", 2),
    "tomorrow|明日|あした": ("day", -1),
    "this week|今週": ("week", 0),
    "last week|先週": ("week", 1),
    "先々週": ("week", 2),
    "(last |this |the )?weekend|先?週末": ("weekend", 0),
    "this month|今月": ("month", 0),
    "last month|先月": ("month", 1),
    "this year|今年": ("year", 0),
    "last year|去年|昨年": ("year", 1),
}
_UNITS = {"日": "day", "週間": "week", "か月": "month", "ヶ月": "month", "年": "year"}
_AGO = re.compile(rf"(\d{{1,3}}) ?(?:(day|week|month|year)s? ago|({'|'.join(_UNITS)})前)")
_WEEKDAY = re.compile(rf"(last |this |先週の?|今週の?)?({'|'.join(_WEEKDAY_NUMBERS)})")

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
_DASH = re.compile(r" ?(?:[-–~]|\.\.|から| to | until ) ?")
_CLOCK = r"(\d\d?)(?::(\d\d)(?::\d\d)?|時(?:(\d\d?)分|(半))?)? ?([ap]m)?"
_HOURS = re.compile(
    rf"(?:(.*?)(?:[ の]|(?<=\d)t|(?<=[^ -~]))(?:at |from )?)?{_CLOCK}(?:{_DASH.pattern}{_CLOCK})?"
)
_DECORATION = re.compile(r"^(?:on|in|at|from) |\([月火水木金土日]\)|(?:まで|の|に)$")

_Days = tuple[date, date]  # the first, and the one after the last


@dataclass(frozen=True)
class Period:
    since: float
    until: float  # exclusive
    exact: bool = False  # the hours were given, not just the days


def midnight(day: date, zone: tzinfo) -> float:
    return datetime.combine(day, time.min, zone).timestamp()


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def week_of(day: date, zone: tzinfo) -> tuple[float, float]:
    """The start and end of the week, Monday to Sunday, that holds a day."""
    return midnight(monday_of(day), zone), midnight(monday_of(day) + timedelta(weeks=1), zone)


def parse_when(typed: str, now: datetime, ahead: int = 0) -> Period | None:
    """None if it is no time. A date with no year is the latest up to `ahead` days from now."""
    text = " ".join(_DECORATION.sub(" ", " ".join(fold(typed).split())).split())
    if not 0 < len(text) <= LONGEST:
        return None
    reader = _Reader(now, ahead)
    try:
        found = reader.single(text) or reader.range(text)
    except (ValueError, OverflowError):  # the 31st of February
        return None
    return found if found and found.since < found.until else None


def split_when(text: str, now: datetime) -> tuple[str, Period | None]:
    """What is asked about, and the time before or after it, if there is one."""
    cuts = [found.span() for found in re.finditer(r"\s+|(?<=\S)の(?=\S)", text)]
    splits = [(text[:start], text[end:]) for start, end in cuts if len(text) - end <= LONGEST]
    splits += [(text[end:], text[:start]) for start, end in cuts[::-1] if start <= LONGEST]
    for subject, when in splits:
        if subject.strip() and (period := parse_when(when, now)):
            return subject.strip(), period
    return text.strip(), None


@dataclass(frozen=True)
class _Reader:
    now: datetime
    ahead: int

    def single(self, text: str) -> Period | None:
        if days := self._days(text):
            return Period(self._at(days[0], 0), self._at(days[1], 0))
        found = _HOURS.fullmatch(text)
        if not found or not re.search(r"[:時]|[ap]m", text[found.start(2) :]):
            return None
        days = self._days(found[1] or "today")
        if not days or days[1] - days[0] != timedelta(days=1):
            return None
        opens, closes = found.groups()[1:6], found.groups()[6:]
        end = _hours(*closes) if closes[0] else 24
        start = _hours(*opens)
        if closes[4] == "pm" and not opens[4] and start + 12 < end:  # 6-9pm
            start += 12
        end += 24 * (end <= start)
        return Period(self._at(days[0], start), self._at(days[0], end), exact=True)

    def range(self, text: str) -> Period | None:
        for dash in _DASH.finditer(text):
            left, right = text[: dash.start()], text[dash.end() :]
            if not (first := self.single(left)):
                continue
            day = datetime.fromtimestamp(first.since, self.now.tzinfo)
            if re.fullmatch(r"\d\d?日?", right) and first.until - first.since < 2 * 86_400:
                right = f"{day.year}-{day.month}-{right.removesuffix('日')}"  # 11/3-5
            days_on = (day - self.now).days + 365
            if last := _Reader(self.now, days_on).single(right):
                return Period(first.since, last.since if last.exact else last.until, True)
        return None

    def _days(self, text: str) -> _Days | None:
        today = self.now.date()
        for pattern, (unit, ago) in _RELATIVE.items():
            if re.fullmatch(pattern, text):
                return _ago(today, unit, ago)
        if found := _AGO.fullmatch(text):
            return _ago(today, found[2] or _UNITS[found[3]], int(found[1]))
        if found := _WEEKDAY.fullmatch(text):
            which, weekday = found[1] or "", _WEEKDAY_NUMBERS[found[2]]
            ago = today.weekday() - weekday
            if which.startswith("先週"):
                ago += 7
            elif not which.startswith(("this", "今週")):
                ago = ago % 7 or 7 * (which == "last ")
            return _ago(today, "day", ago)
        found = next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)
        return found and self._dated(found["y"], found["m"], found["d"])

    def _dated(self, year: str | None, month: str | None, day: str | None) -> _Days:
        number = _MONTH_NUMBERS.get(month or "") or int(month or 1)
        latest = self.now.date() + timedelta(days=self.ahead)
        passed = (number, int(day or 1)) <= (latest.month, latest.day)
        first = date(int(year or latest.year - (not passed)), number, int(day or 1))
        return _ago(first, "day" if day else "month" if month else "year", 0)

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
            first, length = today - timedelta(days=(today.weekday() - 5) % 7), 2
        case "month":
            year, month = divmod(12 * today.year + today.month - 1 - ago, 12)
            first, length = date(year, month + 1, 1), calendar.monthrange(year, month + 1)[1]
        case _:
            first, length = date(today.year - ago, 1, 1), 365 + calendar.isleap(today.year - ago)
    return first, first + timedelta(days=length)


def _hours(
    hour: str, minute: str | None, fun: str | None, half: str | None, noon: str | None
) -> float:
    """Japanese listings count on past midnight, to 29:59."""
    hours, minutes = int(hour), int(minute or fun or (30 if half else 0))
    if hours > (12 if noon else 29) or minutes > 59:
        raise ValueError(hour)
    return (hours % 12 + 12 * (noon == "pm") if noon else hours) + minutes / 60
