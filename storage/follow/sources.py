"""The servers that the operator has named, how each is doing, and the tags followed on it."""

import json
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from ...core.errors import UserError
from ..database import Store


@dataclass(frozen=True)
class Source:
    id: int
    network: str
    url: str  # empty for Bluesky
    last_post: float | None = None
    collected_at: float | None = None
    unreadable: int = 0
    failing_since: float | None = None
    failure: UserError | None = None

    @property
    def name(self) -> str:
        return urlsplit(self.url).netloc or "Bluesky"


@dataclass(frozen=True)
class Follow:
    """One tag on one source."""

    source: int
    tag: str
    spelling: str
    since: float
    untagged: bool


def named(store: Store) -> list[Source]:
    """Every source, in the order in which they were named."""
    rows = store.execute(
        "SELECT id, network, url, last_post, collected_at, unreadable, failing_since, failure"
        " FROM follow_sources ORDER BY id"
    )
    return [
        replace(Source(*row), failure=failure and _error(**json.loads(failure)))
        for *row, failure in rows
    ]


def active(store: Store) -> list[Source]:
    """The sources on which a tag is followed. No other may be contacted."""
    used = {follow.source for follow in follows(store)}
    return [source for source in named(store) if source.id in used]


def add(store: Store, network: str, url: str) -> Source:
    query = "INSERT INTO follow_sources (network, url) VALUES (?, ?)"
    return Source(store.insert(query, [network, url]), network, url)


def remove(store: Store, source: Source) -> None:
    """Forget a source, with its tags and cursors. Its posts stay."""
    store.execute("DELETE FROM follow_sources WHERE id = ?", [source.id])


def follows(store: Store, source: Source | None = None) -> list[Follow]:
    """What is followed on one source or on all, oldest first."""
    rows = store.execute(
        "SELECT source, tag, spelling, since, untagged FROM follow_tags"
        " WHERE source = coalesce(?, source) ORDER BY since, tag, source",
        [source and source.id],
    )
    return [Follow(id, tag, spelling, since, bool(more)) for id, tag, spelling, since, more in rows]


def save_follow(store: Store, follow: Follow) -> None:
    store.execute(
        "INSERT OR REPLACE INTO follow_tags VALUES (:source, :tag, :spelling, :since, :untagged)",
        vars(follow),
    )


def remove_follow(store: Store, follow: Follow) -> None:
    store.execute("DELETE FROM follow_tags WHERE source = :source AND tag = :tag", vars(follow))


def note_post(store: Store, source: Source, ts: float) -> None:
    query = (
        "UPDATE follow_sources SET last_post = :ts WHERE id = :id AND ifnull(last_post, 0) < :ts"
    )
    store.execute(query, {"id": source.id, "ts": ts})


def note_success(store: Store, source: Source, now: float, unreadable: int) -> None:
    store.execute(
        "UPDATE follow_sources SET collected_at = ?, unreadable = ?, failure = NULL,"
        " failing_since = NULL WHERE id = ?",
        [now, unreadable, source.id],
    )


def note_failure(store: Store, source: Source, now: float, error: UserError) -> None:
    store.execute(
        "UPDATE follow_sources SET failure = ?, failing_since = ifnull(failing_since, ?)"
        " WHERE id = ?",
        [json.dumps({"key": error.key, "fields": error.fields}), now, source.id],
    )


def _error(key: str, fields: dict[str, object]) -> UserError:
    return UserError(key, **fields)
