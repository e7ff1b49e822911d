"""The bot in channels: joining them all, and saying once in each what it does there."""

from collections.abc import Callable

from slack_sdk.errors import SlackApiError

from ...storage import following, visibility
from ..privacy import house_language
from ..slack import blocks
from ..slack.directory import Directory, PublicChannel
from ..wording.reply import Paragraph, Reply
from .announcing import Announcer
from .pacing import PacedClient, refusal
from .scheduler import for_each

JOIN_ALL = "joining every channel"
CHANGED_MEANWHILE = ("channel_not_found", "is_archived")


def joinable(directory: Directory) -> tuple[list[PublicChannel], list[PublicChannel]]:
    """The public channels to join, and those that need an invitation.

    Someone chose to remove the bot from a channel, and people of another organisation cannot run
    the command that opts them out.
    """
    outside = [c for c in directory.channels().values() if not c.joined and not c.archived]
    left = visibility.note_joined(directory.workspace.store, [])
    withheld = [channel for channel in outside if channel.shared or channel.id in left]
    return [channel for channel in outside if channel not in withheld], withheld


def join_all(
    directory: Directory, slack: PacedClient, advance: Callable[[int], object] = lambda done: None
) -> None:
    def join(channel: PublicChannel) -> None:
        try:
            slack.call("conversations_join", channel=channel.id)
        except SlackApiError as error:
            if refusal(error) not in CHANGED_MEANWHILE:
                raise
        advance(1)

    for_each(joinable(directory)[0], join)
    directory.expire()


def greet(announcer: Announcer) -> None:
    workspace = announcer.workspace
    language = house_language(workspace.settings)

    def greet_once(row: following.Followed) -> None:
        key = f"greeting {row.channel}"
        if announcer.was_posted(key):
            return
        lines = language.line("operation.greeting"), language.line("operation.greeting_choice")
        message = blocks.message(Reply([*map(Paragraph, lines)]), language)
        try:
            announcer.post(key, row.channel, message)
        except SlackApiError as error:
            if not (refusal(error) or "").startswith("restricted_action"):
                raise
            announcer.close(key, row.channel)  # only admins may post there

    for_each(following.followed(workspace.store), greet_once)
