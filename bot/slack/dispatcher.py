"""Dispatches everything that a person does in Slack to its handler.

It acknowledges at once, works on its own threads, checks who is asking, makes sure that the
channel list is fresh, and turns any failure into a sentence. No handler can skip a step.
"""

import json
import logging
import re
import threading
import time
import unicodedata
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from slack_bolt import Ack, App

from ...core.errors import UserError
from ...storage.imports.slack_messages import plain_text
from .. import privacy
from ..logs import log_failure
from ..replies.i18n import Language
from ..replies.parts import Paragraph, Part, Reply, plain
from ..workspace import Workspace
from . import blocks, payloads
from .blocks import Json
from .directory import Directory
from .request import Handler, Request, Surface
from .responder import Outcome, Responder, working_notice

log = logging.getLogger(__name__)

MAIN_COMMAND = "/tagyose"
WORKERS = 4  # answers are mostly computation, so more would only slow one another
FORM_SECONDS = 2.0  # of Slack's three, to answer a form within its acknowledgement
SHORTCUT_SECONDS = 1.0  # of the three in which a modal must open, to open it with the answer
SETTLE_SECONDS = 1.0  # lets a form's "working" notice land before the answer replaces it
REMEMBERED_MENTIONS = 200  # Slack may deliver an event more than once
ANYTHING = re.compile("")


@dataclass(frozen=True)
class Route:
    handler: Handler
    curators: bool = False
    guests: bool = False  # open to them, so its handler must show nothing but the asker's own data


def _unknown_route(request: Request) -> None:
    raise UserError("common.stale_button")


class Dispatcher:
    def __init__(self, app: App, workspace: Workspace, directory: Directory) -> None:
        self.app, self.workspace, self.directory = app, workspace, directory
        self.commands: dict[str, Route] = {}
        self.subcommands: dict[str, Route] = {}
        self.shortcuts: dict[str, Route] = {}
        self.actions: dict[str, Route] = {}
        self.forms: dict[str, Route] = {}
        self._home = Route(_unknown_route)
        self._mention = Route(_unknown_route)
        self._answered_mentions: deque[tuple[str, str]] = deque(maxlen=REMEMBERED_MENTIONS)
        self._home_locks: dict[str, threading.Lock] = {}
        self._workers = ThreadPoolExecutor(WORKERS, "answers")
        self._modal_openers = ThreadPoolExecutor(WORKERS, "modals")  # never queue behind answers
        app.command(ANYTHING)(self._on_command)
        app.shortcut(ANYTHING)(self._on_shortcut)
        app.action(ANYTHING)(self._on_action)
        app.view(ANYTHING)(self._on_form)
        app.event("app_home_opened")(self._on_home)

    def command(self, name: str, handler: Handler) -> None:
        self.commands[name] = Route(handler)

    def subcommand(
        self, name: str, handler: Handler, *, curators: bool = False, guests: bool = False
    ) -> None:
        """`/tagyose NAME ...`. Its line in the help is `help.NAME` in the catalogue."""
        self.subcommands[name] = Route(handler, curators, guests)

    def shortcut(self, callback_id: str, handler: Handler) -> None:
        self.shortcuts[callback_id] = Route(handler)

    def action(
        self, name: str, handler: Handler, *, curators: bool = False, guests: bool = False
    ) -> None:
        """A button or a menu."""
        self.actions[name] = Route(handler, curators, guests)

    def form(self, name: str, handler: Handler, *, curators: bool = False) -> None:
        self.forms[name] = Route(handler, curators)

    def home(self, handler: Handler) -> None:
        self._home = Route(handler)

    def mention(self, handler: Handler) -> None:
        self._mention = Route(handler)

    def answer_mention(self, user: str, event: payloads.MessageEvent) -> None:
        """Answer a message that mentions the bot, once and to its author alone."""
        if (event.channel, event.ts) in self._answered_mentions:
            return
        self._answered_mentions.append((event.channel, event.ts))
        where = {"channel": event.channel, "thread": event.thread_ts}
        responder = Responder(self.directory.client, "mention", user, **where)
        self._answer_later(self._mention, responder, {"value": bool(event.thread_ts)})

    def close(self) -> None:
        """Finish the answers that have been acknowledged."""
        self._modal_openers.shutdown()
        self._workers.shutdown()

    def _on_command(self, ack: Ack, body: Json) -> None:
        command = payloads.SlashCommand.model_validate(body)
        route, text = self.commands.get(command.command, Route(_unknown_route)), command.typed
        if command.command == MAIN_COMMAND:
            word, rest = [*text.split(maxsplit=1), "", ""][:2]
            name = unicodedata.normalize("NFKC", word).casefold()
            if name in self.subcommands:
                route, text = self.subcommands[name], rest
        self._answer_later(route, self._responder("command", command), {"text": text})
        ack()

    def _on_shortcut(self, ack: Ack, body: Json) -> None:
        """Its `response_url` leads to the channel even from a thread, so the answer is a modal."""
        shortcut = payloads.MessageShortcut.model_validate(body)
        route = self.shortcuts.get(shortcut.callback_id, Route(_unknown_route))
        responder = self._responder("shortcut", shortcut)
        deadline = time.monotonic() + SHORTCUT_SECONDS
        given = {
            "text": plain_text(shortcut.text),
            "channel": shortcut.channel,
            "message_ts": shortcut.ts,
        }
        work = self._workers.submit(self._answer, route, responder, given)
        self._modal_openers.submit(_logging_failure, self._show_in_modal, responder, work, deadline)
        ack()

    def _on_action(self, ack: Ack, body: Json) -> None:
        press = payloads.BlockAction.model_validate(body)
        name = press.action.action_id.partition(blocks.REPEAT_MARK)[0]
        surface = press.view_type or ("ephemeral" if press.is_ephemeral else "message")
        route = self.actions.get(name, Route(_unknown_route))
        given = {"value": json.loads(press.action.chosen or "null")}
        self._answer_later(route, self._responder(surface, press), given)
        ack()

    def _on_form(self, ack: Ack, body: Json) -> None:
        form = payloads.ViewSubmission.model_validate(body)
        route = self.forms.get(form.callback_id, Route(_unknown_route))
        responder = self._responder("form", form)
        fields = {name: inputs[name].chosen for name, inputs in form.values.items()}
        given = {"value": json.loads(form.private_metadata or "null"), "fields": fields}
        work = self._workers.submit(self._answer, route, responder, given)
        if wait([work], FORM_SECONDS).done:
            ack(**_form_response(work.result(), next(iter(fields), None)))
            return
        not_before = time.monotonic() + SETTLE_SECONDS
        self._workers.submit(_logging_failure, _show_when_done, responder, work, not_before)
        ack(response_action="update", view=working_notice(self._cached_language(responder.user)))

    def _on_home(self, event: Json) -> None:
        opened = payloads.HomeOpened.model_validate(event)
        if opened.tab == "home":
            self._workers.submit(_logging_failure, self._draw_home, self._responder("home", opened))

    def _responder(self, surface: Surface, origin: payloads.Interaction) -> Responder:
        addresses = origin.response_url, origin.trigger_id, origin.view_id
        return Responder(self.directory.client, surface, origin.user_id, *addresses)

    def _answer_later(self, route: Route, responder: Responder, given: Json) -> None:
        def work() -> None:
            unshown = responder.show(self._answer(route, responder, given))
            if responder.surface == "home":
                self._draw_home(responder, above=unshown)

        self._workers.submit(_logging_failure, work)

    def _draw_home(self, responder: Responder, above: Reply | None = None) -> None:
        # One at a time for each person, or a slow drawing could replace a newer one.
        with self._home_locks.setdefault(responder.user, threading.Lock()):
            responder.publish_home(self._answer(self._home, responder, {}), above)

    def _show_in_modal(self, responder: Responder, work: Future[Outcome], deadline: float) -> None:
        if not wait([work], deadline - time.monotonic()).done:
            responder = responder.open_working_notice(self._cached_language(responder.user))
        work.add_done_callback(lambda done: _logging_failure(responder.show, done.result()))

    def _answer(self, route: Route, responder: Responder, given: Json) -> Outcome:
        """The handler's answer, or a refusal. `given` has the rest of the `Request`."""
        settings, member = self.workspace.settings, None
        language = privacy.default_language(settings)
        try:
            member = self.directory.member(responder.user)
            language = privacy.language_of(settings, member)
            request = Request(
                self.workspace,
                self.directory,
                self._admit(route, member),
                responder.surface,
                **given,
            )
            return Outcome(route.handler(request), language)
        except UserError as problem:
            line = language.describe(problem)
        except Exception as error:
            log_failure(log, f"answering from {responder.surface}", error)
            line = language.line("common.failed")
        parts: list[Part] = [Paragraph(line)]
        if member and member.outsider and not route.guests:
            parts.append(Paragraph(language.line("admin.guest_choices")))
        return Outcome(Reply(parts), language, error_text=plain(line))

    def _admit(self, route: Route, member: privacy.Member) -> privacy.Requester:
        settings = self.workspace.settings
        if route.guests:  # it draws on no channel, so it need not wait for their list
            return privacy.Requester(privacy.language_of(settings, member), member.id)
        requester = privacy.admit(settings, member)
        if route.curators:
            privacy.require_curator(requester)
        self.directory.channels()
        return requester

    def _cached_language(self, user: str) -> Language:
        settings, member = self.workspace.settings, self.directory.cached_member(user)
        return (
            privacy.language_of(settings, member) if member else privacy.default_language(settings)
        )


def _logging_failure(task: Callable[..., object], *arguments: object) -> None:
    """Run a task whose exception an executor would keep to itself."""
    try:
        task(*arguments)
    except Exception as error:
        log_failure(log, "showing an answer", error)


def _show_when_done(responder: Responder, work: Future[Outcome], not_before: float) -> None:
    outcome = work.result()
    time.sleep(max(not_before - time.monotonic(), 0))
    responder.show(outcome)


def _form_response(outcome: Outcome, first_field: str | None) -> Json:
    if outcome.error_text and first_field:  # the form stays open with what was typed
        return {"response_action": "errors", "errors": {first_field: outcome.error_text}}
    if outcome.answer is None:
        return {}
    return {"response_action": "update", "view": blocks.modal(outcome.answer, outcome.language)}
