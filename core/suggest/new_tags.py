"""Names that a draft offers for a tag that nobody has used."""

import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from ..text.stopwords import STOPWORDS
from ..text.tags import prose, tag_key, typed_tags
from .tag_names import OPENING, strip_separators

MAX_NEW_TAG_LENGTH = 24

_LATIN_NAME = r"[A-Za-z][A-Za-z0-9]*(?:[._-][A-Za-z0-9]+)*(?:\+\+)?"
_NOUN = regex.compile(rf"{_LATIN_NAME}|[\p{{Katakana}}ー]{{2,}}|[\p{{Han}}々]{{2,}}")
_VERSION = regex.compile(r"(?<=\p{L}{3})v?[\d.]+$")


class NewTagCandidate(NamedTuple):
    """A name in the draft that could become a tag."""

    spelling: str
    place: float  # 0 at the start of the draft, 1 at its end
    parts: int
    joinable: bool  # it touches another noun, so it may be only part of a name


def new_tag_candidates(text: str) -> dict[str, NewTagCandidate]:
    """Nouns and pairs of nouns, by the key that each would have as a tag."""
    text = unicodedata.normalize("NFKC", prose(text[: 2 * OPENING]))[:OPENING]
    nouns = [(noun[0], *noun.span()) for noun in _NOUN.finditer(text)]
    joins = [
        start == end or (noun[0].isupper() and after[0].isupper() and text[end:start] == " ")
        for (noun, _, end), (after, start, _) in pairwise(nouns)
    ]
    joins.append(False)
    found: dict[str, NewTagCandidate] = {}
    for number, (noun, start, _) in enumerate(nouns):
        place, joinable = start / len(text), joins[number - 1] or joins[number]
        for tag, spelling in _as_tags(noun):
            found.setdefault(tag, NewTagCandidate(spelling, place, 1, joinable))
        for tag, spelling in _as_tags(noun + nouns[number + 1][0])[:1] if joins[number] else ():
            found.setdefault(tag, NewTagCandidate(spelling, place, 2, False))
    return found


def without_version(name: str) -> str:
    return _VERSION.sub("", name)


@lru_cache(maxsize=1 << 14)
def _as_tags(noun: str) -> list[tuple[str, str]]:
    """(key, spelling) of the tags that a noun could be: whole, and without its version."""
    spellings = dict.fromkeys(map(strip_separators, (noun, without_version(noun))))
    return [
        (tag, spelling)
        for spelling in spellings
        if 1 < len(tag := tag_key(spelling)) <= MAX_NEW_TAG_LENGTH
        and tag not in STOPWORDS
        and (tag.isalpha() or typed_tags(f"#{tag}") == [tag])
    ]
