"""Social formats name the post that a reply answers. The store names the first of its thread."""

from collections.abc import Iterable

from ..database import Store


def point_at_roots(store: Store, network: str, replies: Iterable[int]) -> None:
    """Give these replies, and the replies to them, the earliest known post above as `thread`.

    It is path compression, so one step for each reply is enough in any order of arrival.
    """
    for reply in replies:
        source_id, channel, root = store.execute(
            """SELECT p.source_id, p.channel, coalesce(above.thread, p.thread) FROM posts p
            LEFT JOIN posts above ON above.network = p.network AND above.source_id = p.thread
            WHERE p.id = ?""",
            [reply],
        ).fetchone()
        store.execute("UPDATE posts SET thread = ? WHERE id = ?", [root, reply])
        store.execute(
            "UPDATE posts INDEXED BY posts_thread SET thread = ?"
            " WHERE channel IS ? AND thread = ? AND network = ?",
            [root, channel, source_id, network],
        )
