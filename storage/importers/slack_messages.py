"""One Slack message as a record, the same from an event, from history and from an export."""

import re
from collections.abc import Mapping
from typing import Any

from ..records import SLACK, Record, Skip

# Every other subtype is a notice, and Slack keeps adding them.
_WRITTEN_BY_PEOPLE = {None, "file_share", "me_message", "thread_broadcast", "reply_broadcast"}
_SLACKBOT = "USLACKBOT"
_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def message_id(channel: str, ts: str) -> str:
    """A `ts` is unique only within its channel."""
    return f"{channel}/{ts}"


def read_message(
    message: Mapping[str, Any], channel: str, *, name: str | None = None, version: float = 0.0
) -> Record | Skip:
    """The post in a message, or why there is none.

    `version` is when the message is known to have read like this, if later than its last edit.
    """
    subtype = message.get("subtype")
    if subtype == "tombstone":
        return Skip.DELETED
    if message.get("bot_id") or subtype == "bot_message":
        return Skip.BOT
    if subtype not in _WRITTEN_BY_PEOPLE or not message.get("user"):
        return Skip.NOTICE
    if message["user"] == _SLACKBOT:
        return Skip.BOT
    version = max(version, float((message.get("edited") or {}).get("ts") or 0))
    text = plain_text(message.get("text") or "")
    # A caption that was edited away must still replace the stored one.
    if not text.strip() and not version:
        return Skip.EMPTY
    ts, parent = message["ts"], message.get("thread_ts")
    return Record(
        network=SLACK,
        id=message_id(channel, ts),
        user=message["user"],
        name=name or display_name(message.get("user_profile") or {}),
        ts=ts,
        text=text,
        channel=channel,
        thread=parent if parent != ts else None,
        version=version,
    )


def display_name(profile: Mapping[str, Any]) -> str | None:
    """What Slack shows for a member."""
    return profile.get("display_name") or profile.get("real_name") or profile.get("name") or None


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
