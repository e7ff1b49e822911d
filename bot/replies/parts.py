"""What a reply says, apart from how Slack or a terminal draws it.

A plain `str` is always text: nothing in it is read as markup on any surface.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from regex import findall


@dataclass(frozen=True)
class Bold:
    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Link:
    """Plain text when there is no address, or one that is not a web address."""

    text: str
    url: str | None

    @property
    def target(self) -> str | None:
        url = self.url or ""
        return url if url.startswith(("https://", "http://")) and url.isprintable() else None


@dataclass(frozen=True)
class Person:
    """A name. `slack_id` is given only for a member of this workspace."""

    text: str
    slack_id: str | None = None


@dataclass(frozen=True)
class ChannelLink:
    """A channel, with `#` in its text. `slack_id` is given only for one in this workspace."""

    text: str
    slack_id: str | None = None


Span = str | Bold | Code | Link | Person | ChannelLink
Line = Span | Sequence["Line"]
"""Running text: a span, or lines that follow one another with nothing between them."""


@dataclass(frozen=True)
class Confirm:
    """The question that a button asks before it acts."""

    title: str
    text: str
    yes: str
    no: str


@dataclass(frozen=True)
class Button:
    """`value` is any JSON of up to 2,000 characters, and comes back as `Request.value`."""

    label: str
    action: str
    value: Any = None
    style: Literal["primary", "danger"] | None = None
    confirm: Confirm | None = None


@dataclass(frozen=True)
class Menu:
    """`options` are (label, value); each value is JSON of up to 150 characters."""

    label: str
    action: str
    options: Sequence[tuple[str, Any]]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    """Text. With a `control`, Slack draws that beside or just below it."""

    line: Line
    control: Button | Menu | None = None


@dataclass(frozen=True)
class Bullets:
    lines: Sequence[Line]
    numbered: bool = False


@dataclass(frozen=True)
class Quote:
    line: Line


@dataclass(frozen=True)
class Note:
    """Small print."""

    line: Line


@dataclass(frozen=True)
class Copyable:
    text: str


@dataclass(frozen=True)
class Table:
    """Columns in a terminal, and one bullet for each row in Slack."""

    header: Sequence[str]
    rows: Sequence[Sequence[Line]]


@dataclass(frozen=True)
class Controls:
    """A row of buttons and menus. A terminal leaves it out."""

    items: Sequence[Button | Menu]


@dataclass(frozen=True)
class Image:
    """A file already uploaded to Slack. A terminal leaves it out."""

    file_id: str
    alt: str


@dataclass(frozen=True)
class Divider:
    pass


Part = Heading | Paragraph | Bullets | Quote | Note | Copyable | Table | Controls | Image | Divider


@dataclass(frozen=True)
class Reply:
    """The parts of an answer, top to bottom. Empty ones are not drawn."""

    parts: Sequence[Part]

    @classmethod
    def saying(cls, line: Line) -> "Reply":
        return cls([Paragraph(line)])


@dataclass(frozen=True)
class Field:
    """One question of a form: a choice if it has `options` (label, value), else free text."""

    name: str
    label: str
    hint: str = ""
    multiline: bool = False
    optional: bool = False
    options: Sequence[tuple[str, str]] = ()
    members: bool = False  # a picker of members, whose answer is their ids with spaces between


@dataclass(frozen=True)
class Form:
    """A Slack modal. Its answers come back as `Request.fields`, with `value` beside them."""

    title: str
    action: str
    submit: str
    fields: Sequence[Field]
    value: Any = None


def spans(line: Line) -> list[Span]:
    """The spans of a line in order, without empty ones."""
    if isinstance(line, Span):
        return [line] if (line if isinstance(line, str) else line.text) else []
    return [span for part in line for span in spans(part)]


def plain(line: Line) -> str:
    return "".join(span if isinstance(span, str) else span.text for span in spans(line))


def joined(lines: Iterable[Line], separator: str) -> list[Line]:
    """The lines that are not empty, with `separator` between them."""
    return [part for line in lines if spans(line) for part in (separator, line)][1:]


def clipped(text: str, limit: int) -> str:
    """At most `limit` characters, ending in an ellipsis if cut, and never cut inside an emoji."""
    if len(text) <= limit:
        return text
    return "".join(findall(r"\X", text[:limit])[:-1]).rstrip() + "…"


def excerpt(text: str, limit: int = 100) -> str:
    """The start of a post, on one line."""
    return clipped(" ".join(text.split()), limit)
