"""The bot in channels: joining them all, and saying once in each what it does there."""

from collections.abc import Callable

from slack_sdk.errors import SlackApiError

from ...storage.server import sync_state
from ..privacy import default_language
from ..replies.parts import Paragraph, Reply
from ..slack import blocks
from ..slack.client import BackgroundClient, error_code
from ..slack.directory import Directory, PublicChannel
from .post_once import Announcer
from .scheduler import for_each

CHANGED_MEANWHILE = ("channel_not_found", "is_archived")
CLOSED_TO_POSTS = ("restricted_action", "is_archived")  # the first: only admins may post there


def join_all(
    directory: Directory,
    slack: BackgroundClient,
    advance: Callable[[int], object] = lambda done: None,
) -> None:
    def join(channel: PublicChannel) -> None:
        try:
            slack.call("conversations_join", channel=channel.id)
        except SlackApiError as error:
            if error_code(error) not in CHANGED_MEANWHILE:
                raise
        directory.expire(channel.id)
        advance(1)

    for_each(directory.joinable()[0], join)


def greet(announcer: Announcer) -> None:
    workspace = announcer.workspace
    language = default_language(workspace.settings)

    def greet_once(row: sync_state.Followed) -> None:
        key = f"greeting {row.channel}"
        if announcer.was_posted(key):
            return
        lines = language.line("admin.greeting"), language.line("admin.greeting_choice")
        message = blocks.message(Reply([*map(Paragraph, lines)]), language)
        try:
            announcer.post(key, row.channel, message)
        except SlackApiError as error:
            if not (error_code(error) or "").startswith(CLOSED_TO_POSTS):
                raise
            announcer.close(key, row.channel)

    for_each(sync_state.followed(workspace.store), greet_once)
