"""What can be said of a tag that the model does not know: from its name and its few posts."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...core.relations.explanations import name_reason
from ...core.relations.name_forms import NameForms, WordSplitter
from ...core.relations.name_similarity import name_similarity
from ...core.relations.types import PairFacts, ReasonKind, RelatedPair, Relation
from ...storage.model import relations
from ..workspace import Workspace

SAME_NAME = (
    ReasonKind.SAME_WORDS,
    ReasonKind.SAME_BUT_YEAR,
    ReasonKind.SAME_READING,
    ReasonKind.NEAR_SPELLING,
)
BY_NAME = 0.6  # the confidence in a synonym that only the names speak for
BY_USE = 0.7  # and, at most, in a tag that is relevant because it is in the same posts


def links(workspace: Workspace, tag: str) -> dict[str, tuple[RelatedPair, PairFacts]]:
    company = workspace.reader.cooccurring(tag)
    found = {
        other: (
            RelatedPair(tag, other, Relation.RELEVANT, BY_USE * posts / (posts + 1)),
            PairFacts(together=posts),
        )
        for other, posts in company.items()
    }
    for other, kind in same_name_tags(workspace, tag).items():
        found[other] = (
            RelatedPair(tag, other, Relation.SYNONYM, BY_NAME, firm=False),
            PairFacts(kind, company[other]),
        )
    return found


def same_name_tags(workspace: Workspace, tag: str) -> dict[str, ReasonKind]:
    """The model's tags that are this name in another script, spacing or spelling."""
    model, thesaurus = workspace.model, workspace.thesaurus
    if not model:
        return {}

    def name_of(tag: str) -> NameForms:
        return NameForms.of(tag, workspace.analyser.reading, WordSplitter({}))

    name = name_of(tag)
    near = process.extract(tag, thesaurus.known, scorer=OSA.distance, score_cutoff=1)
    found = {}
    for other in (
        *relations.sounding(workspace.store, model.id, name.romaji),
        *(n[0] for n in near),
    ):
        kind = name_reason(name_similarity(name, two := name_of(other))._asdict(), name, two)
        if kind in SAME_NAME and other != tag and not thesaurus.decided(tag, other):
            found[other] = kind
    return found
