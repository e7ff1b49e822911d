"""The stand-in's people, channels and messages, and the events that changes to them cause."""

import itertools
import threading
import time
from datetime import datetime
from pathlib import Path

import yaml

MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "manifest.yml").read_text("utf-8"))
TEAM, OTHER_TEAM, APP = "T0HOME", "T0AWAY", "A0TAGYOSE"
BOT, BOT_ID = "U0TAGYOSE", "B0TAGYOSE"


class Workspace:
    """Users and channels are Slack's own JSON objects; change them freely to send no event."""

    def __init__(self):
        self.lock = threading.RLock()
        self.users, self.channels = {}, {}
        self.members = {}  # channel id: set of user ids
        self.messages = {}  # channel id: {ts: message}
        self._numbers = itertools.count(1)
        self._stamps = set()
        self.add_user("tagyose", id=BOT, is_bot=True)

    def emit(self, event):
        """Tell the app. A bare workspace has nobody to tell."""

    def new_id(self, prefix):
        return f"{prefix}{next(self._numbers):08d}"

    def stamp(self, at=None):
        """An unused `ts`, now or at a datetime or epoch time."""
        seconds = at.timestamp() if isinstance(at, datetime) else at or time.time()
        micros = round(float(seconds) * 1e6)
        with self.lock:
            while micros in self._stamps:
                micros += 1
            self._stamps.add(micros)
        return f"{micros // 10**6}.{micros % 10**6:06d}"

    def add_user(self, name, *, guest=False, external=False, admin=False, **fields):
        """Return the new user's id. `fields` are Slack's: id, locale, tz, deleted, is_bot."""
        user = {
            "id": self.new_id("U"),
            "team_id": OTHER_TEAM if external else TEAM,
            "name": name,
            "real_name": name,
            "profile": {"display_name": name, "real_name": name},
            "deleted": False,
            "is_admin": admin,
            "is_owner": False,
            "is_bot": False,
            "is_restricted": guest,
            "is_ultra_restricted": False,
            "locale": "en-US",
            "tz": "UTC",
        } | fields
        self.users[user["id"]] = user
        return user["id"]

    def change_user(self, user, **fields):
        self.users[user].update(fields)
        self.emit({"type": "user_change", "user": dict(self.users[user])})

    def add_channel(self, name, *, members=(), bot=True, private=False, shared=False, **fields):
        """Return the new channel's id. The bot is in it unless `bot` is false. Sends no event."""
        channel = {
            "id": self.new_id("C"),
            "name": name,
            "is_channel": True,
            "is_private": private,
            "is_archived": False,
            "is_general": name == "general",
            "is_im": False,
            "is_mpim": False,
            "is_shared": shared,
            "is_ext_shared": shared,
            "is_pending_ext_shared": False,
            "created": 1_300_000_000,
            "topic": {"value": ""},
            "purpose": {"value": ""},
        } | fields
        with self.lock:
            self.members[channel["id"]] = {*members, *([BOT] if bot else [])}
            self.messages[channel["id"]] = {}
            self.channels[channel["id"]] = channel
        return channel["id"]

    def invite(self, channel, user=BOT):
        with self.lock:
            self.members[channel].add(user)
        if self.bot_reads(channel):
            team = self.users[user]["team_id"]
            event = {"user": user, "channel": channel, "channel_type": "C", "team": team}
            self.emit({"type": "member_joined_channel", **event})

    def remove_bot(self, channel):
        with self.lock:
            self.members[channel].discard(BOT)
        self.emit({"type": "channel_left", "channel": channel})

    def rename(self, channel, name):
        self.channels[channel]["name"] = name
        self.emit({"type": "channel_rename", "channel": {"id": channel, "name": name}})

    def archive(self, channel):
        self.channels[channel]["is_archived"] = True
        self.emit({"type": "channel_archive", "channel": channel})

    def make_private(self, channel):
        """An app that reads only public channels is not told."""
        self.channels[channel]["is_private"] = True

    def delete_channel(self, channel):
        with self.lock:
            del self.channels[channel]
        self.emit({"type": "channel_deleted", "channel": channel})

    def post(self, user, channel, text, *, at=None, thread=None, broadcast=False, **fields):
        """Post `text`, in Slack's wire form, and return its `ts`."""
        message = {"type": "message", "user": user, "text": text, "ts": self.stamp(at)} | fields
        message.setdefault("team", self.users[user]["team_id"])
        with self.lock:
            self.members[channel].add(user)
            if thread:
                message["thread_ts"] = self.messages[channel][thread]["thread_ts"] = thread
            if broadcast:
                message["subtype"] = "thread_broadcast"
            self.messages[channel][message["ts"]] = message
        self._message_event(channel, message)
        return message["ts"]

    def edit(self, channel, ts, text=None):
        """Edit a message. With no text, send the change that a link preview causes."""
        now = self.stamp()
        with self.lock:
            before = after = self.messages[channel][ts]
            if text is not None:
                # Slack gives the time of an edit in whole seconds.
                edited = {"user": before["user"], "ts": now.split(".")[0] + ".000000"}
                after = self.messages[channel][ts] = before | {"text": text, "edited": edited}
        self._change_event(channel, now, "message_changed", before, message=dict(after))

    def unfurl(self, channel, ts, title):
        """Give a message a link card, as Slack does a moment after it is posted."""
        card = {"title": title, "from_url": "https://example.org/"}
        self.messages[channel][ts] = self.messages[channel][ts] | {"attachments": [card]}
        self.edit(channel, ts)

    def react(self, channel, ts, count):
        """An app without `reactions:read` is not told."""
        self.messages[channel][ts]["reactions"] = [{"name": "tada", "count": count}]

    def delete(self, channel, ts):
        """Delete a message. One that has replies becomes a tombstone."""
        now = self.stamp()
        with self.lock:
            messages = self.messages[channel]
            before = messages.pop(ts)
            if "thread_ts" in before and any(m.get("thread_ts") == ts for m in messages.values()):
                messages[ts] = {
                    "type": "message",
                    "subtype": "tombstone",
                    "user": "USLACKBOT",
                    "text": "This message was deleted.",
                    "hidden": True,
                    "ts": ts,
                    "thread_ts": ts,
                }
            tombstone = messages.get(ts)
        if tombstone:
            self._change_event(channel, now, "message_changed", before, message=tombstone)
        else:
            self._change_event(channel, now, "message_deleted", before, deleted_ts=ts)

    def human_messages(self, channel):
        """`{ts: text}` of what people have written and not deleted."""
        with self.lock:
            return {
                ts: message["text"]
                for ts, message in self.messages[channel].items()
                if "bot_id" not in message and message.get("subtype") != "tombstone"
            }

    def bot_reads(self, channel):
        return BOT in self.members[channel] and not self.channels[channel]["is_private"]

    def _change_event(self, channel, now, subtype, before, **fields):
        event = {"type": "message", "subtype": subtype, "hidden": True, "ts": now}
        self._message_event(channel, event | {"previous_message": dict(before)} | fields)

    def _message_event(self, channel, event):
        if self.bot_reads(channel):
            where = {"channel": channel, "channel_type": "channel", "event_ts": event["ts"]}
            self.emit(event | where)
