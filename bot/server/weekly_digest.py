"""Posts the week's digest to its channel, drawing only on what everyone there may read."""

import logging
from dataclasses import replace

from slack_sdk.errors import SlackApiError

from ...core.errors import UserError
from ...core.text.tags import tag_key
from ...storage.server import posted_digests
from ...storage.server.posted_digests import PostedDigest
from ...storage.state import StateKey
from ..logs import log_failure
from ..privacy import default_language
from ..replies.i18n import Language
from ..services import schedule
from ..services.digest import Digest, digest
from ..slack import blocks
from ..slack.client import BackgroundClient, Stopping, error_code
from ..slack.directory import Directory, PublicChannel
from .digest_updates import CONTENT_REFUSALS, brief_message, full_message, with_content
from .post_once import Announcer

log = logging.getLogger(__name__)

# Slack refuses a block that shows a file which it is still processing. Asking how far it is would
# take the scope `files:read`, so the message itself is tried after each of these waits.
FILE_WAIT_SECONDS = (1, 2, 4, 8, 16, 32)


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
    narrowed = directory.has_outsiders(channel.id)
    directory.channels()  # going through a long list of members may have taken minutes
    workspace.store.put(StateKey.DIGEST_NARROWED, narrowed)
    if narrowed:
        log.warning(language.text("admin.digest_narrowed"))
    posted = PostedDigest(
        key=name,
        channel=channel.id,
        since=run.since,
        until=run.until,
        language=language.code,
        made_narrowed=narrowed,
        narrowed=narrowed,
        audience_checked_at=0,  # a guest may join while the chart is processed
    )
    if ts := announcer.find_in_history(name, channel.id, run.until):
        # A backup was restored. With no outline, the message is written afresh and then kept true.
        posted_digests.save(workspace.store, replace(posted, ts=ts))
        announcer.close(name, channel.id)
        schedule.settle(workspace, run, carried=False)
        return
    reader = workspace.reader.within(channel.id) if narrowed else workspace.reader
    found = digest(workspace, run.since, run.until, reader)
    if not found.quiet:
        _post_digest(announcer, with_content(posted, found), found, language)
    schedule.settle(workspace, run, carried=found.quiet)
    log.info(
        "The digest of %s was %s.", run.week, "quiet, and carried" if found.quiet else "posted"
    )


def _post_digest(
    announcer: Announcer, posted: PostedDigest, found: Digest, language: Language
) -> None:
    """Post it with its chart or, if Slack refuses that, without; and at worst in brief."""
    store = announcer.workspace.store

    def post(message: blocks.Json, chart: str | None = None) -> None:
        posted_digests.save(store, replace(posted, chart=chart))
        ts = announcer.post(posted.key, posted.channel, message)
        posted_digests.note_ts(store, posted.key, ts)

    def try_posting(chart: str | None = None) -> str | None:
        """None once it is posted, or Slack's code for refusing its content."""
        try:
            return post(full_message(found, language, chart), chart)
        except SlackApiError as error:
            if error_code(error) not in CONTENT_REFUSALS:
                raise
            return error_code(error)

    if chart := _upload_chart(found, language, announcer.slack):
        for seconds in FILE_WAIT_SECONDS:
            announcer.slack.pause(seconds)
            if (refused := try_posting(chart)) is None:
                return
            if refused != "invalid_blocks":
                break
    if try_posting():
        post(brief_message(found, language))


def _upload_chart(found: Digest, language: Language, slack: BackgroundClient) -> str | None:
    """The file's id. It is shared with no channel, so nobody sees a repeated upload."""
    try:
        from ..report.chart import chart  # matplotlib, which is wanted once a week

        if drawn := chart(found, language):
            upload = slack.call("files_upload_v2", content=drawn.png, filename="digest.png")
            return upload["file"]["id"]
    except Stopping:
        raise
    except Exception as error:
        log_failure(log, "adding the chart, so the digest goes without it", error)
    return None
