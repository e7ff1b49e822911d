"""Posts from JSON. Each object is told by its shape, so one file may mix formats."""

from collections import OrderedDict, deque
from collections.abc import Iterator, Mapping
from typing import Any

from ...core.errors import UserError
from ..files.json_stream import POST_LISTS, Json
from . import bluesky, mastodon, misskey, native, table_posts, x
from .payloads import id_of
from .table_cells import cell_text
from .table_columns import Columns
from .types import FileProblem, Item, Layout, Options, RowError, attempt

MAX_CACHED_SHAPES = 256  # a file seldom has more than a few
MAX_REMEMBERED_STATUSES = 10_000  # a reply is seldom further than this from what it answers
MAX_WAITING_REPLIES = 1_000


def read_json(json: Json, options: Options, archive: x.Archive | None = None) -> Iterator[Item]:
    reader = _Reader(json.source.name, options, archive)
    for line, value in json.values():
        if isinstance(value, UserError):
            yield RowError(reader.file, line, value)
        else:
            yield from reader.read(line, value, {})
    yield from reader.release(len(reader.waiting))


class _Reader:
    def __init__(self, file: str, options: Options, archive: x.Archive | None) -> None:
        self.file = file
        self.options = options
        self.archive = archive
        self.layout: Layout | None = None
        self.columns: dict[tuple[str, ...], Columns] = {}  # by the keys of a flat object
        # Mastodon lists the newest first, so a reply waits for the status that it answers.
        self.uris: OrderedDict[str, str] = OrderedDict()
        self.waiting: deque[tuple[int, dict[str, Any]]] = deque()

    def read(self, line: int, value: Any, users: Mapping[str, Any]) -> Iterator[Item]:
        if isinstance(value, list):
            for part in value:
                yield from self.read(line, part, users)
        elif not isinstance(value, dict):
            yield RowError(self.file, line, UserError("imports.not_a_post"))
        elif (posts := _page(value)) is not None:
            yield from self.read(line, posts, _users(value))
        elif mastodon.is_status(value) and self._must_wait(value):
            self.waiting.append((line, value))
            yield from self.release(len(self.waiting) - MAX_WAITING_REPLIES)
        else:
            yield from self._items(line, value, users)

    def release(self, count: int) -> Iterator[Item]:
        """Read this many of the replies that have waited longest."""
        for _ in range(count):
            yield from self._items(*self.waiting.popleft(), {})

    def _must_wait(self, status: dict[str, Any]) -> bool:
        self.uris |= mastodon.uris_by_id([status])
        if len(self.uris) > MAX_REMEMBERED_STATUSES:
            self.uris.popitem(last=False)
        parent = id_of(status.get("in_reply_to_id"))
        return parent is not None and parent not in self.uris

    def _items(self, line: int, value: dict[str, Any], users: Mapping[str, Any]) -> Iterator[Item]:
        announced = self.layout
        item = attempt(self.file, line, self._post, value, users)
        if self.layout and not announced:
            yield self.layout
        yield item

    def _post(self, value: dict[str, Any], users: Mapping[str, Any]) -> Item:
        options = self.options
        if native.is_row(value) and not options.columns:
            self._set_layout("native")
            return native.read_row(value, options)
        if value.get("type") == "message" and "ts" in value:
            raise FileProblem("imports.part_of_slack")
        tweet = value["tweet"] if isinstance(value.get("tweet"), dict) else value
        if x.is_post(tweet) and not options.columns:
            self._set_layout("x")
            return x.read_post(tweet, options, users, self.archive)
        if mastodon.is_activity(value):
            self._set_layout("mastodon")
            return mastodon.read_activity(value, options)
        if mastodon.is_status(value):
            self._set_layout("mastodon")
            return mastodon.read_status(value, options, self.uris)
        if bluesky.is_post(value):
            self._set_layout("bluesky")
            return bluesky.read_post(value, options)
        if misskey.is_note(value):
            self._set_layout("misskey")
            return misskey.read_note(value, options)
        row = table_posts.flattened(value)
        keys, values = tuple(row), list(row.values())
        columns = self.columns.get(keys) or Columns.of(
            keys, options.columns, [list(map(cell_text, values))]
        )
        columns.check(options.columns)
        if len(self.columns) < MAX_CACHED_SHAPES:
            self.columns[keys] = columns
        self.layout = self.layout or Layout(self.file, "table", columns.names())
        return table_posts.read_row(values, columns, options)

    def _set_layout(self, format: str) -> None:
        self.layout = self.layout or Layout(self.file, format)


def _page(value: Mapping[str, Any]) -> list[Any] | None:
    """The posts of an API's response, or None if this is itself a post."""
    if "text" in value or "content" in value:
        return None
    for key in POST_LISTS:
        if isinstance(value.get(key), list):
            return value[key]
    if isinstance(value.get("data"), dict):  # one post of API v2, as its stream sends them
        return [value["data"]]
    empty = isinstance(value.get("meta"), dict) and value["meta"].get("result_count") == 0
    return [] if empty else None


def _users(page: Mapping[str, Any]) -> dict[str, Any]:
    includes = page.get("includes")
    users = includes.get("users") if isinstance(includes, dict) else None
    listed = users if isinstance(users, list) else []
    return {str(user.get("id")): user for user in listed if isinstance(user, dict)}
