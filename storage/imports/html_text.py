"""The text of a post that is written in HTML, as Mastodon's are."""

import re
from html import escape
from html.parser import HTMLParser

_HTML_POST = re.compile(r"<p[ >].*</(p|ul|ol|pre|blockquote)>", re.S)
_TAG_OR_MENTION_LINK = re.compile(
    r"""<a [^<>]*(rel=["']tag|class=["'][\w -]{0,40}(mention|hashtag))"""
)
# HTMLParser raises on a character reference of thousands of digits, and on a marked section.
_UNPARSABLE = re.compile(r"&#(?=\d{10})|<!\[")
_BLOCKS = ("p", "blockquote", "pre", "ul", "ol")


def is_html(text: str) -> bool:
    """Whether a text is a post's HTML, and not prose that merely mentions an element."""
    return bool(_HTML_POST.fullmatch(text) or _TAG_OR_MENTION_LINK.search(text))


def html_to_text(html: str) -> str:
    """Without the `RE: link` line that servers put into a quote post for older clients."""
    parser = _TextParser()
    parser.feed(_UNPARSABLE.sub(lambda found: escape(found[0]), html))
    parser.close()
    return "".join(parser.parts).strip()


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._quote_tag = ""  # the element that is being left out
        self._quote_depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._quote_depth:
            self._quote_depth += tag == self._quote_tag
        elif tag != "br" and "quote-inline" in (dict(attrs).get("class") or "").split():
            self._quote_tag, self._quote_depth = tag, 1
        elif tag in ("br", "li"):
            self.parts.append("\n")
        elif tag == "code":
            self.parts.append("`")

    def handle_endtag(self, tag: str) -> None:
        if self._quote_depth:
            self._quote_depth -= tag == self._quote_tag
        elif tag in _BLOCKS:
            self.parts.append("\n\n")
        elif tag == "code":
            self.parts.append("`")

    def handle_data(self, data: str) -> None:
        if not self._quote_depth:
            self.parts.append(data)
