"""Training in a child process, which keeps its computation and memory away from Slack's answers."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

from ...core.errors import UserError
from ..workspace import Workspace

COMMAND = (sys.executable, "-P", "-m", "tagyose.bot.cli", "train")
NICENESS = 10
MAX_SECONDS = 3 * 3600  # training reads a bounded sample, so one that takes longer is stuck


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
        return UserError("admin.training_killed", signal=signal.Signals(-status).name)
    # Of a crash, only the exception's name is kept: its message may quote a post.
    crashes = re.findall(r"^Traceback .*\n(?: .*\n)*([\w.]+)", complaints, re.MULTILINE)
    reason = (crashes or complaints.strip().splitlines() or [str(status)])[-1]
    return UserError("admin.training_failed", reason=reason)
