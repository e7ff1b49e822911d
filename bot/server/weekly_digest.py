"""Posts the week's digest to its channel, drawing only on what everyone there may read."""

import logging

from slack_sdk.errors import SlackApiError

from ...core.errors import UserError
from ...core.text.tags import tag_key
from ...storage.state import StateKey
from ..logs import log_failure
from ..privacy import default_language
from ..replies.digest import render
from ..replies.i18n import Language
from ..replies.parts import Image
from ..services import schedule
from ..services.digest import Digest, digest
from ..slack import blocks
from ..slack.client import BackgroundClient, Stopping, error_code
from ..slack.directory import Directory, PublicChannel
from .post_once import Announcer

log = logging.getLogger(__name__)

# Slack refuses a block that shows a file which it is still processing. Asking how far it is would
# take the scope `files:read`, so the message itself is tried after each of these waits.
FILE_WAIT_SECONDS = (1, 2, 4, 8, 16, 32)
BRIEF_CHARACTERS = 4000
CONTENT_REFUSALS = ("invalid_blocks", "msg_blocks_too_long", "msg_too_long")


def digest_channel(directory: Directory) -> PublicChannel:
    """The channel that the setting names, by id or by name, if the bot can post in it."""
    wanted = (directory.workspace.settings.digest_channel or "").strip()
    for channel in directory.channels().values():
        if wanted == channel.id or tag_key(wanted) == tag_key(channel.name):
            if channel.archived:
                raise UserError("admin.digest_channel_archived", channel=channel.name)
            if not channel.joined:
                raise UserError("admin.digest_channel_not_joined", channel=channel.name)
            return channel
    raise UserError("admin.digest_channel_unknown", channel=wanted)


def publish(directory: Directory, announcer: Announcer, run: schedule.Run) -> None:
    """Post the run's digest unless it is out already or has nothing to say, and settle the run."""
    workspace, name = directory.workspace, f"digest {run.week}"
    if not workspace.settings.digest_channel or announcer.was_posted(name):
        schedule.settle(workspace, run, carried=False)
        return
    directory.refresh(force=True)
    channel, language = digest_channel(directory), default_language(workspace.settings)
    if announcer.is_in_history(name, channel.id, run.until):
        schedule.settle(workspace, run, carried=False)
        return
    narrowed = directory.has_outsiders(channel.id)
    directory.channels()  # going through a long list of members may have taken minutes
    workspace.store.put(StateKey.DIGEST_NARROWED, narrowed)
    if narrowed:
        log.warning(language.text("admin.digest_narrowed"))
    reader = workspace.reader.within(channel.id) if narrowed else workspace.reader
    found = digest(workspace, run.since, run.until, reader)
    if not found.quiet:
        _post_digest(announcer, name, channel.id, found, language)
    schedule.settle(workspace, run, carried=found.quiet)
    log.info(
        "The digest of %s was %s.", run.week, "quiet, and carried" if found.quiet else "posted"
    )


def _post_digest(
    announcer: Announcer, name: str, channel: str, found: Digest, language: Language
) -> None:
    """Post it with its chart or, if Slack refuses that, without; and at worst in brief."""

    def try_posting(message: blocks.Json) -> str | None:
        """None once it is posted, or Slack's code for refusing its content."""
        try:
            return announcer.post(name, channel, message)
        except SlackApiError as error:
            if error_code(error) not in CONTENT_REFUSALS:
                raise
            return error_code(error)

    if image := _upload_chart(found, language, announcer.slack):
        with_chart = blocks.message(render(found, language, chart=image), language)
        for seconds in FILE_WAIT_SECONDS:
            announcer.slack.pause(seconds)
            if (refused := try_posting(with_chart)) is None:
                return
            if refused != "invalid_blocks":
                break
    if try_posting(blocks.message(render(found, language), language)):
        brief = blocks.message(render(found, language, brief=True), language, BRIEF_CHARACTERS)
        announcer.post(name, channel, brief)


def _upload_chart(found: Digest, language: Language, slack: BackgroundClient) -> Image | None:
    """It is shared with no channel, so an upload that is repeated is seen by nobody."""
    try:
        from ..report.chart import chart  # matplotlib, which is wanted once a week

        if drawn := chart(found, language):
            upload = slack.call("files_upload_v2", content=drawn.png, filename="digest.png")
            return Image(upload["file"]["id"], drawn.alt)
    except Stopping:
        raise
    except Exception as error:
        log_failure(log, "adding the chart, so the digest goes without it", error)
    return None
