"""`/suggest-tags`, its form, and the message shortcut, which works in threads too."""

from ..suggest import suggest
from ..wording import suggest as wording
from ..wording.reply import Form, Reply
from .desk import Dispatcher
from .request import Request


def register(desk: Dispatcher) -> None:
    desk.command("/suggest-tags", _ask)
    desk.shortcut("suggest_tags", _ask)
    desk.form(wording.DRAFT_FORM, lambda request: _answer(request, request.fields["draft"]))


def _ask(request: Request) -> Reply | Form:
    return (
        _answer(request, request.text) if request.text.strip() else wording.form(request.language)
    )


def _answer(request: Request, draft: str) -> Reply:
    result = suggest(request.workspace, draft, request.requester.user)
    return wording.render(result, request.language, request.directory.channels())
