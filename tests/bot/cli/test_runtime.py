"""What a real process starts with."""

import json
import os
import subprocess
import sys

import pytest

THREADS_AFTER_TRAIN = """
from contextlib import suppress
from tagyose.bot.cli.main import main
with suppress(SystemExit):
    main(["train"])
import numpy, threadpoolctl
print([pool["num_threads"] for pool in threadpoolctl.threadpool_info()])
"""


def blas_threads(**chosen):
    unset = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    done = subprocess.run(
        [sys.executable, "-c", THREADS_AFTER_TRAIN], env=unset | chosen, capture_output=True
    )
    return set(json.loads(done.stdout))


def test_linear_algebra_has_one_thread():
    assert blas_threads() == {1}


@pytest.mark.skipif(os.cpu_count() == 1, reason="BLAS starts no more threads than there are cores")
def test_a_users_own_choice_of_threads_is_kept():
    assert blas_threads(OPENBLAS_NUM_THREADS="2") == {2}
