"""Posts the week's digest to its channel, drawing only on what everyone there may read."""

import logging
from collections.abc import Iterator

from slack_sdk.errors import SlackApiError

from ...core.problems import Problem
from ...core.tags import key
from .. import schedule
from ..digest import Digest, digest
from ..failures import log_failure
from ..privacy import house_language
from ..slack import blocks
from ..slack.directory import Directory, PublicChannel
from ..status import DIGEST_NARROWED
from ..wording.digest import word
from ..wording.language import Language
from ..wording.reply import Image
from .announcing import Announcer
from .pacing import PacedClient, Stopping, refusal

log = logging.getLogger(__name__)

FILE_READY_SECONDS = 3  # Slack refuses a block that shows a file which it is still processing
BRIEF_CHARACTERS = 4000
SIMPLER_MAY_PASS = ("invalid_blocks", "msg_blocks_too_long", "msg_too_long")


def digest_channel(directory: Directory) -> PublicChannel:
    """The channel that the setting names, by id or by name, if the bot can post in it."""
    wanted = (directory.workspace.settings.digest_channel or "").strip()
    for channel in directory.channels().values():
        if wanted == channel.id or key(wanted) == key(channel.name):
            if channel.archived:
                raise Problem("operation.digest_channel_archived", channel=channel.name)
            if not channel.joined:
                raise Problem("operation.digest_channel_not_joined", channel=channel.name)
            return channel
    raise Problem("operation.digest_channel_unknown", channel=wanted)


def publish(directory: Directory, announcer: Announcer, run: schedule.Run) -> None:
    """Post the run's digest unless it is out already or has nothing to say, and settle the run."""
    workspace, name = directory.workspace, f"digest {run.week}"
    if not workspace.settings.digest_channel or announcer.was_posted(name):
        schedule.settle(workspace, run, carried=False)
        return
    directory.expire()
    channel, language = digest_channel(directory), house_language(workspace.settings)
    narrowed = directory.has_outsiders(channel.id)
    workspace.store.put(DIGEST_NARROWED, narrowed)
    if narrowed:
        log.warning(language.text("operation.digest_narrowed"))
    reader = workspace.reader.within(channel.id) if narrowed else workspace.reader
    found = digest(workspace, run.since, run.until, reader)
    if not found.quiet:
        _post(announcer, name, channel.id, _versions(found, language, announcer.slack))
    schedule.settle(workspace, run, carried=found.quiet)
    log.info(
        "The digest of %s was %s.", run.week, "quiet, and carried" if found.quiet else "posted"
    )


def _post(announcer: Announcer, name: str, channel: str, versions: Iterator[blocks.Json]) -> None:
    message = next(versions)
    while True:
        try:
            return announcer.post(name, channel, message)
        except SlackApiError as error:
            if refusal(error) not in SIMPLER_MAY_PASS or not (message := next(versions, {})):
                raise


def _versions(found: Digest, language: Language, slack: PacedClient) -> Iterator[blocks.Json]:
    """The message, then simpler ones for as long as Slack refuses."""
    if image := _uploaded_chart(found, language, slack):
        yield blocks.message(word(found, language, chart=image), language)
    yield blocks.message(word(found, language), language)
    yield blocks.message(word(found, language, brief=True), language, BRIEF_CHARACTERS)


def _uploaded_chart(found: Digest, language: Language, slack: PacedClient) -> Image | None:
    """It is shared with no channel, so an upload that is repeated is seen by nobody."""
    try:
        from ..chart import chart  # matplotlib, which is wanted once a week

        if drawn := chart(found, language):
            upload = slack.call("files_upload_v2", content=drawn.png, filename="digest.png")
            slack.pause(FILE_READY_SECONDS)
            return Image(upload["file"]["id"], drawn.alt)
    except Stopping:
        raise
    except Exception as error:
        log_failure(log, "adding the chart, so the digest goes without it", error)
    return None
