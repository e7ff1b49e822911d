"""The list of imports, and undoing one."""

from dataclasses import dataclass

from ..database import IN_JSON_LIST, Store, json_list

POSTS_PER_TRANSACTION = 1_000  # deleting is slower than storing, since the text is overwritten


@dataclass(frozen=True)
class Import:
    id: int
    path: str
    at: float
    finished: bool
    posts: int  # how many of its posts are still stored


def begin(store: Store, path: str, at: float) -> int:
    """Add an unfinished import to the list, and return its id."""
    printable = path.encode(errors="replace").decode()  # a file's name may be any bytes
    return store.insert("INSERT INTO imports (path, at) VALUES (?, ?)", (printable, at))


def finish(store: Store, id: int) -> None:
    store.execute("UPDATE imports SET finished = 1 WHERE id = ?", (id,))


def history(store: Store) -> list[Import]:
    """Every import, oldest first."""
    rows = store.execute(
        "SELECT id, path, at, finished, (SELECT count(*) FROM imported WHERE import = imports.id)"
        " FROM imports ORDER BY id"
    )
    return [Import(id, path, at, bool(finished), posts) for id, path, at, finished, posts in rows]


def exists(store: Store, id: int) -> bool:
    return 0 < id < 2**63 and bool(store.scalar("SELECT 1 FROM imports WHERE id = ?", (id,)))


def holds_alone(store: Store, id: int) -> bool:
    """Whether any post was brought by this import and no other."""
    query = """SELECT 1 FROM imported own WHERE import = :id AND NOT EXISTS (
        SELECT 1 FROM imported WHERE post = own.post AND import != :id) LIMIT 1"""
    return bool(store.scalar(query, {"id": id}))


def undo(store: Store, id: int) -> tuple[int, int]:
    """Remove an import. Returns `(posts deleted, posts kept because another import has them)`.

    The posts get no deletion markers, so the file can be imported again.
    """
    removed = kept = 0
    while True:
        with store.transaction():
            query = "SELECT post FROM imported WHERE import = ? LIMIT ?"
            posts = [post for (post,) in store.execute(query, (id, POSTS_PER_TRANSACTION))]
            if not posts:
                store.execute("DELETE FROM imports WHERE id = ?", (id,))
                return removed, kept
            store.execute(
                f"DELETE FROM imported WHERE import = ? AND post {IN_JSON_LIST}",
                (id, json_list(posts)),
            )
            gone = store.execute(
                f"DELETE FROM posts WHERE id {IN_JSON_LIST}"
                " AND NOT EXISTS (SELECT 1 FROM imported WHERE post = posts.id)",
                (json_list(posts),),
            ).rowcount
        removed += gone
        kept += len(posts) - gone
