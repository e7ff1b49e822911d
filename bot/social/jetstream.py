"""Bluesky's Jetstream: the connection, and the filter that every post of the network passes."""

import json
import logging
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode, urlsplit

from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, reconnect

from ...storage.imports.dates import MAX_CLOCK_SKEW
from ...storage.imports.payloads import Payload, parts
from .bluesky import DECLARATION, AccountChange, declares_hidden, has_excluding_label, record_tags
from .entries import text_at
from .errors import MAX_REPLY_BYTES, RateLimited, SourceError, StatusError, redirected, unreachable
from .session import RATE_LIMIT_PAUSES, TIMEOUT_SECONDS, USER_AGENT, pause_seconds

POST = "app.bsky.feed.post"
PROFILE = "app.bsky.actor.profile"

# The API would refuse a whole call for one id that breaks these rules, and so stop the stream.
_DID = re.compile(r"did:[a-z]+:[\w.:%-]{0,2000}[\w.-]", re.A)
_RECORD_KEY = re.compile(r"[\w.:~-]{1,512}", re.A)
_STILL_OPEN = ("desynchronized", "throttled")  # an inactive account that nobody has closed
_SILENT = logging.Logger(__name__, logging.CRITICAL)  # failures are reported once, by the caller


@dataclass(frozen=True)
class Commit:
    did: str
    ts: float
    record: Any  # None once the post is deleted
    is_edit: bool
    is_wanted: bool  # it has a followed tag or author

    def view(self, uri: str, profile: Payload) -> Payload:
        """The post as the API would show it, with the time at which the stream had it."""
        return {"uri": uri, "author": profile, "record": self.record, "indexedAt": f"{self.ts:.3f}"}


@dataclass
class Changes:
    """What a stretch of the stream holds that may concern the store. A later event prevails."""

    posts: dict[str, Commit] = field(default_factory=dict)  # by URI
    accounts: dict[str, AccountChange] = field(default_factory=lambda: defaultdict(AccountChange))
    time_us: int = 0  # of the last event
    events: int = 0
    unreadable: int = 0


class Filter:
    """Keeps posts with a followed tag or by a followed author, and news of edits and removals."""

    def __init__(self, tags: Set[str], authors: Set[str]) -> None:
        self.tags, self.authors = tags, authors
        self.changes = Changes()

    def add(self, message: str | bytes) -> None:
        try:
            self._add(json.loads(message))
            self.changes.events += 1
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            self.changes.unreadable += 1

    def take(self) -> Changes:
        """The changes since the last call."""
        changes, self.changes = self.changes, Changes()
        return changes

    def _add(self, event: Any) -> None:
        did, time_us, changes = text_at(event, "did"), event["time_us"], self.changes
        if not (_DID.fullmatch(did) and isinstance(time_us, int) and time_us > 0):
            raise ValueError
        now_us = time.time_ns() // 1000
        if time_us <= now_us + MAX_CLOCK_SKEW * 10**6:  # a cursor in the future would skip posts
            changes.time_us = max(changes.time_us, min(time_us, now_us))
        if commit := event.get("commit"):
            if commit["collection"] == POST:
                self._add_post(did, min(time_us, now_us) / 1e6, commit)
            elif commit["collection"] == PROFILE:
                labels = parts(commit, "record", "labels", "values")
                changes.accounts[did].labelled = has_excluding_label(labels)
            elif commit["collection"] == DECLARATION:
                changes.accounts[did].declared_hidden = declares_hidden(commit.get("record"))
        elif account := event.get("account"):
            status = account.get("status")
            is_closed = account["active"] is False and status not in _STILL_OPEN
            changes.accounts[did].closed = is_closed
            changes.accounts[did].deleted |= is_closed and status == "deleted"

    def _add_post(self, did: str, ts: float, commit: Any) -> None:
        operation = commit["operation"]
        record = None if operation == "delete" else dict(commit["record"])
        is_wanted = did in self.authors or not self.tags.isdisjoint(record_tags(record))
        if is_wanted or operation != "create":
            if not _RECORD_KEY.fullmatch(commit["rkey"]):
                raise ValueError
            uri = f"at://{did}/{POST}/{commit['rkey']}"
            self.changes.posts[uri] = Commit(did, ts, record, operation == "update", is_wanted)


class _ConnectWithoutRedirects(reconnect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc


@contextmanager
def connect(url: str, cursor: int) -> Iterator[ClientConnection]:
    """The stream of posts, profiles and accounts from `cursor`, in microseconds since the epoch."""
    parameters = {
        "wantedCollections": [POST, PROFILE, DECLARATION],
        "cursor": cursor,
        "maxMessageSizeBytes": MAX_REPLY_BYTES,  # or one huge event would end every replay
    }
    given, query = urlsplit(url), urlencode(parameters, doseq=True)
    address = given._replace(path=given.path.rstrip("/") or "/subscribe", query=query).geturl()
    connecting = _ConnectWithoutRedirects(
        address,
        user_agent_header=USER_AGENT,
        open_timeout=TIMEOUT_SECONDS,
        ping_timeout=None,  # in a replay the answer waits behind the backlog
        close_timeout=0.1,  # and so does the answer to closing
        max_size=MAX_REPLY_BYTES,
        logger=_SILENT,
    )
    try:
        connection = connecting.__enter__()
    except InvalidStatus as error:
        raise _refusal(error) from None
    except (OSError, WebSocketException) as error:
        raise unreachable(error) from None
    with connection:
        yield connection


def _refusal(error: InvalidStatus) -> SourceError:
    status = error.response.status_code
    headers = {name.title(): value for name, value in error.response.headers.raw_items()}
    if status == 429:
        pause = pause_seconds(headers)
        return RateLimited(time.time() + (RATE_LIMIT_PAUSES[-1] if pause is None else pause))
    if 300 <= status < 400:
        return redirected(headers.get("Location", ""))
    return StatusError(status)
