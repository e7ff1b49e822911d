"""What can be said of a tag that the model does not know: from its name and its few posts."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...core.relations.explanations import known_facts, name_reason
from ...core.relations.name_forms import NameForms, WordSplitter
from ...core.relations.name_guards import differ_in_suffix
from ...core.relations.name_similarity import name_similarity
from ...core.relations.senses import POSTS_READ, Sense, find_senses, known_pairs, possible_entries
from ...core.relations.types import KNOWN_CONFIDENCE, PairFacts, ReasonKind, RelatedPair, Relation
from ...storage.model import relations
from ...storage.posts import places
from ..workspace import Workspace

SAME_NAME = (ReasonKind.SAME_WORDS, ReasonKind.SAME_READING, ReasonKind.NEAR_SPELLING)
BY_NAME = 0.8  # the confidence in a synonym that only the names speak for
BY_USE = 0.7  # and, at most, in a tag that is relevant because it is in the same posts


def links(workspace: Workspace, tag: str) -> dict[str, tuple[RelatedPair, PairFacts]]:
    """As `relations.of_tag` gives for a trained tag."""
    together = workspace.reader.cooccurring(tag)
    channels, found = places.live_channels(workspace.store), {}

    def add(
        other: str, relation: Relation, confidence: float, firm: bool, facts: PairFacts
    ) -> None:
        if relation is Relation.SYNONYM and {tag, other} <= channels:
            relation, firm = Relation.RELEVANT, True  # two channels are two places
        link = RelatedPair(tag, other, relation, confidence, firm, relevance=confidence)
        found[other] = link, facts._replace(together=together[other])

    for other, posts in together.items():
        add(other, Relation.RELEVANT, BY_USE * posts / (posts + 1), True, PairFacts())
    for other, kind in _alike_tags(workspace, tag).items():
        # Whether this year's edition is the series itself takes more posts to tell.
        relation = Relation.SYNONYM if kind in SAME_NAME else Relation.RELEVANT
        add(other, relation, BY_NAME, relation is Relation.RELEVANT, PairFacts(kind))
    for pair, known in known_pairs(_senses_around(workspace, tag)).items():
        if tag in pair:
            (other,) = set(pair) - {tag}
            confidence = KNOWN_CONFIDENCE[known.relation]
            add(other, known.relation, confidence, True, known_facts(known, PairFacts()))
    return found


def same_name_tags(workspace: Workspace, tag: str) -> list[str]:
    """The model's tags that are this name in another script, spacing or spelling."""
    return [other for other, kind in _alike_tags(workspace, tag).items() if kind in SAME_NAME]


def _alike_tags(workspace: Workspace, tag: str) -> dict[str, ReasonKind]:
    model, thesaurus, splitter = workspace.model, workspace.thesaurus, WordSplitter({})
    if not model:
        return {}
    name = NameForms.of(tag, workspace.analyser.reading, splitter)
    near = process.extract(tag, thesaurus.known, scorer=OSA.distance, score_cutoff=1)
    sounding = relations.sounding(workspace.store, model.id, name.romaji)
    found = {}
    for other in (*sounding, *(match[0] for match in near)):
        two = NameForms.of(other, workspace.analyser.reading, splitter)
        kind = name_reason(name_similarity(name, two)._asdict(), name, two)
        if other == tag or thesaurus.decided(tag, other) or differ_in_suffix(name, two, splitter):
            continue
        if kind in (*SAME_NAME, ReasonKind.SAME_BUT_YEAR):
            found[other] = kind
    return found


def _senses_around(workspace: Workspace, tag: str) -> dict[str, list[Sense]]:
    """The senses of the tag, and of those in use that the lexicon has as its names or rivals."""
    lexicon, reader = workspace.lexicon, workspace.reader

    def senses(tags: set[str]) -> dict[str, list[Sense]]:
        ids = {each: reader.tagged(each, limit=POSTS_READ) for each in sorted(tags)}
        posts = {each: reader.posts(ids[each], analysed=False) for each in ids if ids[each]}
        return find_senses(lexicon, posts)

    own = senses({tag}) if possible_entries(lexicon, tag) else {}
    entries = [sense.entry for sense in own.get(tag, ())]
    entries += [rival for entry in entries for rival, _ in entry.rivals()]
    return senses({tag}.union(*(entry.names for entry in entries))) if entries else {}
