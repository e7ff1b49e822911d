"""The two ways in which Slack reaches the app: a Socket Mode connection, or signed HTTP."""

import logging
import socket
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from slack_bolt.adapter.socket_mode.websocket_client import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.websocket_client import SocketModeClient
from waitress.server import create_server

from ...core.errors import UserError
from ...storage.server import sync_state
from ...storage.state import StateKey
from ..services.status import SILENCE_SECONDS
from ..slack.dispatcher import Dispatcher

log = logging.getLogger(__name__)

CONNECT_SECONDS = 10
HTTP_THREADS = 32  # so that events waiting for the write lock leave threads for commands
MAX_REQUEST_BYTES = 4_000_000  # a submitted view, Slack's largest payload, is under 1 MB


class Socket(SocketModeHandler):
    """Socket Mode on websocket-client. The SDK's built-in client spins for half a minute after a
    cut, and parses a burst of messages by recursion.
    """

    def __init__(self, dispatcher: Dispatcher, token: str, on_connect: Callable[[], None]) -> None:
        super().__init__(dispatcher.app, token)
        self.workspace = dispatcher.workspace
        self._connected_at = time.time()
        self._on_connect = on_connect
        self._open = threading.Event()
        # Events wait their turn for the store here, so that a command never queues behind them.
        self._events = ThreadPoolExecutor(1, "events")
        self.client.on_open_listeners.append(lambda connection: self._opened())

    def __enter__(self) -> "Socket":
        self.connect()
        self._open.wait(CONNECT_SECONDS)  # if it takes longer, the client keeps trying meanwhile
        return self

    def __exit__(self, *failure: object) -> None:
        self.client.socket_mode_request_listeners.clear()
        self._events.shutdown(cancel_futures=True)  # unacknowledged, so Slack sends them again
        self.close()

    def handle(self, client: SocketModeClient, req: SocketModeRequest) -> None:
        if req.type == "events_api" and req.payload["event"]["type"] != "app_home_opened":
            self._events.submit(super().handle, client, req)
        else:
            super().handle(client, req)

    def reconnect_if_silent(self) -> None:
        """Reconnect if pings go unanswered, or history has posts of which no event told."""
        store, session = self.workspace.store, self.client.current_session
        heard = max(store.get(StateKey.LAST_EVENT, 0), self._connected_at)
        missed = (sync_state.newest_post(store) or 0) - heard
        unanswered = session and session.last_ping_tm - max(session.last_pong_tm, heard)
        if max(missed, unanswered or 0) > SILENCE_SECONDS:
            log.warning("The connection to Slack has gone silent. Opening a new one.")
            self.client.connect_to_new_endpoint(force=True)

    def _opened(self) -> None:
        self._connected_at = time.time()
        self._on_connect()
        self._open.set()
        log.info("Connected to Slack.")


@contextmanager
def listening(dispatcher: Dispatcher, host: str, port: int) -> Iterator[None]:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        address = f"{host}:{port}"
        raise UserError("admin.cannot_listen", address=address, reason=error.strerror) from None
    server = create_server(
        _wsgi_app(dispatcher),
        sockets=[listener],
        threads=HTTP_THREADS,
        max_request_body_size=MAX_REQUEST_BYTES,
        ident=None,
    )
    threading.Thread(target=server.run, name="http", daemon=True).start()
    log.info("Listening on %s, port %d.", host, listener.getsockname()[1])
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()


def _wsgi_app(dispatcher: Dispatcher) -> WSGIApplication:
    slack = SlackRequestHandler(dispatcher.app)

    def site(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/healthz":
            status = "200 OK" if _is_healthy(dispatcher) else "503 Service Unavailable"
        else:
            try:
                return slack(environ, start_response)
            except (ValueError, TypeError, AttributeError):  # Bolt parses before it verifies
                status = "400 Bad Request"
        start_response(status, [("Content-Type", "text/plain")])
        return [f"{status}\n".encode()]

    return site


def _is_healthy(dispatcher: Dispatcher) -> bool:
    try:
        dispatcher.workspace.store.get(StateKey.LAST_EVENT)
    except (UserError, sqlite3.Error):
        return False
    return True
