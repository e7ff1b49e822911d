"""The parts of Slack's payloads that the app reads. Every other field is ignored."""

import re
from typing import Annotated, Literal

from pydantic import AliasPath, BaseModel, Field, StringConstraints

from ...storage.imports.slack_messages import plain_text

Timestamp = Annotated[str, StringConstraints(pattern=r"^[0-9]{1,12}(\.[0-9]{1,9})?$")]

# Slack leaves `<` unescaped in a command, so it starts markup only if real markup follows.
_TYPED_LESS_THAN = re.compile(
    r"<(?!(?:[#@][A-Z][A-Z0-9]+|(?:![a-z]|https?://|mailto:|tel:)[^\s<>|]*)(?:\|[^<>]*)?>)"
)


class Interaction(BaseModel):
    """Who acted, and the addresses at which they can be answered."""

    user_id: str = Field(validation_alias=AliasPath("user", "id"))
    response_url: str | None = None
    trigger_id: str | None = None
    view_id: str | None = Field(None, validation_alias=AliasPath("view", "id"))


class SlashCommand(Interaction):
    user_id: str
    command: str
    text: str = ""

    @property
    def typed(self) -> str:
        """The text as the person wrote it."""
        return plain_text(_TYPED_LESS_THAN.sub("&lt;", self.text)).strip()


class MessageShortcut(Interaction):
    callback_id: str
    text: str = Field("", validation_alias=AliasPath("message", "text"))
    channel: str | None = Field(None, validation_alias=AliasPath("channel", "id"))
    ts: float = Field(0.0, validation_alias=AliasPath("message", "ts"))


class ElementState(BaseModel):
    """A button, a menu or a form's field. Unlike a message, it comes with nothing escaped."""

    action_id: str = ""
    value: str | None = None
    selected: str | None = Field(None, validation_alias=AliasPath("selected_option", "value"))
    selected_users: list[str] = []

    @property
    def chosen(self) -> str:
        return (self.selected or self.value or " ".join(self.selected_users)).strip()


class BlockAction(Interaction):
    action: ElementState = Field(validation_alias=AliasPath("actions", 0))
    view_type: Literal["home", "modal"] | None = Field(
        None, validation_alias=AliasPath("view", "type")
    )
    is_ephemeral: bool = Field(False, validation_alias=AliasPath("container", "is_ephemeral"))


class ViewSubmission(Interaction):
    callback_id: str = Field(validation_alias=AliasPath("view", "callback_id"))
    private_metadata: str = Field("", validation_alias=AliasPath("view", "private_metadata"))
    # By block id, then action id. The app's forms use a field's name for both.
    values: dict[str, dict[str, ElementState]] = Field(
        validation_alias=AliasPath("view", "state", "values")
    )


class HomeOpened(Interaction):
    user_id: str = Field(validation_alias="user")
    tab: str | None = None


class MessageEvent(BaseModel):
    """Where a message event happened, and what it did. `read_message` reads the post itself."""

    channel: str
    channel_type: str = "channel"
    ts: Timestamp
    subtype: str | None = None
    deleted_ts: Timestamp | None = None
    thread_ts: Timestamp | None = None


class HistoryMessage(BaseModel):
    """A message's place in history, with Slack's summary of its thread."""

    ts: Timestamp
    reply_count: int = 0
    latest_reply: float = 0.0
