"""Which tags each lasting cluster has held, week by week. It keeps no word of any post."""

import json
from collections.abc import Sequence
from datetime import date
from itertools import count

from ...core.clusters.tracking import match_cluster_ids
from ..database import Store


def latest(store: Store) -> dict[int, list[str]]:
    """The tags that each cluster had when it was last seen."""
    rows = store.execute("SELECT cluster, tags, max(week) FROM cluster_history GROUP BY cluster")
    return {cluster: json.loads(tags) for cluster, tags, _ in rows}


def changes(store: Store, cluster: int) -> list[tuple[date, list[str]]]:
    """The weeks in which a cluster's tags changed, oldest first, with its tags from then on."""
    rows = store.execute(
        "SELECT week, tags FROM cluster_history WHERE cluster = ? ORDER BY week", (cluster,)
    )
    return [(date.fromisoformat(week), json.loads(tags)) for week, tags in rows]


def record(store: Store, week: date, clusters: Sequence[Sequence[str]]) -> None:
    """Note this week's clusters, under the numbers that they had or under new ones."""
    known = latest(store)
    # An archive's "now" moves back when its newest posts are deleted. History never does.
    monday = max(week.isoformat(), store.scalar("SELECT max(week) FROM cluster_history") or "")
    unused = count(max(known, default=0) + 1)
    rows = [
        (identity or next(unused), monday, json.dumps(tags, ensure_ascii=False))
        for identity, tags in zip(match_cluster_ids(clusters, known), clusters, strict=True)
        if identity is None or _differ(tags, known[identity])
    ]
    store.executemany("INSERT OR REPLACE INTO cluster_history VALUES (?, ?, ?)", rows)


def follow_rename(store: Store, old: str, new: str) -> None:
    store.execute(
        "UPDATE cluster_history SET tags = replace(tags, json_quote(:old), json_quote(:new))"
        " WHERE instr(tags, json_quote(:old))",
        {"old": old, "new": new},
    )


def forget_unused_tags(store: Store) -> None:
    """Drop the tags whose last post was deleted or erased. A cluster's number is never reused."""
    used = "EXISTS (SELECT 1 FROM uses WHERE tag = value)"
    with store.transaction():
        store.execute(
            f"""UPDATE cluster_history
            SET tags = (SELECT json_group_array(value) FROM json_each(tags) WHERE {used})
            WHERE EXISTS (SELECT 1 FROM json_each(tags) WHERE NOT {used})"""
        )


def _differ(tags: Sequence[str], earlier: Sequence[str]) -> bool:
    return set(tags) != set(earlier) or tags[0] != earlier[0]
