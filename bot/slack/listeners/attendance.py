"""`/who-attended`, its pages and other occasions, and corrections to it."""

from dataclasses import replace
from functools import partial

from ....core.periods import Period
from ....storage.posts import authors
from ...replies import attendance as replies
from ...replies.parts import Form, Reply
from ...services import consent
from ...services.attendance import Attendance, attendance, correct
from ...services.events import Event, find_event
from ..dispatcher import Dispatcher
from ..request import Request


def register(dispatcher: Dispatcher) -> None:
    dispatcher.command("/who-attended", lambda request: _ask(request, request.text))
    dispatcher.action(replies.ASK, lambda request: _ask(request, request.value))
    dispatcher.action(replies.SHOW, lambda request: _show(request, _event(request)))
    dispatcher.action(replies.NOT_THERE, partial(_set_own_attendance, False))
    dispatcher.action(replies.BACK_IN, partial(_set_own_attendance, True))
    dispatcher.action(replies.CORRECT, _correction_form, curators=True)
    dispatcher.form(replies.CORRECT, _correct, curators=True)


def _ask(request: Request, text: str) -> Reply:
    return _show(
        replace(request, value={"page": 0}), find_event(request.workspace, request.requester, text)
    )


def _show(request: Request, event: Event) -> Reply:
    result = _attendance(request, event)
    return replies.render(
        result, request.language, request.value["page"], request.requester.curator
    )


def _set_own_attendance(attended: bool, request: Request) -> Reply | None:
    event, account = _event(request), consent.own_account(request.workspace, request.requester)
    correct(request.workspace, request.requester, event, account, attended=attended)
    return _show(request, event) if attended else replies.left_out(event, request.language)


def _correction_form(request: Request) -> Form:
    return replies.correction_form(_attendance(request, _event(request)), request.language)


def _correct(request: Request) -> Reply:
    workspace, event = request.workspace, _event(request)
    if typed := request.fields["add"]:
        added = consent.find_account(workspace, typed, by_name=True)
        correct(workspace, request.requester, event, added, attended=True)
    if chosen := request.fields.get("remove"):
        for removed in authors.by_id(workspace.store, [int(chosen)]).values():
            correct(workspace, request.requester, event, removed, attended=False)
    return _show(request, event)


def _event(request: Request) -> Event:
    place = request.value
    period = Period(place["since"], place["until"], exact=True)
    return find_event(request.workspace, request.requester, place["event"], period)


def _attendance(request: Request, event: Event) -> Attendance:
    return attendance(request.workspace, request.requester, event)
