"""Bluesky's public API: what Jetstream does not tell. Search is for people, and is never used."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...storage.imports.bluesky import LOGGED_IN_ONLY, read_post
from ...storage.imports.payloads import Payload, part, parts
from ...storage.records import Record, Skip
from .entries import Feed, FeedEntry, batches, read_with, tag_keys, text_at
from .errors import StatusError, malformed
from .session import Session

DECLARATION = "app.bsky.actor.contentVisibilityDeclaration"

MAX_IDS = 25  # in one call of getProfiles or getPosts
PROFILE_SECONDS = 600  # the stream announces an author's own changes, but not a moderator's

_EXCLUDING_LABELS = {LOGGED_IN_ONLY, "bot", "!hide", "!takedown", "!suspend"}
_NO_RECORD = (400, 404, 501)  # the account has none, or the API does not serve records


@dataclass
class AccountChange:
    """What the stream has announced about one account."""

    labelled: bool = False  # its new profile has a label that keeps it out
    declared_hidden: bool | None = None  # None if its declaration has not changed
    closed: bool = False
    deleted: bool = False  # closed for good

    @property
    def is_hidden(self) -> bool:
        return self.labelled or self.closed or bool(self.declared_hidden)


class BlueskyClient:
    page_size = 100

    def __init__(self, url: str, session: Session) -> None:
        self._url, self.session = url.rstrip("/").removesuffix("/xrpc"), session
        self._profiles: dict[str, tuple[float, Payload]] = {}  # with when each expires
        self._declarations: dict[str, bool] = {}  # the stream keeps them current

    def page(self, feed: Feed, before: str | None, limit: int) -> list[FeedEntry]:
        """An author's latest posts. Later ones come in the stream, so there is no second page."""
        try:
            items = self._list("feed.getAuthorFeed", "feed", actor=feed.name, limit=limit)
        except StatusError as error:
            if error.status == 400 and error.code:  # the account is closed
                return []
            raise
        posts = (part(item, "post") for item in items)
        return [self.entry(post) for post in posts if text_at(post, "author", "did") == feed.name]

    def look_up(self, ids: Sequence[str]) -> Iterator[FeedEntry]:
        """A post that is left out may be back when its account is. The stream tells of deletion."""
        for wanted in batches(ids, MAX_IDS):
            posts = self._list("feed.getPosts", "posts", uris=wanted)
            views = {_required(view, "uri"): view for view in posts}
            for uri in wanted:
                yield self.entry(views[uri]) if uri in views else FeedEntry(uri, Skip.PRIVATE, uri)

    def entry(self, view: Any, version: float = 0) -> FeedEntry:
        """The entry of a post view. `version` is the time of an edit, which the stream gives."""
        uri, did = _required(view, "uri"), text_at(view, "author", "did")
        post = read_with(read_post, view)
        if isinstance(post, Record):
            labels = [*parts(view, "labels"), *parts(view, "author", "labels")]
            is_hidden = has_excluding_label(labels) or self._has_declared_hidden(did)
            post = Skip.PRIVATE if is_hidden else replace(post, version=version)
        tags = record_tags(view.get("record"))
        return FeedEntry(id=uri, post=post, uri=uri, account=did, tags=tags, allows_untagged=True)

    def profiles(self, dids: Iterable[str]) -> dict[str, Payload]:
        """The profiles of those accounts that the API knows, by DID."""
        now, wanted = time.time(), set(dids)
        self._profiles = {did: kept for did, kept in self._profiles.items() if kept[0] > now}
        for batch in batches(sorted(wanted - self._profiles.keys()), MAX_IDS):
            for profile in self._list("actor.getProfiles", "profiles", actors=batch):
                self._profiles[_required(profile, "did")] = now + PROFILE_SECONDS, profile
        return {did: self._profiles[did][1] for did in wanted & self._profiles.keys()}

    def note_change(self, did: str, change: AccountChange) -> None:
        """Believe the stream over the API, which lags behind it."""
        if change.declared_hidden is not None:
            self._declarations[did] = change.declared_hidden
        if change.labelled or change.closed:
            hidden = {"did": did, "labels": [{"val": LOGGED_IN_ONLY}]}
            self._profiles[did] = time.time() + PROFILE_SECONDS, hidden
        else:
            self._profiles.pop(did, None)

    def _has_declared_hidden(self, did: str) -> bool:
        """The declaration is a record of the account's own, which no profile or post shows."""
        if did not in self._declarations:
            try:
                reply = self._get(
                    "com.atproto.repo.getRecord", repo=did, collection=DECLARATION, rkey="self"
                )
            except StatusError as error:
                if error.status not in _NO_RECORD:
                    raise
                reply = None
            self._declarations[did] = declares_hidden(part(reply, "value"))
        return self._declarations[did]

    def _list(self, method: str, field: str, **parameters: Any) -> list[Any]:
        found = part(self._get(f"app.bsky.{method}", **parameters), field)
        if not isinstance(found, list):
            raise malformed()
        return found

    def _get(self, method: str, **parameters: Any) -> Any:
        return self.session.fetch_json("GET", f"{self._url}/xrpc/{method}", params=parameters)


def record_tags(record: Any) -> frozenset[str]:
    """The keys of a post's tags: in its text, in its facets and listed beside it."""
    features = (each for facet in parts(record, "facets") for each in parts(facet, "features"))
    listed = [*parts(record, "tags"), *(part(feature, "tag") for feature in features)]
    return tag_keys(text_at(record, "text"), listed)


def has_excluding_label(labels: Iterable[Any]) -> bool:
    in_force = (text_at(label, "val") for label in labels if not part(label, "neg"))
    return not _EXCLUDING_LABELS.isdisjoint(in_force)


def declares_hidden(declaration: Any) -> bool:
    return part(declaration, "hideFromAlgorithmicRecommendations") is True


def _required(value: Any, key: str) -> str:
    if not (text := text_at(value, key)):
        raise malformed()
    return text
