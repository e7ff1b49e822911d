"""The tags and channels in which people post."""

from collections.abc import Collection
from typing import NamedTuple

from ..database import IN_JSON_LIST, Store, json_list
from .reader import Reader


class PlaceCount(NamedTuple):
    tag: str
    posts: int
    channel: str | None  # its id, if the posts were written in a channel of this name
    channel_name: str | None


def live_channels(store: Store) -> set[str]:
    """The tag keys of the channels that people can post in."""
    query = "SELECT tag FROM channels WHERE visible AND NOT archived"
    return {tag for (tag,) in store.execute(query)}


def of_posts(reader: Reader, ids: Collection[int]) -> list[PlaceCount]:
    """The one with most of the posts first. Catch-all channels are places too."""
    rows = reader.execute(
        f"""SELECT tag, count(DISTINCT post) AS posts, max(channel), max(name) FROM (
            SELECT tag, post, NULL AS channel, NULL AS name FROM visible_uses
            WHERE post {IN_JSON_LIST} AND origin = 'typed'
            UNION ALL
            SELECT c.tag, p.id, c.id, c.name FROM visible_posts p
            JOIN channels c ON c.id = p.channel WHERE p.id {IN_JSON_LIST}
        ) GROUP BY tag ORDER BY posts DESC, tag""",
        [json_list(ids)] * 2,
    )
    return list(map(PlaceCount._make, rows))
