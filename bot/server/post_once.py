"""Posting a message exactly once, which Slack has no way to promise.

The intent is recorded first, and the message carries its key as metadata. If the outcome is then
lost, with the reply or with the process, the channel's history says whether it went out.
"""

import time

from slack_sdk.errors import SlackApiError

from ...core.errors import UserError
from ...storage.server import job_state
from ...storage.server.job_state import Attempt
from ..slack.blocks import Json
from ..slack.client import BackgroundClient, error_code
from ..workspace import Workspace
from .channel_history import CLOCK_ERROR, history_pages

EVENT_TYPE = "tagyose_announcement"
IN_FLIGHT_SECONDS = 60  # for this long, Slack may still act on a request that went unanswered


class Announcer:
    def __init__(self, workspace: Workspace, slack: BackgroundClient, bot_user: str) -> None:
        self.workspace, self.slack, self.bot_user = workspace, slack, bot_user

    def was_posted(self, key: str) -> bool:
        """Ask this before each `post`. While it is too early to tell, it raises a UserError."""
        attempt = job_state.last_attempt(self.workspace.store, key)
        if attempt is None or attempt.done:
            return attempt is not None
        overdue = time.time() - attempt.at >= IN_FLIGHT_SECONDS
        if self.find_in_history(key, attempt.channel, attempt.at):
            self.close(key, attempt.channel)
            return True
        if not overdue:
            raise UserError("admin.unconfirmed")
        return False

    def post(self, key: str, channel: str, message: Json) -> str:
        """Returns the message's `ts`."""
        job_state.record_attempt(
            self.workspace.store, key, Attempt(channel, time.time(), done=False)
        )
        try:
            sent = self.slack.call(
                "chat_postMessage",
                channel=channel,
                metadata={"event_type": EVENT_TYPE, "event_payload": {"key": key}},
                unfurl_links=False,
                unfurl_media=False,
                **message,
            )
        except SlackApiError as error:
            if error_code(error):
                job_state.delete_attempt(self.workspace.store, key)
            raise
        self.close(key, channel)
        return sent["ts"]

    def close(self, key: str, channel: str) -> None:
        """Never post this message, or never again."""
        job_state.record_attempt(
            self.workspace.store, key, Attempt(channel, time.time(), done=True)
        )

    def find_in_history(self, key: str, channel: str, since: float) -> str | None:
        """The message's `ts` if Slack has it, as it may after a restore that the store forgot."""
        pages = history_pages(self.slack, channel, since - CLOCK_ERROR, include_all_metadata=True)
        found = (
            message["ts"]
            for page in pages
            for message in page["messages"]
            if message.get("user") == self.bot_user
            and message.get("metadata", {}).get("event_payload") == {"key": key}
        )
        return next(found, None)
