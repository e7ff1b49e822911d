"""Putting an answer in front of the one person who asked."""

import logging
from dataclasses import dataclass

from slack_sdk import WebClient, WebhookClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_handlers import (
    ConnectionErrorRetryHandler,
    RateLimitErrorRetryHandler,
)

from ..failures import cause
from ..wording.language import Language
from ..wording.reply import Divider, Form, Reply
from . import blocks
from .request import Answer, Surface

log = logging.getLogger(__name__)

SHORTER = blocks.MESSAGE_CHARACTERS // 3  # Slack's real limit on a message is undocumented


@dataclass(frozen=True)
class Outcome:
    answer: Answer
    language: Language
    complaint: str | None = None  # set when the answer is a refusal or a failure


@dataclass(frozen=True)
class Screen:
    """Where a person acted, and the addresses that Slack gave for answering them there."""

    client: WebClient
    surface: Surface
    user: str
    response_url: str | None
    trigger_id: str | None
    view_id: str | None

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
        if (isinstance(answer, Form) or self.surface == "home") and self._open(answer, language):
            return None
        if isinstance(answer, Form):
            answer = Reply.saying(language.text("common.form_failed"))
        if self.surface == "home":
            return answer
        replace = self.surface == "ephemeral" and answer is outcome.answer and not outcome.complaint
        self._respond(answer, language, replace)
        return None

    def publish_home(self, outcome: Outcome, above: Reply | None) -> None:
        assert isinstance(outcome.answer, Reply)
        parts = [*([*above.parts, Divider()] if above else []), *outcome.answer.parts]
        view = blocks.home(Reply(parts), outcome.language)
        self.client.views_publish(user_id=self.user, view=view)

    def _open(self, content: Reply | Form, language: Language) -> bool:
        """Open a modal, which Slack allows only within three seconds of the person's action."""
        try:
            view = blocks.modal(content, language)
            self.client.views_open(trigger_id=self.trigger_id or "", view=view)
        except (SlackApiError, OSError) as error:
            log.warning("Could not open a modal: %s", cause(error))
            return False
        return True

    def _respond(self, reply: Reply, language: Language, replace: bool) -> None:
        """Send the reply; if Slack refuses it, a shorter one; and at worst a sentence."""
        retries = [ConnectionErrorRetryHandler(), RateLimitErrorRetryHandler()]
        # Its own logger would print the reply at debug level.
        hook = WebhookClient(self.response_url or "", retry_handlers=retries, logger=_SILENT)
        for content in (
            blocks.message(reply, language),
            blocks.message(reply, language, SHORTER),
            {"text": language.text("common.failed")},
        ):
            manner = {
                "response_type": "ephemeral",
                "replace_original": replace and "blocks" in content,
            }
            status = hook.send_dict(content | manner).status_code
            if status == 200:
                return
            log.warning("Slack refused a reply with status %s", status)


_SILENT = logging.Logger("webhook", logging.CRITICAL)
