"""How some posts were received, read without their texts."""

from collections.abc import Iterable

from ..database import IN_JSON_LIST, json_list
from .reader import Reader


def reactions(reader: Reader, ids: Iterable[int]) -> dict[int, int]:
    """The number of reactions to each visible post that has any, the most first."""
    query = f"SELECT id, reactions FROM visible_posts WHERE id {IN_JSON_LIST} AND +reactions > 0"
    return dict(reader.execute(f"{query} ORDER BY reactions DESC, id", [json_list(ids)]))


def with_links(reader: Reader, ids: Iterable[int], limit: int) -> list[int]:
    """The ids of those that hold a web address, the best received first."""
    return reader.column(
        f"SELECT id FROM visible_posts WHERE id {IN_JSON_LIST} AND instr(text, '://')"
        " ORDER BY reactions DESC, id LIMIT ?",
        [json_list(ids), limit],
    )
