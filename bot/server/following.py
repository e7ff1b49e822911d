"""Which history to read, and when: all of it on joining, and later what events may have missed."""

import time
from math import inf

from ...core.corpus import DAY, WEEK
from ...storage import following
from ...storage.following import Followed
from .. import retraining
from ..privacy import keep_since
from .history import History
from .scheduler import for_each

# Slack's delivery is best effort, and a connection can look healthy and deliver nothing.
GLANCE_SECONDS = 15 * 60
GLANCE_DEPTH = DAY
# A review goes deeper. There is one each day, and after every gap in the connection.
REVIEW_DEPTH = 30 * DAY
REREAD_DEPTH = WEEK


class Follower:
    def __init__(self, history: History) -> None:
        self.history, self.workspace = history, history.workspace
        self.connected_at = time.time()

    def reconnected(self) -> None:
        self.connected_at = time.time()

    def is_caught_up(self) -> bool:
        """Whether every channel has been reviewed since the last gap in the connection."""
        rows = following.followed(self.workspace.store)
        return all(row.reviewed_at >= self.connected_at for row in rows)

    def catch_up(self) -> None:
        rows = following.followed(self.workspace.store)
        for_each(sorted(rows, key=lambda row: row.glanced_at), self._catch_up)

    def backfill(self) -> None:
        rows = following.followed(self.workspace.store)
        if unread := [row for row in rows if row.backfill_before]:
            for_each(unread, self._backfill)
            retraining.request(self.workspace)

    def _catch_up(self, row: Followed) -> None:
        now = time.time()
        review = row.reviewed_at < max(self.connected_at, now - DAY)
        if review:
            since, reread = row.reviewed_at - REVIEW_DEPTH, row.reviewed_at - REREAD_DEPTH
        elif now - row.glanced_at >= GLANCE_SECONDS:
            since, reread = row.glanced_at - GLANCE_DEPTH, inf
        else:
            return
        since = max(since, keep_since(self.workspace.settings))
        for _ in self.history.sweep(row.channel, since, reread=reread):
            pass
        following.note_check(self.workspace.store, row.channel, now, reviewed=review)

    def _backfill(self, row: Followed) -> None:
        store, since = self.workspace.store, keep_since(self.workspace.settings)
        for reached in self.history.sweep(row.channel, since, row.backfill_before):
            following.note_backfill(store, row.channel, reached if reached > since else None)
