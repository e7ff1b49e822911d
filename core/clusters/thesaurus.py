"""The model's synonyms, rivals and clusters, with curators' decisions having the last word."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from ..relations.types import RelatedPair, Relation
from .curation import Action, ActiveDecisions, Decision, Groups


class Thesaurus:
    """Answers in tag keys, the spelling to use first. No answer offers a hidden tag.

    Synonyms form groups, a rival of one is a rival of its whole group, and a cluster is made of
    whole groups, no two of them rivals or split by a curator.
    """

    def __init__(
        self,
        links: Iterable[RelatedPair] = (),
        clusters: Iterable[Sequence[str]] = (),
        decisions: Iterable[Decision] = (),
        uses: Mapping[str, float] | None = None,
    ) -> None:
        self.active = ActiveDecisions(decisions)
        decided = self.active.decisions
        self.hidden = frozenset(d.tag for d in decided if d.action is Action.HIDE)
        self._preferences = [d for d in decided if d.action is Action.PREFER]
        self._chosen = {d.tag: turn for turn, d in enumerate(self._preferences, 1)}
        self._uses = uses or {}
        self._model_cluster = {tag: n for n, cluster in enumerate(clusters) for tag in cluster}
        self._groups = Groups()
        self._rivals: defaultdict[str, list[str]] = defaultdict(list)
        self._splits: defaultdict[str, list[str]] = defaultdict(list)

        for (tag, other), relation in self.active.labels.items():
            self._record(tag, other, relation)
        # Synonyms go first, so that a decision about one spelling overrules the model's rivalries
        # for all of them.
        for link in sorted(links, key=lambda k: (k.relation != Relation.SYNONYM, -k.confidence)):
            if link.relation != Relation.UNRELATED and not self._settled(link.tag, link.other):
                self._record(link.tag, link.other, link.relation)

    @cached_property
    def preferred(self) -> frozenset[str]:
        """The tags that curators chose over their synonyms. In a group, the last choice holds."""
        return frozenset(self.spellings(tag)[0] for tag in self._chosen)

    @cached_property
    def known(self) -> list[str]:
        """The tags that had enough posts for the model."""
        return list(self._model_cluster)

    def knows(self, *tags: str) -> bool:
        return all(tag in self._model_cluster for tag in tags)

    def is_overtaken(self, decision: Decision) -> bool:
        """Whether this is a preference, and a later one names the same tag or a synonym."""
        group = [d for d in self._preferences if self._groups.together(d.tag, decision.tag)]
        return decision in group[:-1]

    def spellings(self, tag: str) -> tuple[str, ...]:
        """The tag and its synonyms, in one order whichever is asked. Never empty."""
        return self._shown(self._groups[tag]) or (tag,)

    def synonyms(self, tag: str) -> tuple[str, ...]:
        return tuple(other for other in self.spellings(tag) if other != tag)

    def rivals(self, tag: str) -> tuple[str, ...]:
        opposed = self._opposed(tag, self._rivals)
        return self._shown(t for t in opposed if self.decided(tag, t) in (None, Relation.CONFLICT))

    def cluster(self, tag: str) -> tuple[str, ...]:
        """The tags of the same topic, this one included unless it is hidden."""
        return self._cluster_of.get(self.spellings(tag)[0], (tag,))

    def decided(self, tag: str, other: str) -> Relation | None:
        """The relation that curators gave two tags, directly or through merges."""
        return self.active.relation(tag, other)

    def decisions_about(self, tag: str) -> tuple[str, ...]:
        """The tags whose relation to this one curators have settled."""
        return self._shown(self.active.partners(tag))

    @cached_property
    def clusters(self) -> list[tuple[str, ...]]:
        """Every cluster, the one with the most used tag first.

        A group goes where the model put its most used tag. If a tag that it must be kept from is
        there already, it becomes a cluster of its own.
        """
        decided = (tag for d in self.active.decisions for tag in d.tags)
        members: dict[int | str, list[str]] = {}
        placed: dict[str, int | str] = {}
        for tag in sorted({*self._model_cluster, *self._groups, *decided}, key=self._by_use):
            if tag in placed:
                continue
            home = self._model_cluster.get(tag, tag)
            kept_from = self._opposed(tag, self._rivals) | self._opposed(tag, self._splits)
            if any(placed.get(other) == home for other in kept_from):
                home = tag
            placed.update(dict.fromkeys(self._groups[tag], home))
            members.setdefault(home, []).extend(self._shown(self._groups[tag]))
        return [tuple(cluster) for cluster in members.values() if cluster]

    @cached_property
    def _cluster_of(self) -> dict[str, tuple[str, ...]]:
        return {tag: cluster for cluster in self.clusters for tag in cluster}

    def _settled(self, tag: str, other: str) -> bool:
        if self._groups.together(tag, other):
            return True
        return any(self.active.between(self._groups, tag, other))

    def _record(self, tag: str, other: str, relation: Relation) -> None:
        if relation == Relation.SYNONYM:
            self._groups.join(tag, other)
        elif relation != Relation.RELEVANT:
            opposites = self._rivals if relation == Relation.CONFLICT else self._splits
            opposites[tag].append(other)
            opposites[other].append(tag)

    def _opposed(self, tag: str, opposites: Mapping[str, list[str]]) -> set[str]:
        named = {other for member in self._groups[tag] for other in opposites.get(member, ())}
        return {member for other in named for member in self._groups[other]}

    def _shown(self, tags: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted((tag for tag in tags if tag not in self.hidden), key=self._by_choice))

    def _by_choice(self, tag: str) -> tuple[float, float, str]:
        return -self._chosen.get(tag, 0), *self._by_use(tag)

    def _by_use(self, tag: str) -> tuple[float, str]:
        return -self._uses.get(tag, 0), tag
