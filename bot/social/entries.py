"""What every network's client gives: a server's copy of a post, read by the importers' readers."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from pydantic import ValidationError

from ...core.errors import UserError
from ...core.text.tags import tag_key, typed_tags
from ...storage.imports.dates import Dates
from ...storage.imports.payloads import Payload, part
from ...storage.imports.types import Options
from ...storage.records import Record, Skip
from .errors import malformed
from .session import Session

T = TypeVar("T")

_LOCAL_ID = re.compile(r"[0-9A-Za-z]{1,64}")  # it goes into the path of later requests


@dataclass(frozen=True)
class FeedEntry:
    id: str  # the server's own
    post: Record | Skip | None  # None if it could not be read
    uri: str = ""  # the same on every server
    account: str = ""  # the server's id for the author
    tags: frozenset[str] = frozenset()  # keys, of the text's tags and of those the server lists
    ts: float | None = None  # known even for a post that is skipped
    allows_untagged: bool = False  # the network shows that its author does


@dataclass(frozen=True)
class Feed:
    """A tag's posts or an author's."""

    name: str  # the tag as the server should be asked for it, or the author's id there
    is_author: bool = False

    @property
    def key(self) -> str:
        return f"@{self.name}" if self.is_author else f"#{tag_key(self.name)}"


class Client(Protocol):
    page_size: int
    session: Session

    def page(self, feed: Feed, before: str | None, limit: int) -> list[FeedEntry]:
        """The newest posts of the feed with ids below `before`."""
        ...

    def look_up(self, ids: Sequence[str]) -> Iterator[FeedEntry]:
        """Each post as it is now, in any order. One that is gone is `Skip.DELETED`."""
        ...


def read_with(
    reader: Callable[[Payload, Options], Record | Skip], payload: Payload
) -> Record | Skip | None:
    """What an importer's reader makes of a post, or None if it is unreadable."""
    try:
        return reader(payload, Options(Dates(now=time.time())))
    except (UserError, ValidationError):
        return None


def read_page(reply: Any, to_entry: Callable[[Payload], FeedEntry]) -> list[FeedEntry]:
    """The entries of a Mastodon or Misskey list. One with no ids must not pass for a feed's end."""
    if not isinstance(reply, list):
        raise malformed()
    posts = [item for item in reply if _LOCAL_ID.fullmatch(text_at(item, "id"))]
    if reply and not posts:
        raise malformed()
    return [*map(to_entry, posts)]


def read_one(reply: Any, id: str, to_entry: Callable[[Payload], FeedEntry]) -> FeedEntry:
    if text_at(reply, "id") != id:
        raise malformed()
    return to_entry(reply)


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def text_at(value: Any, *path: str) -> str:
    found = part(value, *path)
    return found.encode(errors="replace").decode() if isinstance(found, str) else ""


def time_at(value: Any, *path: str) -> float | None:
    try:
        return Dates().parse(text_at(value, *path))
    except UserError:
        return None


def tag_keys(text: str, listed: Iterable[Any]) -> frozenset[str]:
    names = (*typed_tags(text), *(name for name in listed if isinstance(name, str)))
    return frozenset(map(tag_key, names))
