"""Runs the passes, each source on a thread of its own so that none waits for another."""

import logging
import math
import sqlite3
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from ...core.errors import UserError
from ...storage.follow import copies, sources
from ...storage.follow.sources import Follow, Source
from ...storage.records import BLUESKY, MASTODON
from ..logs import cause, log_failure
from ..workspace import Workspace
from .bluesky import BlueskyClient
from .errors import PlanChanged, RateLimited, ReplyError, SourceError, Stopped
from .intake import Intake, Tally
from .mastodon import MastodonClient
from .misskey import MisskeyClient
from .polling import poll
from .recheck import request_recheck
from .session import Session
from .streaming import Stream

log = logging.getLogger(__name__)

RETRY_SECONDS = (2, 10, 30, 60, 120, 300)  # after the first failure, the second, and so on
SPARE_SHARE = 0.2  # of the time between passes, for each of rechecks and authors
TICK_SECONDS = 1  # how soon a waiting thread notices a newly followed tag


@dataclass(frozen=True)
class PassResult:
    source: Source
    tally: Tally
    failure: UserError | None


def collect_once(workspace: Workspace, *, recheck: bool = False) -> Iterator[PassResult]:
    """One pass over every source. Yields each one's outcome as it ends."""
    active, stopping = sources.active(workspace.store), threading.Event()
    for source in active if recheck else ():
        request_recheck(workspace.store, source)
    with ThreadPoolExecutor(max(len(active), 1)) as pool:
        try:
            passes = [pool.submit(run_pass, workspace, source, stopping) for source in active]
            for finished in as_completed(passes):
                with suppress(Stopped):
                    yield finished.result()
        finally:
            stopping.set()  # after Ctrl-C


def run_pass(
    workspace: Workspace,
    source: Source,
    stopping: threading.Event,
    caught_up: threading.Event | None = None,
) -> PassResult:
    """Collect what is new from one source, and note how it went. Raises only `Stopped`.

    With `caught_up`, the pass is one of the server's: Bluesky's goes on past the present, and sets
    the event on the way, and rechecks leave time for the next.
    """
    tally, failure, store = Tally(), None, workspace.store
    try:
        intake = Intake(workspace, source, tally)
        if intake.plan.feeds:
            _collect(intake, stopping, caught_up)
        sources.note_success(store, source, time.time(), tally.unreadable)
    except PlanChanged:
        pass
    except SourceError as error:
        failure = error
    except Stopped:
        raise
    except Exception as error:
        if source.id not in {each.id for each in sources.named(store)}:
            raise Stopped from None  # it was removed meanwhile
        log_failure(log, f"collecting from {source.name}", error)
        failure = SourceError("follow.internal", cause=cause(error))
    if failure:
        with suppress(sqlite3.Error):  # the disk may be full
            sources.note_failure(store, source, time.time(), failure)
    return PassResult(source, tally, failure)


def _collect(intake: Intake, stopping: threading.Event, caught_up: threading.Event | None) -> None:
    source, settings = intake.source, intake.workspace.settings
    secret = settings.follow_tokens.get(source.url)
    token = secret.get_secret_value() if secret else None
    with Session(stopping, token, _paused_until(source)) as session:
        if source.network == BLUESKY:
            session.wait_for_limit()
            client = BlueskyClient(str(settings.bluesky_api_url), session)
            Stream(intake, client, stopping, caught_up).run()
            return
        if source.network == MASTODON:
            client = MastodonClient(source.url, session, partial(copies.uris, intake.store, source))
        else:
            client = MisskeyClient(source.url, session)
        spare_seconds = settings.follow_seconds * SPARE_SHARE if caught_up else math.inf
        poll(intake, client, spare_seconds)


def _paused_until(source: Source) -> float:
    """When the rate limit ends that stopped the last pass, which may be another process's."""
    until = source.failure and source.failure.fields.get("until")
    return until if isinstance(until, int | float) else 0


class Collector:
    """The server's collecting: a thread for each source, for as long as a tag is followed on it."""

    def __init__(self, workspace: Workspace, stopping: threading.Event) -> None:
        self.workspace, self.stopping = workspace, stopping
        self._threads: dict[int, threading.Thread] = {}
        self._caught_up: dict[int, threading.Event] = {}

    def start_threads(self) -> None:
        """Call it often. A thread ends by itself, and a stop does not wait for a slow server."""
        for source in sources.active(self.workspace.store):
            if source.id not in self._threads or not self._threads[source.id].is_alive():
                self._caught_up[source.id] = threading.Event()
                thread = threading.Thread(target=self._run, args=[source.id], daemon=True)
                self._threads[source.id] = thread
                thread.start()

    def is_caught_up(self) -> bool:
        """Whether each source has given what was posted before the start, or has failed to."""
        events = (self._caught_up.get(each.id) for each in sources.active(self.workspace.store))
        return all(event and event.is_set() for event in events)

    def _run(self, id: int) -> None:
        store, failures = self.workspace.store, 0
        with suppress(Stopped):
            while source := next((each for each in sources.active(store) if each.id == id), None):
                follows, started = sources.follows(store, source), time.time()
                outcome = run_pass(self.workspace, source, self.stopping, self._caught_up[id])
                self._caught_up[id].set()
                # A stream that ran for long before it broke is not failing again and again.
                earlier = 0 if time.time() - started > RETRY_SECONDS[-1] else failures
                if outcome.failure:
                    log.warning(
                        "Collecting from %s failed: %s", source.name, cause(outcome.failure)
                    )
                elif failures:
                    log.info("Collecting from %s works again.", source.name)
                failures = earlier + 1 if outcome.failure else 0
                self._wait(source, follows, self._next_pass(outcome, started, failures))

    def _next_pass(self, outcome: PassResult, started: float, failures: int) -> float:
        interval = self.workspace.settings.follow_seconds
        match outcome.failure:
            case None:
                return started + (0 if outcome.source.network == BLUESKY else interval)
            case RateLimited(until=until):
                return until
            case ReplyError(fields={"tag": _}):  # the rest was read, and must not wait longer
                return started + interval
        return time.time() + RETRY_SECONDS[:failures][-1]

    def _wait(self, source: Source, follows: list[Follow], until: float) -> None:
        """Returns early if a tag is followed or unfollowed meanwhile."""
        while not self.stopping.wait(min(max(until - time.time(), 0.1), TICK_SECONDS)):
            if time.time() >= until or sources.follows(self.workspace.store, source) != follows:
                return
        raise Stopped
