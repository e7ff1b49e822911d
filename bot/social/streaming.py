"""One pass over Bluesky: the stream from the saved cursor, and then what only the API can tell."""

import logging
import math
import random
import threading
import time
from contextlib import suppress
from dataclasses import replace

from websockets.exceptions import ConnectionClosed, ConnectionClosedOK
from websockets.frames import CloseCode
from websockets.sync.client import ClientConnection

from ...core.corpus import DAY, HOUR
from ...storage.follow import copies, cursors, sources
from ...storage.follow.cursors import Cursor
from ...storage.records import Skip
from . import jetstream
from .bluesky import AccountChange, BlueskyClient
from .entries import Feed, FeedEntry
from .errors import SourceError, Stopped, too_large
from .intake import Intake
from .jetstream import Changes, Commit
from .plan import plan_for
from .recheck import recheck

log = logging.getLogger(__name__)

BACKFILL_SECONDS = HOUR  # before a tag was followed; the whole network is read to find it
KEPT_SECONDS = DAY  # by Jetstream: the default of its `event-ttl`
REWIND_SECONDS = 5  # as Jetstream advises, since its instances differ a little
RECONNECT_SECONDS = 0.2
BATCH_SECONDS = 1.0  # of reading, before what was found is stored
# In the server a replay shares the interpreter with Slack's answers, so it is paced.
MAX_EVENTS_PER_SECOND = 4000
PACE_EVERY_EVENTS = 10
IDLE_SECONDS = 2.0  # a silence that ends a replay; the live stream never has one
FIRST_EVENT_SECONDS = 8  # the same, while Jetstream may still be finding the cursor
SILENT_SECONDS = 120  # a silence that means a dead connection
API_SECONDS = 2  # of API calls between batches, while the stream waits
API_EVERY_SECONDS = 10
MAX_PASS_SECONDS = HOUR  # then the authors are read from the store again
AUTHOR_BACKFILL = 50  # posts


class Stream:
    """Reads up to the present. Given `caught_up`, sets it and reads on until the tags change."""

    def __init__(
        self,
        intake: Intake,
        client: BlueskyClient,
        stopping: threading.Event,
        caught_up: threading.Event | None,
    ) -> None:
        self.intake, self.client, self.stopping = intake, client, stopping
        self.store, self.source = intake.store, intake.source
        self._is_serving, self._caught_up = caught_up is not None, caught_up or threading.Event()
        self._filter = jetstream.Filter(intake.plan.feeds.keys(), intake.authors)
        self._started = self._heard_at = time.time()
        saved = cursors.load(self.store, self.source)
        author_feeds = {Feed(did, is_author=True).key: did for did in intake.authors}
        self._authors_read = {did for key, did in author_feeds.items() if key in saved}
        self._cursors = {
            feed.key: saved.get(feed.key, Cursor()).time_us
            or int((intake.plan.since.get(tag, self._started) - BACKFILL_SECONDS) * 1e6)
            for tag, feed in intake.plan.feeds.items()
        }
        cursors.keep_only(self.store, self.source, [*self._cursors, *author_feeds])

    def run(self) -> None:
        if self._position < (self._started - KEPT_SECONDS) * 1e6:
            log.warning("Bluesky keeps about a day of posts. Any before that are missed.")
        while not self._read_connection():
            if self.stopping.wait(RECONNECT_SECONDS):
                raise Stopped
        if not self._is_serving:
            self._query_api(math.inf)

    def _read_connection(self) -> bool:
        """False if the connection was cut after some progress, and another is worth making."""
        url, start = self.intake.workspace.settings.bluesky_jetstream_url, self._position
        with jetstream.connect(str(url), start - REWIND_SECONDS * 10**6) as connection:
            try:
                self._read_batches(connection)
            except ConnectionClosed as closed:
                self._apply(self._filter.take())
                if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
                    raise too_large() from None
                self._save_cursors()
                if self._position > start:
                    return not self._is_serving and self._has_reached_start
                if self._is_serving or not isinstance(closed, ConnectionClosedOK):
                    raise SourceError("follow.cut") from None
        return True

    def _read_batches(self, connection: ClientConnection) -> None:
        self._heard_at = query_at = connected_at = time.time()
        while not self.stopping.is_set():
            self._receive(connection)
            silence = time.time() - self._heard_at
            self._apply(self._filter.take())
            idle = IDLE_SECONDS if self._heard_at > connected_at else FIRST_EVENT_SECONDS
            if silence >= idle or self._has_reached_start:
                if not self._is_serving:
                    return
                self._caught_up.set()
            if silence >= SILENT_SECONDS:
                raise SourceError("follow.slow")
            if self._is_serving and time.time() >= query_at:
                self._save_cursors()
                if self._is_outdated():
                    return
                self._query_api(time.time() + API_SECONDS)
                now = time.time()
                sources.note_success(self.store, self.source, now, self.intake.tally.unreadable)
                query_at = now + API_EVERY_SECONDS
        raise Stopped

    def _receive(self, connection: ClientConnection) -> None:
        deadline, is_replay = time.time() + BATCH_SECONDS, not self._has_reached_start
        with suppress(TimeoutError):
            while (remaining := deadline - time.time()) > 0:
                events = self._filter.changes.events
                if self._is_serving and events % PACE_EVERY_EVENTS == 0:
                    time.sleep(max(events / MAX_EVENTS_PER_SECOND - (BATCH_SECONDS - remaining), 0))
                self._filter.add(connection.recv(remaining, decode=False))
                self._heard_at = time.time()
                if is_replay and self._filter.changes.time_us >= self._started * 1e6:
                    return  # it has just caught up

    def _apply(self, changes: Changes) -> None:
        """Store the changes, and move the cursor. If the API fails first, they will be replayed."""
        self.intake.tally.unreadable += changes.unreadable
        if not changes.events:
            return
        for did, change in changes.accounts.items():
            self.client.note_change(did, change)
        entries, unknown_authors = self._entries(changes.posts)
        with self.store.transaction():
            self.intake.take(entries, is_current=False)
            self.intake.ask_later(unknown_authors)
            for did, change in changes.accounts.items():
                self._apply_to_account(did, change)
            self._cursors = {feed: max(at, changes.time_us) for feed, at in self._cursors.items()}
            # Live, most batches change nothing, and a write each second would only wear the disk.
            if not self._caught_up.is_set():
                self._save_cursors()

    def _save_cursors(self) -> None:
        with self.store.transaction():
            for feed, time_us in self._cursors.items():
                cursors.save(self.store, self.source, feed, Cursor(time_us=time_us))

    def _entries(self, commits: dict[str, Commit]) -> tuple[list[FeedEntry], dict[str, str]]:
        """The entries, and `{uri: did}` of the posts whose authors the API does not know yet."""
        known = copies.find(self.store, self.source, commits)
        entries = [
            FeedEntry(uri, Skip.DELETED) for uri, each in commits.items() if each.record is None
        ]
        written = {
            uri: each
            for uri, each in commits.items()
            if each.record is not None and (each.is_edit if uri in known else each.is_wanted)
        }
        profiles = self.client.profiles(each.did for each in written.values())
        unknown_authors = {}
        for uri, each in written.items():
            if each.did in profiles:
                view, version = each.view(uri, profiles[each.did]), each.ts if each.is_edit else 0
                entries.append(replace(self.client.entry(view, version), ts=each.ts))
            elif uri in known:
                entries.append(FeedEntry(uri, Skip.PRIVATE, uri))
            else:
                unknown_authors[uri] = each.did
        return entries, unknown_authors

    def _apply_to_account(self, did: str, change: AccountChange) -> None:
        store, source = self.store, self.source
        if change.deleted:
            uris = copies.uris_of_did(store, source, did)
            self.intake.take([FeedEntry(uri, Skip.DELETED) for uri in uris])
        elif change.is_hidden:
            uris = copies.of_account(store, source, did)
            self.intake.take([FeedEntry(uri, Skip.PRIVATE, uri) for uri in uris])
        else:  # what was withheld may be back
            copies.make_withheld_due(store, source, did)

    def _query_api(self, deadline: float) -> None:
        """Recheck posts, and read the recent posts of authors who are new."""
        recheck(self.intake, self.client, time.time(), deadline)
        unread = [*self.intake.authors - self._authors_read]
        random.shuffle(unread)  # so that one whose feed always fails holds up no other
        for did in unread:
            if time.time() > deadline:
                return
            feed = Feed(did, is_author=True)
            entries = self.client.page(feed, None, AUTHOR_BACKFILL)
            with self.store.transaction():
                self.intake.take(entries)
                cursors.save(self.store, self.source, feed.key, Cursor(polled_at=time.time()))
            self._authors_read.add(did)

    def _is_outdated(self) -> bool:
        is_old = time.time() - self._started > MAX_PASS_SECONDS
        return is_old or plan_for(self.intake.workspace, self.source) != self.intake.plan

    @property
    def _has_reached_start(self) -> bool:
        """Whether everything that was posted before this pass has been read."""
        return self._position >= self._started * 1e6

    @property
    def _position(self) -> int:
        """The time, in microseconds, up to which every tag has been read."""
        return min(self._cursors.values())
