"""`/tagyose events`, where curators declare an event or remove one."""

from dataclasses import replace

from ...storage import channels
from ...storage.events import declared
from .. import events
from ..wording import attendance as wording
from ..wording.reply import Reply
from .desk import Dispatcher
from .request import Request


def register(desk: Dispatcher) -> None:
    desk.subcommand("events", _list, curators=True)
    desk.action(wording.DECLARE, lambda r: wording.declaration_form(r.language), curators=True)
    desk.form(wording.DECLARE, _declare, curators=True)
    desk.action(wording.WITHDRAW, _withdraw, curators=True)


def _list(request: Request) -> Reply:
    store, reader = request.workspace.store, request.workspace.reader
    hidden = channels.hidden_names(store)
    listed = [
        replace(event, tags=[t for t in event.tags if t not in hidden or reader.spelling(t)])
        for event in declared(store)
    ]
    return wording.declared(listed, request.language)


def _declare(request: Request) -> Reply:
    events.declare(request.workspace, request.requester, **request.fields)
    return _list(request)


def _withdraw(request: Request) -> Reply:
    events.withdraw(request.workspace, request.requester, request.value)
    return _list(request)
