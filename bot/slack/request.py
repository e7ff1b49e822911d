"""What a feature's handler is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ..privacy import Requester
from ..replies.i18n import Language
from ..replies.parts import Form, Reply
from ..workspace import Workspace
from .directory import Directory

Surface = Literal["command", "shortcut", "mention", "ephemeral", "message", "modal", "form", "home"]
"""Where a request came from. `message` is one that a whole channel sees."""


@dataclass(frozen=True)
class Request:
    workspace: Workspace
    directory: Directory
    requester: Requester
    surface: Surface
    text: str = ""  # after the command or subcommand; for a shortcut, the message
    value: Any = None  # of the button, menu option or form
    fields: Mapping[str, str] = field(default_factory=dict)  # a form's answers, "" if left empty
    channel: str | None = None  # for a shortcut, the id of its message's channel
    message_ts: float = 0.0  # and that message's time

    @property
    def language(self) -> Language:
        return self.requester.language


Answer = Reply | Form | None
Handler = Callable[[Request], Answer]
