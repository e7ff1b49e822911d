"""Training: beside the peers, on a busy machine, and as the store grows."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median, median_low

from tagyose.core.text.tags import tag_key, typed_tags

from .bench import LARGE_WEEK, Bench, Figures, run
from .corpora import Case, read

RUNS = 3  # of a short measurement, of which the median counts
BUSY_PROCESSES = 4
JANOME_READS_EVERY = 10  # posts; reading them all takes six minutes


def against_napkin(bench: Bench) -> Figures:
    """Our time is a whole process's. The peer's leaves out start-up and reading the posts."""
    from .peers import Example, Napkin

    posts = [p for p in Case(bench.corpora / "cases/suggest/en-congress").posts if not p["step"]]
    store = bench.imported("congress", bench.written("congress", posts))
    examples = [
        Example(post["text"], post["user"], sorted(tags))
        for post in posts
        if (tags := set(map(tag_key, typed_tags(post["text"]))))
    ]
    theirs, ours = [], []
    for _ in range(RUNS):
        started = time.perf_counter()
        Napkin(examples)
        theirs.append(time.perf_counter() - started)
        ours.append(run(bench.copy(store), "train"))
    peer, cost = median(theirs), median_low(ours)
    yield f"napkinXC trains on {len(examples):,} tagged posts", f"{peer:.2f} s"
    yield "first train on the same", f"{cost}, {cost.seconds / peer:.2f} times the peer's time"


def on_a_busy_machine(bench: Bench) -> Figures:
    store = bench.imported("small", bench.small_workspace())

    def cpu_seconds(runs: int, **env: str) -> float:
        return median(run(bench.copy(store), "train", env=env).cpu_seconds for _ in range(runs))

    alone = cpu_seconds(RUNS, OMP_NUM_THREADS="1")
    with _busy_processes():
        busy = {
            "by default": cpu_seconds(RUNS),
            "with a BLAS thread for each core": cpu_seconds(1, OMP_NUM_THREADS=str(os.cpu_count())),
        }
    yield "train alone, with one BLAS thread", f"{alone:.2f} s of CPU"
    for how, seconds in busy.items():
        figure = f"{seconds:.2f} s of CPU, {seconds / alone:.2f} times that"
        yield f"beside {BUSY_PROCESSES} busy processes, {how}", figure


def against_janome(bench: Bench) -> Figures:
    from janome.tokenizer import Tokenizer

    posts = bench.corpora / "cases/bulk-ja.jsonl.gz"
    texts, tokenizer = [post["text"] for post in read(posts)], Tokenizer()
    sample, started = texts[::JANOME_READS_EVERY], time.perf_counter()
    for text in sample:
        list(tokenizer.tokenize(text))
    reading = (time.perf_counter() - started) * sum(map(len, texts)) / sum(map(len, sample))
    yield f"janome reads {len(texts):,} posts, scaled from {len(sample):,}", f"{reading:.0f} s"
    importing = run(store := bench.new_store(), "import", posts)
    yield "import them", str(importing)
    for analyser in ("mecab", "janome"):
        cost = importing + run(bench.copy(store), "train", env={"TAGYOSE_ANALYSER": analyser})
        yield f"import and train with {analyser}", f"{cost}, {reading / cost.seconds:.1f}x faster"


def large_week(bench: Bench) -> Figures:
    cost = bench.train("large", bench.remixed(*LARGE_WEEK))
    megabytes = bench.store("large-trained").stat().st_size >> 20
    yield f"train on a week of {LARGE_WEEK[0]:,} posts", f"{cost}, file {megabytes} MB"


def history(bench: Bench) -> Figures:
    """10,000 posts a week. Each figure is for a training one week after the last."""
    store, weeks = bench.new_store(), 3 * 52
    for week in range(1, weeks + 1):
        run(store, "import", bench.remixed(10_000, 1_000, weeks - week))
        if week + 1 in (13, 52, weeks):
            run(store, "train")
        elif week in (13, 52, weeks):
            yield f"weekly training after {week} weeks of 10,000 posts", str(run(store, "train"))


@contextmanager
def _busy_processes() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(BUSY_PROCESSES):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(process.kill)
        yield
