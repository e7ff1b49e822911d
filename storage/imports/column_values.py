"""What the first values of a column show it to hold, whatever it is called."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from ...core.errors import UserError
from ..records import X
from . import table_cells, x
from .dates import AmbiguousDate, Dates

MIN_SAMPLE_ROWS = 3  # one or two posts may well be empty, or just a number

Values = Sequence[str]
"""The cells of one column in a table's first rows, without the missing ones."""

_NOT_PROSE = re.compile(r"[\d.,:/+\- ]+[kKM万]?|\[\]|(?i:true|false)")
_BYLINE = re.compile(r"[^\n]*\n@\w+\n·")  # a scraper's `Name`, `@handle`, `·` and date
_AT_HANDLE = re.compile(r"@[\w.@-]+")
_DATE_LIKE = re.compile(r"\d[-/.年 ]+\w+[-/.月, ]+\d")
# Words in the names of columns that are about something else than the row's own post.
_OTHER_SUBJECT = re.compile(
    "user|account|author|profile|join|birth|quot|repl|retweet|repost|parent|mention|conversation"
    "|media|expand|urls|collect|scrap|fetch|export|updat|edit|access|retriev|crawl"
    "|登録|取得|更新|引用|返信|宛",
    re.I,
)


def filled(sample: Sequence[Sequence[str]], place: int) -> Values:
    return [row[place] for row in sample if not table_cells.is_missing(row[place])]


def is_data_row(row: Sequence[str]) -> bool:
    """Whether a row is a post, and so cannot be a header or a title above one."""
    values = [cell.strip() for cell in row if cell.strip()]
    has_id = any(table_cells.post_link(value) or x.time_of(value) for value in values)
    dates = sum(map(_is_date, values))
    # A title may state a period, with two dates.
    return len(values) >= 3 and (has_id or dates == 1)


def best_place(field: str, named: Sequence[int], sample: Sequence[Sequence[str]]) -> int | None:
    """Of the columns that have one of a field's names, the first whose values suit the field."""
    suits = _SUITS.get(field)
    if suits is None or not named:
        return next(iter(named), None)
    values = {place: filled(sample, place) for place in named}
    enough = len(sample) >= MIN_SAMPLE_ROWS
    for place in named:
        if _mostly(suits, values[place]) or not (values[place] or enough):
            return place
    if field == "text" and enough:  # a column of counts or links is never the text
        named = [place for place in named if not values[place] or any(map(suits, values[place]))]
    return next(iter(named), None)  # a row's message can then name the odd value


def unnamed_places(
    header: Sequence[str],
    sample: Sequence[Sequence[str]],
    places: Mapping[str, int],
    overruled: Collection[str],
) -> dict[str, int]:
    """Places for the fields that no name gave, where just one free column has such values."""
    tests: dict[str, Callable[[str], object]] = {"url": table_cells.post_link}
    if places.keys().isdisjoint(("ts", "date", "time")):
        tests["ts"] = _is_date
    if places.keys().isdisjoint(("user", "user_id")):
        tests["user"] = _AT_HANDLE.fullmatch
    # Under an unknown name, prose may be a profile or a quotation, and a long number an account.
    if all(name.isdecimal() for name in header):
        tests |= {"id": x.time_of, "text": _is_sentence}
    found: dict[str, int] = {}
    for field, suits in tests.items():
        if field in places or field in overruled:
            continue
        taken = {*places.values(), *found.values()}
        suited = [
            place
            for place, name in enumerate(header)
            if place not in taken and not _OTHER_SUBJECT.search(name)
            if _mostly(suits, filled(sample, place))
        ]
        if len(suited) == 1:
            found[field] = suited[0]
    return found


def are_snowflakes(ids: Values) -> bool:
    return _mostly(lambda id: x.time_of(table_cells.plain_id(id)), ids)


def are_x_links(urls: Values) -> bool:
    return _mostly(lambda url: (link := table_cells.post_link(url)) and link.network == X, urls)


def are_exact(ids: Values) -> bool:
    """A spreadsheet rounds a whole column, so long ids that do not end in zeros vouch for all."""
    long_ids = [id for id in map(table_cells.plain_id, ids) if x.time_of(id)]
    return 0 < len(long_ids) <= 2 * sum(not id.endswith("00") for id in long_ids)


def _mostly(suits: Callable[[str], object], values: Values) -> bool:
    return 2 * sum(bool(suits(value)) for value in values) > len(values)


def _is_text(value: str) -> bool:
    return not (_NOT_PROSE.fullmatch(value) or _BYLINE.match(value) or _is_link(value))


def _is_link(value: str) -> bool:
    return " " not in value and table_cells.post_link(value) is not None


def _is_sentence(value: str) -> bool:
    return _is_text(value) and (" " in value or not value.isascii()) and not _is_date(value)


def _is_date(value: str) -> bool:
    """A written date. A bare number could be a time, but also an id or a count."""
    return _DATE_LIKE.search(value[:40]) is not None and _is_time(value)


def _is_time(value: str) -> bool:
    try:
        Dates().parse(value)
    except UserError as problem:
        return isinstance(problem, AmbiguousDate) or problem.key == "imports.bad_zone"
    return True


_SUITS: dict[str, Callable[[str], object]] = {
    "text": _is_text,
    "ts": _is_time,
    "url": table_cells.post_link,
    "user": _AT_HANDLE.fullmatch,
}
