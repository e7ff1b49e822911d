"""The Home tab, and the forms that open from it."""

from ..home import home
from ..lookup import split_tags
from ..status import status
from ..wording import home as wording
from ..wording import suggest
from ..wording.reply import Divider, Reply
from . import curation, relations
from .desk import Dispatcher
from .request import Request


def register(desk: Dispatcher) -> None:
    desk.home(_home)
    desk.action(wording.DRAFT, lambda request: suggest.form(request.language))
    desk.action(wording.LOOK_UP, lambda request: wording.look_up_form(request.language))
    desk.form(wording.LOOK_UP, lambda r: relations.look_up(r, split_tags(r.fields["tags"])))


def _home(request: Request) -> Reply:
    workspace, requester, language = request.workspace, request.requester, request.language
    parts = wording.for_everyone(home(workspace, requester), language)
    if requester.curator:
        parts += [Divider(), *curation.home_section(workspace, requester)]
        parts += [Divider(), *wording.operation(status(workspace), language)]
    return Reply(parts)
