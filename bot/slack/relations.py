"""`/related-tags`, and the controls that lead from one of its answers to another."""

from collections.abc import Sequence

from ...core.problems import UserError
from ..card import tag_summary
from ..lookup import split_tags
from ..related import related
from ..wording import relations as wording
from ..wording.curation import LOOK_UP
from ..wording.reply import Reply
from .desk import Dispatcher
from .request import Request


def register(desk: Dispatcher) -> None:
    desk.command("/related-tags", lambda request: look_up(request, split_tags(request.text)))
    desk.action(LOOK_UP, lambda request: look_up(request, request.value))


def look_up(request: Request, typed: Sequence[str]) -> Reply:
    """One tag's relations, or how two tags relate."""
    if len(typed) not in (1, 2):
        raise UserError("relations.usage")
    result = related(request.workspace, *typed)
    cards = [tag_summary(request.workspace, tag) for tag in result.asked]
    return wording.render(result, cards, request.language, request.requester.curator)
