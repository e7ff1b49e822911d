"""`/related-tags`, and the controls that lead from one of its answers to another."""

from collections.abc import Sequence

from ....core.errors import UserError
from ...replies import relations as replies
from ...replies.curation import LOOK_UP
from ...replies.parts import Reply
from ...services.lookup import split_tags
from ...services.relations import related
from ...services.tag_summary import tag_summary
from ..dispatcher import Dispatcher
from ..request import Request


def register(dispatcher: Dispatcher) -> None:
    dispatcher.command("/related-tags", lambda request: look_up(request, split_tags(request.text)))
    dispatcher.action(LOOK_UP, lambda request: look_up(request, request.value))


def look_up(request: Request, typed: Sequence[str]) -> Reply:
    """One tag's relations, or how two tags relate."""
    if len(typed) not in (1, 2):
        raise UserError("relations.usage")
    result = related(request.workspace, *typed)
    cards = [tag_summary(request.workspace, tag) for tag in result.asked]
    return replies.render(result, cards, request.language, request.requester.curator)
