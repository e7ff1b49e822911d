"""Slack's events. What one says is in the store before it is acknowledged.

The app runs listeners before it responds, so if the write fails Slack hears nothing, and retries.
"""

import logging
import math
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from slack_bolt import BoltResponse

from ....core.errors import UserError
from ....storage.database import Store
from ....storage.imports.slack_messages import message_id, read_message
from ....storage.posts import channels, visibility, writer
from ....storage.records import SLACK, Channel, Record, Skip
from ....storage.server import posted_digests, sync_state
from ....storage.state import StateKey
from ...logs import log_failure
from ...privacy import retention_cutoff
from ...workspace import Workspace
from ..blocks import Json
from ..dispatcher import Dispatcher
from ..payloads import MessageEvent

log = logging.getLogger(__name__)

MENTION_SECONDS = 600  # Slack retries for six minutes; any later, the asker has moved on


def register(dispatcher: Dispatcher) -> None:
    @dispatcher.app.event(re.compile("^(?!app_home_opened)"))
    def collect(event: Json) -> BoltResponse:
        doing = f"storing a {event['type']} event"
        try:
            with skipping_bad_message(doing), dispatcher.workspace.store.transaction():
                dispatcher.workspace.store.put(StateKey.LAST_EVENT, time.time())
                _apply_event(dispatcher, event)
        except (sqlite3.Error, UserError) as error:
            log_failure(log, doing, error)
            return BoltResponse(status=500)
        if event["type"] == "message":
            with skipping_bad_message("answering a mention"):
                _answer_if_mentioned(dispatcher, event)
        return BoltResponse(status=200)


@contextmanager
def skipping_bad_message(doing: str) -> Iterator[None]:
    """Log a failure that a retry would only repeat. One of the database's own is raised."""
    try:
        yield
    except Exception as error:
        if _is_store_failure(error):
            raise
        log_failure(log, doing, error)


def save_page(workspace: Workspace, channel: str, messages: Sequence[Json], as_of: float) -> None:
    """Store a page of history in one transaction or, if a message spoils that, one at a time."""
    try:
        _save_messages(workspace, channel, messages, as_of)
    except Exception as error:
        if _is_store_failure(error):
            raise
        for message in messages:
            with skipping_bad_message(f"storing a message of {channel}"):
                _save_messages(workspace, channel, [message], as_of)


def delete_messages(workspace: Workspace, channel: str, timestamps: Iterable[str]) -> None:
    for ts in timestamps:
        writer.delete(workspace.store, SLACK, message_id(channel, ts))


def _is_store_failure(error: Exception) -> bool:
    """Whether the database is busy, full or damaged, rather than refusing one row."""
    row_errors = sqlite3.IntegrityError | sqlite3.DataError
    return isinstance(error, sqlite3.Error | UserError) and not isinstance(error, row_errors)


def _save_messages(
    workspace: Workspace, channel: str, messages: Iterable[Json], as_of: float
) -> None:
    """Store messages as Slack showed them at the time `as_of`, in an event or in history."""
    records = []
    for message in messages:
        found = read_message(message, channel, version=_version(message, as_of))
        if isinstance(found, Record):
            records.append(found)
        elif found is Skip.DELETED:
            delete_messages(workspace, channel, [message["ts"]])
    writer.save(workspace.store, records, keep_since=retention_cutoff(workspace.settings))


def _version(message: Json, as_of: float) -> float:
    """Slack times an edit to the second. Of two in one second, the one seen later is the newer."""
    if not message.get("edited"):
        return 0.0
    second = math.floor(float(message["edited"]["ts"]))
    return min(max(as_of, second), second + 0.999999)


def _apply_event(dispatcher: Dispatcher, event: Json) -> None:
    """Events come in any order, so one about a channel only has the directory ask Slack again."""
    store, directory = dispatcher.workspace.store, dispatcher.directory
    _notice_new_readers(store, event)
    match event:
        case {"type": "message"}:
            _on_message(dispatcher, event)
        case {"type": "member_joined_channel", "user": user, "channel": str(channel)}:
            if user == directory.identity["user_id"]:
                visibility.note_joined(store, [channel])
                directory.expire(channel)
        case {"type": "channel_left" | "channel_deleted", "channel": str(channel)}:
            visibility.note_joined(store, [channel])
            channels.hide(store, channel)
            directory.expire(channel)
        case {"type": "user_change", "user": {"id": user}}:
            directory.drop(user)
        case {"type": "app_uninstalled"} | {"type": "tokens_revoked", "tokens": {"bot": [_, *_]}}:
            store.put(StateKey.UNINSTALLED, True)
        case {"channel": str(channel) | {"id": str(channel)}}:
            directory.expire(channel)


def _notice_new_readers(store: Store, event: Json) -> None:
    """Have it checked whether a guest or an external person can now read a posted digest."""
    match event:
        case {"type": "member_joined_channel" | "channel_shared", "channel": str(channel)}:
            posted_digests.note_audience_check(store, channel, 0)
        case {"type": "user_change", "user": {"is_restricted": True}}:
            posted_digests.note_audience_check(store, None, 0)


def _answer_if_mentioned(dispatcher: Dispatcher, payload: Json) -> None:
    """From the message's own event, since `app_mention` would take another scope."""
    mention = f"<@{dispatcher.directory.identity['user_id']}>"
    if mention[:-1] not in str(payload.get("text")):
        return
    event = MessageEvent.model_validate(payload)
    post = read_message(payload, event.channel)
    is_recent = time.time() - float(event.ts) < MENTION_SECONDS
    if isinstance(post, Record) and mention in post.text and is_recent:
        dispatcher.answer_mention(post.user, event)


def _on_message(dispatcher: Dispatcher, payload: Json) -> None:
    workspace, store = dispatcher.workspace, dispatcher.workspace.store
    event = MessageEvent.model_validate(payload)
    channel = event.channel
    if event.channel_type != "channel":  # it has just turned private, or the app has extra scopes
        dispatcher.directory.expire(channel)
        return
    if not sync_state.is_stored_channel(store, channel):
        # It stays hidden until Slack confirms that it is public, and names it.
        channels.insert_missing(store, [Channel(channel, channel)])
        channels.hide(store, channel)
        visibility.note_joined(store, [channel])
        dispatcher.directory.expire(channel)
    if event.subtype == "message_deleted" and event.deleted_ts:
        delete_messages(workspace, channel, [event.deleted_ts])
    else:
        message = payload["message"] if event.subtype == "message_changed" else payload
        _save_messages(workspace, channel, [message], float(event.ts))
