"""Key phrases: the few names and terms by which a member would recognise a subject."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

import regex

from ..corpus import DAY, Post
from .stopwords import FILLER, STOPWORDS
from .tags import fold

MAX_CHARACTERS = 500  # read of a post; the rest is usually pasted output
MAX_PHRASE_LENGTH = 30  # Longer is a path, a hash or a run-on title.
MIN_LIFT = 2.0  # times as common as elsewhere
LONG_PHRASE = 1.6  # the weight of two words or a compound: "office hours" says more than "office"
NAME = 1.5  # the weight of a word that is written with a capital inside a sentence
MAX_REFUSED = 30  # of the best phrases, for being verbs, names of people or repeats
MAX_DAYS = 8  # on which a phrase was written; more show no better that it is no passing subject

_CODE = re.compile(r"```.*?(?:```|$)")
_WORD = r"[[\p{L}\p{M}\d]--[\p{Han}\p{Hiragana}\p{Katakana}ー]]+"
_CLAUSE = regex.compile(rf"(?V1){_WORD}(?:[ _.-]{_WORD})*")
# A Japanese noun is a run of kanji and katakana, less a last kanji that is the stem of a verb.
_COMPOUND = regex.compile(
    r"(?:[\p{Katakana}ー]|\p{Han}(?![っいうきくらりるれろわえけげめみびん]))++"
)
_COUNT = re.compile(r"\d.*|[a-z]\d*|[一二三何].?[度回番応旦瞬人]")
_INSIDE_SENTENCE = re.compile(r"(?<![.!?] )(?<=[^A-Za-z#/.\n])")
_WORD_END = re.compile("(?![A-Za-z])")
_NAME_END = re.compile("(?![A-Za-z])(?: (?:of )?[A-Z][a-z]+){0,2}")
_NO_NOUN = re.compile(
    r".*[a-z]{3}(?:ed|ly)|[a-z]{3,}(?:ing|ble|ful|ous)|.*的|結局|全然|多分|便利|現状"
)


def key_phrases(
    posts: Sequence[Post],
    background: Sequence[Post],
    limit: int = 5,
    allowed: Callable[[str], bool] = bool,
) -> list[str]:
    """The phrases that set `posts` apart from `background`, best first and as people write them.

    A phrase counts by its writers and its days, so that neither one person's pet word nor one
    long thread describes the subject. `allowed` can refuse a folded phrase.
    """
    holding: defaultdict[str, list[Post]] = defaultdict(list)
    for post in posts:
        for phrase in _phrases(post.body):
            holding[phrase].append(post)
    repeated = {phrase for phrase, held in holding.items() if len(held) > 1}
    elsewhere = Counter(chain.from_iterable(repeated & _phrases(p.body) for p in background))
    min_writers = 2 if len({post.author for post in posts}) > 3 else 1
    weights = {}
    for phrase in repeated:
        held = holding[phrase]
        lift = len(held) / len(posts) / ((elsewhere[phrase] + 1) / (len(background) + 2))
        writers, days = len({p.author for p in held}), len({p.ts // DAY for p in held})
        if writers >= min_writers and (lift > MIN_LIFT or not background):
            spread = math.sqrt(writers * min(days, MAX_DAYS) * math.sqrt(len(held)))
            weights[phrase] = spread * math.log1p(lift) * (LONG_PHRASE if _is_long(phrase) else 1)
    ranked = []
    for phrase in sorted(weights, key=lambda phrase: (-weights[phrase], phrase))[
        : limit + MAX_REFUSED
    ]:
        written, is_name = _as_written(phrase, holding[phrase])
        if allowed(fold(written)) and (is_name or not _NO_NOUN.fullmatch(phrase)):
            ranked.append((-weights[phrase] * (NAME if is_name else 1), fold(written), written))
    chosen: dict[str, str] = {}
    for _, phrase, written in sorted(ranked, key=lambda each: (each[0], -len(each[1]))):
        if len(chosen) < limit and not any(_overlap(phrase, other) for other in chosen):
            chosen[phrase] = written
    return list(chosen.values())


@lru_cache(maxsize=1 << 12)
def _phrases(body: str) -> frozenset[str]:
    text = _CODE.sub(";", body)[:MAX_CHARACTERS]
    found = {phrase for clause in _CLAUSE.findall(text) for phrase in _runs(clause.split())}
    found.update(noun for noun in _COMPOUND.findall(text) if len(noun) > 1 and noun not in FILLER)
    return frozenset(p for p in found if len(p) <= MAX_PHRASE_LENGTH and not _COUNT.fullmatch(p))


def _runs(words: Sequence[str]) -> Iterator[str]:
    """Each content word, and each two in a row."""
    previous = ""
    for word in words:
        if word in STOPWORDS or word in FILLER or word.isdigit():
            previous = ""
            continue
        if len(word) > 2:
            yield word
        if previous:
            yield f"{previous} {word}"
        previous = word


def _is_long(phrase: str) -> bool:
    return " " in phrase or (len(phrase) > 3 and not phrase.isascii())


def _as_written(phrase: str, posts: Iterable[Post]) -> tuple[str, bool]:
    """The letter case that it most often has inside a sentence, and whether that has a capital."""
    if phrase.upper() == phrase and " " not in phrase:  # kana and kanji have no case
        return phrase, False
    texts = (_cased_and_lowered(post.text[: 2 * MAX_CHARACTERS]) for post in posts)
    forms = Counter(form for text, lowered in texts for form in _forms(phrase, text, lowered))
    written = max(forms, key=lambda form: (forms[form], form), default=phrase)
    return written, written != phrase


@lru_cache(maxsize=1 << 8)  # a post holds many of the phrases
def _cased_and_lowered(text: str) -> tuple[str, str]:
    cased = unicodedata.normalize("NFKC", text)
    return cased, cased.replace("İ", "i").lower()  # the one letter whose lower case is longer


def _forms(phrase: str, text: str, lowered: str) -> Iterator[str]:
    """Each occurrence inside a sentence. Compiling a pattern for each phrase takes far longer."""
    # Two words may be only the start of a name.
    ending = _NAME_END if " " in phrase else _WORD_END
    start = lowered.find(phrase)
    while start >= 0:
        if _INSIDE_SENTENCE.match(text, start) and (end := ending.match(text, start + len(phrase))):
            yield text[start : end.end()]
        start = lowered.find(phrase, start + len(phrase))


def _overlap(phrase: str, other: str) -> bool:
    """Whether they share a word, as `lock files` and `file` do, or `月食` and `皆既月食`."""
    pairs = ((phrase, other), (other, phrase))
    stems = ((word.removesuffix("s")[:7], whole) for part, whole in pairs for word in part.split())
    return any(stem in whole for stem, whole in stems if len(stem) > 2 or not stem.isascii())
