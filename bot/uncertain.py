"""The pairs on which a curator's word would help most."""

from dataclasses import dataclass

from ..core.relations.links import Relation
from ..storage import relations
from .workspace import Workspace

MAX_CONSIDERED = 1000  # more than curators decide between two trainings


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
