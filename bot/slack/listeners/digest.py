"""`/tagyose digest`: a private preview."""

import re

from ...replies.digest import render
from ...replies.parts import Reply
from ...services.digest import of_period
from ..dispatcher import Dispatcher
from ..request import Request

_CHANNEL = re.compile(r"<#[^<>]*>|[#＃]\S+")


def register(dispatcher: Dispatcher) -> None:
    dispatcher.subcommand("digest", _preview)
    dispatcher.action("digest.preview", _preview)


def _preview(request: Request) -> Reply:
    """The text may name a channel, and a day or a month."""
    channel = next(iter(_CHANNEL.findall(request.text)), "")
    found = of_period(request.workspace, _CHANNEL.sub(" ", request.text, 1).strip(), channel)
    return render(found, request.language)
