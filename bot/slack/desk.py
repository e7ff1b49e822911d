"""The front desk: everything that a person does in Slack passes through here.

It acknowledges at once, works on its own threads, lets in only full members, makes sure that the
channel list is fresh, and turns any failure into a sentence. No handler can skip a step.
"""

import json
import logging
import re
import time
import unicodedata
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from slack_bolt import Ack, App

from ...core.problems import Problem
from ...storage.importers.slack_messages import plain_text
from .. import privacy
from ..failures import log_failure
from ..wording.language import Language
from ..wording.reply import Reply, plain
from ..workspace import Workspace
from . import blocks
from .blocks import Json
from .directory import Directory
from .request import Handler, Request, Surface
from .showing import Outcome, Screen

log = logging.getLogger(__name__)

MAIN_COMMAND = "/tagyose"
WORKERS = 4  # answers are mostly computation, so more would only slow one another
FORM_SECONDS = 2.0  # of Slack's three, to answer a form within its acknowledgement
SETTLE_SECONDS = 1.0  # lets a form's "working" notice land before the answer replaces it
ANYTHING = re.compile("")


@dataclass(frozen=True)
class Route:
    handler: Handler
    curators: bool = False


def _stale(request: Request) -> None:
    raise Problem("common.stale_button")


class Desk:
    def __init__(self, app: App, workspace: Workspace, directory: Directory) -> None:
        self.app, self.workspace, self.directory = app, workspace, directory
        self.commands: dict[str, Route] = {}
        self.subcommands: dict[str, Route] = {}
        self.shortcuts: dict[str, Route] = {}
        self.actions: dict[str, Route] = {}
        self.forms: dict[str, Route] = {}
        self._home = Route(_stale)
        self._workers = ThreadPoolExecutor(WORKERS, "desk")
        app.command(ANYTHING)(self._on_command)
        app.shortcut(ANYTHING)(self._on_shortcut)
        app.action(ANYTHING)(self._on_action)
        app.view(ANYTHING)(self._on_form)
        app.event("app_home_opened")(self._on_home)

    def command(self, name: str, handler: Handler) -> None:
        self.commands[name] = Route(handler)

    def subcommand(self, name: str, handler: Handler, *, curators: bool = False) -> None:
        """`/tagyose NAME ...`. Its line in the help is `help.NAME` in the catalogue."""
        self.subcommands[name] = Route(handler, curators)

    def shortcut(self, callback_id: str, handler: Handler) -> None:
        self.shortcuts[callback_id] = Route(handler)

    def action(self, name: str, handler: Handler, *, curators: bool = False) -> None:
        """A button or a menu."""
        self.actions[name] = Route(handler, curators)

    def form(self, name: str, handler: Handler, *, curators: bool = False) -> None:
        self.forms[name] = Route(handler, curators)

    def home(self, handler: Handler) -> None:
        self._home = Route(handler)

    def close(self) -> None:
        """Finish the answers that have been acknowledged."""
        self._workers.shutdown()

    def _on_command(self, ack: Ack, body: Json) -> None:
        route, text = self.commands.get(body["command"], Route(_stale)), body.get("text", "")
        if body["command"] == MAIN_COMMAND:
            word, rest = [*text.split(maxsplit=1), "", ""][:2]
            name = unicodedata.normalize("NFKC", word).casefold()
            if name in self.subcommands:
                route, text = self.subcommands[name], rest
        given = {"text": plain_text(text).strip(), "channel": body.get("channel_id")}
        self._start(route, self._screen("command", body["user_id"], body), given)
        ack()

    def _on_shortcut(self, ack: Ack, body: Json) -> None:
        route = self.shortcuts.get(body["callback_id"], Route(_stale))
        given = {"text": plain_text(body["message"].get("text", "")), "channel": _channel(body)}
        self._start(route, self._screen("shortcut", body["user"]["id"], body), given)
        ack()

    def _on_action(self, ack: Ack, body: Json, action: Json) -> None:
        name = action["action_id"].partition(blocks.REPEAT_MARK)[0]
        chosen = action.get("selected_option") or action
        given = {"value": json.loads(chosen.get("value") or "null"), "channel": _channel(body)}
        if "view" in body:
            surface = "home" if body["view"]["type"] == "home" else "modal"
        else:
            surface = "ephemeral" if body["container"].get("is_ephemeral") else "message"
        screen = self._screen(surface, body["user"]["id"], body)
        self._start(self.actions.get(name, Route(_stale)), screen, given)
        ack()

    def _on_form(self, ack: Ack, body: Json, view: Json) -> None:
        route = self.forms.get(view["callback_id"], Route(_stale))
        screen = self._screen("form", body["user"]["id"], body)
        fields = {
            name: _filled_in(inputs[name]) for name, inputs in view["state"]["values"].items()
        }
        given = {"value": json.loads(view["private_metadata"] or "null"), "fields": fields}
        work = self._workers.submit(self._answer, route, screen, given)
        if wait([work], FORM_SECONDS).done:
            ack(**_form_response(work.result(), next(iter(fields), None)))
            return
        known = self.directory.remembered(screen.user)
        language = self._language(known)
        notice = Reply.saying(language.text("common.working"))
        self._in_background(self._show_late, screen, work, time.monotonic() + SETTLE_SECONDS)
        ack(response_action="update", view=blocks.modal(notice, language))

    def _on_home(self, event: Json) -> None:
        if event.get("tab") == "home":
            self._in_background(self._draw_home, self._screen("home", event["user"], {}))

    def _screen(self, surface: Surface, user: str, body: Json) -> Screen:
        view_id = body.get("view", {}).get("id")
        addresses = body.get("response_url"), body.get("trigger_id"), view_id
        return Screen(self.directory.client, surface, user, *addresses)

    def _start(self, route: Route, screen: Screen, given: Json) -> None:
        def work() -> None:
            unshown = screen.show(self._answer(route, screen, given))
            if screen.surface == "home":
                self._draw_home(screen, above=unshown)

        self._in_background(work)

    def _draw_home(self, screen: Screen, above: Reply | None = None) -> None:
        screen.publish_home(self._answer(self._home, screen, {}), above)

    def _show_late(self, screen: Screen, work: Future[Outcome], not_before: float) -> None:
        outcome = work.result()
        time.sleep(max(not_before - time.monotonic(), 0))
        screen.show(outcome)

    def _in_background(self, task: Callable[..., None], *arguments: Any) -> None:
        def logged() -> None:
            try:
                task(*arguments)
            except Exception as error:
                log_failure(log, "showing an answer", error)

        self._workers.submit(logged)

    def _answer(self, route: Route, screen: Screen, given: Json) -> Outcome:
        language = self._language(None)
        try:
            member = self.directory.member(screen.user)
            language = self._language(member)
            asker = privacy.admit(self.workspace.settings, member)
            if route.curators:
                privacy.require_curator(asker)
            self.directory.channels()
            request = Request(self.workspace, self.directory, asker, screen.surface, **given)
            return Outcome(route.handler(request), language)
        except Problem as problem:
            line = language.problem(problem)
        except Exception as error:
            log_failure(log, f"answering from {screen.surface}", error)
            line = language.line("common.failed")
        return Outcome(Reply.saying(line), language, complaint=plain(line))

    def _language(self, member: privacy.Member | None) -> Language:
        settings = self.workspace.settings
        return privacy.language_of(settings, member) if member else privacy.house_language(settings)


def _channel(body: Json) -> str | None:
    return (body.get("channel") or {}).get("id")


def _filled_in(state: Json) -> str:
    """What was typed or chosen. Unlike a message, it comes with nothing escaped."""
    return ((state.get("selected_option") or state).get("value") or "").strip()


def _form_response(outcome: Outcome, first_field: str | None) -> Json:
    if outcome.complaint and first_field:  # the form stays open with what was typed
        return {"response_action": "errors", "errors": {first_field: outcome.complaint}}
    if outcome.answer is None:
        return {}
    return {"response_action": "update", "view": blocks.modal(outcome.answer, outcome.language)}
