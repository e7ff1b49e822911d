"""Public posts from Mastodon: an archive's outbox, and statuses from the API."""

from collections.abc import Iterable, Mapping
from html.parser import HTMLParser
from typing import Any
from urllib.parse import urlsplit

from ...core.tags import typed_tags
from ..records import MASTODON, Record, Skip
from .items import Options

_PUBLIC = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}


def is_activity(value: Mapping[str, Any]) -> bool:
    return "actor" in value and "object" in value and "type" in value


def is_status(value: Mapping[str, Any]) -> bool:
    return isinstance(value.get("account"), dict) and "content" in value


def read_activity(activity: Mapping[str, Any], options: Options) -> Record | Skip:
    if activity["type"] != "Create":
        return Skip.REPOST if activity["type"] == "Announce" else Skip.NOTICE
    note = activity["object"]
    # An unlisted post has the public in `cc`: its author asked to be left out of tag timelines.
    audience = note.get("to") or activity.get("to") or []
    if _PUBLIC.isdisjoint([audience] if isinstance(audience, str) else audience):
        return Skip.PRIVATE
    url = note.get("url") or note["id"]
    # Newer servers number their actors, and leave the name to the post's address.
    named = [part[1:] for part in urlsplit(url).path.split("/") if part.startswith("@")]
    actor = activity["actor"]
    text = _text(note.get("summary"), note.get("content"))
    hashtags = (tag["name"] for tag in note.get("tag") or () if tag.get("type") == "Hashtag")
    return Record(
        network=MASTODON,
        id=note["id"],
        user=_handle(named[0] if named else actor.rstrip("/").rpartition("/")[2], actor),
        ts=options.dates.parse(note["published"]),
        text=text,
        tags=_unwritten(hashtags, text),
        url=url,
        version=options.dates.parse(note["updated"]) if note.get("updated") else 0,
    )


def read_status(status: Mapping[str, Any], options: Options) -> Record | Skip:
    account = status["account"]
    if status.get("reblog"):
        return Skip.REPOST
    if status["visibility"] != "public":
        return Skip.PRIVATE
    if account.get("bot"):
        return Skip.BOT
    id = status.get("uri") or status["url"]
    text = _text(status.get("spoiler_text"), status["content"])
    return Record(
        network=MASTODON,
        id=id,  # unlike `id`, the same on every server
        user=_handle(account.get("username") or account["acct"], account.get("url") or id),
        name=account.get("display_name") or None,
        ts=options.dates.parse(status["created_at"]),
        text=text,
        tags=_unwritten((tag["name"] for tag in status.get("tags") or ()), text),
        url=status.get("url") or id,
        version=options.dates.parse(status["edited_at"]) if status.get("edited_at") else 0,
    )


def _handle(name: str, profile: str) -> str:
    return f"{name.partition('@')[0]}@{urlsplit(profile).hostname}"


def _unwritten(listed: Iterable[str], text: str) -> tuple[str, ...]:
    """Mastodon lists tags without their accents, so the text's own spellings come first."""
    return () if typed_tags(text) else tuple(listed)


def _text(warning: str | None, html: str | None) -> str:
    reader = _TextReader()
    reader.feed(html or "")
    reader.close()
    return f"{warning or ''}\n\n{''.join(reader.parts)}".strip()


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("br", "li"):
            self.parts.append("\n")
        elif tag == "code":
            self.parts.append("`")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("p", "blockquote", "pre", "ul", "ol"):
            self.parts.append("\n\n")
        elif tag == "code":
            self.parts.append("`")

    def handle_data(self, data: str) -> None:
        self.parts.append(data)
