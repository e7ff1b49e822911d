"""Importing: as the store grows, and beside a server that collects live messages."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor

from .bench import LARGE_WEEK, Bench, Figures, milliseconds, run

GROWTH = 100_000, 1_000_000  # posts
GROWTH_TAGS = 1_000
WEEK_AT_SLACKS_CAP = 5_000_000, 10_000  # 30,000 events an hour
PACE_AT_SLACKS_CAP = 3600 / 30_000  # seconds between messages


def growth(bench: Bench) -> Figures:
    store = bench.store("large")
    shutil.rmtree(store.parent, ignore_errors=True)
    yield f"{LARGE_WEEK[0]:,} posts", str(run(store, "import", bench.remixed(*LARGE_WEEK)))
    few, many = (run(bench.new_store(), "import", bench.remixed(n, GROWTH_TAGS)) for n in GROWTH)
    yield f"{GROWTH[0]:,} posts", str(few)
    yield f"{GROWTH[1]:,} posts", f"{many}, {many.seconds / few.seconds:.1f} times as long"


def beside_a_server(bench: Bench) -> Figures:
    """With a server, an import keeps its transactions short."""
    from standin import Server, Slack

    store, posts = bench.new_store(), bench.remixed(*LARGE_WEEK)
    with Slack() as slack, Server(slack, store.parent), ThreadPoolExecutor() as pool:
        user, channel = slack.add_user("ana"), slack.add_channel("live")
        importing = pool.submit(run, store, "import", posts)
        while not importing.done():
            slack.post(user, channel, f"message {len(slack.envelopes)}")
            time.sleep(PACE_AT_SLACKS_CAP)
        slack.settle()
        waits = [envelope.ack_seconds for envelope in slack.envelopes]
    yield f"import {LARGE_WEEK[0]:,} posts", str(importing.result())
    yield f"{len(waits):,} acknowledgements meanwhile", milliseconds(waits, 50, 99, 100)


def big_file(bench: Bench) -> Figures:
    posts, store = bench.remixed(*WEEK_AT_SLACKS_CAP), bench.new_store()
    cost = run(store, "import", posts)
    yield f"import {posts.stat().st_size / 1e9:.2f} GB: a week at Slack's cap", str(cost)
    yield "train on it", f"{run(store, 'train')}, file {store.stat().st_size >> 20} MB"
