"""What a reader is told, and what it yields."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from ...core.problems import Problem
from ..records import LONGEST_TEXT, Channel, Deletion, Record, Skip
from ..visibility import ExportListing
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
    problem: Problem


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


class FileProblem(Problem):
    """Found in one row but true of them all, so that reading stops."""


def attempt(file: str, line: int | None, read: Callable[..., Item], *args: Any) -> Item:
    """What `read` makes of one row, or the fault that it finds in it."""
    try:
        return read(*args)
    except FileProblem:
        raise
    except Problem as problem:
        return RowError(file, line, problem.with_traceback(None))
    except ValidationError as error:
        return RowError(file, line, invalid(error))


def invalid(error: ValidationError) -> Problem:
    """The first thing wrong with a row, without its content."""
    first = error.errors(include_input=False)[0]
    name = ".".join(part for part in first["loc"] if isinstance(part, str))
    if first["type"] == "missing":
        return Problem("importing.no_field", field=name)
    if first["type"] == "string_unicode":
        return Problem("files.wrong_encoding")
    if not name:
        return Problem("importing.not_a_post")
    if first["type"] == "string_too_long" and name == "text":
        return Problem("importing.long_text", most=LONGEST_TEXT)
    return Problem("importing.bad_field", field=name, reason=first["msg"])
