"""A tag's synonyms, rivals and relevant tags, or how two tags relate."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice

from ...core.clusters.thesaurus import Thesaurus
from ...core.relations.types import PairFacts, Reason, ReasonKind, RelatedPair, Relation
from ...storage.model import relations
from ..workspace import Workspace
from . import untrained_tags
from .lookup import find_tag
from .tag_summary import shared_cooccurring_tags, shared_words

MAX_LISTED = {Relation.SYNONYM: 8, Relation.CONFLICT: 3, Relation.RELEVANT: 8}
MAX_IN_CLUSTER = 50
BY_GROUP = 0.5  # the confidence in what follows only from a synonym's relations
WORTH_LISTING = 0.35  # a fainter rival is given only when someone asks about that pair
UNLINKED = 0.8  # about this share of near pairs with no link really are unrelated

Known = Mapping[str, tuple[RelatedPair, PairFacts]]


@dataclass(frozen=True)
class RelatedTag:
    tag: str
    spelling: str
    relation: Relation
    confidence: float
    reasons: list[Reason]
    firm: bool = True
    decided: bool = False


@dataclass(frozen=True)
class Related:
    tag: str
    spelling: str
    entries: list[RelatedTag]  # best first; for a pair, that one tag unless it is unrelated
    other: RelatedTag | None
    cluster: list[str]  # spellings
    young: bool  # the model does not know it, so this rests on its name and its few posts

    @property
    def asked(self) -> list[str]:
        return [self.tag, self.other.tag] if self.other else [self.tag]


def related(workspace: Workspace, typed: str, other: str | None = None) -> Related:
    asked = [find_tag(workspace, each) for each in (typed, other) if each is not None]
    tag, model, thesaurus = asked[0], workspace.model, workspace.thesaurus
    known = relations.of_tag(workspace.store, model.id, tag) if model else {}
    unknown = [each for each in asked if not thesaurus.knows(each)]
    if tag in unknown:
        known = untrained_tags.links(workspace, tag)
    elif unknown and (found := untrained_tags.links(workspace, unknown[0]).get(tag)):
        known = {unknown[0]: found}
    if len(asked) == 2:
        entry = _explained(workspace, tag, _entries(thesaurus, tag, asked[1:], known)[0])
        return answer(workspace, tag, [entry], entry, young=bool(unknown))
    others = {*known, *thesaurus.synonyms(tag), *thesaurus.rivals(tag)}
    others = others.union(thesaurus.decisions_about(tag)) - thesaurus.hidden
    entries = _entries(thesaurus, tag, sorted(others), known)
    entries = [
        e for e in entries if e.relation is not Relation.CONFLICT or e.confidence >= WORTH_LISTING
    ]
    return answer(workspace, tag, entries, young=bool(unknown))


def answer(
    workspace: Workspace,
    tag: str,
    entries: list[RelatedTag],
    other: RelatedTag | None = None,
    young: bool = False,
) -> Related:
    """The best of each relation that are in sight, in the spelling that people use."""
    reader, room, order = workspace.reader, Counter(MAX_LISTED), list(Relation)
    listed = []
    for entry in sorted(
        entries, key=lambda e: (order.index(e.relation), not e.firm, -e.confidence)
    ):
        if room[entry.relation] and (spelling := reader.spelling(entry.tag)):
            listed.append(replace(entry, spelling=spelling))
            room[entry.relation] -= 1
    other = other and replace(other, spelling=reader.spelling(other.tag))
    cluster = filter(None, map(reader.spelling, workspace.thesaurus.cluster(tag)))
    spelling = reader.spelling(tag) or tag
    return Related(tag, spelling, listed, other, list(islice(cluster, MAX_IN_CLUSTER)), young)


def _entries(thesaurus: Thesaurus, tag: str, others: list[str], known: Known) -> list[RelatedTag]:
    synonyms, rivals = thesaurus.synonyms(tag), thesaurus.rivals(tag)

    def entry(other: str) -> RelatedTag:
        link, facts = known.get(other) or (
            RelatedPair(tag, other, Relation.UNRELATED, UNLINKED),
            PairFacts(),
        )
        if decided := thesaurus.decided(tag, other):
            reasons = [Reason(ReasonKind.CURATED)] if tag != other else []
            reasons += facts.reasons(decided) if decided is link.relation else []
            return RelatedTag(other, other, decided, 1.0, reasons, decided=True)
        relation = link.relation
        if other in synonyms:
            relation = Relation.SYNONYM
        elif other in rivals:
            relation = Relation.CONFLICT
        elif link.firm and relation in (Relation.SYNONYM, Relation.CONFLICT):
            relation = Relation.RELEVANT  # a decision about another spelling has overruled it
        reasons = facts.reasons(relation) if other in known else []
        if relation is link.relation:
            return RelatedTag(other, other, relation, link.confidence, reasons, link.firm)
        return RelatedTag(
            other, other, relation, BY_GROUP, [Reason(ReasonKind.BY_SYNONYM), *reasons]
        )

    return list(map(entry, others))


def _explained(workspace: Workspace, tag: str, entry: RelatedTag) -> RelatedTag:
    """With the words behind its reasons, read from the posts that are in sight now."""
    finders = {
        ReasonKind.SAME_SUBJECT: shared_words,
        ReasonKind.SAME_COMPANY: shared_cooccurring_tags,
    }
    reasons = [
        replace(reason, words=tuple(finders[reason.kind](workspace, tag, entry.tag)))
        if reason.kind in finders
        else reason
        for reason in entry.reasons
    ]
    return replace(entry, reasons=reasons)
