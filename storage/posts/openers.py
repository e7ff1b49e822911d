"""The posts that may have opened a conversation, bounded so that years of history stay cheap."""

from collections.abc import Iterable, Iterator

from ..database import IN_JSON_LIST, json_list
from .reader import CHUNK, THREAD_ROOT, Reader

NEWEST = 10_000  # posts in channels, whatever they say
NEWEST_QUESTIONS = 15_000
NEWEST_THREADS = 15_000
MAX_REPLIES_SCANNED = 150_000
MAX_CHARACTERS = 4_000  # of a text; its subject is in the first few hundred outside code

_OPENS = "channel NOTNULL AND thread ISNULL"
_ASKS = " OR ".join(f"instr(text, '{mark}')" for mark in ("?", "？", "すか", "せんか", "ょうか"))


def remembered(reader: Reader, up_to: int) -> set[int]:
    """The ids that a training indexes: the newest, and older ones that ask or have a thread."""
    newest = f"SELECT id FROM visible_posts WHERE +id <= ? AND {_OPENS}"
    roots = reader.column(
        f"""SELECT {THREAD_ROOT} FROM (
            SELECT network, channel, thread, max(ts) AS last FROM (
                SELECT * FROM posts WHERE thread NOTNULL AND +id <= ? ORDER BY ts DESC LIMIT ?
            ) GROUP BY network, channel, thread ORDER BY last DESC LIMIT ?
        ) p""",
        [up_to, MAX_REPLIES_SCANNED, NEWEST_THREADS],
    )
    found = {root for root in roots if isinstance(root, int)}
    if reader.store.scalar("SELECT 1 FROM channels"):  # with none, these would read every post
        for query, limit in ((newest, NEWEST), (f"{newest} AND ({_ASKS})", NEWEST_QUESTIONS)):
            found.update(reader.column(f"{query} ORDER BY ts DESC LIMIT ?", [up_to, limit]))
    return found


def among(reader: Reader, ids: Iterable[int]) -> set[int]:
    """Those of some posts that are in a channel and no reply, and the posts that they reply to."""
    found = reader.column(
        f"SELECT CASE WHEN {_OPENS} THEN id ELSE {THREAD_ROOT} END FROM posts p"
        f" WHERE id {IN_JSON_LIST}",
        [json_list(ids)],
    )
    return {post for post in found if isinstance(post, int)}


def texts(reader: Reader, ids: Iterable[int]) -> Iterator[tuple[int, str, bool]]:
    """(id, the start of its text, whether it has a thread) of each that is visible, by id."""
    ordered = sorted(ids)
    query = f"""SELECT id, substr(text, 1, ?), EXISTS (
            SELECT 1 FROM posts r WHERE r.channel IS o.channel AND +r.network = o.network
            AND r.thread IN (o.source_id, substr(o.source_id, length(o.channel) + 2))
        ) FROM visible_posts o WHERE id {IN_JSON_LIST} ORDER BY id"""
    for start in range(0, len(ordered), CHUNK):
        chunk = json_list(ordered[start : start + CHUNK])
        yield from reader.execute(query, [MAX_CHARACTERS, chunk]).fetchall()
