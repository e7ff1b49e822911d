"""Ids, addresses and lists of tags, as they come out of spreadsheets and data frames."""

import ast
import re
from typing import Any, NamedTuple

from ..records import BLUESKY, MASTODON, X

_NOTHING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_NETWORKS = {"twitter": X, "x(twitter)": X, "bsky": BLUESKY}
_NUMBER = re.compile(r"""(?:'|="|id:|ID:)?(\d+|\d{1,3}([,. \xa0]\d{3})+)(?:[.,]0)?"?""")
_X_POST = re.compile(
    r"(?:https?://)?(?:\w+\.)?(?:twitter|x)\.com/(?:#!/)?(?:i/web|i|(\w+))/status(?:es)?/(\d+)"
)
_MASTODON_POST = re.compile(r"https://([\w.-]+)/(?:@(\w+)|users/(\w+)/statuses)/(\d{15,})/?$")
_BLUESKY_POST = re.compile(r"https://bsky\.app/profile/([\w.:-]+)/post/(\w+)")


class Address(NamedTuple):
    """What the link to a post tells."""

    network: str
    user: str | None = None
    id: str | None = None


def blank(cell: str) -> bool:
    return cell.lower() in _NOTHING


def network_named(name: str) -> str:
    name = name.lower().replace(" ", "")
    return _NETWORKS.get(name, name)


def post_address(url: str) -> Address | None:
    if found := _X_POST.match(url):
        return Address(X, found[1], found[2])
    if found := _MASTODON_POST.match(url):
        host, name = found[1], found[2] or found[3]
        return Address(
            MASTODON, f"{name}@{host}", f"https://{host}/users/{name}/statuses/{found[4]}"
        )
    if found := _BLUESKY_POST.match(url):
        if found[1].startswith("did:"):
            return Address(BLUESKY, None, f"at://{found[1]}/app.bsky.feed.post/{found[2]}")
        return Address(BLUESKY, found[1])
    return Address(BLUESKY, None, url) if url.startswith("at://") else None


def plain_id(cell: str) -> str:
    """An id without what protects it from a spreadsheet, or what a spreadsheet added to it."""
    number = _NUMBER.fullmatch(cell)
    return re.sub(r"\D", "", number[1]) if number else cell


def is_rounded(id: str) -> bool:
    """Spreadsheets keep 15 digits: they write a longer number as 1.19E+18, or end it in zeros."""
    return re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+|\d{15}0{2,}", id) is not None


def listed_tags(value: Any) -> tuple[str, ...]:
    """Tags from a list, from a list written out, or from `#a #b` or `a, b`."""
    if isinstance(value, str):
        value = [] if blank(value) else _split(value.strip())
    elif isinstance(value, float):  # a data frame's NaN
        value = []
    tags = (
        tag.get("tag") or tag.get("text") if isinstance(tag, dict) else tag for tag in value or ()
    )
    return tuple(str(tag) for tag in tags if tag is not None and tag != "")


def _split(cell: str) -> list[Any]:
    if cell.startswith("[") and len(cell) < 10_000:
        try:
            return list(ast.literal_eval(cell))
        except (ValueError, SyntaxError, MemoryError, RecursionError):
            cell = cell.strip("[]")
    separators = r"[,;|、，]|(?<!\w)[#＃]" if re.search(r"[,;|、，]", cell) else r"\s+"
    return [tag.strip() for tag in re.split(separators, cell)]
