"""How far a method agrees with labelled pairs."""

from collections.abc import Sequence
from statistics import mean

from ..relations.types import Relation


def scores(said: Sequence[Relation], labels: Sequence[Relation]) -> dict[str, float]:
    """F1 for each relation that has a labelled pair, and their mean."""
    from sklearn.metrics import f1_score

    each = {
        str(relation): float(f1_score(labels, said, labels=[relation], average="macro"))
        for relation in Relation
        if relation in labels
    }
    return {"macro F1": mean(each.values()), **each, "pairs": len(labels)}
