"""The Home tab, and the forms that open from it."""

from ..home import home
from ..lookup import split_tags
from ..status import status
from ..wording import home as wording
from ..wording import suggest
from ..wording.reply import Divider, Reply
from . import curation, relations
from .desk import Desk
from .request import Request


def register(desk: Desk) -> None:
    desk.home(_home)
    desk.action(wording.DRAFT, lambda request: suggest.form(request.language))
    desk.action(wording.LOOK_UP, lambda request: wording.look_up_form(request.language))
    desk.form(wording.LOOK_UP, lambda r: relations.look_up(r, split_tags(r.fields["tags"])))


def _home(request: Request) -> Reply:
    workspace, asker, language = request.workspace, request.asker, request.language
    parts = wording.for_everyone(home(workspace, asker), language)
    if asker.curator:
        parts += [Divider(), *curation.home_section(workspace, asker)]
        parts += [Divider(), *wording.operation(status(workspace), language)]
    return Reply(parts)
