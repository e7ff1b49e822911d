"""Everything that the server does unasked, and in what order."""

import logging
import threading
import time

from ...storage.model.snapshots import Model
from ...storage.server import job_state
from ...storage.state import StateKey
from ..logs import log_failure
from ..services import (
    consent,
    discussed,
    home,
    retraining,
    schedule,
    suggest_model,
    tag_summary,
    watched_folder,
)
from ..slack.client import BackgroundClient, Stopping
from ..slack.directory import Directory
from ..social.collector import Collector
from . import join_channels, training_process
from .channel_history import ChannelHistory
from .digest_updates import DigestUpdates
from .history_sync import HistorySync
from .post_once import Announcer
from .scheduler import Job
from .weekly_digest import publish

log = logging.getLogger(__name__)

MAX_CATCH_UP_WAIT = 3600  # seconds; then the weekly run goes ahead without the catch-up
MAX_TRAINING_ATTEMPTS = 3  # after this many failures the digest goes out on the last good model


class Jobs:
    def __init__(self, directory: Directory, stopping: threading.Event) -> None:
        self.directory, self.workspace, self.stopping = directory, directory.workspace, stopping
        rate = self.workspace.settings.calls_per_minute
        self.slack = BackgroundClient(directory.client, rate, stopping)
        self.history_sync = HistorySync(ChannelHistory(self.workspace, self.slack))
        self.collector = Collector(self.workspace, stopping)
        self.announcer = Announcer(self.workspace, self.slack, directory.identity["user_id"])
        self.digest_updates = DigestUpdates(directory, self.announcer)
        self._started = time.time()
        self._loaded: Model | None = None
        self._refreshed: float | None = None  # when the run was due whose week was last read again

    def periodic_jobs(self) -> list[Job]:
        return [
            Job("channels", self.follow, 5),  # at most twelve lists a minute, of Slack's twenty
            Job("membership", self.directory.check_joined, 30),
            Job("joining", self.join, 1),
            Job("greeting", lambda: join_channels.greet(self.announcer), 1),
            Job("backfill", self.history_sync.backfill, 1),
            Job("catch-up", self.history_sync.catch_up, 1),
            # A page each time, to leave calls for others.
            Job("rescan", self.history_sync.rescan, 10),
            Job("collecting", self.collector.start_threads, 1),
            Job("training", self.train, 1),
            Job("loading", self.load, 1),
            Job("digest", self.post_digest, 1),
            Job("digest updates", self.digest_updates.update, 2),
            Job("digest readers", self.digest_updates.check_audience, 5),
            Job("home", lambda: home.prepare(self.workspace), 5),
            Job("watching", lambda: watched_folder.scan(self.workspace), 60),
            Job("retention", lambda: consent.apply_retention(self.workspace), 3600),
        ]

    def follow(self) -> None:
        """This also keeps the channel list fresh, so that a question seldom waits for it."""
        self.directory.refresh()
        self.history_sync.follow(self.directory.channels().values())

    def join(self) -> None:
        if self.workspace.store.get(StateKey.JOIN_ALL):
            join_channels.join_all(self.directory, self.slack)
            self.workspace.store.put(StateKey.JOIN_ALL, False)

    def train(self) -> None:
        workspace = self.workspace
        if not retraining.is_due(workspace, time.time()):
            return
        requested = retraining.is_requested(workspace)
        if workspace.model and not requested and not self._is_caught_up():
            return
        training_process.train_in_child(workspace, self.stopping)

    def load(self) -> None:
        """So that no question waits for a new model to be read, or for many new posts."""
        if model := self.workspace.model:
            suggest_model.load_current(self.workspace)
            discussed.load_current(self.workspace)
            if model != self._loaded:
                tag_summary.background(self.workspace)
                log.info(
                    "A model of %d clusters is ready to answer.",
                    len(self.workspace.thesaurus.clusters),
                )
                self._loaded = model

    def post_digest(self) -> None:
        run = schedule.upcoming(self.workspace, time.time())
        if run.due <= time.time() and self._is_caught_up() and self._is_trained():
            self._refresh_reactions(run)
            publish(self.directory, self.announcer, run)

    def _refresh_reactions(self, run: schedule.Run) -> None:
        """Once for each run. If Slack fails, the digest goes out on the counts that are stored."""
        if self._refreshed == run.due or not self.workspace.settings.digest_channel:
            return
        self._refreshed = run.due
        try:
            self.history_sync.refresh(run.since, fresh_after=run.due)
        except Stopping:
            raise
        except Exception as error:
            log_failure(log, "reading the week's reactions", error)

    def _is_caught_up(self) -> bool:
        is_caught_up = self.history_sync.is_caught_up() and self.collector.is_caught_up()
        return is_caught_up or time.time() - self._started > MAX_CATCH_UP_WAIT

    def _is_trained(self) -> bool:
        failure = job_state.failures(self.workspace.store).get("training")
        given_up = failure is not None and failure.attempts >= MAX_TRAINING_ATTEMPTS
        return given_up or not retraining.is_due(self.workspace, time.time())
