"""Every sentence comes from the catalogue, in the reader's language and time zone.

The key `area.name` is the table `[name]` of `messages/area.toml`, with an `en` and a `ja`
template. A template may hold:

    {field}                  text, a number (1,234), spans, a list (a, b / a、b) or a Phrase
    {field:person|people}    a number and the noun that agrees with it
    {field:day}              an epoch time as a date; `:moment` adds the time, `:clock` is only that
    {field:.0%}              any of Python's own formats
    `/tagyose help`          code
"""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Literal

from ...core.corpus import DAY, HOUR
from ...core.errors import Phrase
from .parts import Code, Line, Span, joined, plain, spans

MESSAGES = Path(__file__).with_name("messages")

LanguageCode = Literal["en", "ja"]


@cache
def entries(area: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((MESSAGES / f"{area}.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Language:
    code: LanguageCode = "en"
    zone: tzinfo = UTC

    def text(self, key: str, /, **fields: Any) -> str:
        """The sentence as plain text, for headings, labels, logs and JSON."""
        return plain(self.line(key, **fields))

    def line(self, key: str, /, **fields: Any) -> tuple[Span, ...]:
        """The sentence as spans: links, people and code among the fields stay what they are."""
        area, _, name = key.partition(".")
        pieces = entries(area)[name][self.code].split("`")
        filled = (list(self._fill(piece, fields)) for piece in pieces)
        return tuple(spans([Code(plain(p)) if odd % 2 else p for odd, p in enumerate(filled)]))

    def describe(self, phrase: Phrase) -> tuple[Span, ...]:
        return self.line(phrase.key, **phrase.fields)

    def day(self, when: float | date) -> str:
        """`Tue 3 Nov 2026` or `2026年11月3日(火)`."""
        day = when if isinstance(when, date) else self._local(when)
        weekday = self.text("time.weekdays").split()[day.weekday()]
        month = self.text("time.months").split()[day.month - 1]
        return self.text("time.day", weekday=weekday, day=day.day, month=month, year=str(day.year))

    def short_day(self, ts: float, weekday: bool = True) -> str:
        """For an axis: `3 Nov` or `11/3`, below its weekday."""
        day = self._local(ts)
        month = self.text("time.months").split()[day.month - 1].removesuffix("月")
        name = self.text("time.weekdays").split()[day.weekday()] + "\n" if weekday else ""
        return name + self.text("time.short_day", day=day.day, month=month)

    def clock(self, ts: float) -> str:
        return f"{self._local(ts):%H:%M}"

    def moment(self, ts: float) -> str:
        return self.text("time.moment", at=ts)

    def iso(self, ts: float) -> str:
        return self._local(ts).isoformat(timespec="seconds")

    def period(self, since: float, until: float) -> str:
        """A window whose end is exclusive, as whole days if it is made of them."""
        start, end = self._local(since), self._local(until)
        if start.time() == end.time() == time.min and start < end:
            first, last = self.day(start), self.day(end - timedelta(days=1))
            return first if first == last else self.text("time.period", since=first, until=last)
        ending = self.clock(until) if start.date() == end.date() else self.moment(until)
        return self.text("time.period", since=self.moment(since), until=ending)

    def ago(self, seconds: float) -> str:
        for unit, length in (("days", DAY), ("hours", HOUR), ("minutes", 60)):
            if seconds >= length:
                return self.text(f"time.{unit}_ago", count=int(seconds // length))
        return self.text("time.just_now")

    def _local(self, ts: float) -> datetime:
        return datetime.fromtimestamp(ts, self.zone)

    def _fill(self, template: str, fields: dict[str, Any]) -> Iterator[Line]:
        for literal, name, form, _ in Formatter().parse(template):
            yield literal
            if name:
                yield self._format(fields[name], form or "")

    def _format(self, value: Any, form: str) -> Line:
        if "|" in form:
            one, many = form.split("|")
            return f"{value:,} {one if value == 1 else many}"
        if form in ("day", "moment", "clock"):
            return getattr(self, form)(value)
        if form:
            return format(value, form)
        match value:
            case Phrase():
                return self.describe(value)
            case list():
                return joined((self._format(item, "") for item in value), self.text("common.comma"))
            case int():
                return f"{value:,}"
        return value if isinstance(value, Span | tuple) else str(value)
