"""What a reader is told, and what it yields."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from ...core.errors import UserError
from ..posts.visibility import ExportListing
from ..records import MAX_TEXT_LENGTH, Channel, Deletion, Record, Skip
from .dates import Dates


@dataclass(frozen=True)
class Options:
    """What the user says where a file does not."""

    dates: Dates = field(default_factory=Dates)
    user: str | None = None
    network: str | None = None
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # a column's name by field
    include_unlisted: bool = False  # read the folders that a Slack export's index lacks
    # The id of the channel in which any of these posts is stored already.
    channel_holding: Callable[[Iterable[Record]], str | None] = lambda posts: None


@dataclass(frozen=True)
class RowError:
    """A row that could not be read, or with no line a whole file."""

    file: str
    line: int | None
    problem: UserError
    rows: int = 1  # more if it stands for later rows with the same problem


@dataclass(frozen=True)
class Layout:
    """How a file was understood."""

    file: str
    format: str
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ChannelList:
    """Channels that the posts which follow are in. It comes after all earlier posts are stored."""

    channels: tuple[Channel, ...]


@dataclass(frozen=True)
class UnlistedFolder:
    """A folder of a Slack export that was skipped, since the export does not list it as public."""

    name: str
    posts: int


Item = Record | Skip | Deletion | RowError | Layout | ChannelList | UnlistedFolder | ExportListing


class FileProblem(UserError):
    """Found in one row but true of them all, so that reading stops."""


def attempt(file: str, line: int | None, read: Callable[..., Item], *args: Any) -> Item:
    """What `read` makes of one row, or the fault that it finds in it."""
    try:
        return read(*args)
    except FileProblem:
        raise
    except UserError as problem:
        return RowError(file, line, problem.with_traceback(None))
    except ValidationError as error:
        return RowError(file, line, invalid(error))


def invalid(error: ValidationError) -> UserError:
    """The first thing wrong with a row, without its content."""
    first = error.errors(include_input=False)[0]
    name = ".".join(part for part in first["loc"] if isinstance(part, str))
    if first["type"] == "missing":
        return UserError("imports.no_field", field=name)
    if first["type"] == "string_unicode":
        return UserError("files.wrong_encoding")
    if not name:
        return UserError("imports.not_a_post")
    if first["type"] == "string_too_long" and name == "text":
        return UserError("imports.long_text", limit=MAX_TEXT_LENGTH)
    return UserError("imports.bad_field", field=name, reason=first["msg"])
