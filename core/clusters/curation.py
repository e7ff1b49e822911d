"""What curators decide about tags, what follows from it, and what would contradict it."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from ..relations.types import Relation


class Action(StrEnum):
    MERGE = "merge"
    RIVALS = "rivals"
    LINK = "link"
    SPLIT = "split"
    PREFER = "prefer"
    HIDE = "hide"


# The actions that take two tags. When a merge leaves two groups with several decisions between
# them, the one listed first holds.
RELATIONS = {
    Action.MERGE: Relation.SYNONYM,
    Action.RIVALS: Relation.CONFLICT,
    Action.SPLIT: Relation.UNRELATED,
    Action.LINK: Relation.RELEVANT,
}


@dataclass(frozen=True, slots=True)
class Decision:
    """A decision about one tag key, or about two."""

    action: Action
    tag: str
    other: str | None = None
    spelling: str | None = None  # of a preferred tag, letter for letter
    id: int = 0

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.tag,) if self.other is None else (self.tag, self.other)


class Groups:
    """Disjoint sets of tags, in which a tag that was never joined is alone.

    SciPy has these too, but every command would then spend a fifth of a second importing them.
    """

    def __init__(self) -> None:
        self._members: dict[str, list[str]] = {}  # the tags of a group share one list

    def __getitem__(self, tag: str) -> list[str]:
        """The tag's group, sorted."""
        return sorted(self._members.get(tag, [tag]))

    def __iter__(self) -> Iterator[str]:
        """The tags that are not alone."""
        return iter(self._members)

    def size(self, tag: str) -> int:
        return len(self._members.get(tag, [tag]))

    def together(self, tag: str, other: str) -> bool:
        return tag == other or self._members.get(tag, []) is self._members.get(other)

    def join(self, tag: str, other: str) -> None:
        """Union by size."""
        groups = [self._members.setdefault(each, [each]) for each in (tag, other)]
        smaller, larger = sorted(groups, key=len)
        if smaller is not larger:
            larger += smaller
            self._members.update(dict.fromkeys(smaller, larger))


class ActiveDecisions:
    """The decisions in force. Merges are transitive, and merged tags share their other relations.

    Of two decisions that contradict each other, as they can after a channel takes the name of
    another tag, the earlier one holds.
    """

    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        self.decisions: list[Decision] = []
        self._about: defaultdict[str, list[Decision]] = defaultdict(list)
        self._merged = Groups()
        for decision in decisions:
            if len(set(decision.tags)) == len(decision.tags) and not self.against(decision):
                self.add(decision)

    def add(self, decision: Decision) -> None:
        """Put a decision in force. The caller has made sure that nothing stands `against` it."""
        self.decisions.append(decision)
        for tag in decision.tags:
            self._about[tag].append(decision)
        if decision.action is Action.MERGE:
            self._merged.join(*decision.tags)

    @property
    def labels(self) -> dict[tuple[str, str], Relation]:
        """The pairs that curators named, as training labels. Each pair is in sorted order."""
        return {(min(d.tags), max(d.tags)): RELATIONS[d.action] for d in self.decisions if d.other}

    def about(self, tag: str) -> list[Decision]:
        return self._about.get(tag, [])

    def repeated_by(self, decision: Decision) -> Decision | None:
        """The decision in force that says just the same, if there is one."""
        said = decision.action, set(decision.tags), decision.spelling
        earlier = min(map(self.about, decision.tags), key=len)
        return next((d for d in earlier if (d.action, set(d.tags), d.spelling) == said), None)

    def relation(self, tag: str, other: str) -> Relation | None:
        """How two tags relate, if decisions settle it directly or through merges."""
        if self._merged.together(tag, other):
            return Relation.SYNONYM
        actions = {decision.action for decision in self.between(self._merged, tag, other)}
        return next((RELATIONS[action] for action in RELATIONS if action in actions), None)

    def partners(self, tag: str) -> list[str]:
        """Every tag whose relation to this one is settled."""
        pairs = (d for member in self._merged[tag] for d in self.about(member) if d.other)
        named = dict.fromkeys(each for decision in pairs for each in decision.tags)
        found = dict.fromkeys(member for each in named for member in self._merged[each])
        return [partner for partner in found if partner != tag]

    def between(self, groups: Groups, tag: str, other: str) -> Iterator[Decision]:
        """The decisions that name a member of each tag's group. The two groups must differ."""
        near, far = sorted((tag, other), key=groups.size)
        for member in groups[near]:
            for decision in self.about(member):
                if any(groups.together(each, far) for each in decision.tags):
                    yield decision

    def against(self, decision: Decision) -> list[Decision]:
        """Decisions in force that together contradict a new one; none if it can be taken."""
        tag, other = decision.tag, decision.other
        if other is None:
            opposite = Action.HIDE if decision.action is Action.PREFER else Action.PREFER
            return [earlier for earlier in self.about(tag) if earlier.action is opposite]
        if self._merged.together(tag, other):
            return [] if decision.action is Action.MERGE else self._merges_from(tag, other)
        for earlier in self.between(self._merged, tag, other):
            if earlier.action is not decision.action:
                near, far = sorted(earlier.tags, key=lambda end: self._merged.together(end, other))
                return [*self._merges_from(tag, near), earlier, *self._merges_from(far, other)]
        return []

    def _merges_from(self, tag: str, other: str) -> list[Decision]:
        """The shortest chain of merges that joins two tags of one group."""
        reached_by: dict[str, Decision | None] = {other: None}
        waiting = deque([other])
        while tag not in reached_by:
            for merge in (d for d in self.about(waiting.popleft()) if d.action is Action.MERGE):
                for new in set(merge.tags) - reached_by.keys():
                    reached_by[new] = merge
                    waiting.append(new)
        chain = []
        while merge := reached_by[tag]:
            chain.append(merge)
            (tag,) = set(merge.tags) - {tag}
        return chain
