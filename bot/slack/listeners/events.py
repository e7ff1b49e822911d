"""`/tagyose events`, where curators declare an event or remove one."""

from dataclasses import replace

from ....storage.curation.events import declared
from ....storage.posts import channels
from ...replies import events as replies
from ...replies.parts import Reply
from ...services import events
from ..dispatcher import Dispatcher
from ..request import Request


def register(dispatcher: Dispatcher) -> None:
    dispatcher.subcommand("events", _list, curators=True)
    dispatcher.action(
        replies.DECLARE, lambda r: replies.declaration_form(r.language), curators=True
    )
    dispatcher.form(replies.DECLARE, _declare, curators=True)
    dispatcher.action(replies.WITHDRAW, _withdraw, curators=True)


def _list(request: Request) -> Reply:
    store, reader = request.workspace.store, request.workspace.reader
    hidden = channels.hidden_names(store)
    listed = [
        replace(event, tags=[t for t in event.tags if t not in hidden or reader.spelling(t)])
        for event in declared(store)
    ]
    return replies.declared(listed, request.language)


def _declare(request: Request) -> Reply:
    events.declare(request.workspace, request.requester, **request.fields)
    return _list(request)


def _withdraw(request: Request) -> Reply:
    events.withdraw(request.workspace, request.requester, request.value)
    return _list(request)
