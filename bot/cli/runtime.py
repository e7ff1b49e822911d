"""Settings of the process itself, made before any command loads NumPy."""

import gc
import os
import sys

# OpenBLAS, MKL, BLIS and scikit-learn all fall back on the first, so a user's more specific
# variable wins. Apple's Accelerate reads only the second.
THREAD_VARIABLES = ("OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
ALLOCATIONS_PER_COLLECTION = 100_000  # Python's default is 700 before 3.13
SWITCH_SECONDS = 0.0005  # Python's default is ten times that


def limit_thread_pools() -> None:
    """Give linear algebra one thread, here and in child processes, unless the user chose.

    BLAS starts a thread for each core that it sees, whatever a container's quota or other work
    leaves of them, and its threads spin while they wait for each other. Dense algebra is a small
    part of our work, so more threads have little to gain.
    """
    for name in THREAD_VARIABLES:
        os.environ[name] = os.environ.get(name) or "1"


def collect_garbage_less_often() -> None:
    """Posts come by the hundred thousand and hold no cycles, so searching them for any is waste."""
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)


def switch_threads_sooner() -> None:
    """NumPy and SQLite give up the GIL at every call, and then wait this long to get it back."""
    sys.setswitchinterval(SWITCH_SECONDS)
