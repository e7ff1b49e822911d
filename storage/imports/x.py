"""Posts from X: its archives, and API v1.1 and v2."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import AliasChoices, AliasPath, Field
from rapidfuzz.distance import Prefix

from ...core.errors import UserError
from ..records import Record, Skip, X
from .payloads import Payload, PayloadModel, Time, count_of, id_of, part, parts, titles_of
from .types import FileProblem, Options

# Since November 2010 an id is a snowflake: milliseconds from this epoch, then 22 other bits.
SNOWFLAKE_EPOCH = 1_288_834_974.657
SNOWFLAKE_DIGITS = range(16, 20)  # of all but the first three days' ids

_REPOST = re.compile(r"RT @\w+(:|\s)")
_LEADING_MENTIONS = re.compile(r"^(@\w+ )+")
# API v2 has renamed its fields from `tweet` to `post`, and files have either.
_V2_MARKS = (
    "edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets", "referenced_posts",
    "note_tweet", "note_post", "public_metrics", "author_id",
)  # fmt: skip

_PostId = Annotated[str, Field(pattern=r"^[0-9]{1,20}$")]


class Author(PayloadModel):
    handle: str = Field(default="", validation_alias=AliasChoices("screen_name", "username"))
    name: str = Field(default="", validation_alias=AliasChoices("name", "accountDisplayName"))
    id_str: str = ""
    protected: bool = False


class _Reference(PayloadModel):
    type: str
    id: str = ""


class _Text(PayloadModel):
    text: str = Field(default="", validation_alias=AliasChoices("full_text", "text"))


class _Post(_Text):
    id: _PostId = Field(validation_alias=AliasChoices("id_str", "id"))  # a numeric id is rounded
    created_at: Time = ""  # API v2 sends it only when asked
    long_form: _Text | None = Field(
        default=None, validation_alias=AliasChoices("note_post", "note_tweet", "extended_tweet")
    )
    references: list[_Reference] = Field(
        default_factory=list, validation_alias=AliasChoices("referenced_posts", "referenced_tweets")
    )
    # Each edit of a post has an id of its own. The API lists them all, and an archive the first.
    versions: list[_PostId] = Field(
        default_factory=list,
        validation_alias=AliasChoices("edit_history_post_ids", "edit_history_tweet_ids"),
    )
    first_id: str = Field(
        default="", validation_alias=AliasPath("edit_info", "edit", "initialTweetId")
    )
    author: Author | None = Field(default=None, validation_alias=AliasChoices("user", "author"))
    author_id: str = ""
    username: str = ""


@dataclass(frozen=True)
class Archive:
    """What an archive keeps apart from its posts."""

    owner: Author = field(default_factory=Author)
    long_texts: Mapping[int, Sequence[str]] = field(default_factory=dict)  # by second of posting

    def whole_text(self, text: str, ts: float) -> str:
        """The long text that `text` is the start of. A thread's posts share one second."""
        start = _LEADING_MENTIONS.sub("", text)
        candidates = self.long_texts.get(int(ts), ()) if "…" in text else ()

        def shared(whole: str) -> int:
            return Prefix.similarity(start, _LEADING_MENTIONS.sub("", unescaped(whole)))

        best = max(candidates, key=shared, default=text)
        # The two may differ from the first link on, but never before it.
        certain = re.split("https?://|…", start)[0].rstrip()
        return unescaped(best) if best is not text and shared(best) >= len(certain) else text


def is_post(value: Payload) -> bool:
    # With a handle in `user` or `author`, this is some collector's flat row.
    if any(isinstance(value.get(key), str) for key in ("user", "author")):
        return False
    if "id_str" in value and "created_at" in value:
        return "text" in value or "full_text" in value
    is_v2 = "text" in value and any(mark in value for mark in _V2_MARKS)
    id = str(value.get("id"))
    return is_v2 and id.isdigit() and ("created_at" in value or time_of(id) is not None)


def read_post(
    payload: Payload, options: Options, users: Mapping[str, Payload], archive: Archive | None
) -> Record | Skip:
    """`users` are the authors that a page of API v2 lists beside its posts, by id."""
    if payload.get("retweeted_status"):
        return Skip.REPOST
    post = _Post.model_validate(payload)
    text = unescaped((post.long_form and post.long_form.text) or post.text)
    if is_repost(text) or any(r.type in ("retweeted", "reposted") for r in post.references):
        return Skip.REPOST

    author = _author(post, users, archive)
    if author.protected and not archive:  # an archive is its owner's to share
        return Skip.PRIVATE
    handle = author.handle or post.username
    user = handle or post.author_id or author.id_str or options.user
    if not user:
        raise (FileProblem if archive else UserError)("imports.no_author")

    ts = options.dates.parse(post.created_at or time_of(post.id) or "")
    first_id = min(post.versions, key=int, default=post.first_id or post.id)
    return Record(
        network=X,
        id=first_id,
        user=user,
        name=author.name or None,
        ts=ts,
        text=archive.whole_text(text, ts) if archive else text,
        url=post_url(post.id, handle or (user if user == options.user else None)),
        version=0 if first_id == post.id else ts,
        thread=_thread(payload, post, first_id),
        reactions=count_of(
            part(payload, "public_metrics", "like_count") or payload.get("favorite_count")
        ),
        link_titles=titles_of([_title(link) for link in parts(payload, "entities", "urls")]),
    )


def is_repost(text: str) -> bool:
    return _REPOST.match(text) is not None


def unescaped(text: str) -> str:
    """X escapes these three characters and no others."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def post_url(id: str, handle: str | None) -> str:
    known = handle and re.fullmatch(r"\w{1,15}", handle, re.A)
    return f"https://x.com/{handle if known else 'i/web'}/status/{id}"


def time_of(id: str) -> float | None:
    """The second at which X gave this id out, or None if it is no snowflake."""
    if not (id.isdecimal() and len(id) in SNOWFLAKE_DIGITS):
        return None
    return float(int((int(id) >> 22) / 1_000 + SNOWFLAKE_EPOCH))


def _thread(payload: Payload, post: _Post, first_id: str) -> str | None:
    """API v2 names the first post of a conversation; the rest name the post replied to."""
    answered = [reference.id for reference in post.references if reference.type == "replied_to"]
    named = (
        payload.get("conversation_id_str"),
        payload.get("conversation_id"),
        *answered,
        payload.get("in_reply_to_status_id_str"),
        payload.get("in_reply_to_status_id"),
    )
    thread = next(filter(None, map(id_of, named)), None)
    return None if thread in (post.id, first_id) else thread


def _title(link: object) -> object:
    return part(link, "title") or part(link, "unwound", "title")


def _author(post: _Post, users: Mapping[str, Payload], archive: Archive | None) -> Author:
    if post.author and (post.author.handle or not archive):
        return post.author
    if post.author_id in users:
        return Author.model_validate(users[post.author_id])
    return archive.owner if archive else Author()
