"""`/tagyose status`, `retrain` and `join-all`."""

from ...storage.state import StateKey
from .. import retraining
from ..status import status
from ..wording.reply import Button, Controls, Note, Paragraph, Reply
from ..wording.status import render
from .desk import Dispatcher
from .request import Request


def register(desk: Dispatcher) -> None:
    desk.subcommand("status", _status)
    desk.subcommand("retrain", _retrain, curators=True)
    desk.subcommand("join-all", _offer_to_join, curators=True)
    desk.action("retrain", _retrain, curators=True)
    desk.action("join-all", _join, curators=True)


def _status(request: Request) -> Reply:
    return render(status(request.workspace), request.language, troubles=request.requester.curator)


def _retrain(request: Request) -> Reply:
    request.workspace.require_posts()
    retraining.request(request.workspace)
    return Reply.saying(request.language.line("operation.retraining"))


def _offer_to_join(request: Request) -> Reply:
    language = request.language
    wanted, withheld = request.directory.joinable()
    names = [f"#{channel.name}" for channel in withheld]
    note = Note(language.line("operation.withheld", channels=names) if names else "")
    if not wanted:
        return Reply([Paragraph(language.line("operation.nothing_to_join")), note])
    button = Button(language.text("operation.join"), "join-all", style="primary")
    offer = Paragraph(language.line("operation.offer_to_join", count=len(wanted)))
    return Reply([offer, note, Controls([button])])


def _join(request: Request) -> Reply:
    request.workspace.store.put(StateKey.JOIN_ALL, True)
    return Reply.saying(request.language.line("operation.joining"))
