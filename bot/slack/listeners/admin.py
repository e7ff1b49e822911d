"""`/tagyose status`, `retrain` and `join-all`."""

from ....storage.state import StateKey
from ...replies.parts import Button, Controls, Note, Paragraph, Reply
from ...replies.status import render
from ...services import retraining
from ...services.status import status
from ..dispatcher import Dispatcher
from ..request import Request


def register(dispatcher: Dispatcher) -> None:
    dispatcher.subcommand("status", _status)
    dispatcher.subcommand("retrain", _retrain, curators=True)
    dispatcher.subcommand("join-all", _offer_to_join, curators=True)
    dispatcher.action("retrain", _retrain, curators=True)
    dispatcher.action("join-all", _join, curators=True)


def _status(request: Request) -> Reply:
    return render(status(request.workspace), request.language, failures=request.requester.curator)


def _retrain(request: Request) -> Reply:
    request.workspace.require_posts()
    retraining.request(request.workspace)
    return Reply.saying(request.language.line("admin.retraining"))


def _offer_to_join(request: Request) -> Reply:
    language = request.language
    wanted, withheld = request.directory.joinable()
    names = [f"#{channel.name}" for channel in withheld]
    note = Note(language.line("admin.withheld", channels=names) if names else "")
    if not wanted:
        return Reply([Paragraph(language.line("admin.nothing_to_join")), note])
    button = Button(language.text("admin.join"), "join-all", style="primary")
    offer = Paragraph(language.line("admin.offer_to_join", count=len(wanted)))
    return Reply([offer, note, Controls([button])])


def _join(request: Request) -> Reply:
    request.workspace.store.put(StateKey.JOIN_ALL, True)
    return Reply.saying(request.language.line("admin.joining"))
