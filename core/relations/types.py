"""The relations that two tags can have, and the reasons that can be given for one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Relation(StrEnum):
    """The four classes of Kimura and Miyamori, section 3.3.5."""

    SYNONYM = "synonym"
    CONFLICT = "conflict"
    RELEVANT = "relevant"
    UNRELATED = "unrelated"


class RelatedPair(NamedTuple):
    """A relation between two tag keys. It holds in both directions."""

    tag: str
    other: str
    relation: Relation
    confidence: float = 1.0
    firm: bool = True  # only firm synonyms and rivals bear on other answers


class ClusterAssignment(NamedTuple):
    """A tag's place in a model."""

    tag: str
    cluster: int
    uses: int
    sound: str  # its romanised reading, under which a young tag finds it


class ReasonKind(StrEnum):
    """What a reason rests on. The comments name the fields of `Reason` that each one fills."""

    CURATED = "curated"
    BY_SYNONYM = "by_synonym"  # it follows from what holds for another spelling
    SAME_READING = "same_reading"  # the names sound alike, in whatever script
    SAME_WORDS = "same_words"  # the names differ in order, separators or a word ending
    SAME_BUT_YEAR = "same_but_year"
    NEAR_SPELLING = "near_spelling"  # one slip of the keyboard apart
    SHORT_FORM = "short_form"  # initials or a clipping
    NAME_WITHIN = "name_within"  # one name is part of the other
    NAMED_IN_POSTS = "named_in_posts"  # count: posts of either tag that spell out the other
    CONTRASTED = "contrasted"  # count: posts that set the two against each other ("A vs B")
    SAME_SUBJECT = "same_subject"  # words: what the posts of both have in common
    SAME_COMPANY = "same_company"  # words: the tags that both are used with
    USED_TOGETHER = "used_together"  # count: posts with both tags; 0 is a reason for a conflict
    SHARED_AUTHORS = "shared_authors"  # share: of the smaller tag's authors, those who use both


@dataclass(frozen=True, slots=True)
class Reason:
    """A fact about two tags that a person can check against the posts."""

    kind: ReasonKind
    count: int = 0
    share: float = 0.0
    words: tuple[str, ...] = ()


class PairFacts(NamedTuple):
    """What was counted for a pair. It holds no word of any post."""

    name: ReasonKind | None = None
    together: int = 0
    named: int = 0
    contrasted: int = 0
    shared_authors: float | None = None
    same_subject: bool = False
    same_company: bool = False

    def reasons(self, relation: Relation) -> list[Reason]:
        """Those that speak for the relation, the most telling first."""
        name = self.name and Reason(self.name)
        together = Reason(ReasonKind.USED_TOGETHER, self.together)
        subject = self.same_subject and Reason(ReasonKind.SAME_SUBJECT)
        company = self.same_company and Reason(ReasonKind.SAME_COMPANY)
        share = self.shared_authors
        authors = share is not None and Reason(ReasonKind.SHARED_AUTHORS, share=share)
        if relation is Relation.CONFLICT:
            contrasted = self.contrasted and Reason(ReasonKind.CONTRASTED, self.contrasted)
            found = contrasted, subject, company, authors, together
        else:
            named = self.named and Reason(ReasonKind.NAMED_IN_POSTS, self.named)
            found = name, self.together and together, subject, named, company, authors
        return [reason for reason in found if isinstance(reason, Reason)]
