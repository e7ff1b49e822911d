"""How the installation is doing, read from the store alone so that it works beside a server."""

import time
from dataclasses import dataclass

from ...storage.model.snapshots import Model
from ...storage.posts import writer
from ...storage.server import job_state, lock, sync_state
from ...storage.state import StateKey
from ..workspace import Workspace
from . import retraining, schedule
from .follow import SourceStatus, source_statuses

SILENCE_SECONDS = 60  # an event this much later than its post is not coming


@dataclass(frozen=True)
class Status:
    now: float
    posts: int  # stored, whether or not answers may use them
    newest_post: float | None
    model: Model | None
    training_due: bool
    serving: bool
    uninstalled: bool
    channels: int
    backfilling: int
    last_event: float | None
    silent: bool  # history had posts of which Slack sent no event, and none has come since
    next_run: float
    digest_channel: str | None
    digest_narrowed: bool
    failures: tuple[job_state.JobFailure, ...]
    sources: tuple[SourceStatus, ...]  # of followed tags


def status(workspace: Workspace) -> Status:
    store, settings, now = workspace.store, workspace.settings, time.time()
    followed, last_event = sync_state.followed(store), store.get(StateKey.LAST_EVENT)
    unheard = (sync_state.newest_post(store) or 0) - (last_event or now)
    return Status(
        now=now,
        posts=writer.count(store),
        newest_post=workspace.reader.newest_time(),
        model=workspace.model,
        training_due=retraining.is_due(workspace, now),
        serving=lock.is_served(settings.db),
        uninstalled=store.get(StateKey.UNINSTALLED, False),
        channels=len(followed),
        backfilling=sum(row.backfill_before is not None for row in followed),
        last_event=last_event,
        silent=unheard > SILENCE_SECONDS,
        next_run=schedule.upcoming(workspace, now).due,
        digest_channel=settings.digest_channel,
        digest_narrowed=store.get(StateKey.DIGEST_NARROWED, False),
        failures=tuple(job_state.failures(store).values()),
        sources=tuple(source_statuses(workspace)),
    )
