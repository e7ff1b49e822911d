"""`/tagyose digest`: a private preview."""

from ...replies.digest import render
from ...replies.parts import Reply
from ...services.digest import of_week
from ..dispatcher import Dispatcher
from ..request import Request


def register(dispatcher: Dispatcher) -> None:
    dispatcher.subcommand("digest", _preview)
    dispatcher.action("digest.preview", _preview)


def _preview(request: Request) -> Reply:
    return render(of_week(request.workspace, request.text), request.language)
