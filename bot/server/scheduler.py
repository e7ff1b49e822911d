"""Runs the background jobs. One that fails is logged, shown in `status` and tried again later."""

import logging
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from ...core.errors import UserError
from ...storage.server import job_state
from ...storage.state import StateKey
from ..logs import cause, log_failure
from ..privacy import default_language
from ..replies.parts import plain
from ..slack.client import Stopping, is_signed_out
from ..workspace import Workspace

log = logging.getLogger(__name__)

RETRY_SECONDS = (2, 10, 30, 120, 900)  # after the first failure, the second, and so on

T = TypeVar("T")


@dataclass(frozen=True)
class Job:
    """`run` looks in the store for what is owed, so a missed or repeated call does no harm."""

    name: str
    run: Callable[[], object]
    seconds: float


class Scheduler:
    def __init__(self, workspace: Workspace, jobs: Sequence[Job]) -> None:
        self.workspace, self.jobs = workspace, jobs
        self._failures: Counter[str] = Counter()
        self._retry_at: dict[str, float] = {}  # not read from the store, whose disk may be full
        self._ticker = BackgroundScheduler(
            executors={"default": ThreadPoolExecutor(len(jobs))},
            job_defaults={"misfire_grace_time": None},
            timezone=UTC,
        )

    def __enter__(self) -> "Scheduler":
        logging.getLogger("apscheduler").setLevel(logging.ERROR)  # a long job outlasts many ticks
        now = datetime.now(UTC)
        for job in self.jobs:
            self._ticker.add_job(
                self.attempt, "interval", [job], seconds=job.seconds, next_run_time=now
            )
        self._ticker.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self._ticker.shutdown()

    def attempt(self, job: Job) -> None:
        if time.time() < self._retry_at.get(job.name, 0):
            return
        try:
            job.run()
            job_state.clear_failure(self.workspace.store, job.name)
            self._failures[job.name] = 0
        except Stopping:
            pass
        except Exception as error:
            self._note_failure(job, error)

    def _note_failure(self, job: Job, error: Exception) -> None:
        self._failures[job.name] += 1
        attempts = self._failures[job.name]
        delay = max(RETRY_SECONDS[:attempts][-1], job.seconds)
        self._retry_at[job.name] = retry_at = time.time() + delay
        if isinstance(error, UserError) and not error.__cause__:
            reason = plain(default_language(self.workspace.settings).describe(error))
            log.warning("The %s job failed: %s", job.name, reason)
        else:
            reason = cause(error.__cause__ or error)
            log_failure(log, f"running the {job.name} job", error.__cause__ or error)
        with suppress(sqlite3.Error):
            store = self.workspace.store
            job_state.record_failure(
                store, job_state.JobFailure(job.name, reason, attempts, retry_at)
            )
            if is_signed_out(error):  # Slack may send no event for this
                store.put(StateKey.UNINSTALLED, True)


def for_each(items: Iterable[T], work: Callable[[T], object]) -> None:
    """One item's failure does not hold up the others. It is raised once they are done."""
    failure = None
    for item in items:
        try:
            work(item)
        except Stopping:
            raise
        except Exception as error:
            failure = error
    if failure:
        raise failure
