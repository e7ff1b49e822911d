"""Users' text as it comes from a terminal, and made safe for one."""

import re

# Escape sequences and direction overrides in a post would otherwise command the terminal.
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def printable(text: str) -> str:
    """The text without control characters, other than tabs and line feeds."""
    return _CONTROL_CHARACTERS.sub("", text)


def is_utf8(text: str) -> bool:
    """False for text with undecodable bytes, which Python keeps as lone surrogates."""
    return not _SURROGATE.search(text)
