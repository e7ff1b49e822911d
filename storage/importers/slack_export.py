"""A Slack export. Only public channels are read."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic_core import from_json

from ...core.problems import Problem
from ...core.tags import fold
from ..records import SLACK, UNLISTED, Channel, Deletion, Record, Skip
from ..sources import LONGEST_LINE, Folder, Source
from .items import ChannelList, Fault, Item, Layout, Options, attempt
from .json_values import Json, Value
from .slack_messages import display_name, message_id, read_message

_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")  # the other files are canvases and lists
_PRIVATE_INDEXES = ("groups.json", "dms.json", "mpims.json")
_PRIVATE_SIGNS = re.compile(r"^(mpdm-|[DG][A-Z0-9]{8,} )| group_|convert_to_private")
_NOT_PUBLIC = ("is_private", "is_group", "is_im", "is_mpim")


def is_export(folder: Folder) -> bool:
    return isinstance(folder.get("channels.json"), Source)


def read_export(name: str, folder: Folder, options: Options) -> Iterator[Item]:
    yield Layout(name, "slack")
    members = _Members.listed(_index(folder, "users.json") or _index(folder, "org_users.json"))
    public: dict[str, Channel] = {}
    for entry in _index(folder, "channels.json"):
        if not any(map(entry.get, _NOT_PUBLIC)) and entry.get("name"):
            archived, general = bool(entry.get("is_archived")), bool(entry.get("is_general"))
            channel = Channel(str(entry["id"]), str(entry["name"]), members.team, archived, general)
            public[fold(channel.name)] = channel
    channels = ChannelList(tuple(public.values()))
    yield channels

    newest = 0.0
    for title, days in folder.items():
        if isinstance(days, Source) or title.startswith(("FC:", "FC_", "__MACOSX")):
            continue
        files = [
            source
            for day, source in sorted(days.items())
            if isinstance(source, Source) and _DAY_FILE.fullmatch(day)
        ]
        channel = public.get(fold(title))
        if not channel and _was_public(title, files, folder):
            channel = Channel(UNLISTED + fold(title), title, members.team, archived=True)
            yield ChannelList((channel,))
        for source in files:
            for item in _read_day(source, channel, members, options):
                newest = max(newest, item.ts) if isinstance(item, Record) else newest
                yield item
    yield replace(channels, as_of=newest)


def _was_public(title: str, files: list[Source], export: Folder) -> bool:
    """Whether a folder that the index lacks is a public channel that has been closed since.

    People unpack each new export over the last, so old folders outlive their index. An export that
    has no index of private conversations holds none. Even so, it takes a channel's own notices.
    """
    listed = {fold(str(entry.get("name"))) for entry in _index(export, "channels.json")}
    if any(index in export for index in _PRIVATE_INDEXES) or fold(title) in listed:
        return False
    rows = (row for source in files for row in _whole(source) if isinstance(row, dict))
    notices = " ".join({str(row.get("subtype")) for row in rows})
    return "channel_" in notices and not _PRIVATE_SIGNS.search(f"{title} {notices}")


@dataclass(frozen=True)
class _Members:
    names: Mapping[str, str | None]
    bots: frozenset[str]
    team: str | None

    @classmethod
    def listed(cls, users: list[dict[str, Any]]) -> "_Members":
        teams = Counter(str(user["team_id"]) for user in users if user.get("team_id"))
        return cls(
            {u["id"]: display_name(u.get("profile") or {}) or display_name(u) for u in users},
            frozenset(user["id"] for user in users if user.get("is_bot")),
            teams.most_common(1)[0][0] if teams else None,
        )


def _read_day(
    source: Source, channel: Channel | None, members: _Members, options: Options
) -> Iterator[Item]:
    def read(message: Any) -> Item:
        if isinstance(message, Problem):
            raise message
        return _read_row(message, channel.id, members, options) if channel else Skip.PRIVATE

    # An export is thousands of small files. Reading each whole is several times faster, and
    # only a fault needs the line numbers that streaming gives.
    try:
        items = [attempt(source.name, None, read, message) for message in _whole(source)]
        if any(isinstance(item, Fault) for item in items):
            items = [attempt(source.name, line, read, row) for line, row in _streamed(source)]
    except Problem as problem:
        items = [Fault(source.name, None, problem)]
    yield from items


def _read_row(row: Mapping[str, Any], channel: str, members: _Members, options: Options) -> Item:
    version = 0.0
    if row.get("subtype") == "message_changed":
        version = float(row["ts"])
        row = row.get("message") or {**row, "subtype": None, "ts": row["original_ts"]}
    if row.get("subtype") in ("message_deleted", "tombstone"):
        ts = row.get("original_ts") or row.get("deleted_ts") or row["ts"]
        return Deletion(SLACK, message_id(channel, ts))
    user = row.get("user", "")
    post = read_message(row, channel, name=members.names.get(user), version=version)
    if isinstance(post, Record):
        options.dates.parse(post.ts)  # refuses the future
        return Skip.BOT if user in members.bots else post
    return post


def _index(folder: Folder, name: str) -> list[dict[str, Any]]:
    source = folder.get(name)
    entries = _whole(source) if isinstance(source, Source) else []
    for entry in entries:
        if not (isinstance(entry, dict) and isinstance(entry.get("id"), str)):
            problem = (
                entry if isinstance(entry, Problem) else Problem("importing.no_field", field="id")
            )
            raise Problem("files.at_file", file=name, problem=problem)
    return entries


def _whole(source: Source) -> list[Any]:
    with source.binary() as file:
        content = file.read(LONGEST_LINE)
    try:
        rows = from_json(content)
    except ValueError:
        return [row for _, row in _streamed(source)]
    return rows if isinstance(rows, list) else [rows]


def _streamed(source: Source) -> Iterator[Value]:
    return Json(source, by_line=False).values()
