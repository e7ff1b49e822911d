"""The Jinja2 environment of the web pages. It escapes every value, so users' text stays text."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...core.text.printable import printable
from ..replies.i18n import Language
from ..replies.parts import Bold, ChannelLink, Line, Link, Span, plain, spans


def _kind(part: object) -> str:
    return type(part).__name__


def _is_heading(line: Line) -> bool:
    """Whether a paragraph is only bold text or tags, with nothing but dots between them."""
    words = [span for span in spans(line) if span != " · "]
    return bool(words) and all(isinstance(span, Bold | ChannelLink) for span in words)


def _spans(line: Line) -> list[Span]:
    """A link with no web address is left as its text."""
    return [s.text if isinstance(s, Link) and not s.target else s for s in spans(line)]


_ENVIRONMENT = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(kind=_kind, spans=_spans, plain=plain)
_ENVIRONMENT.tests.update(heading=_is_heading)


def render_page(template: str, language: Language, *, title: str, **context: Any) -> str:
    """A whole page, from a template that extends `base.html`. Templates get sentences by `say`."""
    page = _ENVIRONMENT.get_template(template)
    return printable(page.render(context, title=title, language=language, say=language.text))
