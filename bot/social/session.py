"""HTTP to one server that is not trusted to be quick, small, or where it was."""

import json
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from importlib.metadata import version
from math import isfinite
from typing import Any, NamedTuple

import requests
from dateutil import parser

from .errors import (
    MAX_REPLY_BYTES,
    RateLimited,
    SourceError,
    StatusError,
    Stopped,
    malformed,
    redirected,
    too_large,
    unreachable,
)

USER_AGENT = f"tagyose/{version('tagyose')}"
TIMEOUT_SECONDS = 20  # for a whole reply, however slowly it trickles in
MAX_WAIT_SECONDS = 30  # for a rate limit; a longer one ends the pass
RESERVED_SHARE = 1 / 3  # of a server's allowance, which is kept for tags' new posts
MAX_PAUSE_SECONDS = 3600  # so that a nonsensical header cannot stop a source for good
RATE_LIMIT_PAUSES = (1, 2, 4, 8, 60)  # seconds after each 429 in a row that names no time


class _Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Session(requests.Session):
    """`fetch_json` returns a whole, successful reply or raises a SourceError.

    It follows no redirect, so a token reaches no other server, and it keeps to rate limits.
    """

    def __init__(self, stopping: threading.Event, token: str | None, ready_at: float) -> None:
        super().__init__()
        self.headers["User-Agent"] = USER_AGENT
        if token:
            self.headers["Authorization"] = f"Bearer {token}"
        self.auth = lambda request: request  # or requests would add a password from ~/.netrc
        self._stopping = stopping
        self._ready_at = ready_at
        self.is_running_low = False  # of the server's allowance, with no refill soon

    def fetch_json(self, method: str, url: str, **options: Any) -> Any:
        for fallback in RATE_LIMIT_PAUSES:
            self.wait_for_limit()
            reply = _within_timeout(lambda: self._fetch(method, url, options))
            if reply.status != 429:
                self._note_allowance(reply.headers)
                return _parse(reply)
            pause = pause_seconds(reply.headers)
            self._ready_at = time.time() + (fallback if pause is None else pause)
        raise RateLimited(self._ready_at)

    def get_redirect_target(self, resp: requests.Response) -> None:
        """None for every reply. `allow_redirects=False` would still read a redirect's body."""

    def wait_for_limit(self) -> None:
        wait = self._ready_at - time.time()
        if wait > MAX_WAIT_SECONDS:
            raise RateLimited(self._ready_at)
        if self._stopping.wait(max(wait, 0)):
            raise Stopped

    def _note_allowance(self, headers: Mapping[str, str]) -> None:
        limit, remaining = (
            headers.get(f"X-RateLimit-{name}") or headers.get(f"RateLimit-{name}", "")
            for name in ("Limit", "Remaining")
        )
        self.is_running_low = False
        with suppress(ValueError):
            pause = pause_seconds(headers) or 0
            if int(remaining) <= 0:
                self._ready_at = time.time() + pause
            is_low = int(remaining) < int(limit) * RESERVED_SHARE
            self.is_running_low = is_low and pause > MAX_WAIT_SECONDS

    def _fetch(self, method: str, url: str, options: dict[str, Any]) -> _Reply:
        options = options | {"stream": True, "timeout": TIMEOUT_SECONDS}
        body = bytearray()
        try:
            with self.request(method, url, **options) as response:
                for chunk in response.iter_content(1 << 16):
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise too_large()
        except requests.RequestException as error:
            raise unreachable(error) from None
        return _Reply(response.status_code, response.headers, bytes(body))


def pause_seconds(headers: Mapping[str, str]) -> float | None:
    """How long a server asks to be left alone, or None if it does not say.

    Misskey gives seconds, Mastodon a date, and Bluesky seconds since the epoch.
    """
    for name in ("Retry-After", "X-RateLimit-Reset", "RateLimit-Reset"):
        if (seconds := _seconds(headers.get(name, ""))) is not None:
            if seconds > 1e9:  # a moment, by the server's own clock
                seconds -= _seconds(headers.get("Date", "")) or time.time()
            return min(max(seconds, 0), MAX_PAUSE_SECONDS)
    return None


def _seconds(text: str) -> float | None:
    with suppress(ValueError):
        return float(text) if isfinite(float(text)) else None
    with suppress(ValueError, OverflowError):
        return parser.parse(text).timestamp()
    return None


def _within_timeout(fetch: Callable[[], _Reply]) -> _Reply:
    """A socket's timeout starts again at each byte, so a second thread keeps the deadline."""
    result: Future[_Reply] = Future()

    def run() -> None:
        try:
            result.set_result(fetch())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return result.result(TIMEOUT_SECONDS)
    except TimeoutError:
        raise SourceError("follow.slow") from None


def _parse(reply: _Reply) -> Any:
    """The JSON of a successful reply."""
    if 300 <= reply.status < 400:
        raise redirected(reply.headers.get("Location", ""))
    try:
        body = json.loads(reply.body.decode(errors="replace"))
    except (ValueError, RecursionError):
        raise (StatusError(reply.status) if reply.status >= 400 else malformed()) from None
    if reply.status < 400:
        return body
    match body:
        case {"error": str(code)} | {"error": {"code": str(code)}}:
            raise StatusError(reply.status, code)
    raise StatusError(reply.status, "")
