"""Replies in a terminal and in a pipe."""

import pytest

from tagyose.bot.cli.terminal import show
from tagyose.bot.replies.parts import (
    Bullets,
    Button,
    Controls,
    Copyable,
    Heading,
    Link,
    Note,
    Paragraph,
    Quote,
    Reply,
    Table,
)


def test_a_pipe_gets_whole_plain_lines_with_addresses_and_no_controls(capsys):
    long = "word " * 60 + "end"
    post = Link("post", "https://a.example/1")
    parts = [Heading("Title"), Paragraph(long), Bullets([["ana ", post]]), Paragraph("")]
    show(Reply([*parts, Controls([Button("More", "more")])]))
    assert capsys.readouterr().out == f"Title\n{long}\n  • ana post <https://a.example/1>\n"


@pytest.mark.parametrize("terminal", ["0", "1"])
def test_text_cannot_command_the_terminal(capsys, monkeypatch, terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", terminal)
    text = "[red]:x:\x1b]0;title\x07\x9b2J\r\u202e"
    parts = [kind(text) for kind in (Heading, Paragraph, Note, Quote, Copyable)]
    link = Link(text, "https://a.example/\x1b\\")
    show(Reply([*parts, Bullets([link]), Table([text], [[text]])]))
    out = capsys.readouterr().out
    assert out.count("[red]:x:]0;title2J") == 8
    assert not any(bad in out for bad in ("\x1b]", "\x07", "\x9b", "\r", "\u202e"))
