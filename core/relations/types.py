"""The relations that two tags can have, and the reasons that can be given for one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

Pair = tuple[int, int]  # two rows of `Profiles`, the lower first


class Relation(StrEnum):
    """The four classes of Kimura and Miyamori, section 3.3.5."""

    SYNONYM = "synonym"
    CONFLICT = "conflict"
    RELEVANT = "relevant"
    UNRELATED = "unrelated"


FIRM_RELEVANT = 0.5  # the probability from which two tags are said to be relevant
# The confidence in what the lexicon says of two tags whose posts agree with it.
KNOWN_CONFIDENCE = {Relation.SYNONYM: 0.95, Relation.CONFLICT: 0.9, Relation.RELEVANT: 0.7}


class Category(NamedTuple):
    """The title of a section of the lexicon, such as "cloud platforms"."""

    en: str
    ja: str


class RelatedPair(NamedTuple):
    """A relation between two tag keys. It holds in both directions."""

    tag: str
    other: str
    relation: Relation
    confidence: float = 1.0
    firm: bool = True  # only firm synonyms and rivals bear on other answers
    relevance: float = 1.0  # the probability that the two are connected in any way


class ClusterAssignment(NamedTuple):
    """A tag's place in a model."""

    tag: str
    cluster: int
    uses: int
    sound: str  # its romanised reading, under which an untrained tag finds it


class ReasonKind(StrEnum):
    """What a reason rests on. The comments name the fields of `Reason` that each one fills."""

    CURATED = "curated"
    BY_SYNONYM = "by_synonym"  # it follows from what holds for another spelling
    KNOWN_NAMES = "known_names"  # the lexicon has both as names of one thing
    KNOWN_RIVALS = "known_rivals"  # category
    KNOWN_SIDES = "known_sides"  # category: the dispute in which they are opposite sides
    KNOWN_ALLIES = "known_allies"  # the lexicon has both on one side
    SAME_READING = "same_reading"  # the names sound alike, in whatever script
    SAME_WORDS = "same_words"  # the names differ in order, separators or a word ending
    SAME_BUT_YEAR = "same_but_year"
    NEAR_SPELLING = "near_spelling"  # one slip of the keyboard apart
    SHORT_FORM = "short_form"  # initials or a clipping
    NAME_WITHIN = "name_within"  # one name is part of the other
    NAMED_IN_POSTS = "named_in_posts"  # count: posts of either tag that spell out the other
    ALIASED = "aliased"  # count: people who wrote "A (B)"
    CONTRASTED = "contrasted"  # count: people who wrote "A vs B"
    FIXTURE = "fixture"  # tags: one that names a match between the two
    TEAMS = "teams"  # separate people follow each through the same contests
    CAMPS = "camps"  # words: the subject that separate people write about under each
    SAME_HOURS = "same_hours"
    SAME_SUBJECT = "same_subject"  # words: what the posts of both have in common
    SAME_COMPANY = "same_company"  # tags: those that both are used with
    USED_TOGETHER = "used_together"  # count: posts with both tags
    SHARED_AUTHORS = "shared_authors"  # share: of the smaller tag's authors, those who use both


@dataclass(frozen=True, slots=True)
class Reason:
    """A fact about two tags that a person can check."""

    kind: ReasonKind
    count: int = 0
    share: float = 0.0
    words: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    category: Category | None = None


class PairFacts(NamedTuple):
    """What was counted for a pair, by the columns of the `relations` table. No post's words."""

    name: ReasonKind | None = None  # how the names are alike
    together: int = 0
    named: int = 0
    contrasted: int = 0
    shared_authors: float | None = None  # none if a tag has too few authors for a share
    same_subject: bool = False
    same_company: bool = False
    same_hours: bool = False
    aliased: int = 0
    example: int | None = None  # the id of a post that contrasts or equates the two
    teams: bool = False
    fixture: str | None = None
    known: ReasonKind | None = None  # what the lexicon says
    category_en: str = ""
    category_ja: str = ""
