"""Which posts a training reads. The sample is bounded, so years of history do not slow it."""

from collections import Counter

from ..database import IN_JSON_LIST, Store, json_list
from .reader import FOREVER, Reader

NEWEST_TAGGED = 60_000
NEWEST_OF_ANY_KIND = 10_000  # shows what ordinary talk looks like, and what people write about
MIN_PER_TAG = 30  # busy tags must not crowd the others out of the sample
MAX_ADDED_FOR_TAGS = 90_000
MAX_CHARACTERS = 20_000_000  # for `Reader.posts`, so that long posts do not fill the memory
MONOLOGUE_SHARE = 0.95
MONOLOGUE_POSTS = range(30, 501)  # too few prove nothing; the newest 500 say enough


def training_posts(reader: Reader, until: float = FOREVER) -> set[int]:
    """The newest posts before `until`, then a few more of each tag, last used first."""
    chosen = set(newest_tagged(reader, NEWEST_TAGGED, until))
    if len(chosen) == NEWEST_TAGGED:
        query = f"SELECT tag FROM uses WHERE post {IN_JSON_LIST}"
        covered = Counter(reader.column(query, [json_list(chosen)]))
        last_used = reader.tags()
        for tag in sorted(last_used, key=lambda tag: -last_used[tag]):
            if len(chosen) >= NEWEST_TAGGED + MAX_ADDED_FOR_TAGS:
                break
            if covered[tag] < MIN_PER_TAG:
                chosen.update(reader.tagged(tag, until=until, limit=MIN_PER_TAG))
    return chosen.union(reader.between(until=until, limit=NEWEST_OF_ANY_KIND))


def newest_tagged(
    reader: Reader, limit: int, until: float = FOREVER, since: float = -FOREVER
) -> list[int]:
    return reader.column(
        "SELECT id FROM visible_posts p WHERE ts >= ? AND ts < ?"
        " AND EXISTS (SELECT 1 FROM visible_uses WHERE post = p.id) ORDER BY ts DESC LIMIT ?",
        [since, until, limit],
    )


def arrived(reader: Reader, after: int, up_to: int, limit: int) -> list[int]:
    """The ids in a range that are visible, the last stored first."""
    query = "SELECT id FROM visible_posts WHERE id > ? AND id <= ? ORDER BY id DESC LIMIT ?"
    return reader.column(query, [after, up_to, limit])


def edited(reader: Reader, after: float, up_to: float, limit: int) -> list[int]:
    """The ids of the visible posts whose last edit falls in a period."""
    query = (
        "SELECT id FROM visible_posts WHERE version > 0 AND version > ? AND version <= ? LIMIT ?"
    )
    return reader.column(query, [after, up_to, limit])


def mark_monologues(store: Store) -> None:
    """Note the channels where one person writes nearly everything: a diary is not a topic."""
    verdicts = []
    for channel, was in store.execute("SELECT id, monologue FROM channels").fetchall():
        posts, by_top_author = store.execute(
            "SELECT total(n), max(n) FROM (SELECT count(*) AS n FROM"
            " (SELECT author FROM posts WHERE channel = ? ORDER BY ts DESC LIMIT ?)"
            " GROUP BY author)",
            [channel, MONOLOGUE_POSTS[-1]],
        ).fetchone()
        verdict = int(posts) in MONOLOGUE_POSTS and by_top_author >= MONOLOGUE_SHARE * posts
        if verdict != was:
            verdicts.append((verdict, channel))
    store.executemany("UPDATE channels SET monologue = ? WHERE id = ?", verdicts)
