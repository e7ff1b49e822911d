"""Makes a stretch of the store agree with a channel's history: posts, edits and deletions.

History does not record a deletion, so a stored message that it lacks is only a suspect. The fetch
may have been short, or Slack may hide old messages (a free plan, or its own retention).
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException
from math import inf
from typing import Any

from pydantic import ValidationError
from slack_sdk.errors import SlackApiError

from ...core.corpus import DAY, HOUR
from ...storage.server import sync_state
from ...storage.server.sync_state import ThreadSummary, stamp
from ..slack.blocks import Json
from ..slack.client import BackgroundClient, error_code
from ..slack.listeners.messages import delete_messages, save_page
from ..slack.payloads import HistoryMessage
from ..workspace import Workspace

PAGE = 200  # what Slack recommends
SETTLE_SECONDS = 60  # history may lag behind a message's event
CLOCK_ERROR = HOUR  # how far this machine's clock may be from Slack's
MIN_RETENTION = DAY  # Slack cannot be set to expire a message sooner
FREE_PLAN_HISTORY = 90 * DAY


def history_pages(
    slack: BackgroundClient, channel: str, since: float, until: float | None = None, **options: Any
) -> Iterator[Json]:
    """The pages of a period of a channel's history, from newest to oldest.

    Without `latest`, Slack pages forwards from `oldest`. An `oldest` of zero may be refused.
    """
    return slack.pages(
        "conversations_history",
        channel=channel,
        oldest=stamp(since) if since > 0 else None,
        latest=stamp(until or time.time() + CLOCK_ERROR),
        limit=PAGE,
        **options,
    )


class ChannelHistory:
    def __init__(self, workspace: Workspace, slack: BackgroundClient) -> None:
        self.workspace, self.slack = workspace, slack
        self._started = time.time()

    def sweep(
        self,
        channel: str,
        since: float,
        until: float | None = None,
        *,
        reread: float = inf,
        failures: list[Exception],
    ) -> Iterator[float]:
        """Read from newest to oldest, yielding after each page the time that has been reached.

        A thread is read if Slack's summary of it has changed. An edit changes no summary, so it is
        also read if it has a reply from after the time `reread`. A thread that Slack fails to give
        holds up nothing else: its error is added to `failures`.
        """
        asked = time.time()
        before = until or asked
        for page in history_pages(self.slack, channel, since, until):
            save_page(self.workspace, channel, page["messages"], asked)
            shown = _summaries(page)
            reached = min(map(float, shown), default=before) if page.get("has_more") else since
            threads = sync_state.threads_started(self.workspace.store, channel, reached, before)
            for thread in self._outdated_threads(channel, shown, threads, reread):
                with _collecting(failures):
                    self._read_thread(channel, thread)
            stored = sync_state.top_level(self.workspace.store, channel, reached, before)
            missing = (stored | threads.keys()) - shown.keys()
            self._confirm_deleted(channel, missing, others_shown=bool(shown))
            yield (before := reached)
            asked = time.time()
        for thread in sync_state.threads_active(self.workspace.store, channel, reread):
            if float(thread) <= since:  # its parent is older than the pages that were read
                with _collecting(failures):
                    self._read_thread(channel, thread)

    def _outdated_threads(
        self,
        channel: str,
        shown: dict[str, ThreadSummary],
        last_replies: dict[str, float],
        reread: float,
    ) -> Iterator[str]:
        for ts, summary in shown.items():
            if (summary.replies or ts in last_replies) and (
                summary != sync_state.thread_summary(self.workspace.store, channel, ts)
                or max(summary.latest_reply, last_replies.get(ts, 0)) >= reread
            ):
                yield ts

    def _read_thread(self, channel: str, thread: str) -> None:
        store, asked = self.workspace.store, time.time()
        stored = sync_state.replies(store, channel, thread)
        shown: dict[str, ThreadSummary] = {}
        try:
            for page in self.slack.pages(
                "conversations_replies", channel=channel, ts=thread, limit=PAGE
            ):
                save_page(self.workspace, channel, page["messages"], asked)
                shown |= _summaries(page)
        except SlackApiError as error:
            if error_code(error) != "thread_not_found":
                raise
            self._confirm_deleted(channel, [thread], others_shown=False)
            return
        # The parent counts its replies, which tells a whole fetch from a short one.
        if thread in shown and shown[thread].replies == len(shown) - 1:
            missing = stored - shown.keys()
            delete_messages(self.workspace, channel, filter(self._is_settled, missing))
            if all(map(self._is_settled, missing)):
                sync_state.note_thread(store, channel, thread, shown[thread])

    def _confirm_deleted(
        self, channel: str, suspects: Iterable[str], *, others_shown: bool
    ) -> None:
        """Ask for each suspect by its time. It was deleted if Slack shows an older one instead.

        With nothing older to show, it may be hidden or expired. It counts as deleted only if it is
        too new for that, or is the one message missing from the channel's start.
        """
        for ts in sorted(filter(self._is_settled, suspects), reverse=True):
            page = self._newest_until(channel, ts)
            if page["messages"]:
                if page["messages"][0].get("ts") == ts:
                    continue
            else:
                cut_short = page.get("has_more") or page.get("is_limited")
                too_new = others_shown and _age(ts) < MIN_RETENTION
                if cut_short or not (too_new or self._is_lone_gap(channel, ts)):
                    return  # Slack shows nothing this far back, so it can say nothing of the rest
            # A parent with replies would have left a tombstone, so they are gone too.
            replies = sync_state.replies(self.workspace.store, channel, ts)
            delete_messages(self.workspace, channel, [*replies, ts])

    def _is_lone_gap(self, channel: str, ts: str) -> bool:
        """Whether only this, the first stored message, is missing, away from a plan's limit."""
        store = self.workspace.store
        if sync_state.has_post_before(store, channel, float(ts)):
            return False
        second = sync_state.next_top_level(store, channel, float(ts))
        second_age = time.time() - second if second else 0
        if _age(ts) > FREE_PLAN_HISTORY - DAY and second_age < FREE_PLAN_HISTORY + DAY:
            return False
        return not second or bool(self._newest_until(channel, stamp(second))["messages"])

    def _newest_until(self, channel: str, ts: str) -> Json:
        """A page that holds the message at this time, or else the one before, or nothing."""
        return self.slack.call(
            "conversations_history", channel=channel, latest=ts, inclusive=True, limit=1
        )

    def _is_settled(self, ts: str) -> bool:
        """Whether the message is old enough that history must know of it."""
        return float(ts) < self._started or _age(ts) > SETTLE_SECONDS


def _age(ts: str) -> float:
    return time.time() - float(ts)


def _summaries(page: Json) -> dict[str, ThreadSummary]:
    """Each message's `ts`, with Slack's summary of its thread. One that has no time is left out."""
    summaries = {}
    for payload in page["messages"]:
        with suppress(ValidationError):
            message = HistoryMessage.model_validate(payload)
            summaries[message.ts] = ThreadSummary(message.reply_count, message.latest_reply)
    return summaries


@contextmanager
def _collecting(failures: list[Exception]) -> Iterator[None]:
    try:
        yield
    except (SlackApiError, HTTPException, ConnectionResetError) as error:
        failures.append(error)
