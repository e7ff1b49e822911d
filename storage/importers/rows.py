"""Posts from the rows of any table, and from flat JSON objects, which are rows with keys."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...core.problems import Problem
from ..posts import derived_id
from ..records import FILE, Channel, Record, Skip, X
from ..sources import Source
from ..tables import tables
from . import cells, x
from .columns import Columns
from .dates import AmbiguousDate, has_clock, zone_named
from .items import Fault, Item, Layout, Options, attempt

_YES = {"true", "yes"}
_REPOST = _YES | {"retweet", "retweeted", "repost", "rt", "リツイート", "リポスト"}
_NOT_PUBLIC = {"private", "direct", "unlisted", "protected", "followers", "非公開", "未収載"}
_X_IDS = re.compile(r"tweet|ツイート|ポスト", re.I)  # in the name of the id column
_AUTHORS = ("user", "user_id", "name", "url")


def read_tables(source: Source, options: Options) -> Iterator[Item]:
    """A workbook's other sheets may hold notes and totals, so one table of posts is enough."""
    refusals: list[Fault] = []
    found = False
    for table in tables(source, lambda row: len(Columns.of(row, options.columns).places)):
        columns = Columns.of(table.header, options.columns)
        try:
            columns.check(options.columns)
        except Problem as problem:
            refusals.append(Fault(table.name, None, problem))
            continue
        found = True
        if not options.user and columns.places.keys().isdisjoint(_AUTHORS):
            raise Problem("importing.no_author")
        yield Layout(table.name, "table", columns.names())
        for line, row in table.rows:
            if isinstance(row, Problem):
                yield Fault(table.name, line, row)
            else:
                yield attempt(table.name, line, read_row, row, columns, options)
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


def read_row(values: Sequence[Any], columns: Columns, options: Options) -> Record | Skip:
    row = {field: _text(values[place]) for field, place in columns.places.items()}
    text = row.pop("text")
    row = {field: cell for field, cell in row.items() if not cells.blank(cell)}
    tags = cells.listed_tags(values[columns.places["tags"]]) if "tags" in row else ()
    if reason := _skipped(row, text, columns):
        return reason
    if not text and not tags:
        return Skip.EMPTY

    ts = _time(row, columns, options)
    id = cells.plain_id(row.get("id", ""))
    address = _address(row.get("url", ""), id)
    named = options.network or cells.network_named(row.get("network", ""))
    network = named or (address.network if address else _network_of(id, ts, columns))
    user = _user(row, address, options)
    if network == X:
        text = x.unescaped(text)
    if address and address.id:
        id = address.id
    elif cells.is_rounded(id) or (address and address.network != X):
        id = ""
    channel = Channel.named(row["channel"]) if "channel" in row else None
    return Record(
        network=network,
        id=id or derived_id(user, ts, text),
        user=user,
        name=row.get("name"),
        ts=ts,
        text=text,
        tags=tags,
        url=row.get("url") or (x.address(id, user) if network == X and id else None),
        channel=channel and channel.id,
        channels=(channel,) if channel else (),
    )


def _text(value: Any) -> str:
    return "" if value is None or value != value else str(value).strip()  # NaN is not itself


def _skipped(row: Mapping[str, str], text: str, columns: Columns) -> Skip | None:
    flag = row.get("repost", "").lower()
    # Under `retweet` a 1 may be a count; under `is_retweet` it cannot.
    flagged = flag == "1" and columns.names()["repost"].lower().startswith("is")
    if flagged or flag in _REPOST or row.get("repost_of", "0") != "0" or x.is_repost(text):
        return Skip.REPOST
    if row.get("visibility", "").lower() in _NOT_PUBLIC:
        return Skip.PRIVATE
    return Skip.BOT if row.get("bot", "").lower() in {*_YES, "1"} else None


def _time(row: Mapping[str, str], columns: Columns, options: Options) -> float:
    zone = zone_named(row["zone"]) if "zone" in row else columns.zone
    day, clock = row.get("date", ""), row.get("time", "")
    apart = day if has_clock(day) else clock if len(re.findall(r"\d+", clock)) > 4 else ""
    apart = apart or f"{day} {clock}".strip()
    if "ts" not in row and not apart:
        raise Problem("importing.no_field", field="ts")
    try:
        return options.dates.parse(row.get("ts") or apart, zone)
    except Problem as problem:
        # Beside `date` and `time`, twint names the zone in the language of its computer.
        if isinstance(problem, AmbiguousDate) or not ("ts" in row and day and clock):
            raise
        return options.dates.parse(apart, zone)


def _address(url: str, id: str) -> cells.Address | None:
    """What the row's link tells, unless it leads to some other post than the row's own."""
    address = cells.post_address(id) or cells.post_address(url)
    comparable = id.isdigit() and len(id) > 9 and not cells.is_rounded(id)
    if address and address.network == X and comparable and id[:14] != (address.id or "")[:14]:
        return None
    return address


def _network_of(id: str, ts: float, columns: Columns) -> str:
    place = columns.places.get("id")
    named = place is not None and _X_IDS.search(columns.header[place])
    # Rows that were merely numbered must not be taken for X's first posts.
    plausible = cells.is_rounded(id) or (id.isdigit() and len(id) > 7)
    return X if (named and plausible) or x.issued_near(id, ts) else FILE


def _user(row: Mapping[str, str], address: cells.Address | None, options: Options) -> str:
    # A column called `user name` may hold a display name; the link always holds the handle.
    linked = address.user if address and "user" not in options.columns else None
    given = row.get("user", "").lstrip("@＠")
    if linked and linked.lower() != given.lower():
        return linked
    user = given or cells.plain_id(row.get("user_id", "")).lstrip("@＠")
    if "+" in user and cells.is_rounded(user):
        raise Problem("importing.rounded_author", value=user)
    if user := user or options.user or row.get("name"):
        return user
    raise Problem("importing.no_author")
