"""Makes a stretch of the store agree with a channel's history: posts, edits and deletions.

History does not record a deletion, so a stored message that it lacks is only a suspect. The fetch
may have been short, or Slack may hide old messages (a free plan, or its own retention).
"""

import time
from collections.abc import Iterable, Iterator
from math import inf

from slack_sdk.errors import SlackApiError

from ...core.corpus import DAY
from ...storage import following
from ...storage.following import ThreadSummary, stamp
from ..slack.blocks import Json
from ..slack.collection import discard, keep
from ..workspace import Workspace
from .pacing import PacedClient, refusal

PAGE = 200  # what Slack recommends
SETTLE_SECONDS = 60  # history may lag behind a message's event
SHORTEST_RETENTION = DAY  # Slack cannot be set to expire a message sooner


class History:
    def __init__(self, workspace: Workspace, slack: PacedClient) -> None:
        self.workspace, self.slack = workspace, slack
        self._started = time.time()

    def sweep(
        self, channel: str, since: float, until: float | None = None, *, reread: float = inf
    ) -> Iterator[float]:
        """Read from newest to oldest, yielding the time back to which everything is done.

        A thread is read if Slack's summary of it has changed. An edit changes no summary, so it is
        also read if it has a reply from after the time `reread`.
        """
        asked = time.time()
        window = {"oldest": since and stamp(since), "latest": until and stamp(until)}
        pages = self.slack.pages("conversations_history", channel=channel, limit=PAGE, **window)
        before = until or asked
        for page in pages:
            messages = page["messages"]
            keep(self.workspace, channel, messages, asked)
            oldest = min((float(message["ts"]) for message in messages), default=before)
            reached = oldest if page.get("has_more") else since
            self._follow_up(channel, messages, reached, before, reread)
            yield (before := reached)
            asked = time.time()
        for thread in following.threads_active(self.workspace.store, channel, reread):
            if float(thread) <= since:
                self._read_thread(channel, thread)

    def _follow_up(
        self, channel: str, messages: list[Json], since: float, until: float, reread: float
    ) -> None:
        """Given all that history has of a period, read its threads and look for deletions."""
        store = self.workspace.store
        threads = following.threads_started(store, channel, since, until)
        for message in messages:
            ts, summary = message["ts"], _summary(message)
            if (summary.replies or ts in threads) and (
                summary != following.thread_summary(store, channel, ts)
                or max(summary.latest_reply, threads.get(ts, 0)) >= reread
            ):
                self._read_thread(channel, ts)
        stored = following.top_level(store, channel, since, until) | threads.keys()
        missing = stored - {message["ts"] for message in messages}
        self._confirm_deleted(channel, missing, answering=bool(messages))

    def _read_thread(self, channel: str, thread: str) -> None:
        store, asked = self.workspace.store, time.time()
        stored = following.replies(store, channel, thread)
        found: dict[str, Json] = {}
        try:
            for page in self.slack.pages(
                "conversations_replies", channel=channel, ts=thread, limit=PAGE
            ):
                keep(self.workspace, channel, page["messages"], asked)
                found |= {message["ts"]: message for message in page["messages"]}
        except SlackApiError as error:
            if refusal(error) != "thread_not_found":
                raise
            self._confirm_deleted(channel, [thread], answering=False)
            return
        # The parent counts its replies, which tells a whole fetch from a short one.
        if thread in found and _summary(found[thread]).replies == len(found) - 1:
            missing = stored - found.keys()
            discard(self.workspace, channel, filter(self._is_settled, missing))
            if all(map(self._is_settled, missing)):
                following.note_thread(store, channel, thread, _summary(found[thread]))

    def _confirm_deleted(self, channel: str, suspects: Iterable[str], *, answering: bool) -> None:
        """Ask for each suspect by its time. It was deleted if Slack shows an older one instead.

        With nothing older to show, it was deleted if it is too new to have expired and Slack is
        `answering` with other messages.
        """
        for ts in sorted(filter(self._is_settled, suspects), reverse=True):
            page = self.slack.call(
                "conversations_history", channel=channel, latest=ts, inclusive=True, limit=1
            )
            if page["messages"]:
                if page["messages"][0]["ts"] == ts:
                    continue
            elif page.get("has_more") or not answering or _age(ts) >= SHORTEST_RETENTION:
                return  # Slack shows nothing this far back, so it can say nothing of the rest
            # A parent with replies would have left a tombstone, so they are gone too.
            replies = following.replies(self.workspace.store, channel, ts)
            discard(self.workspace, channel, [*replies, ts])

    def _is_settled(self, ts: str) -> bool:
        return float(ts) < self._started or _age(ts) > SETTLE_SECONDS


def _age(ts: str) -> float:
    return time.time() - float(ts)


def _summary(parent: Json) -> ThreadSummary:
    return ThreadSummary(parent.get("reply_count", 0), float(parent.get("latest_reply", 0)))
