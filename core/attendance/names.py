"""The names by which people write of an event, and the posts that may be about it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from ..text.word_search import whole_words
from .absence import is_no_evidence
from .cues import GATHERING, GATHERING_JA, Cue, cues_in, spoken

MIN_NAME_LENGTH = 3  # of Latin letters; a shorter name is in too many posts by chance
MIN_ACRONYM_WORDS = 4  # three initials are as often something else

_YEAR = re.compile(r"(?<=[^\d\s])(?:[\s_-]*(?P<long>(?:19|20)\d\d)|(?: ?')?(?P<short>[123]\d))$")
_KIND = re.compile(r" (?:meeting|session|call|event|conference)s?$")
_EVERYDAY_KIND = re.compile(r"(?:meeting|session|call|event|talk|social|club|cohort|dinner)s?")
_GATHERING = re.compile(rf"\b{GATHERING}")
_AT = re.compile(
    r"\b(?:at|during|after|attend(?:ed|ing)|joined|enjoy(?:ed|ing)|(?:just ha[ds]|held|hosted) an?)"
    r"(?: [\w']+){0,3} #?$"
)
_IS_AT = re.compile(r"(?:\bam|\bare|'m|'re)(?: \w+)? (?:at|attending)(?: the(?: \w+)?)? #?$")
_WENT_TO = re.compile(r"[にへ](?:参加し[てまた]|行って|来て)|なう|で(?:発表|登壇|話)し[てまた]")
_THANKS_FOR = re.compile(r"[、 ]?(?:どうも|本当に)?ありがとうございました")
_KIND_JA = re.compile(
    r"(?<=.)(?:(?:勉強|読書|輪読|忘年|新年|歓迎|送別|もくもく)会|合宿|ハッカソン)$"
)
_DAILY = re.compile(r"stand.?up|daily|scrum|[朝昼夕]会|朝礼|デイリー")
_WISHES_WELL = re.compile(r"\b(?:hope|how(?:'s| is| was)|(?:luck|fun) (?:at|with)) (?:the )?#?$")
_LOOKS_FUN = re.compile(
    r" (?:looks|sounds) |[、 ]?(?:(?:楽し|たのし|面白|おもしろ)そう|いいな|気になる)"
)
_COMPOUND = re.compile(r"(?<= )(meet|stand|kick|off)(up|off|site)\b")
_EVENT_LIKE = re.compile(rf"{GATHERING}|{GATHERING_JA}|con\b|fest|kaigi|[\d\s_-]")
_IN_THE = re.compile(r"\b(?:in|from) (?:the|our|today's|yesterday's)(?: \w+){0,2} #?$")


def year_in(name: str) -> int | None:
    """The year that ends a name, as in `devconf 2023` and `devconf23`."""
    found = _YEAR.search(name)
    return found and int(found["long"] or f"20{found['short']}")


def without_year(name: str) -> str:
    return _YEAR.sub("", name)


def name_variants(name: str) -> tuple[str, ...]:
    """A folded name or tag as it is also written: without its year or kind, and by its initials.

    `data working group meeting 2024` gives `data working group`, among others.
    """
    words = re.sub(r"[\s_-]+", " ", name).strip()
    stem = without_year(words)
    short = _KIND.sub("", stem)
    variants = [stem, short if " " in short else ""]
    variants += [_COMPOUND.sub(r"\1 \2", stem), stem.replace(" and ", " & ")]
    variants.append(stem.replace(" & ", " and "))
    if len(short.split()) >= MIN_ACRONYM_WORDS:
        variants.append("".join(word[0] for word in short.split()))
    usable = (v for v in variants if len(v.encode()) >= MIN_NAME_LENGTH and not v.isdigit())
    return tuple(dict.fromkeys((words or name, *usable)))


def short_names(name: str) -> list[str]:
    """What an event is called around its time, such as `the hackathon`, unless that is vague."""
    if kind := _kind(name):
        return [f"the {kind}", f"our {kind}", f"{kind} day"]
    return _KIND_JA.findall(without_year(name))


def _kind(name: str) -> str:
    """The last word of a name, if it is a kind of event that is not held every day."""
    kind = without_year(re.sub(r"[\s_-]+", " ", name)).rpartition(" ")[2]
    return kind if _GATHERING.fullmatch(kind) and not _EVERYDAY_KIND.fullmatch(kind) else ""


@dataclass
class EventMessage:
    """A post that may bear on an event. Its text is examined only when that is needed."""

    id: int
    author: int
    ts: float
    text: str
    channel: str | None = None
    thread: str = ""  # the same for a thread's first post and its replies
    is_reply: bool = False
    tagged: bool = False  # it has the event's tag, or is in its channel
    names: "EventNames | None" = field(default=None, repr=False)

    @cached_property
    def said(self) -> str:
        return spoken(self.text)

    @cached_property
    def cues(self) -> dict[Cue, int]:
        cues, span = cues_in(self.said), self.name_span
        if span and _IS_AT.search(self.said, max(span[0] - 30, 0), span[0]):
            cues[Cue.PRESENT] = span[0]
        if span and _THANKS_FOR.match(self.said, span[1]):
            cues[Cue.THANKS] = span[1]
        return cues

    @cached_property
    def name_span(self) -> tuple[int, int] | None:
        """Where in `said` it names the event most fully."""
        return self.names.find(self.said, self.ts) if self.names else None

    @property
    def is_no_evidence(self) -> bool:
        span = self.name_span
        return is_no_evidence(self.said) or bool(span and _looks_on(self.said, *span))

    @property
    def name(self) -> str:
        """The event's name as it stands in `said`, if it does."""
        return self.said[slice(*self.name_span)] if self.name_span else ""

    @property
    def has_name_as_plain_word(self) -> bool:
        """Whether the name is one ordinary word with no capital, as `help` is in `I can help`."""
        name = self.name
        return name.isascii() and name.isalpha() and name in self.text and is_everyday_word(name)

    @property
    def says_at_name(self) -> bool:
        """Whether it speaks of something that happened there: `at the spring meetup`."""
        return bool(self.name_span and _is_place(self.said, *self.name_span))


def _looks_on(said: str, start: int, end: int) -> bool:
    """Whether the words beside a name are an outsider's: `hope the meetup goes well`."""
    return bool(
        _WISHES_WELL.search(said[max(start - 30, 0) : start]) or _LOOKS_FUN.match(said, end)
    )


def _is_place(said: str, start: int, end: int) -> bool:
    before = said[max(start - 50, 0) : start]
    gathering = _IN_THE.search(before) and _GATHERING.search(said[start : end + 12])
    return bool(gathering or _AT.search(before) or _WENT_TO.match(said, end))


def is_daily(name: str) -> bool:
    """Whether a name is that of a meeting which is held anew each day."""
    return bool(_DAILY.search(name))


def is_everyday_word(tag: str) -> bool:
    """Whether a tag, such as #python or #events, is a word that people use for much else."""
    return not _EVENT_LIKE.search(tag) or bool(_EVERYDAY_KIND.fullmatch(tag))


class EventNames:
    """Finds an event's names in text. `devconf 2023` is plain `devconf` only in that year."""

    def __init__(self, names: Iterable[str], only_as_place: bool = False) -> None:
        """With `only_as_place`, `at oscars` names the event and plain `oscars` does not."""
        self.only_as_place = only_as_place
        self.given = list(names)
        self._years = {
            variant: year_in(name) if variant != variants[0] else None
            for name in reversed(self.given)
            for variants in [name_variants(name)]
            for variant in variants
        }
        # `Oslo meetup` is also written `Oslo Python meetup`.
        gapped = {name for name in self._years if _kind(name) and name not in short_names(name)}
        self._searches = {
            name: whole_words(name, with_year=True, with_gap=name in gapped) for name in self._years
        }

    @property
    def spellings(self) -> list[str]:
        return list(self._years)

    def is_in(self, said: str) -> bool:
        return any(search(said) for search in self._searches.values())

    def find(self, said: str, written: float) -> tuple[int, int] | None:
        """The span of the longest name in text from `spoken`."""
        year = datetime.fromtimestamp(written, UTC).year
        spans = (
            found.span()
            for name, search in self._searches.items()
            if (found := search(said)) and self._years[name] in (None, year)
        )
        usable = (s for s in spans if not self.only_as_place or _is_place(said, *s))
        return max(usable, key=lambda span: span[1] - span[0], default=None)
