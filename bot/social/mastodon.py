"""Mastodon's REST API, through Mastodon.py."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from io import BytesIO
from typing import Any, cast
from urllib.parse import quote

from mastodon import Mastodon
from requests import Response

from ...storage.imports.mastodon import read_status, uris_by_id
from ...storage.imports.payloads import Payload, part, parts
from ...storage.records import Record, Skip
from .entries import (
    Feed,
    FeedEntry,
    batches,
    read_one,
    read_page,
    read_with,
    tag_keys,
    text_at,
    time_at,
)
from .errors import StatusError
from .session import Session

MAX_IDS = 20  # in one call of GET /api/v1/statuses: the server's DEFAULT_STATUSES_LIMIT

_ACCOUNT_FLAGS = ("noindex", "suspended", "limited")
# By custom, these in a profile ask programs to stay away. A tag's name is in a span of its own.
_NO_BOTS = re.compile(r"#(<span>)?no(bots?|index|archive|search)\b", re.I)


class _RequestRecorder:
    """Mastodon.py's session: it keeps the request for `Session` to send, and answers with nothing.

    The library would cast a reply to its entities, at 2 ms a status, and the readers take JSON.
    """

    def request(self, method: str, url: str, params: Any, **options: Any) -> Response:
        self.method, self.url, self.params = method, url, params
        empty = Response()
        empty.status_code, empty.raw = 200, BytesIO(b"{}")
        return empty


class _Api(Mastodon):
    def timeline_is_available(self, *args: Any, **options: Any) -> bool:
        """Spares a request. A closed timeline says so itself."""
        return True


class MastodonClient:
    page_size = 40

    def __init__(
        self, url: str, session: Session, stored_uris: Callable[[list[str]], Mapping[str, str]]
    ) -> None:
        """`stored_uris` maps this server's ids to URIs, for a post names its parent only by id."""
        self.session, self._stored_uris = session, stored_uris
        self._request = _RequestRecorder()
        self._api = _Api(api_base_url=url, session=cast(Any, self._request))
        self._has_batches = True  # since Mastodon 4.3

    def page(self, feed: Feed, before: str | None, limit: int) -> list[FeedEntry]:
        name, paging = quote(feed.name, safe=""), {"max_id": before, "limit": limit}
        if not feed.is_author:
            return self._read_page(self._call(self._api.timeline_hashtag, name, **paging))
        try:
            reply = self._call(self._api.account_statuses, name, exclude_reblogs=True, **paging)
        except StatusError as error:
            if _is_gone(error):
                return []
            raise
        return self._read_page(reply)

    def look_up(self, ids: Sequence[str]) -> Iterator[FeedEntry]:
        for wanted in batches(ids, MAX_IDS):
            found = {entry.id: entry for entry in self._batch(wanted)}
            yield from (found[id] for id in wanted if id in found)
            # Deletion is for good, so absence from a list is not proof enough.
            yield from (self._status(id) for id in wanted if id not in found)

    def _call(self, endpoint: Callable[..., Any], *args: Any, **options: Any) -> Any:
        """The JSON reply to the request that one of Mastodon.py's methods makes."""
        endpoint(*args, **options)
        request = self._request
        return self.session.fetch_json(request.method, request.url, params=request.params)

    def _read_page(self, reply: Any) -> list[FeedEntry]:
        statuses = parts(reply)
        parents = [text_at(status, "in_reply_to_id") for status in statuses]
        uris = {**self._stored_uris(parents), **uris_by_id(statuses)}
        return read_page(reply, partial(_entry, uris=uris))

    def _batch(self, ids: Sequence[str]) -> list[FeedEntry]:
        if self._has_batches and len(ids) > 1:
            try:
                return self._read_page(self._call(self._api.statuses, list(ids)))
            except StatusError as error:
                if error.status >= 500:
                    raise
                self._has_batches = False
        return []

    def _status(self, id: str) -> FeedEntry:
        try:
            return read_one(self._call(self._api.status, id), id, _entry)
        except StatusError as error:
            if _is_gone(error):
                return FeedEntry(id, Skip.DELETED)
            raise


def _is_gone(error: StatusError) -> bool:
    return error.status in (404, 410) and error.code is not None


def _entry(status: Payload, uris: Mapping[str, str] | None = None) -> FeedEntry:
    post, account = read_with(partial(read_status, uris=uris), status), status.get("account")
    text = post.text if isinstance(post, Record) else ""
    if isinstance(post, Record) and _asks_not_to_be_shown(account):
        post = Skip.PRIVATE
    return FeedEntry(
        id=status["id"],
        post=post,
        uri=text_at(status, "uri"),
        account=text_at(account, "id"),
        tags=tag_keys(text, (text_at(tag, "name") for tag in parts(status, "tags"))),
        ts=time_at(status, "created_at"),
        allows_untagged=part(account, "indexable") is True,
    )


def _asks_not_to_be_shown(account: Any) -> bool:
    fields = parts(account, "fields")
    profile = [text_at(field, key) for field in fields for key in ("name", "value")]
    is_flagged = any(part(account, flag) for flag in _ACCOUNT_FLAGS)
    return is_flagged or any(map(_NO_BOTS.search, [text_at(account, "note"), *profile]))
