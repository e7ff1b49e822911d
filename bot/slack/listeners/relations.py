"""`/related-tags`, and the controls that lead from one of its answers to another."""

from collections.abc import Sequence

from ...replies import relations as replies
from ...replies.curation import LOOK_UP
from ...replies.parts import Reply
from ...services import relations
from ...services.lookup import split_tags
from ...services.tag_summary import tag_summaries
from ..dispatcher import Dispatcher
from ..request import Request


def register(dispatcher: Dispatcher) -> None:
    dispatcher.command("/related-tags", lambda request: look_up(request, split_tags(request.text)))
    dispatcher.action(LOOK_UP, lambda request: look_up(request, request.value))


def look_up(request: Request, typed: Sequence[str]) -> Reply:
    """One tag's relations, how two tags relate, or where a word is discussed."""
    workspace, curator = request.workspace, request.requester.curator
    result = relations.look_up(workspace, typed, guesses=curator)
    return replies.render(result, tag_summaries(workspace, result.asked), request.language, curator)
