"""What a tag's name is made of, and the forms under which two names may meet."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ..corpus import sample_evenly
from .romaji import consonants_of_english, consonants_of_kana, romanised

MAX_WORD_LENGTH = 20
MIN_CONSONANTS = 3  # fewer match by chance: パン and `pen`, `pin`, `open`

_SEPARATORS = re.compile(r"[^\w+#]|_")
_RUN = re.compile(r"[a-z]+[+#]*|\d+|[^\W\da-z_]+")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)年?")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ings?|e[ds]?|(?<!s)s)$")
# Words that dress a name up without changing what it names: #happyhalloween, #golang, #c言語.
_TRIMMINGS = re.compile(
    r"^(?:the|happy|(?:inter)?national|official|公式)(?=.{4})|(?<=..)(?:official|lang|js|now)$"
    r"|(?<=.)(?:公式|言語|向け)$"
)


def plain(text: str) -> str:
    """Folded text without separators. The signs of C++ and C# are letters."""
    return _SEPARATORS.sub("", text)


def without_year(tag: str) -> str:
    """The tag with a space in place of each year, unless it is nothing else."""
    return _YEAR.sub(" ", tag) if _YEAR.sub("", tag) else tag


def with_full_years(tags: Sequence[str]) -> list[str]:
    """#pycon25 as #pycon2025, where that is a tag too. Alone, two digits may be anything: #ny21."""
    full = {_YEAR.sub(lambda year: year[0][2:], tag): tag for tag in tags if _YEAR.search(tag)}
    return [tag if tag.isdecimal() else full.get(tag, tag) for tag in tags]


# Splitting what this leaves is five times as quick as finding `[a-z]+`.
_ONLY_LETTERS = re.sub(b"[^a-z]", b" ", bytes(range(256)))


class WordSplitter:
    """Cuts `amyconeybarrett` into the likeliest words of the workspace's own posts."""

    POSTS_READ = 20_000
    UNKNOWN_WORD = 10.0  # costs are in nats
    UNKNOWN_LETTER = 2.5
    SHORT_WORD = 1.0  # stray letters would spell anything

    def __init__(self, frequencies: Mapping[str, float]) -> None:
        total = sum(frequencies.values())
        lengths = range(MAX_WORD_LENGTH + 1)
        self._unknown_costs = [self.UNKNOWN_WORD + self.UNKNOWN_LETTER * n for n in lengths]
        self._costs = {
            word: math.log(total / count) + self.SHORT_WORD * max(0, 3 - len(word)) ** 2
            for word, count in frequencies.items()
            if count > 1
        }

    @classmethod
    def fit(cls, bodies: Sequence[str]) -> "WordSplitter":
        text = " ".join(sample_evenly(bodies, cls.POSTS_READ)).encode("ascii", "replace")
        return cls(Counter(text.translate(_ONLY_LETTERS).decode().split()))

    def __call__(self, letters: str) -> tuple[str, ...]:
        """The words of the cheapest split, by dynamic programming over its ends."""
        costs = [0.0]
        words: list[tuple[str, ...]] = [()]
        known, unknown = self._costs.get, self._unknown_costs
        for end in range(1, len(letters) + 1):
            starts = range(max(0, end - MAX_WORD_LENGTH), end)
            totals = [costs[at] + known(letters[at:end], unknown[end - at]) for at in starts]
            costs.append(min(totals))
            start = starts[totals.index(costs[-1])]
            words.append((*words[start], letters[start:end]))
        return words[-1]

    def knows(self, word: str) -> bool:
        return word in self._costs


@dataclass(frozen=True, slots=True)
class NameForms:
    """The forms of one tag key."""

    plain: str
    letters: str  # without digits
    core: str  # the letters without trimmings and ending
    numbers: frozenset[int]  # other than years
    years: frozenset[str]
    stems: tuple[str, ...]  # Latin words without endings, numbers, pairs of Japanese characters
    last_word: str  # if the posts know it as a word
    initials: str
    romaji: str
    consonants: str
    script: str  # names sound alike by chance; that counts only between scripts

    @classmethod
    def of(cls, tag: str, reading: Callable[[str], str], split: WordSplitter) -> "NameForms":
        undated = without_year(tag)
        runs = _RUN.findall(undated)
        words = [w for run in runs for w in (split(run) if _is_latin(run) else [run])]
        spoken = plain(undated if tag.isascii() else reading(undated))
        letters = "".join(run for run in runs if not run.isdecimal()) or tag
        return cls(
            plain=plain(tag) or tag,
            letters=letters,
            core=_ENDING.sub("", _TRIMMINGS.sub("", letters)),
            numbers=frozenset(int(run) for run in runs if run.isdecimal()),
            years=frozenset(year[:4] for year in _YEAR.findall(tag)),
            stems=tuple(sorted(stem for word in words for stem in _stems(word))) or (tag,),
            last_word=words[-1] if words and split.knows(words[-1]) else "",
            initials="".join(word[0] for word in words if not word.isdecimal()),
            romaji=romanised(spoken),
            consonants=consonants_of_english(words)
            if tag.isascii()
            else consonants_of_kana(spoken),
            script=_script(tag),
        )

    @property
    def edition(self) -> frozenset[int]:
        """The numbers, and each year's last two digits: #mfgday20 is #mfgday2020."""
        return self.numbers.union(int(year[2:]) for year in self.years)

    @property
    def keys(self) -> set[str]:
        """Names that share a key are worth comparing."""
        forms = {self.letters, self.romaji, " ".join(self.stems), self.core}
        if len(self.initials) > 1:
            forms.add(self.initials)
        if len(self.consonants) >= MIN_CONSONANTS:
            forms.add("~" + self.consonants)
        return forms - {""}


def _is_latin(run: str) -> bool:
    return run.isascii() and run.isalpha()


def _stems(word: str) -> list[str]:
    if word.isdecimal():
        return [str(int(word))]
    if word.isascii() or len(word) == 1:
        return [_ENDING.sub("", word)]
    return [word[start : start + 2] for start in range(len(word) - 1)]


def _script(tag: str) -> str:
    if tag.isascii():
        return "latin"
    if any(character >= "\u3400" for character in tag):
        return "kanji"
    return "hiragana" if any("ぁ" <= character <= "ゖ" for character in tag) else "other"
