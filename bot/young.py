"""What can be said of a tag that the model does not know: from its name and its few posts."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..core.relations.likeness import likeness
from ..core.relations.links import Facts, Ground, Link, Relation
from ..core.relations.names import Name, Splitter
from ..core.relations.reasons import name_ground
from ..storage import relations
from .workspace import Workspace

SAME_NAME = (Ground.SAME_WORDS, Ground.SAME_BUT_YEAR, Ground.SAME_READING, Ground.NEAR_SPELLING)
BY_NAME = 0.6  # the confidence in a synonym that only the names speak for
BY_USE = 0.7  # and, at most, in a tag that is relevant because it is in the same posts


def links(workspace: Workspace, tag: str) -> dict[str, tuple[Link, Facts]]:
    company = workspace.reader.company(tag)
    found = {
        other: (
            Link(tag, other, Relation.RELEVANT, BY_USE * posts / (posts + 1)),
            Facts(together=posts),
        )
        for other, posts in company.items()
    }
    for other, ground in namesakes(workspace, tag).items():
        found[other] = (
            Link(tag, other, Relation.SYNONYM, BY_NAME, firm=False),
            Facts(ground, company[other]),
        )
    return found


def namesakes(workspace: Workspace, tag: str) -> dict[str, Ground]:
    """The model's tags that are this name in another script, spacing or spelling."""
    model, thesaurus = workspace.model, workspace.thesaurus
    if not model:
        return {}

    def name_of(tag: str) -> Name:
        return Name.of(tag, workspace.analyser.reading, Splitter({}))

    name = name_of(tag)
    near = process.extract(tag, thesaurus.known, scorer=OSA.distance, score_cutoff=1)
    found = {}
    for other in (
        *relations.sounding(workspace.store, model.id, name.romaji),
        *(n[0] for n in near),
    ):
        ground = name_ground(likeness(name, two := name_of(other))._asdict(), name, two)
        if ground in SAME_NAME and other != tag and not thesaurus.decided(tag, other):
            found[other] = ground
    return found
