"""HTML in which a plain string is always text, and a reply drawn in it."""

from collections.abc import Iterable
from html import escape

from ..replies.parts import (
    Bold,
    Bullets,
    ChannelLink,
    Code,
    Heading,
    Line,
    Link,
    Note,
    Paragraph,
    Part,
    plain,
    spans,
)


class Html(str):
    """Markup that is not escaped again."""


def element(name: str, /, *children: str | Iterable[str], **attributes: object) -> Html:
    """`stroke_width` gives `stroke-width`, and `class_` gives `class`."""
    given = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_short(value))}"'
        for key, value in attributes.items()
    )
    flat = (each for child in children for each in ([child] if isinstance(child, str) else child))
    inside = "".join(each if isinstance(each, Html) else escape(each) for each in flat)
    return Html(f"<{name}{given}>" + ("" if name in ("img", "meta") else f"{inside}</{name}>"))


def drawn(part: Part) -> str:
    """The parts that a digest has."""
    match part:
        case Heading(text):
            return element("h1", text)
        case Paragraph(Bold(text)):
            return element("h2", text)
        case Paragraph(line):
            return element("p", _line(line))
        case Note(line):
            return element("p", _line(line), class_="note")
        case Bullets(lines, numbered):
            return element("ol" if numbered else "ul", (element("li", _line(x)) for x in lines))
    return ""


def _line(line: Line) -> Iterable[str]:
    for span in spans(line):
        match span:
            case Bold() | ChannelLink():
                yield element("strong", span.text)
            case Code():
                yield element("code", span.text)
            case Link(target=str(url)):
                yield element("a", span.text, href=url, rel="noreferrer")
            case _:
                yield plain(span)


def _short(value: object) -> str:
    return f"{value:.1f}" if isinstance(value, float) else str(value)
