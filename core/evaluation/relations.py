"""How far a method agrees with labelled pairs."""

from collections.abc import Sequence
from statistics import mean

from ..relations.links import Relation


def scores(said: Sequence[Relation], labels: Sequence[Relation]) -> dict[str, float]:
    """F1 for each relation that has a labelled pair, and their mean."""
    pairs = list(zip(said, labels, strict=True))
    each = {
        str(relation): 2
        * pairs.count((relation, relation))
        / (said.count(relation) + labels.count(relation))
        for relation in Relation
        if relation in labels
    }
    return {"macro F1": mean(each.values()), **each, "pairs": len(pairs)}
