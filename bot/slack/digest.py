"""`/tagyose digest`: a private preview."""

from ..digest import of_week
from ..wording.digest import word
from ..wording.reply import Reply
from .desk import Desk
from .request import Request


def register(desk: Desk) -> None:
    desk.subcommand("digest", _preview)
    desk.action("digest.preview", _preview)


def _preview(request: Request) -> Reply:
    return word(of_week(request.workspace, request.text), request.language)
