"""The Home tab, and the forms that open from it."""

from ...replies import home as replies
from ...replies import suggest
from ...replies.parts import Divider, Reply
from ...services.home import home
from ...services.lookup import split_tags
from ...services.status import status
from ..dispatcher import Dispatcher
from ..request import Request
from . import curation, follow, relations


def register(dispatcher: Dispatcher) -> None:
    dispatcher.home(_home)
    dispatcher.action(replies.DRAFT, lambda request: suggest.form(request.language))
    dispatcher.action(replies.LOOK_UP, lambda request: replies.look_up_form(request.language))
    dispatcher.form(replies.LOOK_UP, lambda r: relations.look_up(r, split_tags(r.fields["tags"])))


def _home(request: Request) -> Reply:
    workspace, requester, language = request.workspace, request.requester, request.language
    parts = replies.for_everyone(home(workspace, requester), language)
    if requester.curator:
        parts += [Divider(), *curation.home_section(workspace, requester)]
        parts += follow.home_section(request)
        parts += [Divider(), *replies.operation(status(workspace), language)]
    return Reply(parts)
