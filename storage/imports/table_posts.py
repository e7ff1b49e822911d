"""Posts from the rows of any table, and from flat JSON objects, which are rows with keys."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from ...core.corpus import DAY
from ...core.errors import UserError
from ..files.input_file import InputFile
from ..files.spreadsheets import Row, first_rows, tables
from ..posts.writer import derived_id
from ..records import FILE, Channel, Record, Skip, X
from . import column_values, table_cells, x
from .dates import MAX_CLOCK_SKEW, ORDERS, AmbiguousDate, has_clock, zone_named
from .payloads import count_of, id_of, titles_of
from .table_columns import AUTHORS, Columns, header_score
from .types import Item, Layout, Options, RowError, attempt

SAMPLE_ROWS = 100  # whose values help to choose the columns
SAME_POST_SECONDS = 2 * DAY  # a stated time may lack its clock, or be in another zone

_YES = {"true", "yes"}
_REPOST = _YES | {"retweet", "retweeted", "repost", "rt", "リツイート", "リポスト"}
_PUBLIC = {
    "public",
    "everyone",
    "公開",
    "全体公開",
    "パブリック",
}  # any other visibility is private


def read_tables(source: InputFile, options: Options) -> Iterator[Item]:
    """A workbook's other sheets may hold notes and totals, so one table of posts is enough."""
    refusals: list[RowError] = []
    found = False
    for table in tables(
        source, lambda row: header_score(row, options.columns), column_values.is_data_row
    ):
        head = first_rows(table.rows, SAMPLE_ROWS, _length)
        sample = [[cell.strip() for cell in row] for _, row in head if isinstance(row, list)]
        columns = Columns.of(table.header, options.columns, sample)
        try:
            columns.check(options.columns)
        except UserError as problem:
            refusals.append(RowError(table.name, None, problem))
            continue
        found = True
        if not options.user and columns.places.keys().isdisjoint(AUTHORS):
            raise UserError("imports.no_author")
        yield Layout(table.name, "table", columns.names())
        escaped = _escapes_newlines(columns, sample)
        for line, row in chain(head, table.rows):
            if line <= source.lines_read:
                continue
            if isinstance(row, UserError):
                yield RowError(table.name, line, row)
            else:
                yield attempt(table.name, line, read_row, row, columns, options, escaped)
    if not found:
        yield from refusals[:1]


def flattened(value: Mapping[str, Any]) -> dict[str, Any]:
    """An object as a row, in which `{"user": {"name": ...}}` is the column `user.name`."""
    row: dict[str, Any] = {}
    for key, part in value.items():
        if isinstance(part, dict):
            row |= {f"{key}.{name}": v for name, v in part.items() if not isinstance(v, dict)}
        else:
            row[key] = part
    return row


def read_row(
    values: Sequence[Any], columns: Columns, options: Options, escaped_newlines: bool = False
) -> Record | Skip:
    """`values` are the row's cells, in the order of the header."""
    row = {field: table_cells.cell_text(values[place]) for field, place in columns.places.items()}
    text = row.pop("text")
    if columns.short_text is not None and table_cells.is_missing(text):
        text = table_cells.cell_text(values[columns.short_text])
    text = table_cells.plain_text(text, escaped_newlines)
    row = {field: cell for field, cell in row.items() if not table_cells.is_missing(cell)}
    tags = table_cells.listed_tags(values[columns.places["tags"]]) if "tags" in row else ()
    if reason := _skip_reason(row, text, columns):
        return reason
    if not text and not tags:
        return Skip.EMPTY

    id = table_cells.plain_id(row.get("id", ""))
    rounded = table_cells.is_rounded(id) and not (columns.has_exact_ids and id.isdigit())
    link = _own_link(row.get("url", ""), id, rounded)
    network = options.network or table_cells.network_named(row.get("network", ""))
    network = network or (link.network if link else _network_of(id, row, columns, options))
    id = (link and link.id) or id
    ts = _time_from_id(id, options) if network == X else None
    ts = ts or _stated_time(row, columns, options)
    if not (link and link.id) and (rounded or (link and link.network != X)):
        id = ""
    user = _user(row, link, options)
    text = x.unescaped(text) if network == X else text
    channel = Channel.named(row["channel"]) if "channel" in row else None
    return Record(
        network=network,
        id=id or derived_id(user, ts, text),
        user=user,
        name=row.get("name"),
        ts=ts,
        text=text,
        tags=tags,
        url=row.get("url") or (x.post_url(id, user) if network == X and id else None),
        channel=channel and channel.id,
        channels=(channel,) if channel else (),
        thread=_thread(row["thread"], id, columns) if "thread" in row else None,
        reactions=count_of(row["reactions"]) if "reactions" in row else 0,
        link_titles=titles_of(row["link_title"]) if "link_title" in row else (),
    )


def _thread(cell: str, id: str, columns: Columns) -> str | None:
    """None for a post that begins its conversation, or if the cell holds no whole id."""
    thread = table_cells.plain_id(cell)
    exact = not table_cells.is_rounded(thread) or (columns.has_exact_ids and thread.isdigit())
    return id_of(thread) if exact and thread != id and re.search(r"\d", thread) else None


def _length(row: Row) -> int:
    return sum(map(len, row[1])) if isinstance(row[1], list) else 0


def _escapes_newlines(columns: Columns, sample: Sequence[Sequence[str]]) -> bool:
    """Whether the table writes a line break as a backslash and an n, as twarc-csv does."""
    texts = column_values.filled(sample, columns.places["text"])
    is_twarc = any(name.startswith("referenced_tweets.") for name in columns.header)
    has_breaks = any("\n" in text for text in texts)
    return not has_breaks and (is_twarc or any(map(table_cells.has_escaped_newline, texts)))


def _skip_reason(row: Mapping[str, str], text: str, columns: Columns) -> Skip | None:
    flag = row.get("repost", "").lower()
    # Under `retweet` a 1 may be a count; under `is_retweet` it cannot.
    flagged = flag == "1" and columns.names()["repost"].lower().startswith("is")
    if flagged or flag in _REPOST or row.get("repost_of", "0") != "0" or x.is_repost(text):
        return Skip.REPOST
    if "visibility" in columns.places and row.get("visibility", "").lower() not in _PUBLIC:
        return Skip.PRIVATE
    if row.get("private", "").lower() in {*_YES, "1"}:
        return Skip.PRIVATE
    return Skip.BOT if row.get("bot", "").lower() in {*_YES, "1"} else None


def _stated_time(row: Mapping[str, str], columns: Columns, options: Options) -> float:
    zone = zone_named(row["zone"]) if "zone" in row else columns.zone
    day, clock = row.get("date", ""), row.get("time", "")
    apart = day if has_clock(day) else clock if len(re.findall(r"\d+", clock)) > 4 else ""
    apart = apart or f"{day} {clock}".strip()
    if "ts" not in row and not apart:
        raise UserError("imports.no_field", field="ts")
    try:
        return options.dates.parse(row.get("ts") or apart, zone)
    except UserError as problem:
        # Beside `date` and `time`, twint names the zone in the language of its computer.
        if isinstance(problem, AmbiguousDate) or not ("ts" in row and day and clock):
            raise
        return options.dates.parse(apart, zone)


def _time_from_id(id: str, options: Options) -> float | None:
    """An X id holds its time exactly, where a table may give a day alone or omit the zone."""
    ts = x.time_of(id)
    return ts if ts and ts <= options.dates.now + MAX_CLOCK_SKEW else None


def _own_link(url: str, id: str, rounded: bool) -> table_cells.PostLink | None:
    """What the row's link tells, unless it leads to some other post than the row's own."""
    link = table_cells.post_link(id) or table_cells.post_link(url)
    comparable = id.isdigit() and len(id) > 9 and not rounded
    if link and link.network == X and comparable and id[:14] != (link.id or "")[:14]:
        return None
    return link


def _network_of(id: str, row: Mapping[str, str], columns: Columns, options: Options) -> str:
    """X, if the id's column is named for it or the id holds about the time that the row states."""
    # Rows that were merely numbered must not be taken for X's first posts.
    if columns.has_x_ids and (table_cells.is_rounded(id) or (id.isdigit() and len(id) > 7)):
        return X
    if (issued := x.time_of(id)) is None:
        return FILE
    for order in ORDERS:  # the id also settles a date that could be read in two ways
        any_time = replace(options, dates=replace(options.dates, order=order, now=math.inf))
        with suppress(UserError):
            if abs(_stated_time(row, columns, any_time) - issued) < SAME_POST_SECONDS:
                return X
    return FILE


def _user(row: Mapping[str, str], link: table_cells.PostLink | None, options: Options) -> str:
    # A column called `user name` may hold a display name; the link always holds the handle.
    linked = link.user if link and "user" not in options.columns else None
    given = row.get("user", "").lstrip("@＠")
    # A Mastodon handle's domain need not be the host of its server.
    is_whole_handle = "@" in given and " " not in given
    if linked and linked.lower() != given.lower() and not (is_whole_handle and "@" in linked):
        return linked
    user = given or table_cells.plain_id(row.get("user_id", "")).lstrip("@＠")
    if "+" in user and table_cells.is_rounded(user):
        raise UserError("imports.rounded_author", value=user)
    if user := user or options.user or row.get("name"):
        return user
    raise UserError("imports.no_author")
