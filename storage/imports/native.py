"""The native form: what `tagyose export` writes, and the simplest thing for a script to write."""

from datetime import UTC, datetime
from typing import Any, Required

from pydantic import ConfigDict, TypeAdapter, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from ...core.errors import UserError
from ..posts.writer import derived_id
from ..records import FILE, Channel, Record
from .payloads import Payload, Time, count_of, titles_of
from .table_cells import listed_tags
from .types import Options


@with_config(ConfigDict(coerce_numbers_to_str=True))
class _Row(TypedDict, total=False):
    """A TypedDict, which validates faster than a model: millions of posts come this way."""

    user: Required[str | None]
    ts: Required[Time]
    text: Required[str | None]
    id: str | None
    tags: Any
    name: str | None
    network: str | None
    url: str | None
    thread: str | None
    version: float | None
    channel: str | None
    channel_id: str | None
    channels: tuple[Channel, ...] | None
    reactions: Any
    link_titles: Any


_CHANNEL_FIELDS = ("id", "name", "team", "archived", "general")  # repeated with every post
_validate = TypeAdapter(_Row).validator.validate_python
_record = TypeAdapter(Record).validator.validate_python  # twice as fast as calling `Record`


def is_row(value: Payload) -> bool:
    if not ("ts" in value and "text" in value and "user" in value):
        return False
    # A lone Slack message has these keys too, but does not say whether its channel was public.
    # A row with a visibility is some collector's, and is read as a table's.
    return value.get("type") != "message" and "visibility" not in value


def read_row(payload: Payload, options: Options | None = None) -> Record:
    """Ids, users and texts are taken exactly as they are."""
    row, options = _validate(payload), options or Options()
    user, text = _stripped(row["user"]) or options.user, row["text"] or ""
    if not user:
        raise UserError("imports.no_author")
    ts = options.dates.parse(row["ts"])
    channels = row.get("channels") or ()
    channel = row.get("channel_id")
    if name := _stripped(row.get("channel")):
        own = Channel(id=channel, name=name) if channel else Channel.named(name)
        channel, channels = own.id, (own, *channels)
    fields = {
        "network": row.get("network") or options.network or FILE,
        "id": _stripped(row.get("id")) or derived_id(user, ts, text),
        "user": user,
        "ts": ts,
        "text": text,
        "name": row.get("name") or None,
        "tags": listed_tags(row["tags"]) if "tags" in row else (),
        "channel": channel or None,
        "url": row.get("url") or None,
        "thread": _stripped(row.get("thread")) or None,
        "version": row.get("version") or 0,
        "channels": channels,
        "reactions": count_of(row["reactions"]) if "reactions" in row else 0,
        "link_titles": titles_of(row["link_titles"]) if "link_titles" in row else (),
    }
    return _record(fields)


def write_row(record: Record) -> dict[str, Any]:
    """The row from which `read_row` gives the record back."""
    names = {channel.id: channel.name for channel in record.channels}
    row = {
        "id": record.id,
        "user": record.user,
        "ts": datetime.fromtimestamp(record.ts, UTC).isoformat(),
        "text": record.text,
        "tags": record.tags,
    }
    optional = {
        "channel": names.get(record.channel or ""),
        "network": record.network,
        "name": record.name,
        "url": record.url,
        "thread": record.thread,
        "reactions": record.reactions,
        "link_titles": record.link_titles,
        "version": record.version,
        "channel_id": record.channel,
        "channels": [
            {field: getattr(c, field) for field in _CHANNEL_FIELDS} for c in record.channels
        ],
    }
    return row | {field: value for field, value in optional.items() if value}


def _stripped(value: str | None) -> str:
    return value.strip() if value else ""
