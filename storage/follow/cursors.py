"""How far each feed of a source has been read."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from ..database import IN_JSON_LIST, Store, json_list
from .sources import Source


@dataclass(frozen=True)
class Walk:
    """A reading of a feed, page by page from its newest post, that has not ended yet."""

    started: float
    sweep_since: float | None  # a sweep goes on past what was read before, back to this time
    top: str | None = None  # the newest id that it has met
    before: str | None = None  # where its next page starts
    count: int = 0  # of the posts that it has met


@dataclass(frozen=True)
class Cursor:
    """Every post from `oldest` to `newest` has been read. None stands for the feed's beginning."""

    newest: str | None = None
    oldest: str | None = None
    polled_at: float | None = None  # None until the history has been read
    swept_at: float = 0  # 0 asks for a sweep of everything
    walk: Walk | None = None
    time_us: int | None = None  # on Bluesky, in place of the ids: the stream's own cursor


def load(store: Store, source: Source) -> dict[str, Cursor]:
    """The source's cursors, by the key of their feed."""
    rows = store.execute("SELECT feed, cursor FROM follow_cursors WHERE source = ?", [source.id])
    return {feed: _cursor(**json.loads(cursor)) for feed, cursor in rows}


def save(store: Store, source: Source, feed: str, cursor: Cursor) -> None:
    row = source.id, feed, json.dumps(asdict(cursor))
    store.execute("INSERT OR REPLACE INTO follow_cursors VALUES (?, ?, ?)", row)


def keep_only(store: Store, source: Source, feeds: Iterable[str]) -> None:
    """A feed that is followed again later starts afresh, and does not read all that it missed."""
    query = f"DELETE FROM follow_cursors WHERE source = ? AND NOT feed {IN_JSON_LIST}"
    store.execute(query, [source.id, json_list(feeds)])


def _cursor(walk: Any, **fields: Any) -> Cursor:
    return Cursor(**fields, walk=Walk(**walk) if walk else None)
