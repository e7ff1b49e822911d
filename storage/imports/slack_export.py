"""A Slack export. Only the channels that it lists as public are read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ...core.errors import UserError
from ...core.text.tags import tag_key
from ..files.input_file import Folder, InputFile
from ..posts.visibility import ExportListing
from ..records import SLACK, UNLISTED, Channel, Deletion, Record, Skip
from .slack_index import INDEX_FILES, Index, read_index, rows, validated, whole_list
from .slack_messages import Message, Timestamp, message_id, read_message
from .types import ChannelList, Item, Layout, Options, RowError, UnlistedFolder, attempt

_JSON_FILE = re.compile(r"([^.].*?)\.(?:nd)?jsonl?(?:\.gz)?", re.IGNORECASE)
_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")
_NOT_CHANNELS = ("FC:", "FC_", "__", ".")  # comments on canvases, uploads, and the system's own
_PRIVATE_NAME = re.compile(r"mpdm-.*|[DG][A-Z0-9]{8,}")
_PRIVATE_NOTICE = re.compile(r"group_.*|.*convert_to_private")
_WORKSPACES = "teams"  # in an Enterprise Grid export, it holds an export of each workspace
_MADE_BY_SLACK = "integration_logs.json"  # other tools may export only some of the channels
_ROWS_SNIFFED = 10  # to tell a file of messages from one of canvases or lists


class _Row(Message):
    """An export that keeps the history of edits has rows that change an earlier message."""

    message: Message | None = None
    original_ts: Timestamp | None = None
    deleted_ts: Timestamp | None = None


def is_export(folder: Folder) -> bool:
    return any(
        isinstance(folder.get(name), InputFile) for name in ("channels.json", "org_users.json")
    )


def read_export(
    name: str, folder: Folder, options: Options, organisation: Index | None = None
) -> Iterator[Item]:
    yield Layout(name, "slack")
    index = read_index(folder, organisation)
    yield from _WorkspaceReader(index, options).read(name, folder)
    workspaces = folder.get(_WORKSPACES)
    for title, workspace in workspaces.items() if isinstance(workspaces, dict) else ():
        if isinstance(workspace, dict) and is_export(workspace):
            yield from read_export(f"{name}/{_WORKSPACES}/{title}", workspace, options, index)


class _WorkspaceReader:
    """Reads the conversations of one index, noting the time of the newest row in `as_of`."""

    def __init__(self, index: Index, options: Options) -> None:
        self.index, self.options = index, options
        self.as_of = 0.0

    def read(self, name: str, folder: Folder) -> Iterator[Item]:
        index, include_unlisted = self.index, self.options.include_unlisted
        public = {tag_key(each): c for c in index.public for each in (c.id, c.name)}
        private = {tag_key(each) for c in index.private for each in (c.id, c.name) if each}
        unlisted: list[tuple[str, list[InputFile]]] = []
        yield ChannelList(index.public)
        for title, files in _conversations(folder):
            channel = None if tag_key(title) in private else public.get(tag_key(title))
            if not files:
                if channel and _in_another_format(folder[title]):
                    yield RowError(f"{name}/{title}", None, UserError("imports.no_slack_messages"))
            elif channel:
                yield from self._items(files, channel.id)
            elif tag_key(title) in private or self._looks_private(title, files):
                private.add(tag_key(title))
                yield from (Skip.PRIVATE for _ in self._items(files, UNLISTED))
            else:
                unlisted.append((title, files))

        included: list[str] = []
        for title, files in unlisted:
            if include_unlisted:
                yield from self._include(title, files, included)
            else:
                yield UnlistedFolder(title, sum(1 for _ in self._posts(files, UNLISTED)))
        yield ExportListing(
            team=index.team,
            as_of=self.as_of,
            public=index.public,
            private_ids=frozenset(each.id for each in index.private),
            private_tags=frozenset(private),
            unlisted_tags=frozenset(() if include_unlisted else (tag_key(t) for t, _ in unlisted)),
            included_ids=frozenset(included),
            complete=_MADE_BY_SLACK in folder and not include_unlisted,
        )

    def _include(self, title: str, files: list[InputFile], included: list[str]) -> Iterator[Item]:
        """Read a folder that the index lacks, and add its channel's id to `included`.

        People unpack each export over the last, so it may be a stored channel under an old name.
        """
        yield ChannelList(())  # has the posts read so far stored, so that they can be looked up
        own = Channel(UNLISTED + tag_key(title), title, self.index.team, archived=True)
        channel = self.options.channel_holding(self._posts(files, own.id))
        if channel is None:
            yield ChannelList((own,))
        included.append(channel or own.id)
        yield from self._items(files, channel or own.id)

    def _looks_private(self, title: str, files: list[InputFile]) -> bool:
        return bool(_PRIVATE_NAME.fullmatch(title)) or any(
            _PRIVATE_NOTICE.fullmatch(row.subtype or "")
            for source in files
            for row in _valid_rows(source)
        )

    def _posts(self, files: list[InputFile], channel: str) -> Iterator[Record]:
        return (item for item in self._items(files, channel) if isinstance(item, Record))

    def _items(self, files: list[InputFile], channel: str) -> Iterator[Item]:
        for source in files:
            try:
                yield from self._file_items(source, channel)
            except UserError as problem:
                yield RowError(source.name, None, problem)

    def _file_items(self, source: InputFile, channel: str) -> Iterator[Item]:
        if (whole := whole_list(source, _Row)) is not None:
            items = [attempt(source.name, None, self._item, row, channel) for row in whole]
            if not any(isinstance(item, RowError) for item in items):
                yield from items
                return
        for line, row in rows(source, "messages"):
            yield attempt(source.name, line, lambda r: self._item(validated(_Row, r), channel), row)

    def _item(self, row: _Row, channel: str) -> Item:
        ts = float(row.ts)
        if self.as_of < ts <= self.options.dates.now:
            self.as_of = ts
        message: Message = row
        version = 0.0
        if row.subtype == "message_changed":
            if not (row.message or row.original_ts):
                raise UserError("imports.no_field", field="original_ts")
            message = row.message or row.model_copy(update={"subtype": None, "ts": row.original_ts})
            version = ts
        if message.subtype in ("message_deleted", "tombstone"):
            deleted = row.original_ts or row.deleted_ts or message.ts
            return Deletion(SLACK, message_id(channel, deleted))
        name = self.index.name_of(message.author_and_text()[0])
        post = read_message(message, channel, name=name, version=version)
        if isinstance(post, Record):
            self.options.dates.parse(post.ts)  # refuses the future
            return Skip.BOT if self.index.is_bot(post.user) else post
        return post


def _conversations(export: Folder) -> Iterator[tuple[str, list[InputFile]]]:
    """Each conversation's name or id, with its files of messages.

    Slack writes a folder with a file for each day. Other tools name the files otherwise, or
    write one file in place of the folder.
    """
    for title, entry in export.items():
        if title.startswith(_NOT_CHANNELS) or title in INDEX_FILES:
            continue
        if isinstance(entry, dict):
            yield title, _message_files(entry)
        elif (named := _JSON_FILE.fullmatch(title)) and _holds_messages(entry):
            yield named[1], [entry]


def _in_another_format(folder: InputFile | Folder) -> bool:
    """Whether a folder has files, but none of JSON. Slack can also export as plain text."""
    entries = folder.items() if isinstance(folder, dict) else ()
    names = [name for name, entry in entries if isinstance(entry, InputFile) and name[0] != "."]
    return bool(names) and not any(map(_JSON_FILE.fullmatch, names))


def _message_files(folder: Folder) -> list[InputFile]:
    files = []
    for name, entry in sorted(folder.items()):
        if isinstance(entry, dict):
            # Folders of years or months. Any other holds uploads, which are nobody's messages.
            files += _message_files(entry) if name.replace("-", "").isdecimal() else []
        elif _DAY_FILE.fullmatch(name) or (_JSON_FILE.fullmatch(name) and _holds_messages(entry)):
            files.append(entry)
    return files


def _holds_messages(source: InputFile) -> bool:
    """A file that cannot be read counts, so that its fault is reported."""
    try:
        first = [row for _, row in islice(rows(source, "messages"), _ROWS_SNIFFED)]
    except UserError:
        return True
    return any(
        isinstance(row, UserError) or (isinstance(row, dict) and "ts" in row) for row in first
    )


def _valid_rows(source: InputFile) -> Iterator[_Row]:
    """The rows that can be read. Whoever goes on to import the file reports the others."""
    with suppress(UserError):
        if (whole := whole_list(source, _Row)) is not None:
            yield from whole
            return
        for _, row in rows(source, "messages"):
            with suppress(UserError):
                yield validated(_Row, row)
