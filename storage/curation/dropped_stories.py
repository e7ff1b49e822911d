"""Stories that a curator took out of the digest, each known by some of its posts."""

from collections.abc import Iterable

from ..database import IN_JSON_LIST, Store, json_list


def posts(store: Store) -> set[int]:
    """The ids of the posts whose conversations no digest tells."""
    return {post for (post,) in store.execute("SELECT post FROM dropped_stories")}


def add(store: Store, ids: Iterable[int]) -> None:
    store.execute(
        f"INSERT OR IGNORE INTO dropped_stories SELECT id FROM posts WHERE id {IN_JSON_LIST}",
        [json_list(ids)],
    )


def remove(store: Store, ids: Iterable[int]) -> None:
    store.execute(f"DELETE FROM dropped_stories WHERE post {IN_JSON_LIST}", [json_list(ids)])
