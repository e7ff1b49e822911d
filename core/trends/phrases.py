"""A few words on what was said: phrases that people wrote, never sentences."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import regex

from ..corpus import Post
from ..text.stopwords import FILLER, STOPWORDS
from ..text.tags import MAX_BODY_LENGTH
from .name_filter import NameFilter

MAX_PHRASE_WORDS = 3  # words in a phrase
MAX_CHARACTERS = 30  # longer is a path, a hash or a run-on title
OPENING = 600  # characters of a post that are read; the rest is usually pasted output
LENGTH_BONUS = 0.35  # "free threading" says more than "threading"
LEAST_LIFT = 1.8  # times commoner than elsewhere; a signature that most posts have says nothing

_UNSPACED = r"\p{Han}\p{Katakana}ー々"
# Kana particles and punctuation end a Japanese compound: 首位攻防戦, スプラトゥーン3.
_COMPOUND = regex.compile(rf"[a-z0-9]*[{_UNSPACED}][{_UNSPACED}a-z0-9]*")
_SPACED_WORD = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}\p{{Hiragana}}]]+"
_CLAUSE = regex.compile(rf"(?V1){_SPACED_WORD}(?:[ _.-]{_SPACED_WORD})*")
_NO_NOUN = regex.compile(r"^\p{Hiragana}|[いうくぐすつぬぶむる]$")  # verbs and adjectives end so
_JAPANESE = regex.compile(rf"[{_UNSPACED}\p{{Hiragana}}]")
_CODE_BLOCK = re.compile(r"```.*?(?:```|$)")
_COUNT = re.compile(r"\d+(?:st|nd|rd|th|am|pm|[a-z]|[年月日時分回人個].*)?|[\d._-]+")
_EMPTY = STOPWORDS | FILLER


class PhraseIndex:
    """The phrases of a week's posts and of the weeks before it. No phrase holds one of `names`."""

    def __init__(self, week: Sequence[Post], earlier: Sequence[Post], names: NameFilter) -> None:
        self.names = names
        self._of = {post.id: phrases(post) for post in chain(week, earlier)}
        self._overall = self.counts(chain(week, earlier))

    def of(self, post: Post) -> frozenset[str]:
        return self._of[post.id]

    def counts(self, posts: Iterable[Post]) -> Counter[str]:
        return Counter(chain.from_iterable(map(self.of, posts)))

    def writers(self, posts: Iterable[Post]) -> Counter[str]:
        """How many people wrote each phrase."""
        written = {(phrase, post.author) for post in posts for phrase in self.of(post)}
        return Counter(phrase for phrase, _ in written)

    def telling(self, posts: Sequence[Post], before: Sequence[Post] = ()) -> list[str]:
        """The phrases that set `posts` apart from all others, and from `before` on that subject."""
        inside, writers, stale = self.counts(posts), self.writers(posts), self.counts(before)
        others = len(self._of) - len(posts)

        def weight(phrase: str) -> float:
            elsewhere = (self._overall[phrase] - inside[phrase] + 1) / (others + 2)
            usual = max(elsewhere, stale[phrase] / (len(before) + 2))
            lift = math.log(inside[phrase] / len(posts) / usual / LEAST_LIFT)
            return writers[phrase] ** 0.75 * inside[phrase] ** 0.25 * lift * fullness(phrase)

        # What only one person said, or said once, describes the week only if little else does.
        shared = 2 if len({post.author for post in posts}) > 4 else 1
        ranked = sorted(
            (inside[phrase] < 2, -weight(phrase), phrase)
            for phrase in inside
            if writers[phrase] >= shared and (inside[phrase] > 1 or " " not in phrase)
        )
        return [p for _, negated, p in ranked if negated < 0 and not self.names.appear_in(p)]

    def typical(self, posts: Sequence[Post], telling: Sequence[str]) -> Post:
        """The post that holds most of the telling phrases, and of those the earliest."""
        weights = {phrase: 1 / (3 + rank) for rank, phrase in enumerate(telling[:10])}
        return max(
            posts, key=lambda p: (sum(w for k, w in weights.items() if k in self.of(p)), -p.ts)
        )


def phrases(post: Post) -> frozenset[str]:
    """Runs of up to three content words, and Japanese nouns with the compounds that they form."""
    body = _CODE_BLOCK.sub(";", post.body)[:OPENING]
    found = {phrase for clause in _CLAUSE.findall(body) for phrase in _runs(clause.split())}
    if not body.isascii():
        nouns = [w for w in post.words if _JAPANESE.match(w) and not _NO_NOUN.search(w)]
        nouns = [noun for noun in nouns if noun not in _EMPTY]
        found.update(noun for noun in nouns if noun in body)
        found.update(c for c in _COMPOUND.findall(body) if any(noun in c for noun in nouns))
    return frozenset(p for p in found if 1 < len(p) <= MAX_CHARACTERS and not _COUNT.fullmatch(p))


def fullness(phrase: str) -> float:
    """Above 1 for a phrase of several words, or a Japanese compound of that length."""
    words = len(phrase) / 2.5 if _JAPANESE.search(phrase) else phrase.count(" ") + 1
    return 1 + LENGTH_BONUS * (min(max(words, 1), MAX_PHRASE_WORDS) - 1)


def distinct(ranked: Iterable[str], limit: int, said: Iterable[str] = ()) -> list[str]:
    """The first phrases that repeat neither one another nor anything already `said`."""
    chosen: list[str] = []
    taken = list(said)
    for phrase in ranked:
        if len(chosen) == limit:
            break
        if not any(overlaps(phrase, other) for other in taken):
            chosen.append(phrase)
            taken.append(phrase)
    return chosen


def overlaps(phrase: str, other: str) -> bool:
    """Whether two phrases or tags share a word: `lock files` and `file`, `月食` and `皆既月食`."""
    pairs = ((phrase, other), (other, phrase))
    return any(stem in whole for part, whole in pairs for stem in _stems(part))


def as_written(phrase: str, posts: Iterable[Post]) -> str:
    """A phrase in the letter case that these posts most often give it."""
    pattern = re.compile(rf"(?<![a-z#]){re.escape(phrase)}(?![a-z])", re.I)
    # Only the analysed part: normalising a long run of combining marks takes quadratic time.
    openings = (post.text[:MAX_BODY_LENGTH] for post in posts if phrase in post.body)
    texts = (unicodedata.normalize("NFKC", opening) for opening in openings)
    forms = Counter(form for text in texts for form in pattern.findall(text))
    return max(forms, key=lambda form: (forms[form], form), default=phrase)


def _runs(words: Sequence[str]) -> Iterable[str]:
    for start, first in enumerate(words):
        if first[0].isdigit():
            continue
        for end, last in enumerate(words[start : start + MAX_PHRASE_WORDS], start + 1):
            if last in _EMPTY:
                break
            if len(last) > 2 or end - start > 1:
                yield " ".join(words[start:end])


def _stems(phrase: str) -> list[str]:
    if _JAPANESE.search(phrase):
        return [phrase[start : start + 4] for start in range(max(len(phrase) - 3, 1))]
    return [word.removesuffix("s")[:6] for word in re.split("[ _.-]", phrase) if len(word) > 3] or [
        phrase
    ]
