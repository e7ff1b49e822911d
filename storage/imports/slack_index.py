"""The index files of a Slack export: its channels, its members and the workspace it is from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, FailFast, TypeAdapter, ValidationError

from ...core.errors import UserError
from ..files.input_file import Folder, InputFile
from ..files.json_stream import Json, Value
from ..records import Channel, Name
from .slack_messages import Profile, plain_text
from .types import invalid

MAX_WHOLE_BYTES = 8 << 20  # parsed at once; a larger file is streamed
MAX_NOTE_LENGTH = 1000  # Slack allows 250 characters, and links and escapes make them more
_PRIVATE_INDEXES = ("groups.json", "dms.json", "mpims.json")
INDEX_FILES = ("channels.json", "users.json", "org_users.json", *_PRIVATE_INDEXES)

T = TypeVar("T", bound=BaseModel)


class _Note(BaseModel):
    value: str | None = None


class Described(BaseModel):
    """What a channel says of itself, in an export and in the Web API alike."""

    purpose: _Note | None = None
    topic: _Note | None = None

    @property
    def description(self) -> str:
        notes = (note.value for note in (self.purpose, self.topic) if note and note.value)
        return "\n".join(plain_text(note[:MAX_NOTE_LENGTH]) for note in dict.fromkeys(notes))


class ListedChannel(Described):
    id: Name
    name: str | None = None  # a direct message has none
    members: list[str] | None = None
    is_archived: bool | None = None
    is_general: bool | None = None
    is_private: bool | None = None
    is_group: bool | None = None
    is_im: bool | None = None
    is_mpim: bool | None = None

    @property
    def is_public(self) -> bool:
        return not (self.is_private or self.is_group or self.is_im or self.is_mpim)


class User(Profile):
    id: Name
    team_id: str | None = None
    profile: Profile | None = None
    is_bot: bool | None = None
    is_stranger: bool | None = None
    is_primary_owner: bool | None = None


@dataclass(frozen=True)
class Index:
    team: str | None  # None unless the export leaves no doubt
    public: tuple[Channel, ...]
    private: tuple[ListedChannel, ...]
    users: Mapping[str, User]

    def name_of(self, user: str | None) -> str | None:
        found = self.users.get(user or "")
        return found and ((found.profile and found.profile.shown) or found.shown)

    def is_bot(self, user: str) -> bool:
        return user in self.users and bool(self.users[user].is_bot)


def read_index(folder: Folder, organisation: Index | None = None) -> Index:
    """The index of an export, or of one workspace inside an `organisation`'s export."""
    users = dict(organisation.users) if organisation else {}
    for name in ("org_users.json", "users.json"):
        users |= {user.id: user for user in _entries(folder, name, "members", User)}
    channels = _entries(folder, "channels.json", "channels", ListedChannel)
    private = [channel for channel in channels if not channel.is_public]
    for name in _PRIVATE_INDEXES:
        private += _entries(folder, name, "channels", ListedChannel)
    private_ids = {conversation.id for conversation in private}
    # On Enterprise Grid a member's `team_id` need not be that of the workspace at hand.
    in_organisation = bool(organisation) or "org_users.json" in folder
    team = None if in_organisation else _own_team(users, channels)
    public = tuple(
        Channel(
            each.id,
            each.name,
            team,
            bool(each.is_archived),
            bool(each.is_general),
            each.description,
        )
        for each in channels
        if each.name and each.id not in private_ids
    )
    return Index(team, public, tuple(private), users)


def whole_list(source: InputFile, model: type[T]) -> list[T] | None:
    """The file as a list of the model, or None if it must be read row by row.

    An export is thousands of small files. Validating each whole is several times faster than
    streaming, which only a large file, another layout or a fault's line number needs.
    """
    with source.binary() as file:
        content = file.read(MAX_WHOLE_BYTES)
    try:
        return _list_of(model).validate_json(content)
    except ValidationError:
        return None


def rows(source: InputFile, list_key: str) -> Iterator[Value]:
    """A file's rows with their lines. A saved API response holds them under `list_key`."""
    for line, value in (Json.in_file(source) or Json(source, by_line=False)).values():
        if isinstance(value, dict) and "id" not in value and isinstance(value.get(list_key), list):
            yield from ((line, row) for row in value[list_key])
        else:
            yield line, value


def validated(model: type[T], row: Any) -> T:
    """A row as the model. If it is not one, the UserError says why."""
    if isinstance(row, UserError):
        raise row
    if not isinstance(row, dict):
        raise UserError("imports.not_a_post")
    try:
        return model.model_validate(row)
    except ValidationError as error:
        raise invalid(error) from None


@cache
def _list_of(model: type[T]) -> TypeAdapter[list[T]]:
    # Without `FailFast`, a long list of bad rows would build an error for each.
    shape: Any = Annotated[list[model], FailFast()]
    return TypeAdapter(shape)


def _own_team(users: Mapping[str, User], channels: list[ListedChannel]) -> str | None:
    """The workspace's id. `users.json` also lists people of others, who may be the majority.

    Only its own people can own it or be in its general channel, which cannot be shared.
    """
    in_general = {user for c in channels if c.is_general for user in c.members or ()}
    known = [user for user in users.values() if user.team_id and not user.is_stranger]
    owners = [user for user in known if user.is_primary_owner]
    for group in (owners, [user for user in known if user.id in in_general], known):
        if len(teams := {user.team_id for user in group}) == 1:
            (team,) = teams
            return team if team and team.startswith("T") else None  # `E` is a whole organisation
    return None


def _entries(folder: Folder, name: str, list_key: str, model: type[T]) -> list[T]:
    source = folder.get(name)
    if not isinstance(source, InputFile):
        return []
    if (entries := whole_list(source, model)) is not None:
        return entries
    try:
        return [validated(model, row) for _, row in rows(source, list_key)]
    except UserError as problem:
        raise UserError("files.at_file", file=name, problem=problem) from None
