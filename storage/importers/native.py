"""The native form: what `tagyose export` writes, and the simplest thing for a script to write."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from ...core.problems import Problem
from ..posts import derived_id
from ..records import FILE, Channel, Record
from .cells import listed_tags
from .items import Options


def is_row(value: Mapping[str, Any]) -> bool:
    # A lone Slack message has these keys too, but does not say whether its channel was public.
    return "ts" in value and "text" in value and "user" in value and value.get("type") != "message"


def read_row(row: Mapping[str, Any], options: Options | None = None) -> Record:
    """Ids, users and texts are taken exactly as they are."""
    options = options or Options()
    user, text = _name(row["user"]) or options.user or "", row["text"] or ""
    if not user:
        raise Problem("importing.no_author")
    ts = options.dates.parse(row["ts"])
    channels = tuple(Channel(**channel) for channel in row.get("channels") or ())
    channel = row.get("channel_id")
    if name := _name(row.get("channel")):
        own = Channel(channel, name) if channel else Channel.named(name)
        channel, channels = own.id, (own, *channels)
    return Record(
        network=row.get("network") or options.network or FILE,
        id=_name(row.get("id")) or derived_id(user, ts, text),
        user=user,
        ts=ts,
        text=text,
        name=row.get("name") or None,
        tags=listed_tags(row["tags"]) if "tags" in row else (),
        channel=channel or None,
        url=row.get("url") or None,
        thread=_name(row.get("thread")) or None,
        version=row.get("version") or 0,
        channels=channels,
    )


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
        "version": record.version,
        "channel_id": record.channel,
        "channels": [asdict(channel) for channel in record.channels],
    }
    return row | {field: value for field, value in optional.items() if value}


def _name(value: Any) -> str:
    if isinstance(value, dict | list):
        raise TypeError(value)
    return "" if value is None else str(value).strip()
