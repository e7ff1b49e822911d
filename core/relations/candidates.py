"""Which pairs of tags are worth judging: a few dozen for each tag, not all of them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np

from ..ml.sparse import Array, Matrix, row_indices, top_k_per_row, with_values
from ..ml.vectors import blocks
from .camps_and_alternatives import SAME_CAMP
from .features import HALF_KNOWN
from .name_forms import NameForms
from .profiles import Profiles

NEAREST = 6  # in each view
NEAREST_OPPOSED = 30
MAX_TAGS_PER_KEY = 12  # the most used tags of one key, such as the many #ny21, #ny22, ...
MIN_CAMP_AUTHORS = 3


def candidates(profiles: Profiles) -> tuple[Array, Array]:
    """Two (pairs,) arrays of rows of `profiles`: each pair once, the more used tag first."""
    size = len(profiles.tags)
    views = (profiles.subject, profiles.text, profiles.co_occurrence, profiles.name_parts)
    found = [
        *(pairs for view in views for pairs in _nearest(_cosines(view), size, NEAREST)),
        *(_strongest(table, profiles.uses) for table in (profiles.together, profiles.naming)),
        *_opposed(profiles),
        _same_name_pairs(profiles.names),
    ]
    one, two = np.concatenate(found, axis=1).astype(np.int64)
    codes = np.unique((np.minimum(one, two) * size + np.maximum(one, two))[one != two])
    return codes // size, codes % size


def _cosines(rows: Matrix | Array) -> Callable[[slice], Array]:
    if isinstance(rows, np.ndarray):
        return lambda block: rows[block] @ rows.T
    columns = rows.T.tocsr()
    return lambda block: (rows[block] @ columns).toarray()


def _nearest(scores: Callable[[slice], Array], size: int, limit: int) -> Iterator[Array]:
    kept = min(limit + 1, size)  # a tag is nearest to itself
    for block in blocks(size):
        table = scores(block)
        best = np.argpartition(-table, kept - 1, axis=1)[:, :kept]
        rows, places = np.nonzero(np.take_along_axis(table, best, axis=1) > 0)
        yield np.array([rows + block.start, best[rows, places]])


def _strongest(table: Matrix, uses: Array) -> Array:
    """The largest counts of each row, both as they are and relative to the other tag's size."""
    relative = with_values(table, table.data / np.sqrt(uses[table.indices]))
    best = top_k_per_row(table, NEAREST) + top_k_per_row(relative, NEAREST)
    return np.array([row_indices(best), best.indices])


def _opposed(profiles: Profiles) -> Iterator[Array]:
    """The other camp's tags on a subject, which a tag's own camp crowds out of every view."""
    tags = np.flatnonzero((profiles.people >= MIN_CAMP_AUTHORS) & (profiles.uses >= HALF_KNOWN))
    named, subject, camp = (
        _cosines(view[tags])
        for view in (profiles.things_named, profiles.subject, profiles.audience_embedding)
    )
    weight = np.log(profiles.uses[tags]).astype(np.float32)

    def opposition(block: slice) -> Array:
        shared = np.sqrt((named(block) * subject(block)).clip(0))
        return shared * (SAME_CAMP - camp(block)).clip(0, 1) * weight

    return (tags[pairs] for pairs in _nearest(opposition, len(tags), NEAREST_OPPOSED))


def _same_name_pairs(names: Sequence[NameForms]) -> Array:
    holders = defaultdict(list)
    for number, name in enumerate(names):
        for key in name.keys:
            holders[key].append(number)
    pairs = [pair for tags in holders.values() for pair in combinations(tags[:MAX_TAGS_PER_KEY], 2)]
    return np.array(pairs, np.int64).reshape(-1, 2).T
