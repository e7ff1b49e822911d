"""Three ways for a payload to reach the app: Socket Mode, signed HTTP, or a direct call."""

import hashlib
import hmac
import json
import logging
import random
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import Request, urlopen
from uuid import uuid4

from slack_bolt import BoltRequest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

QUIET = logging.getLogger("standin.sockets")
QUIET.setLevel(logging.CRITICAL)  # cut connections are routine here


@dataclass(eq=False)
class Envelope:
    """One payload for the app, and what became of it."""

    type: str  # events_api, slash_commands or interactive
    payload: dict
    attempts: int = 0
    sent: float = 0.0
    ack: dict | None = None
    ack_seconds: float | None = None
    acked: threading.Event = field(default_factory=threading.Event)

    def acknowledge(self, body):
        if isinstance(body, str):
            body = json.loads(body) if body.startswith("{") else {"text": body} if body else {}
        self.ack, self.ack_seconds = body or {}, time.monotonic() - self.sent
        self.acked.set()


class Sockets:
    """Socket Mode. As in Slack, each envelope goes to just one open connection."""

    def __init__(self):
        self.connections = []
        self._waiting = {}
        self._server = serve(
            self._converse, "127.0.0.1", 0, ping_interval=None, close_timeout=0, logger=QUIET
        )
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}/link?ticket=1"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def _converse(self, connection):
        with suppress(ConnectionClosed):
            connection.send(json.dumps({"type": "hello", "num_connections": 1}))
            self.connections.append(connection)
            for text in connection:
                ack = json.loads(text)
                if envelope := self._waiting.pop(ack["envelope_id"], None):
                    envelope.acknowledge(ack.get("payload"))
        with suppress(ValueError):
            self.connections.remove(connection)

    def __call__(self, envelope):
        frame = {
            "envelope_id": str(uuid4()),
            "type": envelope.type,
            "payload": envelope.payload,
            "accepts_response_payload": envelope.type != "events_api",
            "retry_attempt": envelope.attempts - 1,
        }
        self._waiting[frame["envelope_id"]] = envelope
        with suppress(IndexError, ConnectionClosed):
            random.choice(self.connections).send(json.dumps(frame))

    def cut(self):
        """Drop every connection without a goodbye."""
        cut, self.connections = self.connections, []
        for connection in cut:
            with suppress(OSError):
                connection.socket.shutdown(socket.SHUT_RDWR)

    def refresh(self):
        """Ask the app to reconnect, as Slack does every few hours."""
        for connection in list(self.connections):
            with suppress(ConnectionClosed):
                connection.send(json.dumps({"type": "disconnect", "reason": "refresh_requested"}))

    def close(self):
        self.cut()
        self._server.shutdown()


def over_http(url, secret):
    def deliver(envelope):
        content_type, body = ("application/x-www-form-urlencoded", urlencode(envelope.payload))
        if envelope.type == "events_api":
            content_type, body = "application/json", json.dumps(envelope.payload)
        elif envelope.type == "interactive":
            body = urlencode({"payload": json.dumps(envelope.payload)})
        now = str(int(time.time()))
        digest = hmac.new(secret.encode(), f"v0:{now}:{body}".encode(), hashlib.sha256)
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": now,
            "X-Slack-Signature": f"v0={digest.hexdigest()}",
        }
        with suppress(URLError), urlopen(Request(url, body.encode(), headers), timeout=10) as reply:
            envelope.acknowledge(reply.read().decode())

    return deliver


def directly(app):
    def deliver(envelope):
        body = json.loads(json.dumps(envelope.payload))
        response = app.dispatch(BoltRequest(body=body, mode="socket_mode"))
        if response.status == 200:
            envelope.acknowledge(response.body)

    return deliver
