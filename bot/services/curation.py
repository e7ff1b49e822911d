"""Taking and undoing curators' decisions, their log, and the pairs that most need one."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass

from ...core.clusters.curation import RELATIONS, Action, ActiveDecisions, Decision
from ...core.errors import Phrase, UserError
from ...core.relations.types import Relation
from ...core.text.tags import tag_key, without_hash
from ...storage.curation import decisions
from ...storage.curation.decisions import Logged, Signature
from ...storage.model import relations
from ..privacy import Requester, require_curator
from ..workspace import Workspace
from .lookup import find_tag, resolve_tag_key

_NUMBER = re.compile(r"\d{1,9}")

MAX_CONSIDERED = 1000  # more than curators decide between two trainings


@dataclass(frozen=True)
class LogEntry:
    """A decision as one person may see it. A tag that is hidden has no name."""

    number: int
    action: Action
    names: tuple[str | None, ...]
    taken: Signature
    undone: Signature | None


@dataclass(frozen=True)
class Decided:
    entries: list[LogEntry]
    new: bool  # False if all of it had been decided before


class Contradiction(UserError):
    """A refusal that names the decisions in the way."""

    def __init__(self, against: Sequence[LogEntry]) -> None:
        cited = [citation(entry) for entry in against]
        super().__init__("curation.contradiction", decisions=cited)
        self.against = against


def decide(
    workspace: Workspace, requester: Requester, action: Action, typed: Sequence[str]
) -> Decided:
    """Decide about tags as someone typed them. A merge may name more than two: all or none."""
    require_curator(requester)
    wanted = _understood(workspace, action, typed)
    store, signed = workspace.store, Signature(time.time(), requester.user)
    repeated, taken = [], []
    with store.transaction():
        active = ActiveDecisions(decisions.active(store))
        for decision in wanted:
            if against := active.against(decision):
                raise Contradiction(_entries(workspace, requester, against))
            if earlier := active.repeated_by(decision):
                if not workspace.thesaurus.is_overtaken(earlier):
                    repeated.append(earlier)
                    continue
                decisions.undo(store, [earlier], signed)
            taken += decisions.add(store, [decision], signed)
            active.add(taken[-1])
    return Decided(_entries(workspace, requester, taken or repeated), new=bool(taken))


def undo(workspace: Workspace, requester: Requester, typed: Sequence[str] = ()) -> list[LogEntry]:
    """Undo decisions by number, or the last one about some tags, or else the asker's last."""
    require_curator(requester)
    store = workspace.store
    with store.transaction():
        chosen = [logged.decision for logged in _to_undo(workspace, requester, typed)]
        decisions.undo(store, chosen, Signature(time.time(), requester.user))
    return _entries(workspace, requester, chosen)


def log(
    workspace: Workspace, requester: Requester, limit: int, typed: Sequence[str] = ()
) -> list[LogEntry]:
    """The newest decisions, undone ones too: all of them, or those about some tags."""
    require_curator(requester)
    return [_entry(workspace, requester, logged) for logged in _about(workspace, typed)[:limit]]


def statement(action: Action, names: Sequence[str | None]) -> Phrase:
    """What a decision says, as a phrase that either language can word."""
    tags = [f"#{name}" if name else Phrase("curation.unseen_tag") for name in names]
    return Phrase(f"curation.{action}_stated", tag=tags[0], other=tags[-1])


def citation(entry: LogEntry) -> Phrase:
    said = statement(entry.action, entry.names)
    return Phrase("curation.cited", number=str(entry.number), said=said)


def as_written(typed: str, tag: str) -> str | None:
    """The spelling that someone chose, unless they gave a link to a channel."""
    return without_hash(typed) if tag_key(typed) == tag else None


def _understood(workspace: Workspace, action: Action, typed: Sequence[str]) -> list[Decision]:
    needed = 2 if action in RELATIONS else 1
    if len(typed) < needed or (len(typed) > needed and action is not Action.MERGE):
        raise UserError("curation.two_tags" if needed == 2 else "curation.one_tag", action=action)
    first, *others = tags = [_find(workspace, each) for each in typed]
    if len(set(tags)) < len(tags):
        raise UserError("curation.same_tag")
    spelling = as_written(typed[0], first) if action is Action.PREFER else None
    return [Decision(action, first, other, spelling) for other in others or [None]]


def _find(workspace: Workspace, typed: str) -> str:
    """Unlike a question, a decision may name a hidden tag."""
    tag = resolve_tag_key(workspace, typed)
    hidden = tag in workspace.thesaurus.hidden and workspace.reader.tagged(tag, limit=1)
    return tag if hidden else find_tag(workspace, typed)


def _to_undo(workspace: Workspace, requester: Requester, typed: Sequence[str]) -> list[Logged]:
    if typed and all(map(_NUMBER.fullmatch, typed)):
        return [_in_force(workspace, number) for number in sorted(set(map(int, typed)))]
    in_force = [logged for logged in _about(workspace, typed) if not logged.undone]
    if typed:
        chosen = in_force[:1]
    else:  # a merge of many tags, or a file, is one step
        own = [logged for logged in in_force if logged.taken.by == requester.user]
        chosen = [logged for logged in reversed(own) if logged.taken == own[0].taken]
    if not chosen:
        raise UserError("curation.nothing_about" if typed else "curation.nothing_to_undo")
    return chosen


def _in_force(workspace: Workspace, number: int) -> Logged:
    found = decisions.log(workspace.store, [number])
    if not found or found[0].undone:
        reason = "curation.already_undone" if found else "curation.no_such_decision"
        raise UserError(reason, number=str(number))
    return found[0]


def _about(workspace: Workspace, typed: Sequence[str]) -> list[Logged]:
    """Newest first."""
    tags = {resolve_tag_key(workspace, each) for each in typed}
    everything = reversed(decisions.log(workspace.store))
    return [logged for logged in everything if tags.issubset(logged.decision.tags)]


def _entries(
    workspace: Workspace, requester: Requester, chosen: Sequence[Decision]
) -> list[LogEntry]:
    found = decisions.log(workspace.store, [decision.id for decision in chosen])
    return [_entry(workspace, requester, logged) for logged in found]


def _entry(workspace: Workspace, requester: Requester, logged: Logged) -> LogEntry:
    decision = logged.decision
    usage = workspace.reader.usage(decision.tags)

    def name(tag: str) -> str | None:
        if tag in usage or requester.operator:
            return decision.spelling or (usage[tag].spelling if tag in usage else tag)
        return None

    names = tuple(map(name, decision.tags))
    return LogEntry(decision.id, decision.action, names, logged.taken, logged.undone)


@dataclass(frozen=True)
class Uncertain:
    spelling: str
    other: str
    guess: Relation


def uncertain_pairs(workspace: Workspace, limit: int) -> list[Uncertain]:
    """Undecided pairs, the most doubtful first, with no topic asked about twice."""
    model, thesaurus = workspace.model, workspace.thesaurus
    pairs: list[Uncertain] = []
    asked = set(thesaurus.hidden)
    for link in relations.doubtful(workspace.store, model.id, MAX_CONSIDERED) if model else ():
        tags = link.tag, link.other
        if not asked.isdisjoint(tags) or thesaurus.decided(*tags):
            continue
        if len(usage := workspace.reader.usage(tags)) == len(tags):
            pairs.append(
                Uncertain(usage[link.tag].spelling, usage[link.other].spelling, link.relation)
            )
            asked.update(*map(thesaurus.spellings, tags))
        if len(pairs) == limit:
            break
    return pairs
