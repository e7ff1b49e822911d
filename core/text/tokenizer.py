"""Splitting a text into its content words, in Japanese and in languages written with spaces."""

import threading
import zlib
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from typing import Any, Literal

import regex

from .stopwords import STOPWORDS
from .user_dictionary import Dictionary

Engine = Literal["janome", "mecab"]
# Surface, part of speech, its subclass, dictionary form and reading, as IPADIC gives them.
Morpheme = tuple[str, ...]

REVISION = 1  # raise it when `words` or `tags.body` changes, and stored analyses are redone
MAX_RUN_LENGTH = 500  # janome cuts longer text at any character, and slows down on it

_JAPANESE = r"\p{Hiragana}\p{Katakana}\p{Han}ー々〆"
_PIECE = rf"[{_JAPANESE}]{{1,{MAX_RUN_LENGTH}}}"
# A run that is too long ends where its hiragana last do, which is nearly always between words.
_JAPANESE_RUN = (
    rf"{_PIECE}+(?![{_JAPANESE}])|{_PIECE}(?<=\p{{Hiragana}})(?!\p{{Hiragana}})|{_PIECE}"
)
_OTHER_RUN = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_JAPANESE}]]+(?:\+\+)?"
_RUN = regex.compile(f"(?V1)({_JAPANESE_RUN})|({_OTHER_RUN})")
_ASCII_WORD = regex.compile(r"[a-z0-9]+(?:\+\+)?")
_ONE_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}ー]ー*")
_CONTENT = frozenset({"名詞", "動詞", "形容詞"})
_FUNCTION = frozenset({"非自立", "代名詞", "数", "接尾", "特殊"})
_ONE_AT_A_TIME = threading.Lock()  # threads that share a tokenizer corrupt it for good


def best_engine() -> Engine:
    """MeCab when the `fast` extra is installed."""
    return "mecab" if find_spec("fugashi") and find_spec("ipadic") else "janome"


class Analyser:
    """Safe to share between threads. The engine is loaded when Japanese first appears."""

    def __init__(self, engine: Engine = "janome", dictionary: Dictionary | None = None) -> None:
        self.engine: Engine = engine
        self.dictionary = dictionary or Dictionary()
        self._version = zlib.crc32(f"{engine} {REVISION}".encode())

    def cache_key(self, text: str, body: str) -> int:
        """A number that changes whenever the words of a text may, given the body that it had.

        Only the dictionary words in that body count, so a new word spares every other post.
        """
        return zlib.crc32(f"{text}{self.dictionary.found_in(body)}".encode(), self._version)

    def words(self, body: str) -> tuple[str, ...]:
        """The content words of a folded text, in dictionary form and in order."""
        found: list[str] = []
        for before, word in self.dictionary.cut(body):
            found += self._words(before)
            if word:
                found.append(word)
        return tuple(found)

    def reading(self, text: str) -> str:
        """A folded text with its Japanese words in katakana, as far as they are known."""
        readings = self.dictionary.readings
        pieces = (
            before + (readings.get(word) or word) for before, word in self.dictionary.cut(text)
        )
        return _RUN.sub(self._read, "".join(pieces))

    def _words(self, body: str) -> list[str]:
        found: list[str] = []
        if body.isascii():
            found = _ASCII_WORD.findall(body)
        else:
            for japanese, other in _RUN.findall(body):
                found += _content(self._morphemes(japanese)) if japanese else [other]
        return [word for word in found if word not in STOPWORDS and not word.isdigit()]

    def _read(self, run: regex.Match[str]) -> str:
        if not run[1]:
            return run[0]
        return "".join(m[0] if m[4] in ("", "*") else m[4] for m in self._morphemes(run[1]))

    def _morphemes(self, run: str) -> list[Morpheme]:
        with _ONE_AT_A_TIME:
            return (_mecab if self.engine == "mecab" else _janome)()(run)


def _content(morphemes: Iterable[Morpheme]) -> list[str]:
    return [
        surface if base == "*" else base
        for surface, part, subclass, base, _ in morphemes
        if part in _CONTENT and subclass not in _FUNCTION and not _ONE_KANA.fullmatch(surface)
    ]


@cache
def _janome() -> Callable[[str], list[Morpheme]]:
    from janome.tokenizer import Tokenizer

    tokenizer: Any = Tokenizer()
    return lambda run: [
        (token.surface, *token.part_of_speech.split(",")[:2], token.base_form, token.reading)
        for token in tokenizer.tokenize(run)
    ]


@cache
def _mecab() -> Callable[[str], list[Morpheme]]:
    import fugashi
    import ipadic

    known, unknown = r"%m,%f[0],%f[1],%f[6],%f[7]\n", r"%m,%f[0],%f[1],*,*\n"
    options = f"{ipadic.MECAB_ARGS} -O '' -F '{known}' -U '{unknown}' -E ''"
    tagger = fugashi.GenericTagger(options)  # pyright: ignore[reportAttributeAccessIssue]
    return lambda run: [tuple(line.split(",")) for line in tagger.parse(run).split() if "," in line]
