"""The facts behind a relation that a person can check against the posts."""

from collections.abc import Callable, Mapping

import numpy as np

from ..ml.vectors import entries, paired_products
from .evidence import PairEvidence
from .name_forms import NameForms
from .pairs import PairTable
from .profiles import Profiles
from .senses import KnownPair
from .types import Category, Pair, PairFacts, Reason, ReasonKind, Relation

SAME_SUBJECT = 0.5  # of `Agreement.mutual` over words, or of the cosine of subjects
SAME_COMPANY = 0.4  # of the cosine of the tags that each is used with
SAME_HOURS = 0.4  # of `Agreement.mutual` over hours
MIN_AUTHORS_FOR_SHARE = 3
MAX_SHARED_BY_CAMPS, MIN_SHARED_WORTH_SAYING = 0.15, 0.5  # of the smaller tag's authors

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


def known_facts(known: KnownPair | None, facts: PairFacts) -> PairFacts:
    """The facts, with what the lexicon says."""
    if known is None:
        return facts
    en, ja = known.category
    return facts._replace(known=known.kind, category_en=en, category_ja=ja)


def pair_facts(
    profiles: Profiles, table: PairTable, evidence: PairEvidence
) -> Callable[[Pair], PairFacts]:
    """A function that gives the facts of any pair in the table."""
    one, two, features = table.one, table.two, table.features
    together = entries(profiles.together, one, two)
    named = entries(profiles.naming, one, two).clip(entries(profiles.naming, two, one))
    fewer = profiles.people[one].clip(max=profiles.people[two])
    shared = (paired_products(profiles.authors.sign(), one, two) / fewer).round(3)
    subject = features["words"].clip(features["subject"]) >= SAME_SUBJECT
    alike = np.any([features[field] for field in _NAME_REASONS], axis=0)

    def name(pair: Pair, k: int) -> ReasonKind | None:
        similarity = {field: features[field][k] for field in _NAME_REASONS}
        return name_reason(similarity, *(profiles.names[row] for row in pair))

    def facts(pair: Pair) -> PairFacts:
        k, fixture = table.index[pair], evidence.fixture(pair)
        contrast, alias = evidence.contrasts.get(pair), evidence.aliases.get(pair)
        counted = PairFacts(
            name=name(pair, k) if alike[k] else None,
            together=int(together[k]),
            named=int(named[k]),
            contrasted=len(contrast.authors) if contrast else 0,
            shared_authors=float(shared[k]) if fewer[k] >= MIN_AUTHORS_FOR_SHARE else None,
            same_subject=bool(subject[k]),
            same_company=bool(features["co_occurrence"][k] >= SAME_COMPANY),
            same_hours=bool(features["hours"][k] >= SAME_HOURS),
            aliased=len(alias.authors) if alias else 0,
            example=statement.example if (statement := contrast or alias) else None,
            teams=pair in evidence.teams,
            fixture=None if fixture is None else profiles.tags[fixture],
        )
        return known_facts(evidence.known.get(pair), counted)

    return facts


def reasons(facts: PairFacts, relation: Relation) -> list[Reason]:
    """The facts that speak for the relation, the strongest first."""
    kind, share = ReasonKind, facts.shared_authors
    category = Category(facts.category_en, facts.category_ja)
    known = facts.known and Reason(facts.known, category=category)
    subject = facts.same_subject and Reason(kind.SAME_SUBJECT)
    company = facts.same_company and Reason(kind.SAME_COMPANY)
    if relation is Relation.CONFLICT:
        # Having no authors in common says nothing, unless they write about the same.
        camps = facts.same_subject and share is not None and share <= MAX_SHARED_BY_CAMPS
        found = (
            facts.known in (kind.KNOWN_RIVALS, kind.KNOWN_SIDES) and known,
            facts.fixture and Reason(kind.FIXTURE, tags=(facts.fixture,)),
            facts.contrasted and Reason(kind.CONTRASTED, facts.contrasted),
            Reason(kind.CAMPS) if camps else facts.teams and Reason(kind.TEAMS),
            (camps or facts.teams) and facts.same_hours and Reason(kind.SAME_HOURS),
            not camps and subject,
            company,
        )
    else:
        wanted = kind.KNOWN_NAMES if relation is Relation.SYNONYM else kind.KNOWN_ALLIES
        within = facts.name is kind.NAME_WITHIN  # anyone sees that, so other reasons go first
        found = (
            facts.known is wanted and known,
            not within and facts.name and Reason(facts.name),
            relation is Relation.SYNONYM and facts.aliased and Reason(kind.ALIASED, facts.aliased),
            facts.together and Reason(kind.USED_TOGETHER, facts.together),
            subject,
            within and Reason(kind.NAME_WITHIN),
            facts.named and Reason(kind.NAMED_IN_POSTS, facts.named),
            company,
            share and share >= MIN_SHARED_WORTH_SAYING and Reason(kind.SHARED_AUTHORS, share=share),
        )
    return [reason for reason in found if isinstance(reason, Reason)]
