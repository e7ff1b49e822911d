"""What tests do to the stand-in: act as its people, and make it misbehave."""

import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass

from slack_sdk import WebClient

from .delivery import Envelope, Sockets, directly, over_http
from .http import WebServer, show_message
from .replies import Reply
from .waiting import wait_for
from .webapi import show_view
from .workspace import APP, BOT, MANIFEST, TEAM, Workspace

ACK_SECONDS = 3
DIRECT_MESSAGE = "D0DIRECT"
COMMANDS = {command["command"] for command in MANIFEST["features"]["slash_commands"]}
SHORTCUTS = {shortcut["callback_id"] for shortcut in MANIFEST["features"]["shortcuts"]}
EVENTS = {name.split(".")[0] for name in MANIFEST["settings"]["event_subscriptions"]["bot_events"]}


@dataclass
class Interaction:
    id: str
    user: str
    channel: str | None
    started: float
    responses: int = 0
    opened_view: bool = False


class Slack(Workspace):
    """A running workspace. Leaving the `with` block fails if the app sent invalid blocks."""

    bot_token, app_token, signing_secret = ("xoxb-stand-in", "xapp-stand-in", "stand-in-secret")

    def __init__(self, page_size=1000):
        super().__init__()
        self.page_size = page_size
        self.scopes = list(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.installed = True
        self.retry_after = 0
        self.hidden_before = 0.0  # a free plan's history limit, as an epoch time
        self.reports_limit = False  # whether history then says `is_limited`
        self.envelopes, self.shown, self.refusals = [], [], []
        self.interactions, self.views, self.files = {}, {}, {}
        self._held = None
        self._web = WebServer(self)
        self.sockets = self._deliver = Sockets()
        self.url = f"http://127.0.0.1:{self._web.server_port}/"
        self.api_url = self.url + "api/"
        self.env = {
            "SLACK_API_URL": self.api_url,
            "SLACK_BOT_TOKEN": self.bot_token,
            "SLACK_APP_TOKEN": self.app_token,
            "SLACK_SIGNING_SECRET": self.signing_secret,
        }

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.sockets.close()
        self._web.close()
        assert failure or not self.refusals, self.refusals

    def client(self):
        return WebClient(self.bot_token, base_url=self.api_url)

    # Delivery. Socket Mode is the default.

    def attach(self, app):
        """Deliver straight to a Bolt app in this process, or by signed HTTP to a loopback port."""
        if isinstance(app, int):
            self._deliver = over_http(f"http://127.0.0.1:{app}/slack/events", self.signing_secret)
        else:
            self._deliver = directly(app)

    def emit(self, event):
        assert event["type"] in EVENTS, f"manifest.yml does not subscribe to {event['type']}"
        payload = {
            "type": "event_callback",
            "team_id": TEAM,
            "api_app_id": APP,
            "event_id": self.new_id("Ev"),
            "event_time": int(time.time()),
            "authorizations": [{"team_id": TEAM, "user_id": BOT, "is_bot": True}],
            "event": event,
        }
        envelope = Envelope("events_api", payload)
        if self._held is not None:
            self._held.append(envelope)
        elif event.get("user") == BOT:  # may come from within an API call, which holds the lock
            threading.Thread(target=self.send, args=(envelope,), daemon=True).start()
        else:
            self.send(envelope)

    def send(self, envelope):
        """Deliver an envelope, for the first time or again."""
        if not envelope.attempts:
            self.envelopes.append(envelope)
        envelope.attempts += 1
        envelope.sent = time.monotonic()
        envelope.acked.clear()
        self._deliver(envelope)
        return envelope

    @contextmanager
    def holding(self):
        """Keep events back, yielding their list, to lose them or `send` them in any order."""
        self._held = held = []
        try:
            yield held
        finally:
            self._held = None

    def unacknowledged(self):
        return [e for e in list(self.envelopes) if e.type == "events_api" and not e.acked.is_set()]

    def settle(self):
        """Wait until every event sent so far is acknowledged."""
        wait_for(lambda: not self.unacknowledged(), "acknowledgements")

    # Faults and records.

    def fail(self, method, fault, *, times=1, after=0):
        """Spoil the next calls of an API method or of "response_url", skipping `after` first.

        `fault` is an HTTP status, an error code, "drop" (do it, but lose the reply), a slice
        of the messages to return, or a function to call between doing it and replying.
        """
        self._web.faults[method].extend([None] * after + [fault] * times)

    def recover(self):
        self._web.faults.clear()

    def uninstall(self):
        self.installed = False
        self.emit({"type": "app_uninstalled"})

    def calls(self, method):
        """The arguments of each call so far."""
        return [args for name, args in list(self._web.calls) if name == method]

    def posted(self, channel):
        """The bot's own messages in a channel, oldest first."""
        with self.lock:
            ours = [m for m in self.messages[channel].values() if m["user"] == BOT]
        return [Reply("in_channel", message, channel=channel) for message in ours]

    # What people do. Each returns the first thing that the person is shown.

    def command(self, user, line, channel=DIRECT_MESSAGE):
        command, _, text = line.partition(" ")
        assert command in COMMANDS, f"{command} is not in manifest.yml"
        payload = {"command": command, "text": text, "user_id": user, "channel_id": channel}
        return self._interact("slash_commands", user, channel, payload | {"team_id": TEAM})

    def shortcut(self, user, channel, ts, callback_id="suggest_tags", *, wait=True):
        """With `wait`, a modal that only says "working" is passed over for its update."""
        assert callback_id in SHORTCUTS, f"{callback_id} is not in manifest.yml"
        payload = {"type": "message_action", "callback_id": callback_id, "message_ts": ts}
        payload["message"] = self.messages[channel][ts]
        reply = self._interact("interactive", user, channel, payload)
        return (
            self.after(reply) if wait and reply.payload.get("callback_id") == "working" else reply
        )

    def press(self, reply, name, *, user=None, wait=True):
        """Press a button or pick a menu option, by label, action id or value."""
        button = reply.button(name)
        action = {"type": button.element["type"], "action_id": button.action_id}
        action |= {"block_id": button.block_id, "action_ts": self.stamp()}
        chosen = {"text": {"type": "plain_text", "text": button.label}, "value": button.value}
        action |= chosen if action["type"] == "button" else {"selected_option": chosen}
        payload = {"type": "block_actions", "actions": [action]}
        if reply.surface in ("modal", "home"):
            payload["container"] = {"type": "view", "view_id": reply.payload["id"]}
            payload["view"] = reply.payload
        else:
            ephemeral = reply.surface == "ephemeral"
            payload["container"] = {"type": "message", "is_ephemeral": ephemeral}
            payload |= {} if ephemeral else {"message": reply.payload}
        return self._interact("interactive", user or reply.user, reply.channel, payload, wait)

    def submit(self, modal, values=None, *, wait=True):
        """Submit a modal, with `values` by block or action id. Others keep their initial value."""
        state = {}
        for block in modal.blocks:
            if block["type"] == "input":
                names = block["block_id"], block["element"]["action_id"]
                given = next((v for k, v in (values or {}).items() if k in names), None)
                state[names[0]] = {names[1]: _filled(block["element"], given)}
        view = {"private_metadata": ""} | modal.payload | {"state": {"values": state}}
        payload = {"type": "view_submission", "view": view}
        return self._interact("interactive", modal.user, None, payload, wait)

    def open_home(self, user):
        seen = len(self.shown)
        self.emit({"type": "app_home_opened", "user": user, "tab": "home", "channel": "D0HOME"})
        return self._first_shown(user, seen)

    def after(self, reply):
        """The next thing that the same person is shown, such as a modal's update."""
        return self._first_shown(reply.user, self.shown.index(reply) + 1)

    def _interact(self, kind, user, channel, payload, wait=True):
        interaction = Interaction(self.new_id("trigger"), user, channel, time.monotonic())
        self.interactions[interaction.id] = interaction
        payload |= {"api_app_id": APP, "trigger_id": interaction.id}
        if channel:
            payload["response_url"] = f"{self.url}respond/{interaction.id}"
        if kind == "interactive":
            payload["team"] = {"id": TEAM}
            payload["user"] = {"id": user, "team_id": self.users[user]["team_id"]}
            payload |= {"channel": {"id": channel}} if channel else {}
        seen = len(self.shown)
        envelope = self.send(Envelope(kind, payload))
        in_time = envelope.acked.wait(ACK_SECONDS) and envelope.ack_seconds <= ACK_SECONDS
        assert in_time, "operation_timeout: no acknowledgement within 3 s"
        ack = envelope.ack
        if kind == "slash_commands" and ack:
            show_message(self, interaction, ack)
        elif ack.get("response_action") == "errors":
            return Reply("errors", ack, user)
        elif "view" in ack:
            same = payload["view"]["id"] if ack["response_action"] == "update" else None
            show_view(self, ack["view"], user, same, interaction.id)
        return self._first_shown(user, seen, interaction.id) if wait else None

    def _first_shown(self, user, seen, cause=None):
        def found():
            assert not self.refusals, self.refusals
            theirs = (reply for reply in self.shown[seen:] if reply.user == user)
            return next((r for r in theirs if not cause or r.cause in (None, cause)), None)

        return wait_for(found, "a reply")


def _filled(element, value):
    kind = element["type"]
    options = {option["value"]: option for option in element.get("options", [])}
    if kind in ("checkboxes", "multi_static_select"):
        initial = element.get("initial_options", [])
        state = {"selected_options": initial if value is None else [options[v] for v in value]}
    elif kind == "multi_users_select":
        state = {"selected_users": value or []}
    elif options:
        state = {"selected_option": options[value] if value else element.get("initial_option")}
    elif kind.endswith("_input"):
        state = {"value": element.get("initial_value") if value is None else value or None}
    else:
        name = kind.removesuffix("picker").removesuffix("s_select").replace("datet", "date_t")
        state = {f"selected_{name}": value or element.get(f"initial_{name}")}
    return {"type": kind} | state
