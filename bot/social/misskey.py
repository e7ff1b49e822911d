"""Misskey's API. It shows nobody's wishes about being searched, so only tags are read."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from ...storage.imports.misskey import read_note
from ...storage.imports.payloads import Payload, parts
from ...storage.records import Record, Skip
from .entries import Feed, FeedEntry, read_one, read_page, read_with, tag_keys, text_at, time_at
from .errors import ReplyError, StatusError
from .session import Session

_OUT_OF_SIGHT = {
    "NO_SUCH_NOTE": Skip.DELETED,
    "CONTENT_RESTRICTED_BY_USER": Skip.PRIVATE,
    "SIGNIN_REQUIRED": Skip.PRIVATE,  # its earlier name
}


class MisskeyClient:
    page_size = 100

    def __init__(self, url: str, session: Session) -> None:
        self._url, self.session = url, session
        self._read_note = partial(read_note, server=urlsplit(url).hostname)

    def page(self, feed: Feed, before: str | None, limit: int) -> list[FeedEntry]:
        paging = {"untilId": before} if before else {}
        reply = self._call("notes/search-by-tag", tag=feed.name, limit=limit, **paging)
        return read_page(reply, self._entry)

    def look_up(self, ids: Sequence[str]) -> Iterator[FeedEntry]:
        for id in ids:
            try:
                yield read_one(self._call("notes/show", noteId=id), id, self._entry)
            except StatusError as error:
                if error.code not in _OUT_OF_SIGHT:
                    raise
                yield FeedEntry(id, _OUT_OF_SIGHT[error.code])

    def _call(self, endpoint: str, **body: Any) -> Any:
        try:
            return self.session.fetch_json("POST", f"{self._url}/api/{endpoint}", json=body)
        except StatusError as error:
            if error.code == "CONTENT_RESTRICTED_BY_SERVER":
                raise ReplyError("follow.login", status=error.status) from None
            raise

    def _entry(self, note: Payload) -> FeedEntry:
        uri = text_at(note, "uri") or f"{self._url}/notes/{note['id']}"
        post = read_with(self._read_note, {**note, "uri": uri})
        return FeedEntry(
            id=note["id"],
            post=post,
            uri=uri,
            account=text_at(note, "userId"),
            tags=tag_keys(post.text if isinstance(post, Record) else "", parts(note, "tags")),
            ts=time_at(note, "createdAt"),
        )
