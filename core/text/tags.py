"""What counts as a tag in a text, and when two spellings are one tag."""

import html
import re
import unicodedata
from collections.abc import Container, Iterator
from functools import lru_cache

import regex

MAX_TAG_LENGTH = 140  # a whole post on the networks where tags began; longer runs are prose
MAX_TAGS_PER_POST = 100  # training relates every pair of them; Instagram stops at 30
MAX_BODY_LENGTH = 10_000  # characters of a post that are analysed: several pages

_LETTERS = r"\p{L}\p{M}\p{N}_・･〜～゛゜゠\u200c\u200d\u00b7\u05be\u05f3\u05f4\u0f0b"
# A tag may follow kana, kanji or punctuation, but `F#`, `&#39;` and `/#top` start none.
# It may also follow another tag (`\G`), unless that makes `#C#` or `#F#`.
# Its first character is no mark, which rules out the keycap emoji.
_TAG = regex.compile(
    r"[#＃](?:(?<![\p{Latin}\d&/].)|(?<=\G.)(?<![#＃][CcFf].))"
    rf"(?![\p{{M}}・･])([{_LETTERS}]+(?:\+\+\d*)?)",
)
_CHANNEL_NAME = regex.compile(rf"[{_LETTERS}.-]{{1,80}}")
# Where a name can end: before punctuation, or before a particle, as in `#eventsで`.
_NAME_END = regex.compile(rf"[^{_LETTERS}]|$|(?<=[a-zA-Z0-9])\p{{Hiragana}}")
_LETTER = regex.compile(r"\p{L}")
# `#1a2b3c`, but neither `#facade` nor `#cd2020`, which could be a word or a name with a year.
_COLOUR = re.compile(r"(?![a-f]+(19|20)\d\d$)(?=.*\d)([0-9a-f]{6}|[0-9a-f]{8})|fff|f{6}", re.I)
_CODE = r"```.*?```|`[^`\n]+`"
_ADDRESS = r"(?:[!-~]*#[^\s#]*|[!-~]+)"
# `re` skips through a text several times faster when every alternative starts with a literal.
_URL = rf"https?://{_ADDRESS}|www\.{_ADDRESS}"
_SLACK_TOKEN = r"<[@#!][^<>\s]*>"
_NO_TAGS = re.compile(f"{_CODE}|{_URL}|{_SLACK_TOKEN}", re.S)
_NO_WORDS = re.compile(rf"{_URL}|{_SLACK_TOKEN}|@[\w.@-]+|:[a-z+][a-z0-9_+-]{{0,60}}:", re.A)
_INVISIBLE = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]|(?<=i)\u0307")
# No character has so long a number, and `html.unescape` raises on one of 4,301 digits.
_OVERLONG_REFERENCE = re.compile(r"&#[0-9]{20,};?")
# Normalising sorts a run of marks in quadratic time. Unicode's stream-safe format allows 30.
_MAX_MARKS = 30
_EXCESS_MARKS = regex.compile(rf"([\p{{M}}ﾞﾟ]{{{_MAX_MARKS}}})[\p{{M}}ﾞﾟ]+")


def fold(text: str) -> str:
    """One form for widths, letter case and the two wave dashes. Accents and voicing stay."""
    if text.isascii():
        return text.lower()
    if len(text) - len(text.encode("ascii", "ignore")) > _MAX_MARKS:  # quicker than the search
        text = _EXCESS_MARKS.sub(r"\1", text)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return _INVISIBLE.sub("", folded).replace("〜", "~")


@lru_cache(maxsize=1 << 16)
def tag_key(spelling: str) -> str:
    """What identifies a tag, however it was typed."""
    # NUL ends a string in SQLite's JSON, and separates the tags in a saved model.
    return fold(spelling.replace("\0", "")).strip().lstrip("#").strip()


def without_hash(typed: str) -> str:
    """A tag as someone spelt it, less its `#`."""
    return typed.strip().lstrip("#＃").strip()


def typed_tags(text: str, channel_names: Container[str] = ()) -> list[str]:
    """The tags in a text, as spelt and in order. `channel_names` are keys, matched whole."""
    return [text[start + 1 : end] for start, end in _spans(text, channel_names)]


def without_tags(text: str, channel_names: Container[str] = ()) -> str:
    """The text with a space in place of each tag."""
    pieces, reached = [], 0
    for start, end in _spans(text, channel_names):
        pieces.append(text[reached:start])
        reached = end
    return " ".join([*pieces, text[reached:]])


def prose(text: str) -> str:
    """The text without tags, mentions, addresses and emoji codes, cut at `MAX_BODY_LENGTH`."""
    unescaped = html.unescape(_OVERLONG_REFERENCE.sub(" ", text))
    return _NO_WORDS.sub(" ", without_tags(unescaped))[:MAX_BODY_LENGTH]


def normalised_text(text: str) -> str:
    """What a post says, folded for comparing."""
    # Cut again, since folding turns one character into as many as 18.
    return " ".join(fold(prose(text))[:MAX_BODY_LENGTH].split())


def _spans(text: str, channel_names: Container[str]) -> Iterator[tuple[int, int]]:
    if "#" not in text and "＃" not in text:
        return
    masked = _NO_TAGS.sub(lambda found: " " * len(found[0]), text)
    for found in _TAG.finditer(masked):
        start = found.start(1)
        name = _channel_at(masked, start, channel_names) if channel_names else None
        spelling = name or found[1].rstrip("・･\u00b7\u200c\u200d")
        if name or (len(spelling) <= MAX_TAG_LENGTH and _is_tag(spelling)):
            yield start - 1, start + len(spelling)


def _channel_at(text: str, start: int, channel_names: Container[str]) -> str | None:
    run = _CHANNEL_NAME.match(text, start)
    for end in range(run.end() if run else start, start, -1):
        if _NAME_END.match(text, end) and tag_key(text[start:end]) in channel_names:
            return text[start:end]
    return None


@lru_cache(maxsize=1 << 16)
def _is_tag(spelling: str) -> bool:
    return _LETTER.search(spelling) is not None and not _COLOUR.fullmatch(spelling)
