"""The user dictionary that Kimura and Miyamori propose: words that the analyser must keep whole.

IPADIC knows few recent names, and cuts 推し活 into 推す and 活. The words are found in the text
before the analyser sees it, so one dictionary serves both engines and its words may mix scripts.
"""

import re
from collections.abc import Collection, Iterator, Mapping

import regex

MAX_WORD_LENGTH = 12  # characters; longer tags are sentences, and their parts say more

_JAPANESE = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Han}]")
_HIRAGANA = regex.compile(r"\p{Hiragana}")
# Between two such characters no word ends: マイクラ is not in マイクラス, nor go in google.
_MID_WORD = regex.compile(r"(?<=[\p{Katakana}ー])[\p{Katakana}ー]|(?<=[\p{Latin}\d])[\p{Latin}\d]")


class Dictionary:
    """Folded words, each with its reading in katakana or an empty string."""

    def __init__(self, readings: Mapping[str, str] | None = None) -> None:
        self.readings = dict(readings or {})
        self._lengths: dict[str, list[int]] = {}  # by a word's first two characters, longest first
        for length, prefix in sorted({(len(word), word[:2]) for word in self.readings if word}):
            shorter = [1] if length > 1 and prefix[0] in self.readings else []
            self._lengths.setdefault(prefix, shorter).insert(0, length)
        self._possible_start = _possible_start(self.readings)

    def found_in(self, text: str) -> list[tuple[int, int]]:
        """Where its words are, without overlaps. The first and then the longest wins."""
        if not self.readings:
            return []
        spans, reached = [], 0
        for start in map(re.Match.start, self._possible_start.finditer(text)):
            lengths = self._lengths.get(text[start : start + 2]) or self._lengths.get(text[start])
            if not lengths or start < reached:
                continue
            for length in lengths:
                end = start + length
                if (
                    text[start:end] in self.readings
                    and end <= len(text)
                    and not (_MID_WORD.match(text, start) or _MID_WORD.match(text, end))
                ):
                    spans.append((start, end))
                    reached = end
                    break
        return spans

    def cut(self, text: str) -> Iterator[tuple[str, str]]:
        """The text as pairs: what comes before a word, and the word. The last word is empty."""
        reached = 0
        for start, end in self.found_in(text):
            yield text[reached:start], text[start:end]
            reached = end
        yield text[reached:], ""


def _possible_start(words: Collection[str]) -> re.Pattern[str]:
    """A prefilter: some word's first character, if it is a word or some word's second follows."""

    def any_of(characters: set[str]) -> str:
        listed = re.escape("".join(sorted(characters)))
        return f"[{listed}]" if listed else "(?!)"

    first, second = any_of({word[:1] for word in words}), any_of({word[1:2] for word in words})
    whole = any_of({word for word in words if len(word) == 1})
    return re.compile(f"{first}(?:(?={second})|(?<={whole}))")


def could_be_a_word(tag: str) -> bool:
    """Whether a tag is Japanese, and long enough not to turn up by chance across other words.

    That takes two kanji or katakana, or twice as many hiragana, which spell the particles.
    """
    distinctive = 2 * len(tag) - len(_HIRAGANA.findall(tag)) >= 4
    return distinctive and len(tag) <= MAX_WORD_LENGTH and bool(_JAPANESE.search(tag))
