"""A model's relations and clusters, in tables that an operator can query."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from ...core.clusters.thesaurus import Thesaurus
from ...core.relations.types import ClusterAssignment, PairFacts, ReasonKind, RelatedPair, Relation
from ..curation import decisions
from ..database import Store
from .snapshots import ROWS_PER_TRANSACTION

_COLUMNS = (*RelatedPair._fields, *PairFacts._fields)


def save(
    store: Store,
    model: int,
    members: Sequence[ClusterAssignment],
    links: Sequence[tuple[RelatedPair, PairFacts]],
) -> None:
    _insert(store, "clusters", ClusterAssignment._fields, [(model, *each) for each in members])
    _insert(store, "relations", _COLUMNS, [(model, *link, *facts) for link, facts in links])


def thesaurus(store: Store, model: int | None) -> Thesaurus:
    """Before the first training there is no model, and the decisions stand alone."""
    query = "SELECT cluster, tag, uses FROM clusters WHERE model = ? ORDER BY cluster"
    members = store.execute(query, [model]).fetchall()
    return Thesaurus(
        links=(link for link, _ in _select(store, "firm AND relation != 'relevant'", model=model)),
        clusters=[[row[1] for row in rows] for _, rows in groupby(members, lambda row: row[0])],
        decisions=decisions.active(store),
        uses={tag: uses for _, tag, uses in members},
    )


def of_tag(store: Store, model: int, tag: str) -> dict[str, tuple[RelatedPair, PairFacts]]:
    """A tag's links, by the other tag."""
    found = [
        pair
        for end in ("tag", "other")
        for pair in _select(store, f"{end} = :tag", model=model, tag=tag)
    ]
    return {link.other if link.tag == tag else link.tag: (link, facts) for link, facts in found}


def doubtful(store: Store, model: int, limit: int) -> list[RelatedPair]:
    """The synonyms and rivals nearest to an even chance, those of much used tags first.

    A rivalry that only the classifier guesses at is seldom right, and waits behind the rest.
    """
    condition = """relation != 'relevant' ORDER BY confidence * (1 - confidence) * (
        CASE WHEN relation = 'conflict' AND NOT firm AND NOT contrasted THEN 0.25 ELSE 1 END
    ) * (
        SELECT uses / (uses + 20.0) FROM clusters c WHERE c.model = :model AND c.tag = other
    ) DESC LIMIT :limit"""
    return [link for link, _ in _select(store, condition, model=model, limit=limit)]


def sounding(store: Store, model: int, sound: str) -> list[str]:
    query = "SELECT tag FROM clusters WHERE model = ? AND sound = ?"
    return [tag for (tag,) in store.execute(query, [model, sound])]


def _insert(
    store: Store, table: str, columns: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> None:
    """Each row is the model's id, and then `columns`."""
    target = f"{table} (model, {', '.join(columns)})"
    for start in range(0, len(rows), ROWS_PER_TRANSACTION):
        store.insert_rows(target, rows[start : start + ROWS_PER_TRANSACTION])
        store.yield_to_writers()


def _select(
    store: Store, condition: str, **values: object
) -> Iterable[tuple[RelatedPair, PairFacts]]:
    query = f"SELECT {', '.join(_COLUMNS)} FROM relations WHERE model = :model AND {condition}"
    for tag, other, relation, confidence, firm, relevance, *rest in store.execute(query, values):
        facts = PairFacts(*rest)
        name, known = (kind and ReasonKind(kind) for kind in (facts.name, facts.known))
        yield (
            RelatedPair(tag, other, Relation(relation), confidence, bool(firm), relevance),
            facts._replace(name=name, known=known),
        )
