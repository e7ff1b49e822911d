"""Ids, links, texts and lists of tags, as they come out of spreadsheets and data frames."""

import ast
import json
import re
import warnings
from typing import Any, NamedTuple

from ...core.errors import UserError
from ..records import BLUESKY, MASTODON, X
from .html_text import html_to_text, is_html

MAX_LITERAL_LENGTH = 10_000  # of a list written out; Python's parser is slow on longer ones
SEQUENCE_NUMBERS = 4_096  # the last 12 bits of an X id count the posts of one millisecond

# As R, pandas, SQL and Excel spell a missing value. `Nan`, `na` and `Null` may be people.
_MISSING = {
    "",
    "-",
    "NA",
    "N/A",
    "n/a",
    "#N/A",
    "<NA>",
    "nan",
    "NaN",
    "NaT",
    "null",
    "NULL",
    "None",
}
_BYTES_LITERAL = re.compile(r"""b'(?:[^'\\]|\\.)*+'|b"(?:[^"\\]|\\.)*+\"""")
_JSON_STRING = re.compile(r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"')
_R_ESCAPE = re.compile(r"<U\+([0-9A-F]{4}|000[0-9A-F]{5})>")
_UNICODE_ESCAPE = re.compile(r"\\(?:u|U000(?=[0-9a-f]{5}))((?<=u)[0-9a-f]{4}|[0-9a-f]{5})")
# Not `C:\new` or `printf("\n")`, but a break before a blank line, a tag, a link or a sentence.
_ESCAPED_NEWLINE = re.compile(r"\\n(\\n|[#@]\w|https?:|[A-Z][a-z]|[^\x00-\x7f])")
_NETWORKS = {"twitter": X, "x(twitter)": X, "bsky": BLUESKY}
_NUMBER = re.compile(r"""(?:'|="|id:|ID:)?(\d+|\d{1,3}([,. \xa0]\d{3})+)(?:[.,]0)?"?""")
_X_POST = re.compile(
    r"(?:https?://)?(?:\w+\.)?(?:twitter|x)\.com/(?:#!/)?(?:i/web|i|(\w+))/status(?:es)?/(\d+)"
)
_MASTODON_POST = re.compile(r"https://([\w.-]+)/(?:@(\w+)|users/(\w+)/statuses)/(\d{15,})/?$")
_BLUESKY_POST = re.compile(r"https://bsky\.app/profile/([\w.:-]+)/post/(\w+)")


class PostLink(NamedTuple):
    """What the link to a post tells."""

    network: str
    user: str | None = None
    id: str | None = None


def cell_text(value: Any) -> str:
    return "" if value is None or value != value else str(value).strip()  # NaN is not itself


def is_missing(cell: str) -> bool:
    return cell in _MISSING


def has_escaped_newline(text: str) -> bool:
    return "\n" not in text and _ESCAPED_NEWLINE.search(text) is not None


def plain_text(cell: str, escaped_newlines: bool) -> str:
    """A post's text without the escapes or markup that the collector left in it."""
    if _BYTES_LITERAL.fullmatch(cell) and cell.isascii():
        return _from_bytes_literal(cell)
    if "\\" in cell and _JSON_STRING.fullmatch(cell):
        return _joined_surrogates(json.loads(cell, strict=False))
    if is_html(cell):
        return html_to_text(cell)
    if escaped_newlines and "\n" not in cell:
        cell = cell.replace("\\r\\n", "\n").replace("\\n", "\n")
    # A writer that escapes characters as `\u00e9` escapes all that are not ASCII.
    for escape in (_UNICODE_ESCAPE, _R_ESCAPE) if cell.isascii() else (_R_ESCAPE,):
        if escape.search(cell):
            cell = _joined_surrogates(escape.sub(lambda found: chr(int(found[1], 16)), cell))
    return cell


def _joined_surrogates(text: str) -> str:
    """An emoji may be escaped as the two halves that UTF-16 has for it."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _from_bytes_literal(cell: str) -> str:
    """Python scripts write `b'...'` when they hand encoded text to `csv`."""
    try:
        return _literal(cell).decode()
    except (ValueError, SyntaxError) as error:
        raise UserError("files.bad_bytes_literal") from error


def _literal(cell: str) -> Any:
    with warnings.catch_warnings(action="ignore"):  # of escapes that Python does not know
        return ast.literal_eval(cell)


def network_named(name: str) -> str:
    name = name.lower().replace(" ", "")
    return _NETWORKS.get(name, name)


def post_link(url: str) -> PostLink | None:
    if found := _X_POST.match(url):
        return PostLink(X, found[1], found[2])
    if found := _MASTODON_POST.match(url):
        host, name = found[1], found[2] or found[3]
        return PostLink(
            MASTODON, f"{name}@{host}", f"https://{host}/users/{name}/statuses/{found[4]}"
        )
    if found := _BLUESKY_POST.match(url):
        if found[1].startswith("did:"):
            return PostLink(BLUESKY, None, f"at://{found[1]}/app.bsky.feed.post/{found[2]}")
        return PostLink(BLUESKY, found[1])
    return PostLink(BLUESKY, None, url) if url.startswith("at://") else None


def plain_id(cell: str) -> str:
    """An id without what protects it from a spreadsheet, or what a spreadsheet added to it."""
    number = _NUMBER.fullmatch(cell)
    return re.sub(r"\D", "", number[1]) if number else cell


def is_rounded(id: str) -> bool:
    """Spreadsheets keep 15 digits: they write a longer number as 1.19E+18, or end it in zeros."""
    if re.fullmatch(r"\d{15}0{2,5}", id):
        return int(id) % SEQUENCE_NUMBERS != 0  # most true ids are the first of their millisecond
    return re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", id) is not None


def listed_tags(value: Any) -> tuple[str, ...]:
    """Tags from a list, from a list written out, or from `#a #b` or `a, b`."""
    if isinstance(value, str):
        value = [] if is_missing(value) else _split(value.strip())
    elif not isinstance(value, (list, tuple)):  # null, or a data frame's NaN
        value = []
    tags = []
    for tag in value:
        if isinstance(tag, dict):
            tag = tag.get("tag") or tag.get("text") or tag.get("name")
        if tag is not None and tag != "":
            tags.append(str(tag))
    return tuple(tags)


def _split(cell: str) -> list[Any]:
    if cell.startswith("[") and len(cell) < MAX_LITERAL_LENGTH:
        try:
            return list(_literal(cell))
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            cell = cell.strip("[]")
    separators = r"[,;|、，]|(?<!\w)[#＃]" if re.search(r"[,;|、，]", cell) else r"\s+"
    return [tag.strip() for tag in re.split(separators, cell, maxsplit=MAX_LITERAL_LENGTH)]
