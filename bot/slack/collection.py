"""Slack's events. What one says is in the store before it is acknowledged.

The app runs listeners before it responds, so if the write fails Slack hears nothing, and retries.
"""

import logging
import math
import re
import time
from collections.abc import Iterable

from pydantic import ValidationError
from slack_bolt import BoltResponse

from ...storage import channels, posts, visibility
from ...storage.importers.slack_messages import message_id, read_message
from ...storage.records import SLACK, Channel, Record, Skip
from ..failures import log_failure
from ..privacy import keep_since
from ..status import LAST_EVENT, UNINSTALLED
from ..workspace import Workspace
from .blocks import Json
from .desk import Desk

log = logging.getLogger(__name__)


def register(desk: Desk) -> None:
    @desk.app.event(re.compile("^(?!app_home_opened)"))
    def collect(event: Json) -> BoltResponse:
        try:
            with desk.workspace.store.writing():
                _apply(desk, event)
                desk.workspace.store.put(LAST_EVENT, time.time())
        except Exception as error:
            log_failure(log, f"storing a {event['type']} event", error)
            return BoltResponse(status=500)
        return BoltResponse(status=200)


def keep(workspace: Workspace, channel: str, messages: Iterable[Json], as_of: float) -> None:
    """Store messages as Slack showed them at the time `as_of`, in an event or in history."""
    records = []
    for message in messages:
        try:
            found = read_message(message, channel, version=_version(message, as_of))
        except ValidationError as error:  # asking Slack again would only bring the same
            log_failure(log, f"reading {message_id(channel, message['ts'])}", error)
            continue
        if isinstance(found, Record):
            records.append(found)
        elif found is Skip.DELETED:
            discard(workspace, channel, [message["ts"]])
    posts.save(workspace.store, records, keep_since=keep_since(workspace.settings))


def discard(workspace: Workspace, channel: str, stamps: Iterable[str]) -> None:
    for ts in stamps:
        posts.delete(workspace.store, SLACK, message_id(channel, ts))


def _version(message: Json, as_of: float) -> float:
    """Slack times an edit to the second. Of two in one second, the one seen later is the newer."""
    if not message.get("edited"):
        return 0.0
    second = math.floor(float(message["edited"]["ts"]))
    return min(max(as_of, second), second + 0.999999)


def _apply(desk: Desk, event: Json) -> None:
    """A change to a channel only makes the list stale: events may come in any order, it cannot."""
    store, directory = desk.workspace.store, desk.directory
    match event:
        case {"type": "message", "channel": channel}:
            if event.get("channel_type", "channel") == "channel":
                _on_message(desk, channel, event)
            else:  # a channel that has just turned private, or an app given more than its manifest
                directory.expire()
        case {"type": "member_joined_channel", "user": user, "channel": channel}:
            if user == directory.identity["user_id"]:
                visibility.note_joined(store, [channel])
                directory.expire()
        case {"type": "channel_left" | "channel_deleted", "channel": channel}:
            visibility.note_joined(store, [channel])
            channels.hide(store, channel)
            directory.expire()
        case {"type": "user_change", "user": {"id": user}}:
            directory.drop(user)
        case {"type": "app_uninstalled"} | {"type": "tokens_revoked", "tokens": {"bot": [_, *_]}}:
            store.put(UNINSTALLED, True)
        case _:
            directory.expire()


def _on_message(desk: Desk, channel: str, event: Json) -> None:
    workspace, store = desk.workspace, desk.workspace.store
    if not store.value("SELECT 1 FROM channels WHERE id = ?", [channel]):
        # It stays out of sight until Slack's list confirms that it is public, and names it.
        channels.introduce(store, [Channel(channel, channel)])
        channels.hide(store, channel)
        visibility.note_joined(store, [channel])
        desk.directory.expire()
    match event.get("subtype"):
        case "message_deleted":
            discard(workspace, channel, [event["deleted_ts"]])
        case "message_changed":
            keep(workspace, channel, [event["message"]], float(event["ts"]))
        case _:
            keep(workspace, channel, [event], float(event["ts"]))
