"""Keeps posted digests true: a quote leaves its digest when its post may no longer be quoted."""

import hashlib
import logging
import time
from collections.abc import Hashable, Iterator
from dataclasses import replace

from pydantic import ValidationError
from slack_sdk.errors import SlackApiError

from ...core.corpus import HOUR
from ...storage.curation import decisions
from ...storage.database import json_list
from ...storage.server import job_state, posted_digests
from ...storage.server.posted_digests import PostedDigest
from ..replies.digest import chart_description, render, title
from ..replies.dropping import drop_button
from ..replies.i18n import Language
from ..replies.parts import Heading, Image, Note, Reply
from ..services import digest_outline as outlines
from ..services.digest import Digest, digest
from ..slack import blocks
from ..slack.client import error_code
from ..slack.directory import Directory
from .post_once import Announcer
from .scheduler import for_each

log = logging.getLogger(__name__)

BRIEF_CHARACTERS = 4000
CONTENT_REFUSALS = ("invalid_blocks", "msg_blocks_too_long", "msg_too_long")
# These last until someone acts, so they must not slow the updates of other digests.
LASTING_REFUSALS = (
    "cant_update_message", "edit_window_closed", "is_archived", "is_inactive", "not_in_channel",
)  # fmt: skip
GONE = ("channel_not_found", "message_not_found")
RECHECK_SECONDS = HOUR  # for a change that nothing announces, and after a lasting refusal


def full_message(found: Digest, language: Language, chart: str | None = None) -> blocks.Json:
    """`chart` is the id of the uploaded chart."""
    image = Image(chart, chart_description(found, language)) if chart else None
    reply = render(found, language, chart=image, button=drop_button(language))
    return blocks.message(reply, language)


def brief_message(found: Digest, language: Language) -> blocks.Json:
    reply = render(found, language, brief=True, button=drop_button(language))
    return blocks.message(reply, language, BRIEF_CHARACTERS)


def with_content(posted: PostedDigest, found: Digest) -> PostedDigest:
    """The row for a message that says this."""
    return replace(
        posted,
        outline=outlines.to_json(outlines.outline_of(found)),
        quoted=json_list(outlines.quoted_posts(found)),
        shown=_fingerprint(found),
    )


class DigestUpdates:
    def __init__(self, directory: Directory, announcer: Announcer) -> None:
        self.directory, self.announcer, self.workspace = directory, announcer, directory.workspace
        self._handled: Hashable = None  # the state of the store that every digest agrees with

    def update(self) -> None:
        """Rewrite each digest that says something other than it may now."""
        workspace = self.workspace
        version = (
            posted_digests.sources_version(workspace.reader),
            decisions.revision(workspace.store),
            workspace.model,
            time.time() // RECHECK_SECONDS,
        )
        if version != self._handled:
            for_each(posted_digests.newest_first(workspace.store), self._update)
            self._handled = version

    def check_audience(self) -> None:
        """A guest who joins a channel can read its past, so its digests are narrowed then."""
        store = self.workspace.store

        def check(channel: str) -> None:
            # Noted first, so that a guest who joins during a long check brings another.
            posted_digests.note_audience_check(store, channel, time.time())
            try:
                posted_digests.note_narrowed(store, channel, self.directory.has_outsiders(channel))
            except Exception:
                posted_digests.note_audience_check(store, channel, 0)
                raise

        outdated = time.time() - RECHECK_SECONDS
        for_each(posted_digests.channels_checked_before(store, outdated), check)

    def _update(self, posted: PostedDigest) -> None:
        store, reader = self.workspace.store, self.workspace.reader
        if posted.narrowed:
            reader = reader.within(posted.channel)
        outline = whole = self._outline(posted)
        if posted.narrowed and not posted.made_narrowed:
            outline = outlines.narrowed(whole, reader)
        found = outlines.fill(self.workspace, reader, outline)
        job = f"{posted.key} update"
        if _fingerprint(found) != posted.shown:
            try:
                self._rewrite(posted, found, posted.chart if found.topics == whole.topics else None)
            except SlackApiError as error:
                if (code := error_code(error)) is None or code not in LASTING_REFUSALS:
                    raise
                log.warning("Slack refused the %s: %s", job, code)
                earlier = job_state.failures(store).get(job)
                attempts = earlier.attempts + 1 if earlier else 1
                retry_at = (time.time() // RECHECK_SECONDS + 1) * RECHECK_SECONDS
                job_state.record_failure(store, job_state.JobFailure(job, code, attempts, retry_at))
                return
        job_state.clear_failure(store, job)

    def _outline(self, posted: PostedDigest) -> Digest:
        """The stored outline, from which whatever rested on a deleted post is now erased too."""
        store, reader = self.workspace.store, self.workspace.reader
        try:
            outline = outlines.from_json(posted.outline)
        except ValidationError:  # it was lost with a restored backup, or has an older layout
            reader = reader.within(posted.channel) if posted.made_narrowed else reader
            remade = digest(self.workspace, posted.since, posted.until, reader)
            outline = outlines.outline_of(remade)
        stored = posted_digests.stored_posts(store, outlines.quoted_posts(outline))
        outline = outlines.without_deleted(outline, stored)
        if (text := outlines.to_json(outline)) != posted.outline:
            posted_digests.note_outline(store, posted.key, text, outlines.quoted_posts(outline))
        return outline

    def _rewrite(self, posted: PostedDigest, found: Digest, chart: str | None) -> None:
        store = self.workspace.store
        ts = posted.ts or self.announcer.find_in_history(posted.key, posted.channel, posted.until)
        language = Language(posted.language, self.workspace.settings.timezone)
        if ts:
            posted_digests.note_ts(store, posted.key, ts)
            posted_digests.note_shown(store, posted.key, "")  # unknown, should the reply be lost
        if ts and self._replace_message(posted.channel, ts, [*_messages(found, language, chart)]):
            posted_digests.note_shown(store, posted.key, _fingerprint(found))
            log.info("The %s was updated.", posted.key)
        else:
            posted_digests.delete(store, posted.key)
            log.info("The %s is no longer within reach, and is forgotten.", posted.key)

    def _replace_message(self, channel: str, ts: str, messages: list[blocks.Json]) -> bool:
        """Show the first message that Slack accepts. False if there is none to replace."""
        for message in messages:
            try:
                # No attachments means no link previews, which would name the quoted authors.
                self.announcer.slack.call(
                    "chat_update", channel=channel, ts=ts, parse="none", attachments=[], **message
                )
                break
            except SlackApiError as error:
                if error_code(error) in GONE:
                    return False
                if error_code(error) not in CONTENT_REFUSALS or message is messages[-1]:
                    raise
        return True


def _messages(found: Digest, language: Language, chart: str | None) -> Iterator[blocks.Json]:
    """Ever simpler forms of the message. The last says nothing, which is better than too much."""
    if not found.quiet:
        if chart:
            yield full_message(found, language, chart)
        yield full_message(found, language)
        yield brief_message(found, language)
    empty = [Heading(title(found, language)), Note(language.line("dropping.withdrawn"))]
    yield blocks.message(Reply(empty), language)


def _fingerprint(found: Digest) -> str:
    outline = outlines.to_json(outlines.outline_of(found))
    return hashlib.blake2b(outline.encode(), digest_size=16).hexdigest()
