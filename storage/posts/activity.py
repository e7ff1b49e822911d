"""Counts of people over time, and the other reads behind the digest and the report."""

from collections.abc import Collection, Iterable
from math import ceil

from ..database import IN_JSON_LIST, json_list
from .reader import FOREVER, Reader

_IN_PERIOD = "ts >= ? AND ts < ?"
_USES_IN_PERIOD = f"FROM visible_uses WHERE tag {IN_JSON_LIST} AND {_IN_PERIOD}"
# A link to a channel sends someone there; it does not say that the writer took part.
_USING = f"tag {IN_JSON_LIST} AND origin != 'linked'"


def count_posts(reader: Reader, since: float, until: float, limit: int = -1) -> int:
    """The posts in a period, counted no further than `limit`."""
    query = f"SELECT count(*) FROM (SELECT 1 FROM visible_posts WHERE {_IN_PERIOD} LIMIT ?)"
    return reader.column(query, [since, until, limit])[0]


def count_writers(reader: Reader, since: float, until: float) -> tuple[int, int]:
    """The posts in a period, and the people who wrote them."""
    query = f"SELECT count(*), count(DISTINCT author) FROM visible_posts WHERE {_IN_PERIOD}"
    return reader.execute(query, [since, until]).fetchone()


def count_people(reader: Reader, tags: Collection[str], since: float, until: float) -> int:
    """The people who used any of the tags in a period."""
    query = f"SELECT count(DISTINCT author) FROM visible_uses WHERE {_USING} AND {_IN_PERIOD}"
    return reader.column(query, [json_list(tags), since, until])[0]


def count_uses(
    reader: Reader, tags: Collection[str], since: float, until: float
) -> tuple[int, int]:
    """The posts that use or link any of the tags in a period, and the people who wrote them."""
    query = f"SELECT count(DISTINCT post), count(DISTINCT author) {_USES_IN_PERIOD}"
    return reader.execute(query, [json_list(tags), since, until]).fetchone()


def newest_using(
    reader: Reader, tags: Collection[str], since: float, until: float, limit: int
) -> list[int]:
    """The ids of the newest posts that use or link any of the tags in a period."""
    query = f"SELECT DISTINCT post, ts {_USES_IN_PERIOD} ORDER BY ts DESC LIMIT ?"
    return reader.column(query, [json_list(tags), since, until, limit])


def last_used(reader: Reader, tags: Iterable[str], until: float) -> float | None:
    """When any of the tags was last used or linked before a time."""
    query = "SELECT ts FROM visible_uses WHERE tag = ? AND ts < ? ORDER BY ts DESC LIMIT 1"
    return max((ts for tag in tags for ts in reader.column(query, [tag, until])), default=None)


def first_users(
    reader: Reader, tags: Collection[str], until: float = FOREVER, limit: int = 1
) -> int:
    """The people who used any of the tags before a time, counted no further than `limit`."""
    query = f"SELECT DISTINCT author FROM visible_uses WHERE {_USING} AND ts < ? LIMIT ?"
    return len(reader.column(query, [json_list(tags), until, limit]))


def oldest_time(reader: Reader) -> float | None:
    return next(iter(reader.column("SELECT ts FROM visible_posts ORDER BY ts LIMIT 1")), None)


def sample(reader: Reader, since: float, until: float, limit: int) -> list[int]:
    """The ids of a period's posts, or of about `limit` of them, spread evenly and repeatably."""
    stored = reader.store.scalar(f"SELECT count(*) FROM posts WHERE {_IN_PERIOD}", [since, until])
    step = max(ceil(stored / limit), 1)
    # Ids follow the order of import, which may have a rhythm; a prime modulus breaks it up.
    # The inner query reads only the index.
    chosen = f"SELECT id FROM posts WHERE {_IN_PERIOD} AND id * 7919 % 1000003 % ? = 0"
    query = f"SELECT id FROM visible_posts WHERE id IN ({chosen})"
    return reader.column(query, [since, until, step])


def tag_uses(reader: Reader, posts: Iterable[int]) -> list[tuple[str, int, int]]:
    """A row of (tag, post, author) for each tag that the posts use."""
    query = f"SELECT tag, post, author FROM visible_uses WHERE post {IN_JSON_LIST}"
    return reader.execute(f"{query} AND origin != 'linked'", [json_list(posts)]).fetchall()


def member_names(reader: Reader) -> list[str]:
    """The names of everyone known from Slack, opted out or not: they are words to avoid."""
    query = "SELECT name FROM authors WHERE network = 'slack' AND name NOTNULL"
    return reader.column(query)


def account_names(reader: Reader, authors: Iterable[int]) -> list[str]:
    """The handles and display names of some authors."""
    query = f"SELECT handle, name FROM authors WHERE id {IN_JSON_LIST}"
    return [name for row in reader.execute(query, [json_list(authors)]) for name in row if name]
