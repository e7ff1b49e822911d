"""When the weekly run is due, and which days its digest covers.

Nothing fires at a set moment. The server keeps asking whether a run is owed, so one that falls in
downtime happens at the next start, and a change of the clocks cannot skip or repeat it.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from ...core.corpus import DAY, WEEK
from ...core.periods import midnight
from ...storage.state import StateKey
from ..settings import Settings
from ..workspace import Workspace

MIN_GAP_SECONDS = 4 * DAY  # moving the digest to another day must not bring two in one week
MAX_CARRY_SECONDS = 13 * WEEK  # what was said before that is no longer news


@dataclass(frozen=True)
class Run:
    """One week's run. Its digest covers whole days, up to the midnight before it is due."""

    due: float
    week: str
    since: float
    until: float


def last_due(settings: Settings, now: float) -> float:
    today = datetime.fromtimestamp(now, settings.timezone).date()
    day = today - timedelta((today.weekday() - settings.digest_day) % 7)
    times = (
        datetime.combine(day - timedelta(weeks=back), settings.digest_time, settings.timezone)
        for back in (0, 1)
    )
    return next(due for due in map(datetime.timestamp, times) if due <= now)


def begin(workspace: Workspace, now: float) -> None:
    """On the very first start, owe nothing: the first digest comes at the next set time."""
    if workspace.store.get(StateKey.LAST_RUN) is None:
        workspace.store.put(StateKey.LAST_RUN, _last_run(workspace, now))


def upcoming(workspace: Workspace, now: float) -> Run:
    """The run that is owed if its `due` has passed, else the next one."""
    settings, last = workspace.settings, _last_run(workspace, now)
    due = last_due(settings, now)
    while due < last["due"] + MIN_GAP_SECONDS:
        due = last_due(settings, due + WEEK + DAY)
    until = _midnight(settings, due)
    since = max(last["covered"], _midnight(settings, due - MAX_CARRY_SECONDS))
    week = f"{datetime.fromtimestamp(due, settings.timezone):%G-W%V}"
    return Run(due, week, since, until)


def settle(workspace: Workspace, run: Run, *, carried: bool) -> None:
    """Mark the run as done. If its days are `carried`, the next digest covers them too."""
    workspace.store.put(
        StateKey.LAST_RUN, {"due": run.due, "covered": run.since if carried else run.until}
    )


def _last_run(workspace: Workspace, now: float) -> dict[str, float]:
    due = last_due(workspace.settings, now)
    return workspace.store.get(
        StateKey.LAST_RUN, {"due": due, "covered": _midnight(workspace.settings, due)}
    )


def _midnight(settings: Settings, ts: float) -> float:
    return midnight(datetime.fromtimestamp(ts, settings.timezone).date(), settings.timezone)
