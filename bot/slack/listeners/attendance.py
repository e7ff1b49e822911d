"""`/who-attended`, its pages and other occasions, corrections to it, and its recap."""

from dataclasses import replace
from functools import partial

from ....core.periods import Period
from ....storage.posts import authors
from ....storage.records import SLACK
from ...replies import attendance as replies
from ...replies import recap as recap_replies
from ...replies.parts import Form, Reply
from ...services import consent
from ...services.attendance import Attendance, attendance, correct
from ...services.events import Event, find_event
from ...services.recap import recap
from ..dispatcher import Dispatcher
from ..request import Request


def register(dispatcher: Dispatcher) -> None:
    dispatcher.command("/who-attended", lambda request: _ask(request, request.text))
    dispatcher.action(replies.ASK, lambda request: _ask(request, request.value))
    dispatcher.action(replies.SHOW, lambda request: _show(request, _event(request)))
    dispatcher.action(replies.RECAP, _recap)
    dispatcher.action(replies.NOT_THERE, partial(_set_own_attendance, False))
    dispatcher.action(replies.WAS_THERE, partial(_set_own_attendance, True))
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


def _recap(request: Request) -> Reply:
    found = recap(request.workspace, request.requester, _event(request))
    return recap_replies.render(found, request.language)


def _set_own_attendance(attended: bool, request: Request) -> Reply | None:
    event, account = _event(request), consent.own_account(request.workspace, request.requester)
    correct(request.workspace, request.requester, event, account, attended=attended)
    return _show(request, event) if attended else replies.left_out(event, request.language)


def _correction_form(request: Request) -> Form:
    return replies.correction_form(_attendance(request, _event(request)), request.language)


def _correct(request: Request) -> Reply:
    workspace, event = request.workspace, _event(request)
    store, fields = workspace.store, request.fields
    added, removed = (
        [authors.get_or_create(store, member, SLACK) for member in fields[name].split()]
        for name in ("add_members", "remove_members")
    )
    if typed := fields.get("add"):
        added.append(consent.find_account(workspace, typed, by_name=True))
    if chosen := fields.get("remove"):
        removed += authors.by_id(store, [int(chosen)]).values()
    with store.transaction():  # so that a refusal of one leaves the list as it was
        for account in (*added, *removed):
            correct(workspace, request.requester, event, account, attended=account not in removed)
    return _show(request, event)


def _event(request: Request) -> Event:
    place = request.value
    period = Period(place["since"], place["until"], exact=True)
    return find_event(request.workspace, request.requester, place["event"], period)


def _attendance(request: Request, event: Event) -> Attendance:
    return attendance(request.workspace, request.requester, event)
