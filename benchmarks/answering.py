"""Every question, from a cold command line and through Slack, on a small store and a large one."""

import os
import random
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tagyose.bot.replies.attendance import RECAP
from tagyose.bot.services import retraining
from tagyose.bot.settings import load_settings
from tagyose.bot.workspace import Workspace
from tagyose.storage.model import snapshots

from .bench import LARGE_WEEK, Bench, Figures, milliseconds, run

QUESTIONS = 150
RECAPS = 20
IDLE_SHARE = 0.1  # of a core, more than the server's periodic checks take
BURST = 3000  # messages
SLACKS_PACE = 0.01  # seconds between a burst's messages: twelve times what Slack sends at most
MAX_DRAFT_LENGTH = 4_000  # characters that Slack lets a member type


class Question(NamedTuple):
    draft: str
    tag: str


@dataclass(frozen=True)
class Served:
    """The real server on a copy of a store, and an administrator to ask it."""

    slack: Any
    server: Any
    workspace: Workspace
    user: str
    start_up_seconds: float  # until it had loaded the model and prepared the Home tab


def command_line(bench: Bench) -> Figures:
    yield "--help", str(run(bench.new_store(), "--help"))
    yield "demo", str(run(bench.new_store(), "demo"))
    for size, store in _stores(bench):
        yield from labelled(size, from_a_cold_start(bench, store, questions(store, 5)[-1]))


def in_slack(bench: Bench) -> Figures:
    for size, store in _stores(bench):
        asked = questions(store, QUESTIONS)
        with serving(bench, store) as served:
            yield from labelled(size, replies(served, asked))
            yield from labelled(size, _collecting(served, [draft for draft, _ in asked]))


def labelled(label: str, figures: Figures) -> Figures:
    return ((f"{label}: {work}", figure) for work, figure in figures)


def questions(store: Path, limit: int) -> list[Question]:
    """The texts and tags of random posts, so that busy tags are asked about most."""
    reader = Workspace(load_settings(db=store)).reader
    ids = reader.column("SELECT DISTINCT post FROM visible_uses ORDER BY post")
    posts = reader.posts(random.Random(0).sample(ids, limit))
    reader.store.close()
    return [Question(p.body[:MAX_DRAFT_LENGTH], (p.tags + p.links)[0]) for p in posts if p.body]


def from_a_cold_start(bench: Bench, original: Path, question: Question) -> Figures:
    store = bench.copy(original)
    commands = {
        "suggest": ["--", question.draft],
        "related": [question.tag],
        "who-attended": [question.tag],
        "recap": [question.tag],
        "digest": [],
        "digest --html": ["report.html"],
        "clusters": [],
        "status": [],
    }
    for name, arguments in commands.items():
        yield name, str(run(store, *name.split(), *arguments))


@contextmanager
def serving(bench: Bench, original: Path) -> Iterator[Served]:
    from standin import Server, Slack, wait_for

    store = bench.copy(original)
    workspace = Workspace(load_settings(db=store))
    workspace.store.execute("UPDATE models SET trained_at = ?", [time.time()])  # so none is due
    started = time.monotonic()
    with Slack() as slack, Server(slack, store.parent) as server:
        user = slack.add_user("ana", admin=True)
        wait_for(lambda: "ready to answer" in server.log, "the model to load")
        idle = _wait_until_idle(server.process.pid)
        yield Served(slack, server, workspace, user, idle - started)


def replies(served: Served, asked: Sequence[Question]) -> Figures:
    """The time from sending each request to Slack's having the reply."""
    slack, user = served.slack, served.user
    yield "from starting the server until it is idle", f"{served.start_up_seconds:.0f} s"
    times = [_seconds_to(slack.open_home, user) for _ in range(2)]
    yield "Home, first and second time", f"{times[0]:.2f} s, {times[1]:.2f} s"
    lines = {
        "/suggest-tags": [draft for draft, _ in asked],
        "/related-tags": [f"#{tag}" for _, tag in asked],
        "/who-attended": [f"#{tag}" for _, tag in asked[::2]],
    }
    for command, texts in lines.items():
        times = [_seconds_to(slack.command, user, f"{command} {text}") for text in texts]
        yield command, milliseconds(times, 50, 95)
    events = [
        each for each in slack.shown if RECAP in {button.action_id for button in each.buttons}
    ]
    if times := [_seconds_to(slack.press, answer, RECAP) for answer in events[:RECAPS]]:
        yield f"the Recap button of {len(times)} answers", milliseconds(times, 50, 95)
    yield "/tagyose digest", f"{_seconds_to(slack.command, user, '/tagyose digest'):.2f} s"
    status = Path(f"/proc/{served.server.process.pid}/status").read_text()
    peak = re.findall(r"VmHWM:\s+(\d+)", status)[0]
    yield "the serving process's peak", f"{int(peak) >> 10} MB"


def _stores(bench: Bench) -> Iterator[tuple[str, Path]]:
    yield "small", bench.trained("small", bench.small_workspace())
    yield "large", bench.trained("large", bench.remixed(*LARGE_WEEK))


def _collecting(served: Served, texts: list[str]) -> Figures:
    slack, user, store = served.slack, served.user, served.workspace.store
    channel = slack.add_channel("live")
    slack.post(user, channel, "hello")
    slack.settle()
    started = time.perf_counter()
    for number in range(BURST):
        slack.post(user, channel, f"{texts[number % len(texts)]} {number}")
    slack.settle()
    rate = BURST / (time.perf_counter() - started)
    yield "live collection, each post durable", f"{rate:.0f} a second"

    first, model = len(slack.envelopes), snapshots.current(store)
    retraining.request(served.workspace)
    while snapshots.current(store) == model:
        for text in texts[:50]:
            slack.post(user, channel, text)
            time.sleep(SLACKS_PACE)
        slack.command(user, f"/suggest-tags {texts[0]}")
    slack.settle()
    waits = [envelope.ack_seconds for envelope in slack.envelopes[first:]]
    yield f"{len(waits):,} acknowledgements during training", milliseconds(waits, 50, 99)


def _wait_until_idle(pid: int) -> float:
    """Returns the start of the first second in which the process hardly ran."""

    def cpu_seconds() -> float:
        user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    while True:
        started, before = time.monotonic(), cpu_seconds()
        time.sleep(1)
        if cpu_seconds() - before < IDLE_SHARE:
            return started


def _seconds_to(request: Callable[..., Any], *arguments: object) -> float:
    started = time.monotonic()
    return request(*arguments).at - started
