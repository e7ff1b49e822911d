"""Times as tools and people write them. Day and month are never swapped on a guess."""

import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from ...core.problems import Problem

ORDERS = ("dmy", "mdy", "ymd")
CLOCK_SKEW = 3_600  # seconds by which a post may seem to come from the future

# Only abbreviations with one meaning: CST, IST and BST each have several.
_HOURS = {
    "UTC": 0, "GMT": 0, "Z": 0, "JST": 9, "日本時間": 9, "日本標準時": 9, "KST": 9, "HKT": 8,
    "SGT": 8, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "EST": -5, "EDT": -4, "CDT": -5,
    "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
_PLACES = {"PT": "America/Los_Angeles", "ET": "America/New_York", "TOKYO": "Asia/Tokyo"}
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(\d\d?)(?::?([0-5]\d))?(?:\b.*)?", re.I)
_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988}
_ERA = re.compile(r"^(令和|平成|R|H) ?(\d\d?|元)(?=[年./])")
_WEEKDAY = re.compile(
    r"\([日月火水木金土]\)|\(?[日月火水木金土]曜日?\)?|\(?\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[.,)]?",
    re.I,
)
_NUMERIC_DATE = re.compile(r"(?<![\d:])(\d{1,4}) ?([-/.年]) ?(\d\d?) ?[-/.月] ?(\d{4}|\d\d?)日?")
_CLOCK = re.compile(
    r"(?P<before>午前|午後)? ?(?<!\d)(?P<hour>\d\d?)(?:[:時] ?(?P<minute>[0-5]?\d)分?"
    r"(?::?(?P<second>[0-5]?\d(?:[.,]\d+)?)秒?)?|時|(?= ?[ap]\.?m\b))"
    r" ?(?P<after>[ap]\.?m\b\.?|午前|午後)?",
    re.I,
)
_YEAR = re.compile(r"(?<![\d+-])(19|20)\d\d$")
_EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")


class AmbiguousDate(Problem):
    """A date like 01/02/2024, which the rest of its file may still settle."""


@dataclass
class Dates:
    """Reads the dates of one file, and notes which orders of day and month fit them all."""

    zone: tzinfo = UTC
    now: float = math.inf
    order: str | None = None
    fitting: set[str] = field(default_factory=lambda: set(ORDERS), init=False)

    def parse(self, value: object, zone: tzinfo | None = None) -> float:
        """Seconds since the epoch. `zone` is used where the value names none."""
        text = str(value).strip()
        try:
            moment = self._moment(text)
            if moment.tzinfo is None:
                moment = moment.replace(tzinfo=zone or self.zone)
            ts = moment.timestamp()
        except (ValueError, OverflowError) as error:
            raise Problem("importing.bad_date", value=text[:60]) from error
        if ts > self.now + CLOCK_SKEW:
            raise Problem("importing.future", value=text)
        if ts <= 0:
            raise Problem("importing.bad_date", value=text)
        return ts

    def _moment(self, text: str) -> datetime:
        if text[4:5] == "-":
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        if len(text) > 100:
            raise ValueError(text)
        text = " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").split())
        if re.fullmatch(r"\d+(\.\d+)?|\d\.\d{8,}[eE]\+?\d\d?", text):
            return _from_number(text)
        if re.fullmatch(r"\d{8}T\d{4,6}\S*", text):
            return datetime.fromisoformat(text)
        return self._written(text)

    def _written(self, written: str) -> datetime:
        text = _ERA.sub(_western_year, _WEEKDAY.sub(" ", written))
        day = None
        if numeric := _NUMERIC_DATE.search(text):
            day = self._numeric_day(numeric, written)
            text = text.replace(numeric[0], " ", 1)
        before, after, elapsed = text, "", timedelta()
        if clock := _CLOCK.search(text):
            before, after, elapsed = text[: clock.start()], text[clock.end() :], _elapsed(clock)
        if day is None:
            if year := _YEAR.search(after):  # X writes `Feb 11 08:37:49 +0000 2019`
                before, after = f"{before} {year[0]}", after[: year.start()]
            elif not before.strip():  # and shows `3:04 PM · Jan 2, 2024`
                before, after = after, ""
            day = _named_day(before.strip(" ,·-"))
        elif before.strip(" ,·-_T") not in ("", "at"):
            raise ValueError(text)
        moment = day + elapsed
        name = after.strip(" ,·")
        if not name or name == moment.replace(tzinfo=self.zone).tzname():
            return moment.replace(tzinfo=self.zone) if name else moment
        return moment.replace(tzinfo=zone_named(name))

    def _numeric_day(self, found: re.Match[str], written: str) -> datetime:
        parts = (found[1], found[3], found[4])
        if len(parts[0]) == 4 or found[2] == "年":
            return _day(parts, "ymd")
        if self.order:
            return _day(parts, self.order)
        days: dict[str, datetime] = {}
        for order in ORDERS:
            with suppress(ValueError):
                days[order] = _day(parts, order)
        if not days:
            raise ValueError(written)
        self.fitting &= days.keys()
        if len(set(days.values())) > 1:
            raise AmbiguousDate("importing.ambiguous_date", value=written, orders=list(days))
        return days.popitem()[1]


@lru_cache(maxsize=256)
def zone_named(name: str) -> tzinfo:
    """The zone that `+0900`, `GMT+9`, `JST` or `Asia/Tokyo` stands for."""
    name = unicodedata.normalize("NFKC", name).strip(" ()[]")
    signed = f"+{name}" if name[:1].isdigit() else name  # spreadsheets drop the plus
    if (offset := _OFFSET.fullmatch(signed)) and int(offset[2]) <= 14:
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    if name.upper() in _HOURS:
        return timezone(timedelta(hours=_HOURS[name.upper()]))
    try:
        return ZoneInfo(_PLACES.get(name.upper(), name))
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise Problem("importing.bad_zone", value=name[:60]) from error


def has_clock(text: str) -> bool:
    """Whether a date also gives the time of day."""
    return _CLOCK.search(unicodedata.normalize("NFKC", text)) is not None


def _from_number(text: str) -> datetime:
    if re.fullmatch(r"(19|20)\d{6}(\d{4}|\d{6})?", text):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    number = float(text)
    if 25_569 < number < 100_000:  # a spreadsheet's count of days, from 1970 on
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 1e8:
        raise ValueError(text)
    while number >= 1e11:  # milliseconds, microseconds or nanoseconds
        number /= 1_000
    return datetime.fromtimestamp(number, UTC)


def _day(parts: tuple[str, str, str], order: str) -> datetime:
    year, month, day = (parts[order.index(unit)] for unit in "ymd")
    if len(year) not in (2, 4):
        raise ValueError(year)
    century = "" if len(year) == 4 else "19" if year >= "70" else "20"
    return datetime.fromisoformat(f"{century}{year}-{month:0>2}-{day:0>2}")


@lru_cache(maxsize=4_096)
def _named_day(text: str) -> datetime:
    """A day whose month is a word. dateutil fills gaps from a default, so two must agree."""
    defaults = map(datetime.fromisoformat, ("2000-01-01", "2004-03-03"))
    first, second = (parser.parse(text, default=day, ignoretz=True) for day in defaults)
    if first != second or not re.search("[A-Za-z]{3}", text):
        raise ValueError(text)
    return first


def _elapsed(clock: re.Match[str]) -> timedelta:
    hour = int(clock["hour"])
    half = (clock["before"] or clock["after"] or "").lower()
    if hour > 29:  # Japanese schedules call 1 at night 25:00
        raise ValueError(clock[0])
    if half and hour <= 12:
        hour = hour % 12 + (12 if half.startswith(("p", "午後")) else 0)
    seconds = float((clock["second"] or "0").replace(",", "."))
    return timedelta(hours=hour, minutes=int(clock["minute"] or 0), seconds=seconds)


def _western_year(era: re.Match[str]) -> str:
    return str(_ERAS[era[1]] + (1 if era[2] == "元" else int(era[2])))
