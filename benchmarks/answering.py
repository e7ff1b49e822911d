"""Every question, from a cold command line and through Slack, on a small store and a large one."""

import random
import re
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tagyose.bot.services import retraining
from tagyose.bot.settings import load_settings
from tagyose.bot.workspace import Workspace
from tagyose.storage.model import snapshots

from .bench import Bench, Figures, milliseconds, run
from .corpora import Case
from .training import WEEK_OF_THE_PAPER

QUESTIONS = 150
BURST = 3000  # messages
SLACKS_PACE = 0.01  # seconds between a burst's messages: twelve times what Slack sends at most


def stores(bench: Bench) -> Iterator[tuple[str, Path]]:
    small = bench.written("small", Case(bench.corpora / "cases/suggest/en-slack").posts)
    yield "small", bench.trained("small", small)
    yield "large", bench.trained("large", bench.remixed(*WEEK_OF_THE_PAPER))


def asked(workspace: Workspace, limit: int) -> list[tuple[str, str]]:
    """The texts and tags of random posts, so that busy tags are asked about most."""
    reader = workspace.reader
    ids = reader.column("SELECT DISTINCT post FROM visible_uses ORDER BY post")
    posts = reader.posts(random.Random(0).sample(ids, limit))
    return [(post.body, (post.tags + post.links)[0]) for post in posts if post.body]


def command_line(bench: Bench) -> Figures:
    yield "--help", str(run(bench.new_store(), "--help"))
    yield "demo", str(run(bench.new_store(), "demo"))
    for size, store in stores(bench):
        text, tag = asked(Workspace(load_settings(db=store)), 5)[-1]
        for command in (
            ["suggest", text],
            ["related", tag],
            ["who-attended", tag],
            ["digest"],
            ["digest", "--html", "report.html"],
            ["clusters"],
            ["status"],
        ):
            name = " ".join(word for word in command[:2] if word not in (text, tag))
            yield f"{size}: {name}", str(run(store, *command))


def in_slack(bench: Bench) -> Figures:
    from standin import Server, Slack, wait_for

    for size, original in stores(bench):
        store = bench.new_store()
        shutil.copytree(original.parent, store.parent, dirs_exist_ok=True)
        workspace = Workspace(load_settings(db=store))
        workspace.store.execute("UPDATE models SET trained_at = ?", [time.time()])
        questions = asked(workspace, QUESTIONS)
        with Slack() as slack, Server(slack, store.parent) as server:
            ana = slack.add_user("ana", admin=True)
            wait_for(lambda server=server: "ready to answer" in server.log, "the model to load")
            lines = {
                "suggest-tags": [f"/suggest-tags {text}" for text, _ in questions],
                "related-tags": [f"/related-tags #{tag}" for _, tag in questions],
                "who-attended": [f"/who-attended #{tag}" for _, tag in questions[::2]],
            }
            for name, each in lines.items():
                times = [_timed(slack.command, ana, line) for line in each]
                yield f"{size}: /{name} to reply", milliseconds(times, 50, 95)
            times = [_timed(slack.open_home, ana) for _ in range(2)]
            yield f"{size}: Home, first and second time", f"{times[0]:.2f} s, {times[1]:.2f} s"
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            peak = re.findall(r"VmHWM:\s+(\d+)", status)[0]
            yield f"{size}: the serving process's peak", f"{int(peak) >> 10} MB"
            for work, figure in _collecting(slack, workspace, ana, [text for text, _ in questions]):
                yield f"{size}: {work}", figure


def _collecting(slack: Any, workspace: Workspace, user: str, texts: list[str]) -> Figures:
    channel = slack.add_channel("live")
    slack.post(user, channel, "hello")
    slack.settle()
    started = time.perf_counter()
    for number in range(BURST):
        slack.post(user, channel, f"{texts[number % len(texts)]} {number}")
    slack.settle()
    yield (
        "live collection, each post durable",
        f"{BURST / (time.perf_counter() - started):.0f} a second",
    )

    first, model = len(slack.envelopes), snapshots.current(workspace.store)
    retraining.request(workspace)
    while snapshots.current(workspace.store) == model:
        for text in texts[:50]:
            slack.post(user, channel, text)
            time.sleep(SLACKS_PACE)
        slack.command(user, f"/suggest-tags {texts[0]}")
    slack.settle()
    waits = [envelope.ack_seconds for envelope in slack.envelopes[first:]]
    yield f"{len(waits):,} acknowledgements during training", milliseconds(waits, 50, 99)


def _timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started
