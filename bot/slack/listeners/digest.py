"""`/tagyose digest`, a private preview; and dropping a story from it or from a posted digest."""

import re

from ....storage.curation import dropped_stories
from ...replies import dropping
from ...replies.digest import render
from ...replies.parts import Paragraph, Part, Reply
from ...services.digest import of_period
from ..dispatcher import Dispatcher
from ..request import Request

_CHANNEL = re.compile(r"<#[^<>]*>|[#＃]\S+")


def register(dispatcher: Dispatcher) -> None:
    dispatcher.subcommand("digest", lambda request: _preview(request, request.text))
    dispatcher.action("digest.preview", lambda request: _preview(request, ""))
    dispatcher.action(dropping.DROP, _drop, curators=True)
    dispatcher.action(dropping.RESTORE, _restore, curators=True)


def _preview(request: Request, typed: str) -> Reply:
    """What was typed may name a channel, and a day or a month."""
    channel = next(iter(_CHANNEL.findall(typed)), "")
    found = of_period(request.workspace, _CHANNEL.sub(" ", typed, 1).strip(), channel)
    button = dropping.drop_button(request.language, typed) if request.requester.curator else None
    return render(found, request.language, button=button)


def _drop(request: Request) -> Reply:
    """The server's jobs then take it out of any posted digest."""
    dropped_stories.add(request.workspace.store, request.value["posts"])
    return _above_preview(request, dropping.dropped(request.value, request.language))


def _restore(request: Request) -> Reply:
    dropped_stories.remove(request.workspace.store, request.value["posts"])
    return _above_preview(request, Paragraph(request.language.line("dropping.restored")))


def _above_preview(request: Request, notice: Part) -> Reply:
    typed = request.value["preview"]
    return Reply([notice, *(() if typed is None else _preview(request, typed).parts)])
