"""Following tags: a seeded beating on all three networks, and the rate of Bluesky's filter."""

import os
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from .bench import Bench, Figures, milliseconds, run
from .corpora import Case

ROUNDS, POSTS_PER_ROUND = 40, 500
SERVED_ROUNDS = 10  # the last ones; before them, `collect` runs once a round
KILL_EVERY = 3  # rounds
EVENTS = 100_000
MATCHING = 200  # one event in so many has the followed tag, as in a very big event
EVENTS_PER_SECOND = 2000  # some twenty times Bluesky's usual rate of posts
QUESTIONS = 200


def soak(bench: Bench) -> Figures:
    """It must end with the store equal to what should be visible."""
    from standin import Server, Slack, wait_for
    from standin.social import Bluesky, Mastodon, Misskey
    from standin.social.soak import Soak, stored

    store, kills = bench.new_store(), 0
    with (
        Mastodon() as mastodon,
        Misskey() as misskey,
        Bluesky() as bluesky,
        patch.dict(os.environ, bluesky.env),
    ):
        world = Soak(mastodon, misskey, bluesky, seed=0, people=200)
        run(store, *world.follow_arguments)
        for turn in range(1, ROUNDS - SERVED_ROUNDS + 1):
            world.act(POSTS_PER_ROUND)
            victim = world.servers[turn // KILL_EVERY % 3] if turn % KILL_EVERY == 0 else None
            kills += _collect(store, killed_by=victim)
        run(store, "curate", "hide", "other")  # among random words it might be found a synonym
        with Slack() as slack, Server(slack, store.parent, follow_seconds=1) as server:
            for turn in range(1, SERVED_ROUNDS + 1):
                world.act(POSTS_PER_ROUND)
                calls = len(mastodon.calls) + 6
                wait_for(lambda calls=calls: len(mastodon.calls) > calls, "requests", timeout=600)
                if turn % KILL_EVERY == 0:
                    server.kill()
                    server.start()
                    kills += 1
            assert server.stop() == 0
        world.stop_faults()
        run(store, "collect")
        run(store, "collect", "--recheck")
    with closing(sqlite3.connect(store)) as connection:
        found, expected = stored(connection), world.expected()
    assert found == expected, [*found.items() ^ expected.items()][:10]
    changes = f"{world.edits:,} edits, {world.deletions:,} deletions"
    yield (
        f"{len(world.homes):,} posts, {changes}, {world.faults} faults, {kills} kills",
        f"all {len(found):,} visible posts equal",
    )


def _collect(store: Path, killed_by: Any) -> bool:
    """Run one pass, with `kill -9` in the midst of one server's replies. True if it was killed."""
    from standin.serving import TAGYOSE

    env, quiet = os.environ | {"TAGYOSE_DB": str(store)}, subprocess.DEVNULL
    with subprocess.Popen([*TAGYOSE, "collect"], env=env, stdout=quiet, stderr=quiet) as process:
        if killed_by:
            killed_by.faults.extendleft([lambda reply: process.kill() or reply, None, None])
    return process.returncode < 0


def jetstream(bench: Bench) -> Figures:
    from standin import Server, Slack, wait_for
    from standin.social import Bluesky

    cases = [Case(bench.corpora / "cases/suggest" / name) for name in ("en-slack", "ja-streams")]
    small = bench.trained("small", bench.small_workspace())
    texts = [
        row["text"][:300] for pair in zip(*(c.posts for c in cases), strict=False) for row in pair
    ]
    store = bench.copy(small)

    with Bluesky() as bluesky, patch.dict(os.environ, bluesky.env):
        people = [bluesky.add_person(f"person{n}") for n in range(5003)]
        stream = enumerate(zip(cycle(people), cycle(texts)))

        def write(count: int) -> None:
            for number, (person, text) in islice(stream, count):
                bluesky.post(person, f"{text} #followed" if number % MATCHING == 0 else text)

        run(store, "follow", "followed", "--bluesky")
        write(EVENTS)
        cost = run(store, "collect")
        rate = EVENTS / cost.cpu_seconds
        assert _collected(store) >= EVENTS // MATCHING * 0.95  # a text may end inside code
        yield (
            f"collect: {EVENTS:,} posts, one in {MATCHING} stored",
            f"{rate:,.0f} events per second of CPU, {cost.megabytes:.0f} MB",
        )

        def flow(stopping: threading.Event) -> None:
            due = time.monotonic()
            while not stopping.wait(max((due := due + 0.01) - time.monotonic(), 0)):
                write(EVENTS_PER_SECOND // 100)

        with Slack() as slack, Server(slack, store.parent) as server:
            asker = slack.add_user("asker")
            wait_for(lambda: "ready to answer" in server.log, "the model", timeout=600)

            def answer_times() -> str:
                seconds = []
                for text in texts[: 2 * QUESTIONS : 2]:
                    started = time.perf_counter()
                    slack.command(asker, f"/suggest-tags {text}")
                    seconds.append(time.perf_counter() - started)
                return milliseconds(seconds, 50, 95)

            answer_times()  # to warm up
            yield "/suggest-tags, with the stream quiet", answer_times()
            stopping, posts = threading.Event(), _collected(store)
            threading.Thread(target=flow, args=[stopping], daemon=True).start()
            yield f"/suggest-tags, at {EVENTS_PER_SECOND:,} events a second", answer_times()
            stopping.set()
            wait_for(lambda: _collected(store) > posts, "the stream's posts")


def _collected(store: Path) -> int:
    with closing(sqlite3.connect(store)) as connection:
        return connection.execute("SELECT count(*) FROM follow_copies").fetchone()[0]
