"""Draws a reply as CommonMark, for a newsletter or a wiki. Users' text is never markup."""

import re
from urllib.parse import quote

from ...core.text.printable import printable
from ..replies.parts import (
    Bold,
    Bullets,
    Code,
    Copyable,
    Divider,
    Heading,
    Line,
    Link,
    Note,
    Paragraph,
    Part,
    Quote,
    Reply,
    Span,
    Table,
    joined,
    plain,
    spans,
)

_MARKUP = re.compile(r"[\\`*_\[\]<>~|$]|&(?=#?\w+;)|!$")
_BLOCK_START = re.compile(r"^(?=#+(?: |$)|[-+=])|^\d+(?=[.)](?: |$))")
_SAFE_IN_ADDRESS = "/:?#@!$&'*+,;=%"


def markdown(reply: Reply) -> str:
    """The first heading is the title. Buttons and Slack's images are left out."""
    drawn = (_block(part, first=not position) for position, part in enumerate(reply.parts))
    return "\n\n".join(filter(None, drawn)) + "\n"


def _block(part: Part, first: bool) -> str:
    match part:
        case Heading(text):
            return f"{'#' if first else '##'} {_line(text)}"
        case Paragraph(line) | Note(line):
            return _line(line)
        case Quote(line) if spans(line):
            return f"> {_line(line)}"
        case Copyable(text):
            return _line(Code(text))
        case Bullets(lines, numbered):
            items = enumerate(filter(spans, lines), 1)
            return "\n".join(f"{f'{n}.' if numbered else '-'} {_line(line)}" for n, line in items)
        case Table(_, rows):
            return _block(Bullets([joined(row, " · ") for row in rows]), first)
        case Divider():
            return "---"
    return ""


def _line(line: Line) -> str:
    text = "".join(map(_span, spans(line))).strip()
    return _BLOCK_START.sub(lambda start: f"{start[0]}\\", text)


def _span(span: Span) -> str:
    text = printable(plain(span)).replace("\n", " ")
    escaped = _MARKUP.sub(r"\\\g<0>", text)
    match span:
        case Bold():
            return f"**{escaped}**"
        case Code():
            fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
            return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
        case Link(target=str(url)):
            return f"[{escaped}]({quote(url, safe=_SAFE_IN_ADDRESS)})"
    return escaped
