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
from ...storage.records import Skip
from ..privacy import retention_cutoff
from .entries import Client, Feed, FeedEntry
from .errors import ReplyError, StatusError, malformed
from .intake import Intake
from .recheck import recheck

FIRST_PAGE_SIZE = 20  # in most passes nothing is new, and this is all that is fetched
AUTHOR_BACKFILL = 80  # posts; enough to tell what someone usually writes
AUTHOR_POLL_SECONDS = HOUR / 2  # in the server; a thousand authors take half of Mastodon's limit
MAX_AUTHOR_FAILURES = 5  # in a pass; then it is the server that fails, and not their feeds
MAX_CLOCK_LEAD_SECONDS = 60  # by which a server's clock may be ahead
SWEEP_SECONDS = HOUR
SWEEP_DEPTH_SECONDS = DAY
MAX_SWEEP_POSTS = 2000  # a busier feed leaves its older posts to be asked about by id


def poll(intake: Intake, client: Client, spare_seconds: float = math.inf) -> None:
    """Read the tags. Then recheck posts and read authors, each for at most `spare_seconds`.

    A failure that concerns one feed or post is raised only when the rest has been read.
    """
    started, tags, failures = time.time(), [*intake.plan.feeds.values()], []
    for feed, cursor in _longest_waiting(intake, tags):
        with _deferring_errors(failures, tag=feed.name):
            _read_feed(intake, client, feed, cursor)
    # If no tag can be read, a 404 may mean that the API is gone, and not that a post is.
    if len(failures) == len(tags):
        raise failures[0].error
    with _deferring_errors(failures):
        _recheck(intake, client, started, time.time() + spare_seconds)

    authors = [Feed(account, is_author=True) for account in sorted(intake.authors)]
    cursors.keep_only(intake.store, intake.source, (feed.key for feed in (*tags, *authors)))
    is_serving = spare_seconds < math.inf
    due_before = started - (AUTHOR_POLL_SECONDS if is_serving else 0)
    failures += _read_authors(intake, client, authors, due_before, time.time() + spare_seconds)
    if authors and not failures:  # for the posts that their feeds have just dropped
        _recheck(intake, client, started, time.time() + spare_seconds)

    if failures:
        error, tag = failures[0]
        raise ReplyError(error.key, **error.fields, tag=tag)


class _Failure(NamedTuple):
    error: ReplyError
    tag: str | None


@contextmanager
def _deferring_errors(failures: list[_Failure], tag: str | None = None) -> Iterator[None]:
    try:
        yield
    except ReplyError as error:
        failures.append(_Failure(error, tag))


def _recheck(intake: Intake, client: Client, due_before: float, deadline: float) -> None:
    """Where look-ups are blocked, a post that has left its feed is taken out until it is back."""
    try:
        recheck(intake, client, due_before, deadline)
    except StatusError as error:
        if error.status >= 500:
            raise
        with intake.store.transaction():
            missing = copies.missing_from_feed(intake.store, intake.source, time.time())
            intake.take([FeedEntry(id, Skip.PRIVATE) for id in missing])
        raise ReplyError("follow.no_look_up", status=error.status) from None


def _read_authors(
    intake: Intake, client: Client, feeds: Sequence[Feed], due_before: float, deadline: float
) -> list[_Failure]:
    """Read the feeds last polled before `due_before`, while time and the rate limit allow."""
    failures: list[_Failure] = []
    for feed, cursor in _longest_waiting(intake, feeds):
        is_spent = time.time() > deadline or client.session.is_running_low
        if is_spent or (cursor.polled_at or 0) > due_before or len(failures) == MAX_AUTHOR_FAILURES:
            break
        with _deferring_errors(failures):
            _read_feed(intake, client, feed, cursor)
    return failures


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
        cursor = _advance(cursor, walk, page, backfill, retention_cutoff(settings))
        ids = [entry.id for entry in page]
        room = 0 if cursor.walk else limit - len(page)
        with store.transaction():
            intake.take(wanted, feed.key)
            copies.make_missing_due(store, source, feed.key, ids, walk.before, room)
            cursors.save(store, source, feed.key, cursor)
    return cursor


def _advance(
    cursor: Cursor, walk: Walk, page: Sequence[FeedEntry], backfill: int, expired_before: float
) -> Cursor:
    """The cursor after a page, which is sorted oldest first. Only an empty page ends a feed."""
    # Misskey makes an id of the time that a note claims. One from the future would hide the rest.
    future = time.time() + MAX_CLOCK_LEAD_SECONDS
    present = [entry.id for entry in page if (entry.ts or 0) <= future]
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
        has_met_stored = _order(walk.before) <= _order(cursor.newest)
        is_done = has_met_stored and _is_sweep_done(cursor, walk, latest)
    if not is_done:
        return replace(cursor, walk=walk)
    return replace(
        cursor,
        newest=max(cursor.newest, walk.top, key=_order),
        oldest=walk.before if cursor.polled_at is None else cursor.oldest,
        polled_at=walk.started,
        walk=None,
    )


def _is_sweep_done(cursor: Cursor, walk: Walk, latest: float) -> bool:
    """`latest` is the time of the last page's newest post. A full sweep has no limit on posts."""
    if walk.sweep_since is None or _order(walk.before) <= _order(cursor.oldest):
        return True
    is_full_sweep = walk.sweep_since == 0
    return not is_full_sweep and (latest < walk.sweep_since or walk.count >= MAX_SWEEP_POSTS)


def _order(id: str | None) -> tuple[int, str]:
    """Ids are strings, which Mastodon's docs say to compare by length first. None comes first."""
    return len(id or ""), id or ""
