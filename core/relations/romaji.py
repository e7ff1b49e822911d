"""How a name sounds, so that 甲子園 meets koshien and プリキュア meets precure."""

import re
import unicodedata
from collections.abc import Sequence

Rules = Sequence[tuple[re.Pattern[str], str]]


def _rules(*pairs: tuple[str, str]) -> Rules:
    return [(re.compile(pattern), replacement) for pattern, replacement in pairs]


def _syllable(kana: str) -> str:
    """Unicode names each kana by its Kunrei spelling. A small kana is marked with `^`."""
    name = unicodedata.name(kana).lower().split()
    return "^" * ("small" in name) + name[-1]


_KANA = {code: _syllable(chr(code)) for code in (*range(0x3041, 0x3097), *range(0x30A1, 0x30FB))}

# Hepburn and Kunrei spellings meet, and long vowels are dropped as most people drop them.
_ROMAJI = _rules(
    (r"\^tu|ー", ""),
    (r"(?<![a-z])u\^(?=[aieo])", "w"),
    (r"[aiueo]?\^", ""),
    (r"sh(?=i)", "s"),
    (r"sh", "sy"),
    (r"t?ch(?=i)|ts(?=u)", "t"),
    (r"t?ch", "ty"),
    (r"j(?=i)|d(?=u)", "z"),
    (r"j", "zy"),
    (r"f", "h"),
    (r"m(?=[bp])", "n"),
    (r"ou", "o"),
    (r"([a-z])\1+", r"\1"),
)

# English spelling to the consonants that Japanese keeps when it borrows the word.
_ENGLISH = _rules(
    (r"ph", "f"),
    (r"gh(?![aeiou])|g(?=n$)|(?<=[aeiou])r+(?![aeiouyr])|(?<=[aeiou])re$|(?<=w)h", ""),
    (r"ch(?=[rnl])|c(?![eiyh])|q", "k"),
    (r"t?ch", "t"),
    (r"th|sh|c|t(?=ion)|d?g(?=e$|e[mnr]|i[lcno]|y)", "s"),
    (r"x", "ks"),
    (r"m(?=[bp])", "n"),
    (r"ts$", "t"),
)
_CONSONANTS = str.maketrans("lvfzj", "rbhss", "aeiouwy")
_DOUBLED = re.compile(r"([a-z])\1+")


def _apply(rules: Rules, text: str) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def romanised(reading: str) -> str:
    """One spelling for kana and for every usual way of writing it in Latin letters."""
    return _apply(_ROMAJI, reading.translate(_KANA))


def consonants_of_kana(reading: str) -> str:
    """What is left of a borrowed word once its vowels, which borrowing changes, are gone."""
    return _DOUBLED.sub(r"\1", romanised(reading).translate(_CONSONANTS))


def consonants_of_english(words: Sequence[str]) -> str:
    """The same for English words, so that it equals `consonants_of_kana` of their katakana."""
    spoken = "".join(_apply(_ENGLISH, word) for word in words)
    return _DOUBLED.sub(r"\1", spoken.translate(_CONSONANTS))
