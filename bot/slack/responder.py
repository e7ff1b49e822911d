"""Putting an answer in front of the one person who asked."""

import logging
from dataclasses import dataclass, replace

from slack_sdk import WebClient, WebhookClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_handlers import (
    ConnectionErrorRetryHandler,
    RateLimitErrorRetryHandler,
)

from ..logs import cause
from ..replies.i18n import Language
from ..replies.parts import Divider, Form, Reply
from . import blocks
from .request import Answer, Surface

log = logging.getLogger(__name__)

SHORT_REPLY_CHARACTERS = blocks.MESSAGE_CHARACTERS // 3  # Slack's real limit is undocumented


@dataclass(frozen=True)
class Outcome:
    answer: Answer
    language: Language
    error_text: str | None = None  # set when the answer is a refusal or a failure


@dataclass(frozen=True)
class Responder:
    """Where a person acted, and the addresses that Slack gave for answering them there."""

    client: WebClient
    surface: Surface
    user: str
    response_url: str | None = None
    trigger_id: str | None = None
    view_id: str | None = None
    channel: str | None = None  # a mention has no address but its channel and thread
    thread: str | None = None

    def show(self, outcome: Outcome) -> Reply | None:
        """Show the answer. Returns what could not be shown, for the Home tab to carry instead."""
        answer, language = outcome.answer, outcome.language
        if self.surface == "form":  # its "working" notice must give way to something
            answer = answer or Reply.saying(language.text("common.done"))
        if answer is None:
            return None
        if self.surface in ("modal", "form"):
            self.client.views_update(view_id=self.view_id, view=blocks.modal(answer, language))
            return None
        in_modal = isinstance(answer, Form) or self.surface in ("home", "shortcut")
        if in_modal and self._open_modal(blocks.modal(answer, language)):
            return None
        if isinstance(answer, Form):
            answer = Reply.saying(language.text("common.form_failed"))
        if self.surface == "home":
            return answer
        if self.surface == "mention":
            where = {"channel": self.channel, "user": self.user, "thread_ts": self.thread}
            self.client.chat_postEphemeral(**(where | blocks.message(answer, language)))
            return None
        answered = answer is outcome.answer and not outcome.error_text
        self._respond(answer, language, replace_original=self.surface == "ephemeral" and answered)
        return None

    def open_working_notice(self, language: Language) -> "Responder":
        """Open a modal for an answer that is not ready. Returns where to show that answer."""
        view_id = self._open_modal(working_notice(language))
        return replace(self, surface="form", view_id=view_id) if view_id else self

    def publish_home(self, outcome: Outcome, above: Reply | None) -> None:
        assert isinstance(outcome.answer, Reply)
        parts = [*([*above.parts, Divider()] if above else []), *outcome.answer.parts]
        view = blocks.home(Reply(parts), outcome.language)
        self.client.views_publish(user_id=self.user, view=view)

    def _open_modal(self, view: blocks.Json) -> str | None:
        """The new view's id, or None. Slack allows three seconds from the person's action."""
        try:
            opened = self.client.views_open(trigger_id=self.trigger_id or "", view=view)
        except (SlackApiError, OSError) as error:
            log.warning("Could not open a modal: %s", cause(error))
            return None
        return opened.get("view", {}).get("id")

    def _respond(self, reply: Reply, language: Language, *, replace_original: bool) -> None:
        """Send the reply; if Slack refuses it, a shorter one; and at worst a sentence."""
        retries = [ConnectionErrorRetryHandler(), RateLimitErrorRetryHandler()]
        # Its own logger would print the reply at debug level.
        hook = WebhookClient(self.response_url or "", retry_handlers=retries, logger=_SILENT)
        for content in (
            blocks.message(reply, language),
            blocks.message(reply, language, SHORT_REPLY_CHARACTERS),
            {"text": language.text("common.failed")},
        ):
            options = {
                "response_type": "ephemeral",
                "replace_original": replace_original and "blocks" in content,
            }
            status = hook.send_dict(content | options).status_code
            if status == 200:
                return
            log.warning("Slack refused a reply with status %s", status)


def working_notice(language: Language) -> blocks.Json:
    """The view that holds a modal open until its answer is ready."""
    notice = Reply.saying(language.text("common.working"))
    return blocks.modal(notice, language) | {"callback_id": "working"}


_SILENT = logging.Logger("webhook", logging.CRITICAL)
