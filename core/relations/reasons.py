"""The facts behind a relation that a person can check against the posts."""

from collections.abc import Callable, Mapping

from ..sparse import Array
from .links import Facts, Ground
from .names import Name
from .profiles import Profiles
from .signals import Signals
from .vectors import entries, paired_products

SAME_SUBJECT = 0.5  # of `Agreement.mutual` over words, or of the cosine of subjects
SAME_COMPANY = 0.4

# The first likeness that holds is the one to name.
_NAME_GROUNDS = {
    "same_words": Ground.SAME_WORDS,
    "same_reading": Ground.SAME_READING,
    "loanword": Ground.SAME_READING,
    "typo": Ground.NEAR_SPELLING,
    "initials": Ground.SHORT_FORM,
    "within": Ground.NAME_WITHIN,
}


def name_ground(likeness: Mapping[str, float], one: Name, two: Name) -> Ground | None:
    ground = next((ground for field, ground in _NAME_GROUNDS.items() if likeness[field]), None)
    return (
        Ground.SAME_BUT_YEAR if ground is Ground.SAME_WORDS and one.years != two.years else ground
    )


def facts(profiles: Profiles, one: Array, two: Array, pairs: Signals) -> Callable[[int], Facts]:
    """The facts of the k-th pair."""
    together = entries(profiles.together, one, two)
    named = entries(profiles.naming, one, two).clip(entries(profiles.naming, two, one))
    authors = paired_products(profiles.authors.sign(), one, two)
    authors /= profiles.people[one].clip(max=profiles.people[two])
    subject = pairs["words"].clip(pairs["subject"]) >= SAME_SUBJECT

    def of(k: int) -> Facts:
        likeness = {field: pairs[field][k] for field in _NAME_GROUNDS}
        return Facts(
            name=name_ground(likeness, profiles.names[one[k]], profiles.names[two[k]]),
            together=int(together[k]),
            named=int(named[k]),
            contrasted=int(pairs["contrasted"][k]),
            shared_authors=round(float(authors[k]), 3),
            same_subject=bool(subject[k]),
            same_company=bool(pairs["company"][k] >= SAME_COMPANY),
        )

    return of
