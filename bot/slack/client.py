"""Web API calls that keep within Slack's rate limits, and wait when Slack says to slow down."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from .blocks import Json

TIER_2, TIER_3, TIER_4 = 20, 50, 100  # calls a minute, for each method
# Someone may be waiting for these, so a minute's allowance may go in one burst. All other methods
# are spaced evenly.
LOOKUP_TIERS = {
    "auth_test": TIER_4,
    "conversations_info": TIER_3,
    "conversations_list": TIER_2,
    "conversations_members": TIER_4,
    "users_conversations": TIER_3,
    "users_info": TIER_4,
    "users_list": TIER_2,
}
DEFAULT_RETRY_SECONDS = 30
MAX_RETRIES = 5  # after this many 429s in a row the caller hears of it


SIGNED_OUT = ("account_inactive", "invalid_auth", "token_expired", "token_revoked")


class Stopping(Exception):
    """The server is shutting down. Every job can resume where this cut it off."""


class RateLimitedClient:
    """A sliding-window limiter for each method, as Slack counts them, shared by all threads."""

    def __init__(
        self, client: WebClient, calls_per_minute: float, stopping: threading.Event
    ) -> None:
        self._client, self._calls_per_minute, self._stopping = client, calls_per_minute, stopping
        self._recent_calls: dict[str, deque[float]] = defaultdict(deque)
        self._retry_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def call(self, method: str, **arguments: Any) -> Json:
        """The response of the SDK's method of this name. Only HTTP 429 is tried again."""
        retries = 0
        while True:
            if (delay := self._reserve_call(method)) > 0:
                self.pause(delay)
            try:
                return getattr(self._client, method)(**arguments).data
            except SlackApiError as error:
                if error.response.status_code != HTTPStatus.TOO_MANY_REQUESTS:
                    raise
                headers = {name.lower(): value for name, value in error.response.headers.items()}
                delay = float(headers.get("retry-after", DEFAULT_RETRY_SECONDS))
                self._retry_at[method] = time.monotonic() + delay
                if (retries := retries + 1) > MAX_RETRIES:
                    raise

    def pages(self, method: str, **arguments: Any) -> Iterator[Json]:
        """Every page. A short or empty one is not the end: only the lack of a cursor is."""
        page = self.call(method, **arguments)
        yield page
        while cursor := page.get("response_metadata", {}).get("next_cursor"):
            page = self.call(method, cursor=cursor, **arguments)
            yield page

    def pause(self, seconds: float) -> None:
        """Sleep, or raise Stopping as soon as the server is told to stop."""
        if self._stopping.wait(seconds):
            raise Stopping

    def _reserve_call(self, method: str) -> float:
        """Take the method's next free moment. Returns the seconds until then."""
        if method in LOOKUP_TIERS:
            # The setting is lowered for apps whose history Slack slows. Look-ups are not slowed.
            calls, window = LOOKUP_TIERS[method], 60 * min(TIER_3 / self._calls_per_minute, 1)
        else:
            calls, window = 1, 60 / self._calls_per_minute
        with self._lock:
            now, recent = time.monotonic(), self._recent_calls[method]
            free_at = recent.popleft() + window if len(recent) == calls else now
            recent.append(max(now, free_at, self._retry_at.get(method, now)))
            return recent[-1] - now


class BackgroundClient(RateLimitedClient):
    """It never repeats a call that Slack may have acted on, and makes none once told to stop."""

    def __init__(
        self, client: WebClient, calls_per_minute: float, stopping: threading.Event
    ) -> None:
        # The SDK's own retry repeats a call whose reply was lost, and so can post a message twice.
        without_retries = WebClient(client.token, client.base_url, retry_handlers=[])
        super().__init__(without_retries, calls_per_minute, stopping)

    def call(self, method: str, **arguments: Any) -> Json:
        self.pause(0)
        return super().call(method, **arguments)


def error_code(error: BaseException | None) -> str | None:
    """Slack's code, if the error is Slack saying that it did not do what was asked."""
    if not isinstance(error, SlackApiError) or error.response.status_code != HTTPStatus.OK:
        return None
    code = error.response.get("error")
    # Slack documents that after these "some aspect of the operation" may have succeeded.
    return None if code in ("internal_error", "fatal_error", "request_timeout") else code


def is_signed_out(error: BaseException) -> bool:
    """Whether Slack no longer accepts the token, as after the app is uninstalled."""
    return error_code(error.__cause__ or error) in SIGNED_OUT
