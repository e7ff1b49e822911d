"""What commands print: replies, in a terminal or as plain lines in a pipe; JSON; progress bars."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich import box, table
from rich.console import Console
from rich.padding import Padding
from rich.progress import Progress as Bars
from rich.style import Style
from rich.text import Text

from ...core.text.printable import printable
from ..progress import Progress, no_progress
from ..replies.i18n import Language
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
    Table,
    plain,
    spans,
)

# JSON may leave these unescaped, but terminals obey them or readers split lines at them.
_LEFT_RAW = re.compile("[\\x7f-\\x9f\\u2028-\\u202e\\u2066-\\u2069\\ud800-\\udfff]")
PIPE_WIDTH = 10_000  # a pipe's reader wants each line whole


def show(reply: Reply, *, stderr: bool = False) -> None:
    console = Console(stderr=stderr, highlight=False)
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    for position, part in enumerate(reply.parts):
        if position and isinstance(part, Heading) and reply.parts[position - 1] != Divider():
            console.print()
        _draw(console, part)


def print_json(value: Any) -> None:
    line = json.dumps(value, ensure_ascii=False)
    sys.stdout.write(_LEFT_RAW.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")


@contextmanager
def progress_bars(language: Language) -> Iterator[Progress]:
    """Bars on stderr while the block runs, if someone is there to see them."""
    if not sys.stderr.isatty():
        yield no_progress
        return

    with Bars(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:

        def start(step: str, size: float | None) -> Any:
            task = bars.add_task(language.text(step), total=size)
            return lambda done: bars.advance(task, done)

        yield start


def _draw(console: Console, part: Part) -> None:
    def styled(line: Line, style: str = "") -> Text:
        return _styled(line, style, hyperlinks=console.is_terminal)

    match part:
        case Heading(text):
            console.print(styled(text, "bold underline"))
        case Paragraph(line) if spans(line):
            console.print(styled(line))
        case Note(line) if spans(line):
            console.print(styled(line, "dim"))
        case Quote(line) if spans(line):
            _hanging(console, "  │ ", styled(line, "italic"))
        case Copyable(text) if text:
            console.print(styled(["  ", Code(text)]), soft_wrap=True)
        case Bullets(lines, numbered):
            for number, line in enumerate(filter(spans, lines), 1):
                _hanging(console, f"{number:>2}. " if numbered else "  • ", styled(line))
        case Table(header, rows) if rows:
            columns = (table.Column(styled(name), overflow="fold") for name in header)
            grid = table.Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
            for row in rows:
                grid.add_row(*map(styled, row))
            console.print(Padding(grid, (0, 0, 0, 2), expand=False))
        case Divider():
            console.print()


def _hanging(console: Console, marker: str, text: Text) -> None:
    """Print with a hanging indent: wrapped lines start under the text, not under the marker."""
    for number, line in enumerate(text.wrap(console, max(console.width - len(marker), 1))):
        console.print(Text(" " * len(marker) if number else marker) + line, soft_wrap=True)


def _styled(line: Line, style: str, hyperlinks: bool) -> Text:
    text = Text(style=style)
    for span in spans(line):
        words = printable(plain(span))
        match span:
            case Bold():
                text.append(words, "bold")
            case Code():
                text.append(words, "cyan")
            case Link(target=str(url)) if hyperlinks:
                text.append(words, Style(link=url, underline=True))
            case Link(target=str(url)) if url != words:
                text.append(f"{words} <{url}>")
            case _:
                text.append(words)
    return text
