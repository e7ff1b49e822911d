"""Asks a server about the posts that it gave, to learn of edits, deletions and likes."""

import math
import time
from dataclasses import replace

from ...storage.database import Store
from ...storage.follow import copies, cursors
from ...storage.follow.sources import Source
from .entries import Client, FeedEntry
from .errors import ReplyError
from .intake import WITHHELD_SECONDS, Intake

POSTS_PER_TRANSACTION = 100  # a multiple of what Mastodon and Bluesky answer in one call


def request_recheck(store: Store, source: Source) -> None:
    """Have the next pass read every feed again, and ask about each post that none lists."""
    with store.transaction():
        copies.make_due(store, source)
        for feed, cursor in cursors.load(store, source).items():
            cursors.save(store, source, feed, replace(cursor, swept_at=0))


def recheck(intake: Intake, client: Client, due_before: float, deadline: float) -> None:
    """Ask about the copies that are due, until there are none or `deadline` has passed.

    With a deadline there will be a next pass, so it also stops to spare the rate limit.
    """
    store, source = intake.store, intake.source
    has_next_pass = deadline < math.inf
    copies.expire(store, time.time() - WITHHELD_SECONDS)
    while ids := copies.due(store, source, due_before, POSTS_PER_TRANSACTION):
        entries: list[FeedEntry] = []
        try:
            for entry in client.look_up(ids):
                entries.append(entry)
                if time.time() > deadline or (has_next_pass and client.session.is_running_low):
                    return
        except ReplyError:
            # To the back of the queue, so that a post at which the server fails holds up no other.
            answered = {entry.id for entry in entries}
            unanswered = [id for id in ids if id not in answered]
            copies.schedule(store, source, unanswered[:1], time.time())
            raise
        finally:
            with store.transaction():
                intake.take(entries)
