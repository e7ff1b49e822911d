"""The background jobs' Web API client, and what Slack's errors mean to them."""

import threading
from http import HTTPStatus
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from ..slack.blocks import Json
from ..slack.rate_limits import RateLimitedClient

SIGNED_OUT = ("account_inactive", "invalid_auth", "token_expired", "token_revoked")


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
