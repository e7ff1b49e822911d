"""Posts numbered by time, so that "as of then" is a range of numbers."""

from dataclasses import dataclass

import numpy as np

from ..corpus import HOUR
from ..ml.sparse import Array, matrix, row_indices

SESSION_PAUSE = HOUR  # a tag used after this long a pause is being taken up afresh


@dataclass(frozen=True)
class PostLists:
    """Lists of post numbers, padded to one length. Both arrays are (..., length)."""

    posts: Array
    valid: Array  # False for padding


class History:
    """The posts of each group, such as a tag or an author, in order of time.

    In its methods, `known` is a number of posts, oldest first, and broadcasts against `groups`.
    """

    def __init__(self, groups: Array, posts: Array) -> None:
        self._keys = np.sort(_keys(groups, posts))
        self.groups = (self._keys >> 32).astype(np.int32)
        self.posts = np.append(self._keys.astype(np.int32), np.int32(0))  # and one for padding

    def position(self, groups: Array, known: Array | int) -> Array:
        """Where in `posts` each group's known posts end."""
        return np.searchsorted(self._keys, _keys(groups, known))

    def count(self, groups: Array, known: Array | int) -> Array:
        return self.position(groups, known) - self.position(groups, 0)

    def posts_of(self, group: int) -> Array:
        start, end = self.position(np.array([group, group + 1]), 0)
        return self.posts[start:end]

    def last(self, groups: Array, known: Array, limit: int) -> PostLists:
        """Each group's last known posts, newest first, as (*groups.shape, limit)."""
        places = self.position(groups, known)[..., None] - np.arange(1, limit + 1)
        valid = places >= self.position(groups, 0)[..., None]
        return PostLists(self.posts[np.where(valid, places, -1)], valid)


class Timeline:
    """Who used which tag when. Its arrays are indexed by post number, or else by tag number."""

    def __init__(self, ids: Array, authors: Array, times: Array, uses: Array, tags: int) -> None:
        """The first three are (posts,) in order of arrival; `uses` has those rows above tags."""
        order = np.argsort(times, kind="stable")
        self.number = np.empty(len(order), np.int32)  # of each row, in order of arrival
        self.number[order] = np.arange(len(order))
        self.ids, self.authors, self.times = ids[order], authors[order], times[order]
        self.author_numbers = np.unique(self.authors, return_inverse=True)[1]  # with no gaps
        self.uses = matrix(self.number[uses[0]], uses[1], (len(order), tags))  # (posts, tags)
        self.tag_counts = np.diff(self.uses.indptr)
        tagged = np.flatnonzero(self.tag_counts)
        self.tagged = History(np.zeros(len(tagged)), tagged)  # one group, 0
        self.by_author = History(self.authors[tagged], tagged)
        self.by_tag = History(self.uses.indices, row_indices(self.uses))
        self.first_use = np.full(tags, len(order))
        np.minimum.at(self.first_use, self.by_tag.groups, self.by_tag.posts[:-1])
        paused = np.diff(self.times[self.by_tag.posts[:-1]], prepend=0) > SESSION_PAUSE
        first = np.diff(self.by_tag.groups, prepend=-1) > 0
        self._sessions = np.r_[0, np.cumsum(paused | first)]  # begun before each place in `by_tag`

    def __len__(self) -> int:
        return len(self.ids)

    def before(self, ts: float | Array) -> Array:
        """How many posts are older."""
        return np.searchsorted(self.times, ts)

    def sessions(self, tags: Array, known: Array | int) -> Array:
        """How often each tag was taken up after a pause, however many posts followed."""
        ends, starts = self.by_tag.position(tags, known), self.by_tag.position(tags, 0)
        return self._sessions[ends] - self._sessions[starts]


def _keys(groups: Array, posts: Array | int) -> Array:
    return (groups.astype(np.int64) << 32) + posts
