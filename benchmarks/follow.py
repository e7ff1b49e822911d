"""Following tags: a seeded beating on all three networks, and the rate of Bluesky's filter."""

import multiprocessing
import os
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import cycle, islice
from multiprocessing.connection import Connection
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
QUESTIONS, TURNS = 20, 10  # in each turn, with the stream quiet and then flowing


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

    cases = [Case(bench.corpora / "cases/suggest" / name) for name in ("en-slack", "ja-streams")]
    pairs = zip(*(case.posts for case in cases), strict=False)
    texts = [row["text"][:300] for pair in pairs for row in pair]
    store = bench.copy(bench.trained("small", bench.small_workspace()))
    with _stream(texts) as ask:
        run(store, "follow", "followed", "--bluesky")
        cost = run(store, "collect")
        assert _collected(store) >= EVENTS // MATCHING * 0.95  # a text may end inside code
        yield (
            f"collect: {EVENTS:,} posts, one in {MATCHING} stored",
            f"{EVENTS / cost.cpu_seconds:,.0f} events per second of CPU, {cost.megabytes:.0f} MB",
        )

        with Slack() as slack, Server(slack, store.parent) as server:
            asker, drafts = slack.add_user("asker"), texts[: 2 * QUESTIONS : 2]
            wait_for(lambda: "ready to answer" in server.log, "the model", timeout=600)

            def answer_times() -> Iterator[float]:
                for draft in drafts:
                    started = time.perf_counter()
                    slack.command(asker, f"/suggest-tags {draft}")
                    yield time.perf_counter() - started

            list(answer_times())  # to warm up
            quiet, flowing, delays = [], [], []
            for _ in range(TURNS):
                quiet += answer_times()
                ask("start")
                flowing += answer_times()
                last, started = ask("stop"), time.perf_counter()
                wait_for(lambda last=last: _collected(store, last), "the last post", timeout=600)
                delays.append(time.perf_counter() - started)
            rate = f"at {EVENTS_PER_SECOND:,} events a second"
            yield "/suggest-tags, with the stream quiet", milliseconds(quiet, 50, 95)
            yield f"/suggest-tags, {rate}", milliseconds(flowing, 50, 95)
            yield f"until a post is stored, {rate}", milliseconds(delays, 50, 100)

            connections = ask("connections")
            run(store, "follow", "another")  # whose last hour is all of the stream
            wait_for(lambda: ask("connections") > connections, "the replay")
            replaying = [seconds for _ in range(TURNS) for seconds in answer_times()]
            yield "/suggest-tags, during a replay", milliseconds(replaying, 50, 95)


@contextmanager
def _stream(texts: list[str]) -> Iterator[Callable[[str], Any]]:
    """The stand-in, in a process of its own so that it does not slow the one that keeps time."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_serve_stream, args=(theirs, texts))
    process.start()
    try:
        with patch.dict(os.environ, ours.recv()):
            yield lambda request: ours.send(request) or ours.recv()
    finally:
        process.kill()


def _serve_stream(pipe: Connection, texts: list[str]) -> None:
    from standin.social import Bluesky

    bluesky, flowing, due = Bluesky(), False, 0.0
    people = [bluesky.add_person(f"person{n}") for n in range(5003)]
    stream = enumerate(zip(cycle(people), cycle(texts)))

    def write(count: int) -> None:
        for number, (person, text) in islice(stream, count):
            bluesky.post(person, f"{text} #followed" if number % MATCHING == 0 else text)

    write(EVENTS)
    pipe.send(bluesky.env)
    while True:
        if not pipe.poll(max(due - time.monotonic(), 0) if flowing else None):
            write(EVENTS_PER_SECOND // 100)
            due += 0.01
        elif (request := pipe.recv()) == "connections":
            pipe.send(len(bluesky.cursors))
        else:
            flowing, due = request == "start", time.monotonic()
            pipe.send(bluesky.post(people[0], "#followed").uri)


def _collected(store: Path, uri: str = "*") -> int:
    query = "SELECT count(*) FROM follow_copies WHERE id GLOB ?"
    with closing(sqlite3.connect(store)) as connection:
        return connection.execute(query, [uri]).fetchone()[0]
