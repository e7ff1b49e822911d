"""How alike two names are. Near spellings are often different things (#ny21, #ny22)."""

from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel, LCSseq

from .name_forms import MIN_CONSONANTS, NameForms

MIN_TYPO_LENGTH = 8  # shorter names one letter apart are mostly other words: #preact, #react
MAX_CODE_LENGTH = 2
LOANWORD = 0.85  # of the consonants: アーキテクチャ keeps 86% of `architecture`


class NameSimilarity(NamedTuple):
    """Each field is between 0 and 1."""

    same_words: float  # but for order, separators, endings and a year on one side
    trimmed: float  # the same but for trimmings: #halloween, #happyhalloween
    same_core: float  # but for those, or a number on one side
    same_reading: float
    loanword: float
    sound: float
    typo: float
    initials: float
    clipped: float  # the shorter name's letters are scattered through the longer: とび森, wasm
    prefix: float
    within: float
    spelling: float
    other_number: float  # both names have a number or a year, and they differ
    other_script: float


def name_similarity(one: NameForms, two: NameForms) -> NameSimilarity:
    short, long = (one, two) if len(one.letters) <= len(two.letters) else (two, one)
    a, b = short.letters, long.letters
    other_number = _differ(one.numbers, two.numbers) or _differ(one.years, two.years)
    # In a short code the number's place is part of the name: #d3 is not #3d.
    other_number |= len(b) <= MAX_CODE_LENGTH and one.plain != two.plain and a == b
    agree = one.numbers == two.numbers and not other_number
    other_script = (one.script == "latin") != (two.script == "latin")
    within = len(a) > 1 and a in b and not other_number
    borrowed = {one.script, two.script} == {"latin", "other"}  # loanwords are in katakana
    sound = _sound(one.consonants, two.consonants) if borrowed else 0.0
    same_words = agree and (a == b or one.stems == two.stems)
    return NameSimilarity(
        same_words=same_words,
        trimmed=agree and one.core == two.core,
        same_core=not other_number and one.core == two.core,
        same_reading=agree and one.script != two.script and one.romaji == two.romaji != "",
        loanword=agree and sound >= LOANWORD,
        sound=sound,
        typo=agree and len(a) >= MIN_TYPO_LENGTH and OSA.distance(a, b, score_cutoff=1) == 1,
        initials=len(a) > 1 and a == long.initials != b and not other_number,
        clipped=not within and not other_number and _is_clipping(a, b),
        prefix=within and b.startswith(a),
        within=len(a) / len(b) if within else 0.0,
        spelling=0.0 if other_number else Indel.normalized_similarity(a, b),
        other_number=other_number,
        other_script=other_script,
    )


def _differ(one: frozenset[object], two: frozenset[object]) -> bool:
    return bool(one and two and one != two)


def _sound(one: str, two: str) -> float:
    """A clipped loanword (イラスト for `illustration`) keeps the first consonants."""
    shorter = min(len(one), len(two))
    if shorter >= MIN_CONSONANTS and one != two and one[:shorter] == two[:shorter]:
        return max(Indel.normalized_similarity(one, two), 0.8)
    return Indel.normalized_similarity(one, two) * min(1.0, (shorter + 2) / (MIN_CONSONANTS + 2))


def _is_clipping(short: str, long: str) -> bool:
    return len(short) > 1 and short[0] == long[0] and LCSseq.similarity(short, long) == len(short)
