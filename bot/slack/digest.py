"""`/tagyose digest`: a private preview."""

from ..digest import of_week
from ..wording.digest import render
from ..wording.reply import Reply
from .desk import Dispatcher
from .request import Request


def register(desk: Dispatcher) -> None:
    desk.subcommand("digest", _preview)
    desk.action("digest.preview", _preview)


def _preview(request: Request) -> Reply:
    return render(of_week(request.workspace, request.text), request.language)
