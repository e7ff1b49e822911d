"""Waiting on a condition instead of sleeping."""

import time

PATIENCE = 30  # seconds; only a failing test waits this long


def wait_for(condition, what="the condition", timeout=PATIENCE):
    """Return the first true value of `condition()`, or fail naming `what`."""
    deadline = time.monotonic() + timeout
    pause = 0.001
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {timeout} s for {what}")
        time.sleep(pause)
        pause = min(pause * 1.2, 0.05)
    return value
