"""Curators' subcommands and buttons, and their part of the Home tab."""

from collections.abc import Sequence
from functools import partial

from ....core.clusters.curation import Action
from ...privacy import Requester
from ...replies import curation as replies
from ...replies.parts import Part, Reply
from ...services import curation
from ...services.curation import uncertain_pairs
from ...services.lookup import split_tags
from ...workspace import Workspace
from ..dispatcher import Dispatcher
from ..request import Request

LOG_ENTRIES = 20
HOME_PAIRS = 5
HOME_LOG_ENTRIES = 3


def register(dispatcher: Dispatcher) -> None:
    for action in Action:
        dispatcher.subcommand(action, partial(_decide_command, action), curators=True)
    dispatcher.subcommand(
        "undo", lambda request: _undo(request, split_tags(request.text)), curators=True
    )
    dispatcher.subcommand("log", _log, curators=True)
    dispatcher.action(replies.DECIDE, _decide_button, curators=True)
    dispatcher.action(replies.UNDO, _undo_button, curators=True)


def home_section(workspace: Workspace, requester: Requester) -> list[Part]:
    """The pairs to decide, then the latest decisions so that a slip can be undone."""
    latest = curation.log(workspace, requester, HOME_LOG_ENTRIES)
    return [
        *replies.uncertain(uncertain_pairs(workspace, HOME_PAIRS), requester.language).parts,
        *(replies.log(latest, requester.language).parts if latest else ()),
    ]


def _decide_command(action: Action, request: Request) -> Reply | None:
    return _decide(request, action, split_tags(request.text))


def _decide_button(request: Request) -> Reply | None:
    action, *tags = request.value
    return _decide(request, Action(action), tags)


def _decide(request: Request, action: Action, tags: Sequence[str]) -> Reply | None:
    try:
        result = curation.decide(request.workspace, request.requester, action, tags)
    except curation.Contradiction as contradiction:
        return replies.refused(contradiction, request.language)
    return _unless_home(request, replies.decided(result, request.language))


def _undo_button(request: Request) -> Reply | None:
    return _undo(request, [str(number) for number in request.value])


def _undo(request: Request, typed: Sequence[str]) -> Reply | None:
    entries = curation.undo(request.workspace, request.requester, typed)
    return _unless_home(request, replies.undone(entries, request.language))


def _log(request: Request) -> Reply:
    entries = curation.log(
        request.workspace, request.requester, LOG_ENTRIES, split_tags(request.text)
    )
    return replies.log(entries, request.language)


def _unless_home(request: Request, confirmation: Reply) -> Reply | None:
    """Home is redrawn with the decision in its log, which spares a dialog for every pair."""
    return None if request.surface == "home" else confirmation
