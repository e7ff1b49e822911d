"""When the server trains, and the child process in which it does.

A child keeps training's computation and memory away from the process that answers Slack.
"""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

from ..core.problems import UserError
from ..storage import models, posts
from . import schedule
from .workspace import Workspace

COMMAND = (sys.executable, "-P", "-m", f"{__package__}.cli", "train")
NICENESS = 10
MAX_SECONDS = 3 * 3600  # training reads a bounded sample, so one that takes longer is stuck
REST_SECONDS = 600  # between the trainings of a store that is growing fast


def request(workspace: Workspace) -> None:
    """Have the running server, or the next one, train as soon as it can."""
    models.request_training(workspace.store)


def is_requested(workspace: Workspace) -> bool:
    return models.training_request(workspace.store) is not None


def is_due(workspace: Workspace, now: float) -> bool:
    """Whether the model is missing, from before this week's run, outgrown, or asked for anew."""
    if workspace.reader.newest_time() is None:
        return False
    model = workspace.model
    if model is None or is_requested(workspace):
        return True
    outgrown = posts.last_id(workspace.store) >= 2 * model.last_post
    return model.trained_at < schedule.last_due(workspace.settings, now) or (
        outgrown and now - model.trained_at >= REST_SECONDS
    )


def train_in_child(workspace: Workspace, stopping: threading.Event) -> None:
    """Train to the end, or until `stopping` is set. A failure is raised as a UserError."""
    deadline = time.monotonic() + MAX_SECONDS
    with subprocess.Popen(
        COMMAND,
        env=os.environ | {"TAGYOSE_DB": str(workspace.settings.db)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as child:
        with suppress(AttributeError, OSError):  # Windows has no such call
            os.setpriority(os.PRIO_PROCESS, child.pid, NICENESS)
        complaints = None
        while complaints is None:
            if stopping.is_set() or time.monotonic() > deadline:
                child.kill()  # an unfinished model is never used
            with suppress(subprocess.TimeoutExpired):
                _, complaints = child.communicate(timeout=0.2)
    if child.returncode != 0 and not stopping.is_set():
        raise _failure(child.returncode, complaints)


def _failure(status: int, complaints: str) -> UserError:
    if status < 0:
        return UserError("operation.training_killed", signal=signal.Signals(-status).name)
    # Of a crash, only the exception's name is kept: its message may quote a post.
    crashes = re.findall(r"^Traceback .*\n(?: .*\n)*([\w.]+)", complaints, re.MULTILINE)
    reason = (crashes or complaints.strip().splitlines() or [str(status)])[-1]
    return UserError("operation.training_failed", reason=reason)
