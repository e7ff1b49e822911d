"""A tag's synonyms, rivals and relevant tags, or how two tags relate."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from math import log

from ...core.conversations.personal import is_personal
from ...core.errors import UserError
from ...core.relations.explanations import reasons
from ...core.relations.types import (
    FIRM_RELEVANT,
    PairFacts,
    Reason,
    ReasonKind,
    RelatedPair,
    Relation,
)
from ...storage.model import relations
from ...storage.posts.reader import PostSource
from ..privacy import conversation_reader
from ..workspace import Workspace
from . import untrained_tags
from .lookup import find_tag
from .retraining import stale_tags
from .stories import dropped_posts
from .tag_summary import shared_cooccurring_tags, shared_words
from .word_lookup import WordUse, word_use

MAX_LISTED = {Relation.SYNONYM: 12, Relation.CONFLICT: 100, Relation.RELEVANT: 8}
MAX_IN_CLUSTER = 50
PROBABLE = 0.75  # from here a relation that is not firm is told to members all the same
WORTH_LISTING = 0.35  # a fainter rival is a guess only for a curator who asks about that pair
BY_GROUP = 0.5  # the confidence in two tags that only a chain of synonyms connects
FEW_TOGETHER = 5  # shared posts, below which their number hardly bears on the order
MIN_POSTS = 5  # with fewer, finding no link between two tags does not show that there is none

Links = Mapping[str, tuple[RelatedPair, PairFacts]]


@dataclass(frozen=True)
class RelatedTag:
    tag: str
    spelling: str
    relation: Relation
    confidence: float | None  # none where no link was found
    reasons: list[Reason]
    firm: bool = True
    decided: bool = False
    group: str = ""  # the first of its spellings, which its synonyms share

    @property
    def probable(self) -> bool:
        return self.firm or (self.confidence or 0) >= PROBABLE


@dataclass(frozen=True)
class Related:
    tag: str
    spelling: str
    entries: list[RelatedTag]  # best first; for a pair, that one tag unless it is unrelated
    other: RelatedTag | None
    cluster: list[str]  # spellings
    untrained: bool = False  # the model does not know it, so this rests on its name and few posts
    too_few_posts: list[str] = field(default_factory=list)  # spellings, where a pair has no link
    example: PostSource | None = None  # a post that says how the pair relates

    @property
    def asked(self) -> list[str]:
        return [self.tag, self.other.tag] if self.other else [self.tag]


def look_up(workspace: Workspace, typed: Sequence[str], guesses: bool) -> Related | WordUse:
    """The answer for what a person typed: a tag, two tags, or words that are no tag."""
    words, marked = " ".join(typed), any(each.startswith(("#", "＃", "<#")) for each in typed)
    try:
        if len(typed) not in (1, 2):
            raise UserError("relations.usage")
        return related(workspace, *typed, guesses=guesses)
    except UserError:
        if (len(typed) == 1 or not marked) and (use := word_use(workspace, words)):
            return use
        raise


def related(
    workspace: Workspace, typed: str, other: str | None = None, guesses: bool = True
) -> Related:
    """Without `guesses`, a doubtful synonym or rival is given as relevant, or not at all."""
    tag, thesaurus = find_tag(workspace, typed), workspace.thesaurus
    if other is not None:
        return _pair(workspace, tag, find_tag(workspace, other), guesses)
    links = _links(workspace, tag)
    in_force = _in_force(workspace, tag)
    synonyms_first = sorted(in_force, key=lambda other: in_force[other] is Relation.CONFLICT)
    others = (*synonyms_first, *thesaurus.decisions_about(tag), *links)
    others = [each for each in dict.fromkeys(others) if each not in thesaurus.hidden]
    entries = _entries(workspace, tag, others, links, WORTH_LISTING if guesses else None)
    return replace(answer(workspace, tag, entries), untrained=not _is_learned(workspace, tag))


def answer(
    workspace: Workspace, tag: str, entries: list[RelatedTag], other: RelatedTag | None = None
) -> Related:
    """The best of each relation that are visible, in the spelling that people use."""
    reader, thesaurus = workspace.reader, workspace.thesaurus
    room, listed = Counter(MAX_LISTED), []
    for entry in sorted(entries, key=_rank):
        if room[entry.relation] and (spelling := reader.spelling(entry.tag)):
            group = thesaurus.spellings(entry.tag)[0]
            listed.append(replace(entry, spelling=spelling, group=group))
            room[entry.relation] -= 1
    other = other and replace(other, spelling=reader.spelling(other.tag))
    cluster = filter(None, map(reader.spelling, thesaurus.cluster(tag)))
    spelling = reader.spelling(tag) or tag
    return Related(tag, spelling, listed, other, list(islice(cluster, MAX_IN_CLUSTER)))


def _rank(entry: RelatedTag) -> tuple[int, bool, bool, float]:
    """Of relevant tags, one that shares hundreds of posts is more use than one that shares two."""
    together = sum(r.count for r in entry.reasons if r.kind is ReasonKind.USED_TOGETHER)
    weight = log(FEW_TOGETHER + together) if entry.relation is Relation.RELEVANT else 1
    score = (entry.confidence or 0) * weight
    return list(Relation).index(entry.relation), not entry.firm, not entry.decided, -score


def _pair(workspace: Workspace, tag: str, other: str, guesses: bool) -> Related:
    reader = workspace.reader
    if _is_learned(workspace, tag) and not _is_learned(workspace, other):
        links = {other: found} if (found := _links(workspace, other).get(tag)) else {}
    else:
        links = _links(workspace, tag)
    (entry,) = _entries(workspace, tag, [other], links, 0 if guesses else None)
    entry = replace(entry, reasons=[_with_words(workspace, tag, other, r) for r in entry.reasons])
    stated = any(r.kind in (ReasonKind.CONTRASTED, ReasonKind.ALIASED) for r in entry.reasons)
    scarce = [
        each for each in (tag, other) if len(reader.tagged(each, limit=MIN_POSTS)) < MIN_POSTS
    ]
    return replace(
        answer(workspace, tag, [entry], entry),
        untrained=not _is_learned(workspace, tag, other),
        too_few_posts=[
            reader.spelling(each) or each for each in scarce if entry.confidence is None
        ],
        example=_quotable(workspace, links[other][1].example)
        if stated and other in links
        else None,
    )


def _is_learned(workspace: Workspace, *tags: str) -> bool:
    """Whether the model knows the tags, and from no channel that has since been hidden."""
    return workspace.thesaurus.knows(*tags) and stale_tags(workspace).isdisjoint(tags)


def _links(workspace: Workspace, tag: str) -> Links:
    if (model := workspace.model) and _is_learned(workspace, tag):
        learned, stale = relations.of_tag(workspace.store, model.id, tag), stale_tags(workspace)
        if stale.isdisjoint(learned):
            return learned
        live = untrained_tags.links(workspace, tag)
        return {other: link for other, link in learned.items() if other not in stale} | {
            other: link for other, link in live.items() if other in stale
        }
    return untrained_tags.links(workspace, tag)


def _in_force(workspace: Workspace, tag: str) -> dict[str, Relation]:
    """A tag's firm synonyms and rivals, but for those that a hidden channel may have taught."""
    thesaurus, stale = workspace.thesaurus, stale_tags(workspace)
    found = dict.fromkeys(thesaurus.rivals(tag), Relation.CONFLICT)
    found |= dict.fromkeys(thesaurus.synonyms(tag), Relation.SYNONYM)
    return {other: found[other] for other in found if stale.isdisjoint((tag, other))}


def _entries(
    workspace: Workspace, tag: str, others: list[str], links: Links, faintest: float | None
) -> list[RelatedTag]:
    """`faintest` is the confidence from which a rival is guessed at; with None, nothing is."""
    thesaurus, spelling = workspace.thesaurus, workspace.reader.spelling
    in_force, links_of = _in_force(workspace, tag), {tag: links}

    def shown(facts: PairFacts, relation: Relation) -> list[Reason]:
        fixture = (
            facts.fixture not in thesaurus.hidden and facts.fixture and spelling(facts.fixture)
        )
        return reasons(facts._replace(fixture=fixture or None), relation)

    def through_synonyms(other: str, relation: Relation) -> RelatedTag:
        """A rivalry holds for every spelling of either side, with the reasons found for one."""
        ends = product(thesaurus.spellings(tag), thesaurus.spellings(other))
        for near, far in ends if relation is Relation.CONFLICT else ():
            if near not in links_of:
                links_of[near] = _links(workspace, near)
            link, facts = links_of[near].get(far, (None, PairFacts()))
            if link and link.firm and link.relation is relation:
                found = [*shown(facts, relation), Reason(ReasonKind.BY_SYNONYM)]
                return RelatedTag(other, other, relation, link.confidence, found)
        own = shown(links[other][1], relation) if other in links else []
        return RelatedTag(other, other, relation, BY_GROUP, [*own, Reason(ReasonKind.BY_SYNONYM)])

    def entry(other: str) -> RelatedTag:
        link, facts = links.get(other, (None, PairFacts()))
        if decided := thesaurus.decided(tag, other):
            found = [Reason(ReasonKind.CURATED)] if tag != other else []
            found += shown(facts, decided) if link and link.relation is decided else []
            return RelatedTag(other, other, decided, 1.0, found, decided=True)
        if other in in_force and not (link and link.firm and link.relation is in_force[other]):
            return through_synonyms(other, in_force[other])
        if link is None:
            return RelatedTag(other, other, Relation.UNRELATED, None, [])
        found = RelatedTag(
            other, other, link.relation, link.confidence, shown(facts, link.relation), link.firm
        )
        # A decision about another spelling has overruled a firm link that is not in force.
        overruled = link.firm and other not in in_force and _is_learned(workspace, tag, other)
        guessed = faintest is not None and (
            link.relation is Relation.SYNONYM or link.confidence >= faintest
        )
        if link.relation is Relation.RELEVANT or (not overruled and (found.probable or guessed)):
            return found
        relevance = max(link.relevance, FIRM_RELEVANT * overruled)
        relevant = shown(facts, Relation.RELEVANT)
        if relevance < FIRM_RELEVANT:
            return RelatedTag(other, other, Relation.UNRELATED, None, relevant, firm=False)
        return RelatedTag(other, other, Relation.RELEVANT, relevance, relevant)

    return list(map(entry, others))


def _with_words(workspace: Workspace, tag: str, other: str, reason: Reason) -> Reason:
    """With the words or tags behind it, read from the posts that are visible now."""
    if reason.kind in (ReasonKind.SAME_SUBJECT, ReasonKind.CAMPS):
        return replace(reason, words=tuple(shared_words(workspace, tag, other)))
    if reason.kind is ReasonKind.SAME_COMPANY:
        return replace(reason, tags=tuple(shared_cooccurring_tags(workspace, tag, other)))
    return reason


def _quotable(workspace: Workspace, post: int | None) -> PostSource | None:
    """The post, if the rules on quoting allow it."""
    talks = conversation_reader(workspace).around([post]) if post else []
    if post is None or not talks or post in dropped_posts(workspace, talks):
        return None
    source = workspace.reader.sources([post]).get(post)
    return source if source and not is_personal(source.text) else None
