"""Posts from Bluesky: feeds and search results."""

import math
from dataclasses import replace

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from ...core.text.tags import tag_key, typed_tags
from ..records import BLUESKY, Record, Skip
from .payloads import Payload, PayloadModel, Time, count_of, id_of, part, parts, titles_of
from .types import Options

LOGGED_IN_ONLY = "!no-unauthenticated"  # a self-label that applications must honour
LAPSED_HANDLE = "handle.invalid"  # shared by everyone whose domain has lapsed


class _Model(PayloadModel):
    # The API writes keys in camel case, and its Python client in snake case.
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


class _Label(_Model):
    val: str
    neg: bool = False  # takes the label back


class _SelfLabels(_Model):
    values: list[_Label] = Field(default_factory=list)


class _Profile(_Model):
    did: str
    handle: str = LAPSED_HANDLE
    display_name: str = ""
    labels: list[_Label] = Field(default_factory=list)


class _PostRecord(_Model):
    text: str
    created_at: Time
    tags: tuple[str, ...] = ()
    labels: _SelfLabels = Field(default_factory=_SelfLabels)


class _PostView(_Model):
    uri: str = Field(pattern=r"^at://[^/]+/[^/]+/[^/]+$")
    author: _Profile
    record: _PostRecord
    indexed_at: Time = ""
    labels: list[_Label] = Field(default_factory=list)


class _Reason(_Model):
    by: dict[str, object] | None = None  # a pinned post has a reason too, but by nobody


class _FeedEntry(_Model):
    post: _PostView
    reason: _Reason | None = None


def is_post(value: Payload) -> bool:
    post = value.get("post", value)
    return isinstance(post, dict) and isinstance(post.get("record"), dict) and "uri" in post


def read_post(payload: Payload, options: Options) -> Record | Skip:
    """An entry of a feed, or a bare post view.

    The record's id holds the author's DID, by which the store knows them across changes of handle.
    """
    entry = _FeedEntry.model_validate(payload if "post" in payload else {"post": payload})
    view = payload.get("post", payload)
    if entry.reason and entry.reason.by:
        return Skip.REPOST
    post, author = entry.post, entry.post.author
    if LOGGED_IN_ONLY in _in_force([*author.labels, *post.labels, *post.record.labels.values]):
        return Skip.PRIVATE
    if "bot" in _in_force(author.labels):
        return Skip.BOT
    _, collection, key = post.uri.removeprefix("at://").split("/")
    return Record(
        network=BLUESKY,
        id=f"at://{author.did}/{collection}/{key}",
        user=author.did if author.handle == LAPSED_HANDLE else author.handle,
        name=author.display_name or None,
        ts=_posted_at(post, options),
        text=post.record.text,
        tags=(*post.record.tags, *_facet_tags(view, post.record.text)),
        url=f"https://bsky.app/profile/{author.did}/post/{key}",
        thread=id_of(part(view, "record", "reply", "root", "uri")),
        reactions=count_of(part(view, "likeCount") or part(view, "like_count")),
        link_titles=_link_titles(part(view, "record", "embed")),
    )


def _facet_tags(view: Payload, text: str) -> list[str]:
    """A facet can make any words of the text a tag. Returns those that the text does not spell."""
    features = (
        each for facet in parts(part(view, "record"), "facets") for each in parts(facet, "features")
    )
    tags = [tag for each in features if isinstance(tag := part(each, "tag"), str) and tag]
    typed = set(map(tag_key, typed_tags(text))) if tags else ()
    return [tag for tag in tags if tag_key(tag) not in typed]


def _link_titles(embed: object) -> tuple[str, ...]:
    """A post that also quotes another has its card under `media`."""
    return titles_of(part(part(embed, "media") or embed, "external", "title"))


def _in_force(labels: list[_Label]) -> set[str]:
    return {label.val for label in labels if not label.neg}


def _posted_at(post: _PostView, options: Options) -> float:
    """`createdAt` is only the client's claim, so the server's time holds where it is earlier."""
    if not post.indexed_at:
        return options.dates.parse(post.record.created_at)
    claimed = replace(options.dates, now=math.inf).parse(post.record.created_at)
    return min(claimed, options.dates.parse(post.indexed_at))
