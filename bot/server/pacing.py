"""Web API calls for background jobs: spaced out, and patient when Slack says to slow down."""

import threading
import time
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from ..slack.blocks import Json

DEFAULT_RETRY_SECONDS = 30
SIGNED_OUT = ("account_inactive", "invalid_auth", "token_expired", "token_revoked")


class Stopping(Exception):
    """The server is shutting down. Every job can take up again where this cut it off."""


class PacedClient:
    """Slack counts calls for each method, so each has its own queue, shared by all threads."""

    def __init__(
        self, client: WebClient, calls_per_minute: float, stopping: threading.Event
    ) -> None:
        # The SDK's own retry repeats a call whose reply was lost, and so can post a message twice.
        self._client = WebClient(client.token, client.base_url, retry_handlers=[])
        self._gap = 60 / calls_per_minute
        self._stopping = stopping
        self._free_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def call(self, method: str, **arguments: Any) -> Json:
        """Call the SDK's method of this name. Only a refusal for rate is tried again."""
        while True:
            self._take_turn(method)
            try:
                return getattr(self._client, method)(**arguments).data
            except SlackApiError as error:
                if error.response.status_code != HTTPStatus.TOO_MANY_REQUESTS:
                    raise
                headers = {name.lower(): value for name, value in error.response.headers.items()}
                delay = float(headers.get("retry-after", DEFAULT_RETRY_SECONDS))
                with self._lock:
                    self._free_at[method] = max(self._free_at[method], time.monotonic() + delay)

    def pages(self, method: str, **arguments: Any) -> Iterator[Json]:
        """Every page. A short or empty one is not the end: only the lack of a cursor is."""
        page = self.call(method, **arguments)
        yield page
        while cursor := page.get("response_metadata", {}).get("next_cursor"):
            page = self.call(method, cursor=cursor, **arguments)
            yield page

    def pause(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise Stopping

    def _take_turn(self, method: str) -> None:
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._free_at.get(method, now))
            self._free_at[method] = turn + self._gap
        self.pause(turn - now)


def refusal(error: BaseException | None) -> str | None:
    """Slack's code, if the error is Slack saying that it did not do what was asked."""
    if not isinstance(error, SlackApiError) or error.response.status_code != HTTPStatus.OK:
        return None
    code = error.response.get("error")
    # Slack documents that after these "some aspect of the operation" may have succeeded.
    return None if code in ("internal_error", "fatal_error", "request_timeout") else code


def is_signed_out(error: BaseException) -> bool:
    """Whether Slack no longer accepts the token, as after the app is uninstalled."""
    return refusal(error.__cause__ or error) in SIGNED_OUT
