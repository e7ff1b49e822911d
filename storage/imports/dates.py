"""Times as tools and people write them. Day and month are never swapped on a guess."""

import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache, partial
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from ...core.corpus import DAY
from ...core.errors import UserError

ORDERS = ("dmy", "mdy", "ymd")
MAX_CLOCK_SKEW = 3_600  # seconds by which a post may seem to come from the future
MAX_LENGTH = 100  # characters; JavaScript's form, the longest, has about 70

_EPOCH_SECONDS = re.compile(r"[1-9][0-9]{9}(\.[0-9]{1,9})?")
# X's and Japanese Excel's, which come by the million and which strptime reads much faster.
_COMMON_FORMS = ("%a %b %d %H:%M:%S %z %Y", "%Y/%m/%d %H:%M", "%Y/%m/%d %H:%M:%S")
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
_MONTH_NAME = re.compile("JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC")
_ZONE_ID = re.compile(r"[(\[]?\b([A-Z][a-z]+/[A-Za-z_/-]+|Tokyo)[)\]]?$")
_CLOCK = re.compile(r"\d:\d|\d時|\d ?[ap]\.?m\b", re.I)
_NEXT_DAY = re.compile(r"(?<=[ T])2[4-9](?=:\d)")  # Japanese schedules call 1 at night 25:00
# What dateutil cannot read, or reads otherwise, in the order in which it is rewritten.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        "日本(標準時|時間)": " JST",
        r"(\d)時 ?(\d\d?)分? ?(\d\d?)秒": r"\1:\2:\3",
        r"(\d)時 ?(\d\d?)分?": r"\1:\2",
        r"(\d)時": r"\1:00",
        r"午前 ?([\d:.]+)|(\d+:[\d:.]+) ?午前": r"\1\2 AM",
        r"午後 ?([\d:.]+)|(\d+:[\d:.]+) ?午後": r"\1\2 PM",
        r"(?<![\d:])((?:1[3-9]|2\d):[\d:.]+) ?PM": r"\1",
        r"\b([AP])\.M\.?": r"\1M",
        r"(?:UTC|GMT) ?(?=[+-])": "",  # by POSIX, which dateutil follows, GMT+9 is in the west
        r"( ?[+-][\d:]+) ?(?:\(.*\)|[A-Z]{3,4})$": r"\1",
        r"[·()\[\]_]| - ": " ",
    }.items()
]
_EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")
# dateutil fills what a text lacks from a default. A date is whole if two defaults give one result.
_DEFAULTS = (datetime.fromisoformat("1904-01-01"), datetime.fromisoformat("1908-03-03"))


class AmbiguousDate(UserError):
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
        except (ValueError, ArithmeticError) as error:
            raise UserError("imports.bad_date", value=text[:60]) from error
        if ts > self.now + MAX_CLOCK_SKEW:
            raise UserError("imports.future", value=text[:60])
        if ts <= 0:
            raise UserError("imports.bad_date", value=text)
        return ts

    def _moment(self, text: str) -> datetime:
        if text[4:5] == "-" and text[7:8] == "-":
            try:  # `suppress` would take longer than the parsing
                return datetime.fromisoformat(text)
            except ValueError:
                pass
        if _EPOCH_SECONDS.fullmatch(text):
            return datetime.fromtimestamp(float(text), UTC)
        if len(text) > MAX_LENGTH:
            raise ValueError(text)
        for form in _COMMON_FORMS if ":" in text else ():
            with suppress(ValueError):
                return datetime.strptime(text, form)  # noqa: DTZ007
        text = " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").split())
        if re.fullmatch(r"\d+(\.\d+)?|\d\.\d{8,}[eE]\+?\d\d?", text):
            return _from_number(text)
        if re.fullmatch(r"\d{8}T\d{4,6}\S*", text):
            return datetime.fromisoformat(text)
        return self._written(text)

    def _written(self, written: str) -> datetime:
        """Settle the order of a numeric date, rewrite Japanese forms, and let dateutil parse."""
        text = _ERA.sub(_western_year, _WEEKDAY.sub(" ", written))
        zone_id = _ZONE_ID.search(text)
        text = text[: zone_id.start() if zone_id else None].upper().strip()
        if numeric := _NUMERIC_DATE.search(text):
            day = self._numeric_day(numeric, written).date()
            text = f"{text[: numeric.start()]} {day} {text[numeric.end() :]}"
        elif not _MONTH_NAME.search(text):
            raise ValueError(written)
        for pattern, replacement in _REWRITES:
            text = pattern.sub(replacement, text)
        text, next_day = _NEXT_DAY.subn(lambda hour: f"{int(hour[0]) - 24:02}", text, count=1)

        parse = partial(parser.parse, text, tzinfos=self._zone_for)
        moment = parse(default=_DEFAULTS[0])
        if moment.day == _DEFAULTS[0].day and moment != parse(default=_DEFAULTS[1]):
            raise ValueError(written)
        if zone_id and moment.tzinfo is None:
            moment = moment.replace(tzinfo=zone_named(zone_id[1]))
        return moment + timedelta(days=next_day)

    def _zone_for(self, name: str | None, offset: int | None) -> tzinfo | None:
        """dateutil's `tzinfos`. An abbreviation with several meanings may be the user's own."""
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        if name is None:
            return None
        own = (datetime(2024, month, 1, tzinfo=self.zone).tzname() for month in (1, 7))
        return self.zone if name not in _HOURS and name in own else zone_named(name)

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
            raise AmbiguousDate("imports.ambiguous_date", value=written, orders=list(days))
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
        raise UserError("imports.bad_zone", value=name[:60]) from error


def has_clock(text: str) -> bool:
    """Whether a date also gives the time of day."""
    return _CLOCK.search(unicodedata.normalize("NFKC", text)) is not None


def _from_number(text: str) -> datetime:
    if re.fullmatch(r"(19|20)\d{6}(\d{4}|\d{6})?", text):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    number = float(text)
    if 25_569 < number < 100_000:  # a spreadsheet's count of days, from 1970 on
        return _EXCEL_EPOCH + timedelta(seconds=round(number * DAY))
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


def _western_year(era: re.Match[str]) -> str:
    return str(_ERAS[era[1]] + (1 if era[2] == "元" else int(era[2])))
