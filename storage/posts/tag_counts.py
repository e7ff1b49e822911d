"""How widely each tag was used in a set of posts."""

from collections import Counter
from collections.abc import Iterable

from ..database import IN_JSON_LIST, json_list
from .reader import Reader


def people_by_tag(reader: Reader, posts: Iterable[int]) -> Counter[str]:
    """How many of these posts' authors used or linked each tag in them."""
    query = f"""SELECT tag, count(DISTINCT author) FROM visible_uses WHERE post {IN_JSON_LIST}
        GROUP BY +tag ORDER BY +tag"""
    return Counter(dict(reader.execute(query, [json_list(posts)])))
