"""One Slack message as a record, the same from an event, from history and from an export."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, StringConstraints

from ..records import SLACK, Record, Skip
from .payloads import count_of, part, titles_of

# Every other subtype is a notice, and Slack keeps adding them.
_WRITTEN_BY_PEOPLE = {
    None,
    "file_comment",
    "file_share",
    "me_message",
    "reply_broadcast",
    "thread_broadcast",
}
_SLACKBOT = "USLACKBOT"
_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def _spelt_as_by_slack(ts: Any) -> Any:
    """A tool that rewrote an export may have made numbers of its timestamps."""
    return f"{ts:.6f}" if isinstance(ts, int | float) and 0 <= ts < 1e12 else ts


Timestamp = Annotated[
    str,
    StringConstraints(pattern=r"^[0-9]{1,12}(\.[0-9]{1,9})?$"),
    BeforeValidator(_spelt_as_by_slack),
]


class Profile(BaseModel):
    display_name: str | None = None
    real_name: str | None = None
    name: str | None = None

    @property
    def shown(self) -> str | None:
        """The name that Slack shows."""
        return self.display_name or self.real_name or self.name or None


class _Edit(BaseModel):
    ts: Timestamp | None = None


class _FileComment(BaseModel):
    user: str | None = None
    comment: str = ""


class _File(BaseModel):
    initial_comment: _FileComment | None = None


class Message(BaseModel):
    """The fields of Slack's message object that are read."""

    ts: Timestamp
    subtype: str | None = None
    user: str | None = None
    bot_id: str | None = None
    text: str | None = None
    thread_ts: Timestamp | None = None
    edited: _Edit | None = None
    user_profile: Profile | None = None
    comment: _FileComment | None = None
    file: _File | None = None
    reactions: Any = None
    attachments: Any = None

    def author_and_text(self) -> tuple[str | None, str]:
        """Older messages about files have a sentence by Slack as their text, around the comment."""
        if comment := self.comment or (self.file and self.file.initial_comment):
            return comment.user or self.user, comment.comment
        return self.user, self.text or ""

    def reaction_count(self) -> int:
        reactions = self.reactions if isinstance(self.reactions, list) else ()
        return count_of(sum(count_of(part(reaction, "count")) for reaction in reactions))

    def link_titles(self) -> tuple[str, ...]:
        """A shared message is an attachment too, but no link card, and may be a private one."""
        attachments = self.attachments if isinstance(self.attachments, list) else ()
        cards = [a for a in attachments if not (part(a, "is_msg_unfurl") or part(a, "is_share"))]
        return tuple(map(plain_text, titles_of([part(card, "title") for card in cards])))


def message_id(channel: str, ts: str) -> str:
    """A `ts` is unique only within its channel."""
    return f"{channel}/{ts}"


def read_message(
    message: Mapping[str, Any] | Message,
    channel: str,
    *,
    name: str | None = None,
    version: float = 0.0,
) -> Record | Skip:
    """The post in a message, or why there is none. A malformed one raises `ValidationError`.

    `version` is when the message is known to have read like this, if later than its last edit.
    """
    if not isinstance(message, Message):
        message = Message.model_validate(message)
    if message.subtype == "tombstone":
        return Skip.DELETED
    user, text = message.author_and_text()
    if message.bot_id or message.subtype == "bot_message":
        return Skip.BOT
    if message.subtype not in _WRITTEN_BY_PEOPLE or not user:
        return Skip.NOTICE
    if user == _SLACKBOT:
        return Skip.BOT
    if message.edited and message.edited.ts:
        version = max(version, float(message.edited.ts))
    text = plain_text(text)
    # A caption that was edited away must still replace the stored one.
    if not text.strip() and not version:
        return Skip.EMPTY
    return Record(
        network=SLACK,
        id=message_id(channel, message.ts),
        user=user,
        name=name or (message.user_profile.shown if message.user_profile else None),
        ts=float(message.ts),
        text=text,
        channel=channel,
        thread=message.thread_ts if message.thread_ts != message.ts else None,
        version=version,
        reactions=message.reaction_count() if message.reactions else 0,
        link_titles=message.link_titles() if message.attachments else (),
    )


def display_name(profile: Mapping[str, Any]) -> str | None:
    """The name that Slack shows for a member with this profile."""
    return Profile.model_validate(profile).shown


def plain_text(text: str) -> str:
    """Slack's markup as people read it. Only the tokens `<#C1>` and `<@U1>` remain."""
    text = _TOKEN.sub(_read_token, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _read_token(token: re.Match[str]) -> str:
    target, label = token[1], token[2]
    if target.startswith(("#", "@")):
        return f"<{target}>"  # the label may be out of date, or a private channel's name
    if target.startswith("!"):
        return label or "@" + target[1:].partition("^")[0]
    if not label or label == target:
        # Slack knows where the address ends; a space keeps that for `<https://a.example>#tag`.
        following = token.string[token.end() : token.end() + 1]
        return f"{target} " if following == "#" else target
    if target.startswith(("mailto:", "tel:")):
        return label
    return target if target.endswith(f"//{label}") else f"{label} ({target})"
