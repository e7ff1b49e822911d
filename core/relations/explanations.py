"""The facts behind a relation that a person can check against the posts."""

from collections.abc import Callable, Mapping

from ..ml.sparse import Array
from ..ml.vectors import entries, paired_products
from .features import PairFeatures
from .name_forms import NameForms
from .profiles import Profiles
from .types import PairFacts, ReasonKind

SAME_SUBJECT = 0.5  # of `Agreement.mutual` over words, or of the cosine of subjects
SAME_COMPANY = 0.4

# The first similarity that holds is the one to name.
_NAME_REASONS = {
    "same_words": ReasonKind.SAME_WORDS,
    "same_reading": ReasonKind.SAME_READING,
    "loanword": ReasonKind.SAME_READING,
    "typo": ReasonKind.NEAR_SPELLING,
    "initials": ReasonKind.SHORT_FORM,
    "within": ReasonKind.NAME_WITHIN,
}


def name_reason(
    similarity: Mapping[str, float], one: NameForms, two: NameForms
) -> ReasonKind | None:
    kind = next((kind for field, kind in _NAME_REASONS.items() if similarity[field]), None)
    return (
        ReasonKind.SAME_BUT_YEAR
        if kind is ReasonKind.SAME_WORDS and one.years != two.years
        else kind
    )


def facts(
    profiles: Profiles, one: Array, two: Array, pairs: PairFeatures
) -> Callable[[int], PairFacts]:
    """The facts of the k-th pair."""
    together = entries(profiles.together, one, two)
    named = entries(profiles.naming, one, two).clip(entries(profiles.naming, two, one))
    authors = paired_products(profiles.authors.sign(), one, two)
    authors /= profiles.people[one].clip(max=profiles.people[two])
    subject = pairs["words"].clip(pairs["subject"]) >= SAME_SUBJECT

    def of(k: int) -> PairFacts:
        similarity = {field: pairs[field][k] for field in _NAME_REASONS}
        return PairFacts(
            name=name_reason(similarity, profiles.names[one[k]], profiles.names[two[k]]),
            together=int(together[k]),
            named=int(named[k]),
            contrasted=int(pairs["contrasted"][k]),
            shared_authors=round(float(authors[k]), 3),
            same_subject=bool(subject[k]),
            same_company=bool(pairs["company"][k] >= SAME_COMPANY),
        )

    return of
