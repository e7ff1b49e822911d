"""How a source can fail. Each key names a message that gives the cause and its fix."""

from contextlib import suppress

from ...core.errors import UserError
from .addresses import origin

MAX_REPLY_BYTES = 8 << 20  # after decompression; a full page is a few hundred kilobytes


class SourceError(UserError):
    """A server failed. The fields never hold a token, or any text of its reply."""


class ReplyError(SourceError):
    """One reply was unusable, so other requests to the same server may still succeed."""


class StatusError(ReplyError):
    """An HTTP error. `code` is the API's name for it, "" if it gave none, or None if the body is
    not JSON: then it may come from a proxy, and says nothing about a post."""

    def __init__(self, status: int, code: str | None = None) -> None:
        key = {401: "login", 403: "login", 404: "no_api", 405: "no_api", 422: "login"}
        super().__init__(f"follow.{key.get(status, 'http_error')}", status=status)
        self.status, self.code = status, code


class RateLimited(SourceError):
    def __init__(self, until: float) -> None:
        super().__init__("follow.rate_limited", until=until)
        self.until = until


class Stopped(Exception):
    """The process is stopping."""


class PlanChanged(Exception):
    """A tag was unfollowed during a pass, which must store no more for it."""


def malformed() -> ReplyError:
    return ReplyError("follow.malformed")


def too_large() -> ReplyError:
    return ReplyError("follow.too_large", megabytes=MAX_REPLY_BYTES >> 20)


def redirected(location: str) -> SourceError:
    """Only the origin is kept, since the rest of an address may hold a secret."""
    with suppress(ValueError):
        if location.startswith(("https://", "http://")):
            return SourceError("follow.moved", host=origin(location)[:100])
    return SourceError("follow.redirected")


def unreachable(error: BaseException) -> SourceError:
    """Gives the system's own reason, which libraries bury under exceptions of theirs."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    if isinstance(error, TimeoutError):
        return SourceError("follow.slow")
    if reason := getattr(error, "verify_message", None) or getattr(error, "strerror", None):
        return SourceError("follow.unreachable", reason=reason)
    return SourceError("follow.cut")
