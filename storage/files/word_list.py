"""The operator's word list: a word on each line, and optionally its reading."""

import re
from pathlib import Path

from ...core.errors import UserError
from ...core.text.tags import fold, tag_key
from .input_file import InputFile, lines

MAX_WORDS = 100_000
MAX_WORD_LENGTH = 100

_SEPARATOR = re.compile(r"[,;\t]")
_KANA = re.compile(r"[ぁ-ゖァ-ヺー]+")
_TO_KATAKANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゖ") + 1)}


def read_word_list(path: Path) -> dict[str, str]:
    """Folded words with their readings in katakana, or with an empty string.

    The reading is the first later cell that is all kana, so user dictionaries made for MeCab or
    janome can be given as they are.
    """
    source, readings = InputFile.on_disk(path), {}
    try:
        if source.is_zip():
            raise UserError("dictionary.not_text")
        with source.text() as file:
            for number, line in enumerate(lines(file), 1):
                first, *rest = (cell.strip().strip('"') for cell in _SEPARATOR.split(fold(line)))
                word = " ".join(tag_key(first).split())
                if len(word) > MAX_WORD_LENGTH or not word.isprintable():
                    raise UserError("dictionary.not_a_word", line=str(number))
                if word:
                    readings[word] = next(filter(_KANA.fullmatch, rest), "").translate(_TO_KATAKANA)
                if len(readings) > MAX_WORDS:
                    raise UserError("dictionary.too_long", limit=MAX_WORDS)
    except UserError as problem:
        raise UserError("dictionary.unreadable", file=str(path), problem=problem) from problem
    return readings
