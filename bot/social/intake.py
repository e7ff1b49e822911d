"""Decides what becomes of each entry: stored, withheld, deleted or asked for again."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...core.corpus import DAY, HOUR, WEEK
from ...storage.follow import copies, sources
from ...storage.follow.copies import Copy
from ...storage.follow.sources import Source
from ...storage.posts import federation, writer
from ...storage.records import BLUESKY, MISSKEY, Record, Skip
from ..privacy import retention_cutoff
from ..workspace import Workspace
from .entries import FeedEntry
from .errors import PlanChanged
from .plan import AUTHOR_SECONDS, plan_for, recent_authors

# A post is asked about again after half its age, within these bounds: most changes come early.
MIN_RECHECK_SECONDS = 2 * HOUR
MAX_RECHECK_SECONDS = WEEK
INDEXING_SECONDS = 300  # by then Bluesky's API should know a post that came in the stream
WITHHELD_SECONDS = 30 * DAY  # how long a withheld post is remembered, and may come back


@dataclass
class Tally:
    """What a pass did to the store."""

    stored: int = 0
    edited: int = 0
    removed: int = 0
    withheld: int = 0  # not public, by bots, or by those who ask not to be shown
    unreadable: int = 0


class Intake:
    """One pass over one source. The caller holds a transaction around `take`."""

    def __init__(self, workspace: Workspace, source: Source, tally: Tally) -> None:
        self.workspace, self.store, self.source = workspace, workspace.store, source
        self._follows = set(sources.follows(self.store, source))
        self.plan = plan_for(workspace, source)
        self.authors = recent_authors(workspace, source, self.plan)
        self.tally = tally

    def take(
        self, entries: Sequence[FeedEntry], feed: str | None = None, *, is_current: bool = True
    ) -> None:
        """Apply what a server has said about these posts, in the feed with this key.

        What a stream said may be old and has no like counts, so it does not put off a recheck.
        """
        if not self._follows.issubset(sources.follows(self.store, self.source)):
            raise PlanChanged
        known = copies.find(self.store, self.source, (entry.id for entry in entries))
        kept: list[tuple[Record, Copy]] = []
        for entry in entries:
            copy = known.get(entry.id)
            match entry.post:
                case Record() as record:
                    if self._admit(entry, record, copy):
                        kept.append((record, self._copy_of(entry, record, copy, feed, is_current)))
                case Skip.DELETED:
                    self._delete(entry, copy)
                case Skip.PRIVATE | Skip.BOT:
                    self._withhold(entry, copy)
                case None:
                    self._note_unreadable(entry, copy, is_listed=feed is not None)
                case _:
                    self._postpone(copy)
        self._save(kept)

    def ask_later(self, accounts: Mapping[str, str]) -> None:
        """Have a recheck fetch these posts, given as `{id: author's id}`, once they are indexed."""
        now = time.time()
        for id, account in accounts.items():
            copy = Copy(id, now, account=account, check_at=now + INDEXING_SECONDS)
            copies.save(self.store, self.source, copy)

    def _admit(self, entry: FeedEntry, record: Record, copy: Copy | None) -> bool:
        """Whether to store the post. If it was stored and may be no longer, it is withdrawn."""
        was_untagged = bool(copy and copy.allows_untagged and not copy.tag)
        may_be_untagged = (
            (entry.account in self.authors or was_untagged)
            and entry.allows_untagged
            and federation.home_network(record) != MISSKEY
        )
        if not (may_be_untagged or self._followed_tag(entry, record, copy)):
            if copy:
                if was_untagged and copy.account:  # the author may have withdrawn consent
                    copies.make_due(self.store, self.source, copy.account)
                copy = replace(copy, tag=None, allows_untagged=False)
                self._withdraw(entry, copy, may_return=False)
            return False
        if copies.is_withheld_elsewhere(self.store, self.source, entry.uri):
            copies.forget(self.store, self.source, entry.id)
            return False
        return True

    def _followed_tag(self, entry: FeedEntry, record: Record, copy: Copy | None) -> str | None:
        """The tag for which to keep a post. A stored one may also keep one followed elsewhere."""
        matching = entry.tags & self.plan.feeds.keys()
        if matching or not copy:
            return min(matching & self.plan.untagged or matching, default=None)
        if copy.tag in entry.tags or (record.network == BLUESKY and not record.version):
            return copy.tag  # on Bluesky edits come in the stream, and the API may not show them
        return min(entry.tags & copies.tags_elsewhere(self.store, copy), default=None)

    def _copy_of(
        self, entry: FeedEntry, record: Record, old: Copy | None, feed: str | None, is_current: bool
    ) -> Copy:
        if is_current:
            check_at = _next_check(record.ts)
        elif old and old.check_at is not None:
            check_at = old.check_at
        else:
            check_at = (entry.ts or 0) + INDEXING_SECONDS
        return Copy(
            entry.id,
            record.ts,
            account=entry.account or None,
            allows_untagged=entry.allows_untagged,
            tag=self._followed_tag(entry, record, old),
            feed=feed or (old and old.feed),
            check_at=check_at,
        )

    def _save(self, kept: Sequence[tuple[Record, Copy]]) -> None:
        since = retention_cutoff(self.workspace.settings)
        saved = writer.save(self.store, (record for record, _ in kept), keep_since=since)
        self.tally.stored += saved.stored
        self.tally.edited += saved.edited
        for record, copy in kept:
            if stored := federation.find(self.store, record):
                copies.save(self.store, self.source, replace(copy, post=stored.post))
                if copy.account and self._follows_author(copy) and not stored.opted_out:
                    self.authors.add(copy.account)
                sources.note_post(self.store, self.source, record.ts)
            else:  # deleted, expired, or by someone who has opted out
                copies.forget(self.store, self.source, copy.id)

    def _follows_author(self, copy: Copy) -> bool:
        is_recent = copy.ts >= time.time() - AUTHOR_SECONDS
        return is_recent and copy.allows_untagged and copy.tag in self.plan.untagged

    def _delete(self, entry: FeedEntry, copy: Copy | None) -> None:
        if self.source.network == BLUESKY:
            if copy or copies.post_with_uri(self.store, entry.id):
                self.tally.removed += writer.delete(self.store, BLUESKY, entry.id)
        elif copy and copy.post:
            if not self._defers_to_home(copy):
                self.tally.removed += copies.delete_post(self.store, copy.post)
        elif copy and copy.withheld:  # kept, so that other servers' copies stay out
            copies.save(self.store, self.source, replace(copy, check_at=None))
            return
        copies.forget(self.store, self.source, entry.id)

    def _defers_to_home(self, copy: Copy) -> bool:
        """A server also drops others' posts when it blocks their server or clears its cache.

        So if the post's own server is being collected from, that one is asked.
        """
        uri = copies.uris(self.store, self.source, [copy.id]).get(copy.id, "")
        return any(
            copies.make_post_due(self.store, home, copy.post)
            for home in sources.active(self.store)
            if home.id != self.source.id and uri.startswith(f"{home.url}/") and not home.failure
        )

    def _withhold(self, entry: FeedEntry, copy: Copy | None) -> None:
        if copy and copy.withheld:
            self._postpone(copy)
        elif copy:
            self._withdraw(entry, copy, may_return=True)
            # The author's other posts may be hidden too. On Bluesky the stream says so.
            if copy.account and self.source.network != BLUESKY:
                copies.make_due(self.store, self.source, copy.account)
        elif entry.tags & self.plan.feeds.keys():
            self.tally.withheld += 1
            # Noted, so that no other server brings it. Bluesky has no other server.
            if self.source.network != BLUESKY:
                self._withdraw(entry, Copy(entry.id, 0), may_return=False)

    def _withdraw(self, entry: FeedEntry, copy: Copy, *, may_return: bool) -> None:
        """Take the post out of the store, and keep it out whichever server has it."""
        uri = entry.uri or copies.uris(self.store, self.source, [entry.id]).get(entry.id)
        if post := copy.post or copies.post_with_uri(self.store, entry.uri):
            self.tally.removed += copies.withdraw_post(self.store, post)
        if not uri:
            copies.forget(self.store, self.source, entry.id)
            return
        now = time.time()
        check_at = _next_check(now) if may_return else None
        copy = replace(copy, ts=now, post=None, withheld=copies.uri_hash(uri), feed=None)
        copies.save(self.store, self.source, replace(copy, check_at=check_at))

    def _note_unreadable(self, entry: FeedEntry, copy: Copy | None, *, is_listed: bool) -> None:
        """The cursor moves on, so a new post gets one more try, in the next pass."""
        self.tally.unreadable += 1
        if copy and (copy.post or copy.withheld):
            self._postpone(copy)
        elif copy and not is_listed:
            copies.save(self.store, self.source, replace(copy, check_at=None))
        elif not copy and self.source.network != BLUESKY:
            now = time.time()
            copies.save(self.store, self.source, Copy(entry.id, now, check_at=now))

    def _postpone(self, copy: Copy | None) -> None:
        if copy and copy.check_at is not None:
            copies.schedule(self.store, self.source, [copy.id], _next_check(copy.ts))


def _next_check(ts: float) -> float:
    now = time.time()
    return now + min(max((now - ts) / 2, MIN_RECHECK_SECONDS), MAX_RECHECK_SECONDS)
