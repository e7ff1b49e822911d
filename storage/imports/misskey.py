"""Public notes from Misskey: an account's export, and notes from the API."""

from pydantic import ConfigDict
from pydantic.alias_generators import to_camel

from ...core.errors import UserError
from ..records import MISSKEY, Record, Skip
from .payloads import Payload, PayloadModel, Time, count_of, id_of, part
from .types import Options

_MARKS = ("renoteId", "cw", "localOnly", "fileIds")  # fields that only a note has


class _Model(PayloadModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


class _User(_Model):
    username: str
    host: str = ""  # none for the server's own users
    name: str = ""
    is_bot: bool = False
    require_signin_to_view_contents: bool = False
    # Seconds since the epoch, or if negative an age. Older notes are withdrawn from the public.
    make_notes_hidden_before: float | None = None
    make_notes_followers_only_before: float | None = None


class _Note(_Model):
    id: str
    created_at: Time
    text: str = ""
    cw: str = ""  # a content warning
    user: _User | None = None  # an export is one person's, and does not name them
    visibility: str = ""
    local_only: bool = False
    is_hidden: bool = False
    renote_id: str = ""
    uri: str = ""  # only a note from another server has these two
    url: str = ""


def is_note(value: Payload) -> bool:
    return "createdAt" in value and "id" in value and any(mark in value for mark in _MARKS)


def read_note(payload: Payload, options: Options, server: str | None = None) -> Record | Skip:
    """`server` is the host name of the server that gave the note, which its own notes omit.

    For an export, it is taken from a user given as `name@server`.
    """
    note = _Note.model_validate(payload)
    if note.renote_id and not (note.text or note.cw):
        return Skip.REPOST
    ts = options.dates.parse(note.created_at)
    if note.visibility != "public" or note.local_only or note.is_hidden:
        return Skip.PRIVATE
    if note.user and _is_withdrawn(note.user, ts, options.dates.now):
        return Skip.PRIVATE
    if note.user and note.user.is_bot:
        return Skip.BOT
    user = _handle(note.user, server) if note.user else options.user
    if not user:
        raise UserError("imports.no_author")
    if not note.user:
        user = user.removeprefix("@")
        server = server or user.partition("@")[2].lower() or None
    uri = note.uri or (server and _local_uri(note.id, server))
    return Record(
        network=MISSKEY,
        id=uri or note.id,
        user=user,
        name=(note.user and note.user.name) or None,
        ts=ts,
        text=f"{note.cw}\n\n{note.text}".strip(),
        url=note.url or uri or None,
        thread=_replied_to(payload, server),
        reactions=_reaction_count(payload),
    )


def _local_uri(id: str, server: str) -> str:
    return f"https://{server}/notes/{id}"


def _replied_to(payload: Payload, server: str | None) -> str | None:
    parent = id_of(payload.get("replyId") or payload.get("reply_id"))
    local = _local_uri(parent, server) if parent and server else parent
    return id_of(part(payload, "reply", "uri") or local)


def _reaction_count(payload: Payload) -> int:
    by_emoji = payload.get("reactions")
    counts = by_emoji.values() if isinstance(by_emoji, dict) else [payload.get("reactionCount")]
    return count_of(sum(map(count_of, counts)))


def _handle(user: _User, server: str | None) -> str:
    host = user.host or server
    return f"{user.username}@{host}" if host else user.username


def _is_withdrawn(user: _User, ts: float, now: float) -> bool:
    limits = (user.make_notes_hidden_before, user.make_notes_followers_only_before)
    return user.require_signin_to_view_contents or any(
        ts < (limit if limit > 0 else now + limit) for limit in limits if limit is not None
    )
