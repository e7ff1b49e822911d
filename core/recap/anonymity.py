"""Tell a sentence that names a person. A speaker may have no account, so spelling decides too."""

import re
from collections import Counter
from collections.abc import Iterable

from ..conversations.sentences import SOMEONE
from ..text.stopwords import FILLER, STOPWORDS
from ..text.tags import fold, prose

MIN_LOWER_CASE = 0.25  # of a word's uses, for it to be an ordinary word and no name
MAX_CHARACTERS = 500  # read of each post

_WORD = re.compile(r"[A-Za-zÀ-ɏ]{2,}")
_NAME = r"[A-ZÀ-Þ](?:[a-zß-ɏ]{1,2}[A-Z])?[a-zß-ɏ]+"
_PARTICLES = r"(?:(?:[A-Z]\.|van|von|de[rn]?|d[ai]|la) ){0,2}"
_FULL_NAME = re.compile(rf"\b(?=({_NAME})[ -]{_PARTICLES}(?:O['’])?({_NAME})\b)")
# Where a lone capitalised word is a person, if it is no ordinary word.
_IN_PLACE_OF_PERSON = re.compile(
    rf"""(?:\b(?i:by|from|thanks(?:\ to)?|thank\ you|congrat\w+(?:\ to)?|speaker|dr|prof|mr?s?)[.,]?
        |\b[A-Z]\.?[A-Z]?\.|\b[A-Z]{{1,2}})\ ({_NAME})\b
    |\b({_NAME})(?:['’]s\b|:|\ (?:on|says|said|talks|\w{{3,}}ing|presents|shows|gave
        |explains|tells|told|asks|asked|will|and\ I)\b)""",
    re.VERBOSE,
)
_HONORIFIC = re.compile(
    r"(?<![皆なく客])(?:さん|ちゃん)(?!と[しや])|[^\x00-\x7fぁ-ん]\s?(?:くん|先生|教授)"
    r"|[^彼\s]\s?氏(?!名)|(?<![皆客仕同模多一])(?<!疲れ)様(?![々子式な])"
)
_BYLINE = re.compile(r"\bby [a-z]\w*(?:[\d_]\w*\b|$)|\bid:\w")  # a handle without its @
_JAPANESE_NAME = re.compile(r"[^\x00-ɏ\s]{2,}")


class NameDetector:
    """In doubt it finds a name: there are other sentences to quote."""

    def __init__(self, texts: Iterable[str], known: Iterable[str], own: Iterable[str]) -> None:
        """`texts` show which words are ordinary, as those of `own`, the event's names, are too.

        `known` are people's names.
        """
        uses = Counter(
            word for text in texts for word in _WORD.findall(prose(text[:MAX_CHARACTERS]))
        )
        self._ordinary = {
            word
            for word, count in uses.items()
            if word.islower()
            and len(word) > 2
            and count >= MIN_LOWER_CASE * (count + uses[word.capitalize()])
        }
        self._ordinary |= {*STOPWORDS, *FILLER, *_WORD.findall(fold(" ".join(own)))}
        names = " ".join(known)
        self._parts = {part.capitalize() for part in _WORD.findall(names)}
        self._japanese = set(_JAPANESE_NAME.findall(names))

    def finds_nobody(self, sentence: str) -> bool:
        if SOMEONE in sentence or _HONORIFIC.search(sentence) or _BYLINE.search(sentence):
            return False
        unusual, pairs = self._unusual(sentence), _FULL_NAME.findall(sentence)
        lone = (word for words in _IN_PLACE_OF_PERSON.findall(sentence) for word in words)
        stranger = any(map(unusual.issuperset, pairs)) or unusual.intersection(lone)
        return not stranger and self.finds_nobody_known(sentence)

    def finds_nobody_known(self, sentence: str) -> bool:
        """Guesses nothing from spelling, which among few texts takes products for people."""
        unusual = self._unusual(sentence)
        return not (
            unusual & self._parts
            or any(map(self._parts.issuperset, _FULL_NAME.findall(sentence)))
            or any(name in sentence for name in self._japanese)
        )

    def _unusual(self, sentence: str) -> set[str]:
        return {word for word in _WORD.findall(sentence) if word.lower() not in self._ordinary}
