"""Public posts from Mastodon: an archive's outbox, and statuses from the API."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import AliasChoices, Field

from ...core.errors import UserError
from ...core.text.tags import typed_tags
from ..records import MASTODON, Record, Skip
from .html_text import html_to_text
from .payloads import Payload, PayloadModel, Time, count_of, id_of, part, parts, titles_of
from .types import Options

MAX_HTML_LENGTH = 1_000_000  # ten times the longest text, since links are long in HTML

_PUBLIC = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}
_HOST = re.compile(r"https?://([^/:?#]+)")
_NAME_IN_URL = re.compile(r"/@([^/@]+)")

_Html = Annotated[str, Field(max_length=MAX_HTML_LENGTH)]


class _Tag(PayloadModel):
    name: str = ""
    type: str = "Hashtag"  # in an outbox, mentions and emoji are tags too


class _Note(PayloadModel):
    id: str
    published: Time
    updated: Time = ""
    url: str = ""
    to: str | list[str] = ""
    summary: str = ""  # a content warning
    content: _Html = ""
    tag: list[_Tag] = Field(default_factory=list)


class _Create(PayloadModel):
    actor: str
    object: _Note
    to: str | list[str] = ""


class _Account(PayloadModel):
    acct: str = Field(min_length=1, validation_alias=AliasChoices("acct", "username"))
    url: str = ""
    display_name: str = ""
    bot: bool = False


class _Status(PayloadModel):
    # Unlike `id`, this is the same on every server.
    uri: str = Field(validation_alias=AliasChoices("uri", "url"))
    url: str = ""
    account: _Account
    created_at: Time
    edited_at: Time = ""
    content: _Html = ""
    spoiler_text: str = ""
    tags: list[_Tag] = Field(default_factory=list)


def is_activity(value: Payload) -> bool:
    return "actor" in value and "object" in value and "type" in value


def is_status(value: Payload) -> bool:
    """A collector may have trimmed a status further, and then it is read as a table's row."""
    has_address = bool(value.get("uri") or value.get("url"))
    return isinstance(value.get("account"), dict) and "content" in value and has_address


def read_activity(payload: Payload, options: Options) -> Record | Skip:
    """An ActivityPub activity, as an outbox lists them."""
    if payload.get("type") != "Create":
        return Skip.REPOST if payload.get("type") == "Announce" else Skip.NOTICE
    activity = _Create.model_validate(payload)
    note = activity.object
    # An unlisted post has the public in `cc`: its author asked to be left out of tag timelines.
    audience = note.to or activity.to
    if _PUBLIC.isdisjoint([audience] if isinstance(audience, str) else audience):
        return Skip.PRIVATE
    url = note.url or note.id
    # Newer servers number their actors, and leave the name to the post's address.
    named = _NAME_IN_URL.search(url)
    name = named[1] if named else activity.actor.rstrip("/").rpartition("/")[2]
    text = _text(note.summary, note.content)
    return Record(
        network=MASTODON,
        id=note.id,
        user=_handle(name, activity.actor),
        ts=options.dates.parse(note.published),
        text=text,
        tags=_listed_tags(note.tag, text),
        url=url,
        version=options.dates.parse(note.updated) if note.updated else 0,
        thread=id_of(part(payload, "object", "inReplyTo")),
        reactions=count_of(part(payload, "object", "likes", "totalItems")),
    )


def read_status(
    payload: Payload, options: Options, uris: Mapping[str, str] | None = None
) -> Record | Skip:
    """A status of the REST or the streaming API. `uris` is `uris_by_id` of those around it."""
    if payload.get("reblog"):
        return Skip.REPOST
    if payload.get("visibility", "public") != "public" or payload.get("local_only"):
        return Skip.PRIVATE
    status = _Status.model_validate(payload)
    if status.account.bot:
        return Skip.BOT
    text = _text(status.spoiler_text, status.content)
    return Record(
        network=MASTODON,
        id=status.uri,
        user=_handle(status.account.acct, status.account.url or status.uri),
        name=status.account.display_name or None,
        ts=options.dates.parse(status.created_at),
        text=text,
        tags=_listed_tags(status.tags, text),
        url=status.url or status.uri,
        version=options.dates.parse(status.edited_at) if status.edited_at else 0,
        thread=_replied_to(payload, status, uris or {}),
        reactions=count_of(payload.get("favourites_count")),
        link_titles=titles_of(part(payload, "card", "title")),
    )


def uris_by_id(statuses: Iterable[object]) -> dict[str, str]:
    """Each status's `uri` by the `id` that it has on the server that gave it."""
    pairs = ((id_of(part(status, "id")), id_of(part(status, "uri"))) for status in statuses)
    return {id: uri for id, uri in pairs if id and uri}


def _replied_to(payload: Payload, status: _Status, uris: Mapping[str, str]) -> str | None:
    """The API names the post replied to by the server's own id, which is in a local post's `uri`.

    For another server's post that is not in `uris`, a key that the replies to it share.
    """
    parent = id_of(payload.get("in_reply_to_id"))
    if parent is None or parent in uris:
        return parent and uris[parent]
    author = id_of(payload.get("in_reply_to_account_id"))
    path, _, number = status.uri.rpartition("/")
    if number == id_of(payload.get("id")) and author == id_of(part(payload, "account", "id")):
        return id_of(f"{path}/{parent}")
    for mention in parts(payload, "mentions"):
        name, host = id_of(part(mention, "acct")), _HOST.match(str(part(mention, "url")))
        if id_of(part(mention, "id")) == author and name and "@" not in name and host:
            return id_of(f"{host[0]}/users/{name}/statuses/{parent}")
    return parent


def _handle(acct: str, profile_url: str) -> str:
    """`name@domain`. A server leaves the domain out for its own users."""
    if "@" in acct:
        return acct
    if host := _HOST.match(profile_url):
        return f"{acct}@{host[1].lower()}"
    raise UserError("imports.no_author")


def _listed_tags(tags: Iterable[_Tag], text: str) -> tuple[str, ...]:
    """Mastodon lists tags without their accents, so the text's own spellings come first."""
    if typed_tags(text):
        return ()
    return tuple(tag.name for tag in tags if tag.name and tag.type == "Hashtag")


def _text(warning: str, html: str) -> str:
    return f"{warning}\n\n{html_to_text(html)}".strip()
