"""What the posts say about tags that are not followed yet."""

from collections.abc import Collection
from dataclasses import dataclass

from ..database import IN_JSON_LIST, Store, json_list
from ..posts.reader import Reader
from ..records import SLACK

MAX_POSTS = 2000  # a tag's newest in a period; enough to tell what goes with it


@dataclass(frozen=True)
class Cooccurrence:
    people: int
    share: float  # of the posts


def is_slack_only(store: Store, tag: str) -> bool:
    """Whether the tag is used in Slack and nowhere else."""
    query = """SELECT EXISTS (SELECT 1 FROM uses WHERE tag = :tag) AND NOT EXISTS (
        SELECT 1 FROM uses JOIN posts p ON p.id = post WHERE tag = :tag AND network != :slack)"""
    return bool(store.scalar(query, {"tag": tag, "slack": SLACK}))


def cooccurring(
    reader: Reader, tags: Collection[str], since: float, until: float
) -> dict[str, Cooccurrence]:
    """Every tag of the collected posts that had one of these in a period, by its key."""
    posts = reader.column(
        f"""SELECT DISTINCT post, ts FROM visible_uses u WHERE tag {IN_JSON_LIST} AND ts >= ?
        AND ts < ? AND EXISTS (SELECT 1 FROM follow_copies c WHERE c.post = u.post)
        ORDER BY ts DESC LIMIT ?""",
        [json_list(tags), since, until, MAX_POSTS],
    )
    rows = reader.execute(
        "SELECT tag, count(DISTINCT author), count(DISTINCT post) FROM visible_uses"
        f" WHERE post {IN_JSON_LIST} GROUP BY tag",
        [json_list(posts)],
    )
    return {tag: Cooccurrence(people, count / len(posts)) for tag, people, count in rows}
