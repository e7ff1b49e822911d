"""One pass over a Mastodon or Misskey server.

Each feed is walked from its newest post back to where the last walk began. The first page overlaps
what is stored, and every hour a sweep goes further back. So a post is also found if it federates
late, under an id that the cursor has passed, and one that has left the feed is noticed.
"""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from ...core.corpus import DAY, HOUR
from ...storage.follow import copies, cursors
from ...storage.follow.cursors import Cursor, Walk
from ..privacy import retention_cutoff
from .entries import Client, Entry, Feed
from .errors import ReplyError, malformed
from .intake import Intake
from .recheck import recheck

FIRST_PAGE_SIZE = 20  # in most passes nothing is new, and this is all that is fetched
AUTHOR_BACKFILL = 80  # posts; enough to tell what someone usually writes
AUTHOR_POLL_SECONDS = HOUR / 2  # in the server; a thousand authors take half of Mastodon's limit
MAX_AUTHOR_FAILURES = 5  # in a pass; then it is the server that fails, and not their feeds
MAX_LEAD_SECONDS = 60  # by which a server's clock may be ahead
SWEEP_SECONDS = HOUR
SWEEP_DEPTH_SECONDS = DAY
MAX_SWEEP_POSTS = 2000  # a busier feed leaves its older posts to be asked about by id


def poll(intake: Intake, client: Client, spare_seconds: float = math.inf) -> None:
    """Read the tags. Then recheck posts and read authors, each for at most `spare_seconds`.

    A failure that concerns one feed or post is raised only when the rest has been read.
    """
    started, tags, failures = time.time(), [*intake.plan.feeds.values()], []
    for feed, cursor in _longest_waiting(intake, tags):
        with _noting(failures, tag=feed.name):
            _read_feed(intake, client, feed, cursor)
    # If no tag can be read, a 404 may mean that the API is gone, and not that a post is.
    if len(failures) == len(tags):
        raise failures[0].error
    with _noting(failures):
        recheck(intake, client, started, time.time() + spare_seconds)

    authors = [Feed(account, is_author=True) for account in sorted(intake.authors)]
    cursors.keep_only(intake.store, intake.source, (feed.key for feed in (*tags, *authors)))
    deadline, max_failures = time.time() + spare_seconds, len(failures) + MAX_AUTHOR_FAILURES
    due_before = started - (AUTHOR_POLL_SECONDS if deadline < math.inf else 0)
    for feed, cursor in _longest_waiting(intake, authors):
        is_spent = time.time() > deadline or client.session.is_running_low
        if is_spent or (cursor.polled_at or 0) > due_before or len(failures) == max_failures:
            break
        with _noting(failures):
            _read_feed(intake, client, feed, cursor)
    if authors and not failures:  # for the posts that their feeds have just dropped
        recheck(intake, client, started, time.time() + spare_seconds)

    if failures:
        error, tag = failures[0]
        raise ReplyError(error.key, **error.fields, tag=tag)


class _Failure(NamedTuple):
    error: ReplyError
    tag: str | None


@contextmanager
def _noting(failures: list[_Failure], tag: str | None = None) -> Iterator[None]:
    try:
        yield
    except ReplyError as error:
        failures.append(_Failure(error, tag))


def _longest_waiting(intake: Intake, feeds: Sequence[Feed]) -> list[tuple[Feed, Cursor]]:
    """The feeds with their cursors, in an order in which a rate limit starves none."""
    saved = cursors.load(intake.store, intake.source)
    pairs = [(feed, saved.get(feed.key, Cursor())) for feed in feeds]
    return sorted(pairs, key=lambda pair: pair[1].polled_at or 0)


def _read_feed(intake: Intake, client: Client, feed: Feed, cursor: Cursor) -> None:
    if cursor.walk:  # it was interrupted
        cursor = _finish_walk(intake, client, feed, cursor)
    now = time.time()
    if now - cursor.swept_at < SWEEP_SECONDS:
        cursor = replace(cursor, walk=Walk(now, None))
    else:
        since = now - SWEEP_DEPTH_SECONDS if cursor.swept_at else 0
        cursor = replace(cursor, walk=Walk(now, since), swept_at=now)
    _finish_walk(intake, client, feed, cursor)


def _finish_walk(intake: Intake, client: Client, feed: Feed, cursor: Cursor) -> Cursor:
    """Each page is stored with the cursor, so a kill loses no post and repeats no page."""
    store, source, settings = intake.store, intake.source, intake.workspace.settings
    backfill = AUTHOR_BACKFILL if feed.is_author else settings.follow_backfill
    while walk := cursor.walk:
        limit = client.page_size
        if cursor.polled_at is None:
            limit = max(min(limit, backfill - walk.count), 1)
        elif walk.before is None and walk.sweep_since is None:
            limit = FIRST_PAGE_SIZE
        page = sorted(client.page(feed, walk.before, limit), key=lambda entry: _order(entry.id))
        if page and walk.before and _order(page[0].id) >= _order(walk.before):
            raise malformed()  # the server ignores the cursor, and the walk would never end
        wanted = [entry for entry in page if _order(entry.id) >= _order(cursor.oldest)]
        cursor = advance(cursor, walk, page, backfill, retention_cutoff(settings))
        ids, room = [entry.id for entry in page], 0 if cursor.walk else limit - len(page)
        with store.transaction():
            intake.take(wanted, feed.key)
            copies.make_missing_due(store, source, feed.key, ids, walk.before, room)
            cursors.save(store, source, feed.key, cursor)
    return cursor


def advance(
    cursor: Cursor, walk: Walk, page: Sequence[Entry], backfill: int, expired_before: float
) -> Cursor:
    """The cursor after a page, which is sorted oldest first. Only an empty page ends a feed."""
    # Misskey makes an id of the time that a note claims. One from the future would hide the rest.
    present = [entry.id for entry in page if (entry.ts or 0) <= time.time() + MAX_LEAD_SECONDS]
    walk = replace(
        walk,
        top=walk.top or (present[-1] if present else None),
        before=page[0].id if page else None,
        count=walk.count + len(page),
    )
    latest = max((entry.ts or math.inf for entry in page), default=0)
    if not page or latest < expired_before:
        is_done = True
    elif cursor.polled_at is None:
        is_done = walk.count >= backfill
    else:
        is_done = _order(walk.before) <= _order(cursor.newest) and (
            walk.sweep_since is None
            or _order(walk.before) <= _order(cursor.oldest)
            or (walk.sweep_since > 0 and walk.count >= MAX_SWEEP_POSTS)
            or latest < walk.sweep_since
        )
    if not is_done:
        return replace(cursor, walk=walk)
    return replace(
        cursor,
        newest=max(cursor.newest, walk.top, key=_order),
        oldest=walk.before if cursor.polled_at is None else cursor.oldest,
        polled_at=walk.started,
        walk=None,
    )


def _order(id: str | None) -> tuple[int, str]:
    """Ids are strings, which Mastodon's docs say to compare by length first. None comes first."""
    return len(id or ""), id or ""
