"""Finds a stored post, hidden ones too, by the link or the id that an operator has for it."""

import re
from dataclasses import dataclass

from ..database import Store
from ..records import SLACK, X

# Links that hold the id, and that people copy with any host and any query.
_SLACK_LINK = re.compile(r"/archives/(\w+)/p(\d+)(\d{6})(?:[?#]|$)")
_X_LINK = re.compile(r"\b(?:x|twitter)\.com/[\w/]+/status(?:es)?/(\d+)")


@dataclass(frozen=True)
class StoredPost:
    network: str
    source_id: str
    handle: str
    ts: float
    text: str


def find(store: Store, link_or_id: str, network: str | None = None) -> list[StoredPost]:
    """Every post that it may mean, on one network or on any."""
    source_id, url = link_or_id, re.split("[?#]", link_or_id)[0].rstrip("/")
    if link := _SLACK_LINK.search(link_or_id):
        network, source_id = network or SLACK, f"{link[1]}/{link[2]}.{link[3]}"
    elif link := _X_LINK.search(link_or_id):
        # An edited post is stored under its first id, and linked by its latest.
        source_id, url = link[1], f"/status/{link[1]}"
    rows = store.execute(
        """SELECT p.network, source_id, handle, ts, text
        FROM posts p JOIN authors a ON a.id = author
        WHERE p.network = coalesce(:network, p.network) AND (
            source_id = :id OR url IN (:typed, :url)
            OR (p.network = :x AND :url GLOB '/status/*' AND substr(url, -length(:url)) = :url)
        ) ORDER BY p.network""",
        {"network": network, "id": source_id, "typed": link_or_id, "url": url, "x": X},
    )
    return [StoredPost(*row) for row in rows]
