"""Splitting a text into its content words, in Japanese and in languages written with spaces."""

import sys
import threading
import zlib
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import chain
from typing import Any, Literal

import regex

from .stopwords import STOPWORDS
from .user_dictionary import Dictionary

Engine = Literal["janome", "mecab"]
# Surface, part of speech, its subclass, dictionary form and reading, with commas between them.
Morpheme = str

REVISION = 1  # raise it when `words` or `tags.body` changes, and stored analyses are redone
MAX_RUN_LENGTH = 500  # janome cuts longer text at any character, and slows down on it
CACHE_SIZE = 1 << 16  # words recur, and looking one up is ten times quicker than finding it
MAX_CACHED_LENGTH = 16  # characters; longer pieces seldom recur

_JAPANESE = r"\p{Hiragana}\p{Katakana}\p{Han}ー々〆"
_PIECE = rf"[{_JAPANESE}]{{1,{MAX_RUN_LENGTH}}}"
# A run that is too long ends where its hiragana last do, which is nearly always between words.
_JAPANESE_RUN = (
    rf"{_PIECE}+(?![{_JAPANESE}])|{_PIECE}(?<=\p{{Hiragana}})(?!\p{{Hiragana}})|{_PIECE}"
)
_OTHER_RUN = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_JAPANESE}]]+(?:\+\+)?"
_RUN = regex.compile(f"(?V1)({_JAPANESE_RUN})|({_OTHER_RUN})")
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
        self._words = _WordCache(engine)

    def cache_key(self, text: str, body: str) -> int:
        """A number that changes whenever the words of a text may, given the body that it had.

        Only the dictionary words in that body count, so a new word spares every other post.
        """
        return zlib.crc32(f"{text}{self.dictionary.found_in(body)}".encode(), self._version)

    def words(self, body: str) -> tuple[str, ...]:
        """The content words of a folded text, in dictionary form, in order and interned."""
        found: list[str] = []
        for before, word in self.dictionary.cut(body):
            found += chain.from_iterable(map(self._words.__getitem__, before.split()))
            if word:
                found.append(sys.intern(word))
        return tuple(found)

    def reading(self, text: str) -> str:
        """A folded text with its Japanese words in katakana, as far as they are known."""
        readings = self.dictionary.readings
        pieces = (
            before + (readings.get(word) or word) for before, word in self.dictionary.cut(text)
        )
        return _RUN.sub(self._read, "".join(pieces))

    def _read(self, run: regex.Match[str]) -> str:
        if not run[1]:
            return run[0]
        fields = (morpheme.split(",") for morpheme in _morphemes(self.engine, run[1]))
        return "".join(f[0] if f[4] in ("", "*") else f[4] for f in fields)


class _WordCache(dict[str, tuple[str, ...]]):
    """`_words` of any piece. Unlike `lru_cache`, it can leave out the long ones at no cost."""

    def __init__(self, engine: Engine) -> None:
        self._engine: Engine = engine

    def __missing__(self, piece: str) -> tuple[str, ...]:
        words = _words(self._engine, piece)
        if len(piece) <= MAX_CACHED_LENGTH:
            if len(self) >= CACHE_SIZE:
                self.clear()
            self[piece] = words
        return words


def _words(engine: Engine, piece: str) -> tuple[str, ...]:
    """The content words of a text without spaces."""
    found: list[str] = []
    for japanese, other in _RUN.findall(piece):
        if japanese:
            found += filter(None, map(_content_word, _morphemes(engine, japanese)))
        elif _is_meaningful(other):
            found.append(sys.intern(other))
    return tuple(found)


@lru_cache(CACHE_SIZE)
def _content_word(morpheme: Morpheme) -> str | None:
    surface, part, subclass, base, _ = morpheme.split(",")
    if part not in _CONTENT or subclass in _FUNCTION or _ONE_KANA.fullmatch(surface):
        return None
    word = surface if base == "*" else base
    return sys.intern(word) if _is_meaningful(word) else None


def _is_meaningful(word: str) -> bool:
    return word not in STOPWORDS and not word.isdigit()


def _morphemes(engine: Engine, run: str) -> list[Morpheme]:
    with _ONE_AT_A_TIME:
        return (_mecab if engine == "mecab" else _janome)()(run)


@cache
def _janome() -> Callable[[str], list[Morpheme]]:
    from janome.tokenizer import Tokenizer

    tokenizer: Any = Tokenizer()
    return lambda run: [
        ",".join([t.surface, *t.part_of_speech.split(",")[:2], t.base_form, t.reading])
        for t in tokenizer.tokenize(run)
    ]


@cache
def _mecab() -> Callable[[str], list[Morpheme]]:
    import fugashi
    import ipadic

    known, unknown = r"%m,%f[0],%f[1],%f[6],%f[7]\n", r"%m,%f[0],%f[1],*,*\n"
    options = f"{ipadic.MECAB_ARGS} -O '' -F '{known}' -U '{unknown}' -E ''"
    tagger = fugashi.GenericTagger(options)  # pyright: ignore[reportAttributeAccessIssue]
    return lambda run: [line for line in tagger.parse(run).split() if "," in line]
