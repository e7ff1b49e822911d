"""Which history to read, and when: all of it on joining, and later what events may have missed."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import inf

from slack_sdk.errors import SlackApiError

from ...core.corpus import DAY, WEEK
from ...storage.server import sync_state
from ...storage.server.sync_state import Followed
from ..privacy import retention_cutoff
from ..services import retraining
from ..slack.client import error_code
from ..slack.directory import PublicChannel
from .channel_history import ChannelHistory
from .scheduler import for_each

# A quick sync is frequent and shallow: delivery is best effort, and a connection can look healthy
# and deliver nothing.
QUICK_SYNC_SECONDS = 15 * 60
QUICK_SYNC_DEPTH = DAY
# A review goes deeper. There is one each day, and after every gap in the connection.
REVIEW_DEPTH = 30 * DAY
# Finding an edited reply takes a call for each thread, so a review with no gap looks less far.
DAILY_REREAD_DEPTH = WEEK
# A rescan goes through all older history, a page at a time. One begins after each start, and
# again this long after the last has ended.
RESCAN_INTERVAL = WEEK


class HistorySync:
    def __init__(self, history: ChannelHistory) -> None:
        self.history, self.workspace = history, history.workspace
        self.connected_at = self._started = time.time()
        self._archived: set[str] | None = None  # None until the channels have been listed

    def reconnected(self) -> None:
        self.connected_at = time.time()

    def follow(self, channels: Iterable[PublicChannel]) -> None:
        """Follow the bot's channels, and go on with an archived one while it can be read."""
        store, listed = self.workspace.store, list(channels)
        archived = {c.id for c in listed if c.archived}
        archived &= {row.channel for row in sync_state.followed(store)}
        joined = {c.id for c in listed if c.joined and not c.archived}
        since = self._started if self._archived is None else time.time()
        sync_state.follow_only(store, joined | archived, since)
        self._archived = archived

    def is_caught_up(self) -> bool:
        """Whether every channel has been reviewed since the last gap in the connection."""
        return self._archived is not None and all(
            row.reviewed_at >= self.connected_at for row in self._followed()
        )

    def catch_up(self) -> None:
        self._for_each(sorted(self._followed(), key=lambda row: row.glanced_at), self._catch_up)

    def refresh(self, since: float, fresh_after: float) -> None:
        """Read a period again with its threads, for the reactions, of which no event tells.

        A channel that was reviewed after `fresh_after` is up to date already.
        """
        since = max(since, retention_cutoff(self.workspace.settings))
        stale = [row for row in self._followed() if row.reviewed_at < fresh_after]
        self._for_each(stale, lambda row: self._read(row.channel, since, reread=since))

    def backfill(self) -> None:
        if unread := [row for row in self._followed() if row.backfill_before]:
            self._for_each(unread, self._backfill)
            retraining.request(self.workspace)

    def rescan(self) -> None:
        """Read one more page of old history, in the channel that has waited longest."""
        outdated = max(self._started, time.time() - RESCAN_INTERVAL)
        due = [
            row
            for row in self._followed()
            if not row.backfill_before and (row.rescan_before or row.rescanned_at < outdated)
        ]
        self._for_each(sorted(due, key=lambda row: row.rescanned_at)[:1], self._rescan)

    def _followed(self) -> list[Followed]:
        """Empty before the first list, since the bot may have lost some while it was down."""
        return [] if self._archived is None else sync_state.followed(self.workspace.store)

    def _is_archived(self, row: Followed) -> bool:
        return row.channel in (self._archived or ())

    def _for_each(self, rows: list[Followed], read: Callable[[Followed], None]) -> None:
        def read_or_unfollow(row: Followed) -> None:
            try:
                read(row)
            except SlackApiError as error:  # archiving a channel may remove the bot from it
                if not (self._is_archived(row) and error_code(error) == "not_in_channel"):
                    raise
                sync_state.unfollow(self.workspace.store, row.channel)

        for_each(rows, read_or_unfollow)

    def _catch_up(self, row: Followed) -> None:
        now = time.time()
        review = row.reviewed_at < max(self.connected_at, now - DAY)
        if review:
            since = row.reviewed_at - REVIEW_DEPTH
            after_gap = row.reviewed_at < self.connected_at
            reread = since if after_gap else row.reviewed_at - DAILY_REREAD_DEPTH
        elif now - row.glanced_at >= QUICK_SYNC_SECONDS and not self._is_archived(row):
            since, reread = row.glanced_at - QUICK_SYNC_DEPTH, inf
        else:
            return
        self._read(row.channel, max(since, retention_cutoff(self.workspace.settings)), reread)
        sync_state.note_check(self.workspace.store, row.channel, now, reviewed=review)

    def _read(self, channel: str, since: float, reread: float) -> None:
        with _raising_afterwards() as failures:
            for _ in self.history.sweep(channel, since, reread=reread, failures=failures):
                pass

    def _backfill(self, row: Followed) -> None:
        store, since = self.workspace.store, retention_cutoff(self.workspace.settings)
        with _raising_afterwards() as failures:
            pages = self.history.sweep(row.channel, since, row.backfill_before, failures=failures)
            for reached in pages:
                if not failures:  # else the next attempt starts at the thread that failed
                    sync_state.note_backfill(
                        store, row.channel, reached if reached > since else None
                    )

    def _rescan(self, row: Followed) -> None:
        store, since = self.workspace.store, retention_cutoff(self.workspace.settings)
        before = row.rescan_before or time.time() - REVIEW_DEPTH
        sync_state.note_rescan(store, row.channel, before, time.time())  # a failure loses its turn
        with _raising_afterwards() as failures:
            reached = since
            if before > since:
                pages = self.history.sweep(row.channel, since, before, reread=0, failures=failures)
                reached = next((ts for ts in pages if ts < before), since)
            rest = reached if reached > since else None
            sync_state.note_rescan(store, row.channel, rest, time.time())


@contextmanager
def _raising_afterwards() -> Iterator[list[Exception]]:
    """Gives a list for failures, and raises the first once the block is done."""
    failures: list[Exception] = []
    yield failures
    if failures:
        raise failures[0]
