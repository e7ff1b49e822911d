"""Bluesky's public API: what Jetstream does not tell. Search is for people, and is never used."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...storage.imports.bluesky import LOGGED_IN_ONLY, read_post
from ...storage.imports.payloads import Payload, part, parts
from ...storage.records import Record, Skip
from .entries import Entry, Feed, read, tag_keys, text_at
from .errors import StatusError, malformed
from .session import Session

MAX_IDS = 25  # in one call of getProfiles or getPosts
PROFILE_SECONDS = 600  # the stream announces an author's own changes, but not a moderator's

_AGAINST = {LOGGED_IN_ONLY, "bot", "!hide", "!takedown", "!suspend"}


class BlueskyClient:
    page_size = 100

    def __init__(self, url: str, session: Session) -> None:
        self._url, self.session = url.rstrip("/").removesuffix("/xrpc"), session
        self._profiles: dict[str, tuple[float, Payload | None]] = {}  # with when each expires

    def page(self, feed: Feed, before: str | None, limit: int) -> list[Entry]:
        """An author's latest posts. Later ones come in the stream, so there is no second page."""
        try:
            items = self._list("feed.getAuthorFeed", "feed", actor=feed.name, limit=limit)
        except StatusError as error:
            if error.status == 400 and error.code:  # the account is closed
                return []
            raise
        posts = (part(item, "post") for item in items)
        return [entry(post) for post in posts if text_at(post, "author", "did") == feed.name]

    def look_up(self, ids: Sequence[str]) -> Iterator[Entry]:
        """A post that is left out may be back when its account is. The stream tells of deletion."""
        for wanted in _batches(ids):
            posts = self._list("feed.getPosts", "posts", uris=wanted)
            found = {each.id: each for each in map(entry, posts)}
            yield from (found.get(uri) or Entry(uri, Skip.PRIVATE, uri) for uri in wanted)

    def profiles(self, dids: Iterable[str]) -> dict[str, Payload]:
        """The profiles of those accounts that Bluesky shows, by DID."""
        now, wanted = time.time(), set(dids)
        self._profiles = {did: kept for did, kept in self._profiles.items() if kept[0] > now}
        for batch in _batches(sorted(wanted - self._profiles.keys())):
            for profile in self._list("actor.getProfiles", "profiles", actors=batch):
                if not text_at(profile, "did"):
                    raise malformed()
                self._profiles[profile["did"]] = now + PROFILE_SECONDS, profile
        return {did: found for did in wanted if (found := self._profiles.get(did, (0, None))[1])}

    def note_change(self, did: str, *, hidden: bool) -> None:
        """The API lags behind the stream, so a wish to be hidden is kept and not looked up."""
        if hidden:
            self._profiles[did] = time.time() + PROFILE_SECONDS, None
        else:
            self._profiles.pop(did, None)

    def _list(self, method: str, field: str, **parameters: Any) -> list[Any]:
        url = f"{self._url}/xrpc/app.bsky.{method}"
        found = part(self.session.fetch_json("GET", url, params=parameters), field)
        if not isinstance(found, list):
            raise malformed()
        return found


def entry(view: Any, version: float = 0) -> Entry:
    """The entry of a post view. `version` is the time of an edit, which only the stream gives."""
    if not (uri := text_at(view, "uri")):
        raise malformed()
    post = read(read_post, view)
    if isinstance(post, Record):
        labels = [*parts(view, "labels"), *parts(view, "author", "labels")]
        post = Skip.PRIVATE if has_label_against(labels) else replace(post, version=version)
    return Entry(
        id=uri,
        post=post,
        uri=uri,
        account=text_at(view, "author", "did"),
        tags=record_tags(view.get("record")),
        allows_untagged=True,
    )


def record_tags(record: Any) -> frozenset[str]:
    """The keys of a post's tags: in its text, in its facets and listed beside it."""
    features = (each for facet in parts(record, "facets") for each in parts(facet, "features"))
    listed = [*parts(record, "tags"), *(part(feature, "tag") for feature in features)]
    return tag_keys(text_at(record, "text"), listed)


def has_label_against(labels: Iterable[Any]) -> bool:
    return any(text_at(label, "val") in _AGAINST and not label.get("neg") for label in labels)


def _batches(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    return (ids[start : start + MAX_IDS] for start in range(0, len(ids), MAX_IDS))
