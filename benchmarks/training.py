"""Importing and training, beside the peers and as the store grows."""

import random
import re
import time

from tagyose.core.text.tags import normalised_text, tag_key, typed_tags

from .bench import Bench, Figures, run
from .corpora import Case, read

WEEK_OF_THE_PAPER = 750_000, 5_000
WEEK_AT_SLACKS_CAP = 5_000_000, 10_000  # 30,000 events an hour


def bulk(bench: Bench) -> Figures:
    from janome.tokenizer import Tokenizer

    posts = bench.corpora / "cases/bulk-ja.jsonl.gz"
    started, tokenizer = time.perf_counter(), Tokenizer()
    tokens = sum(1 for post in read(posts) for _ in tokenizer.tokenize(post["text"]))
    reading = time.perf_counter() - started
    yield f"one janome tokenizer reads {tokens:,} tokens", f"{reading:.0f} s"
    for analyser in ("mecab", "janome"):
        store = bench.new_store()
        cost = run(store, "import", posts) + run(store, "train", analyser=analyser)
        yield f"import and train with {analyser}", f"{cost}, {reading / cost.seconds:.1f}x faster"


def against_fasttext(bench: Bench) -> Figures:
    import fasttext  # pyright: ignore[reportMissingImports]

    case = Case(bench.corpora / "cases/suggest/en-congress")
    posts = [post for post in case.posts if not post["step"]]
    lines = [
        " ".join(
            [
                *(f"__label__{tag_key(tag)}" for tag in tags),
                *re.findall(r"\w+", normalised_text(post["text"])),
            ]
        )
        for post in posts
        if (tags := typed_tags(post["text"]))
    ]
    random.Random(0).shuffle(lines)
    (file := bench.folder / "fasttext.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    epochs = min(max(500_000 // len(lines), 40), 300)  # as for its scores in docs/quality.md
    started = time.perf_counter()
    fasttext.train_supervised(
        str(file), epoch=epochs, lr=1.0, dim=100, minCountLabel=3, thread=2, verbose=0
    )
    peer = time.perf_counter() - started
    run(store := bench.new_store(), "import", bench.written("congress", posts))
    cost = run(store, "train")
    yield f"fastText trains on {len(lines):,} posts", f"{peer:.1f} s"
    yield "train on the same", f"{cost}, {peer / cost.seconds:.1f}x faster"


def scale(bench: Bench) -> Figures:
    sizes = (WEEK_OF_THE_PAPER, (100_000, 1_000), (1_000_000, 1_000), (1_000_000, 10_000))
    for posts, tags in sizes:
        store, name = bench.new_store(), f"{posts:,} posts in a week, {tags:,} tags"
        yield f"import {name}", str(run(store, "import", bench.remixed(posts, tags)))
        yield f"train  {name}", f"{run(store, 'train')}, file {store.stat().st_size >> 20} MB"


def history(bench: Bench) -> Figures:
    """10,000 posts a week. Each figure is for a training one week after the last."""
    store, weeks = bench.new_store(), 3 * 52
    for week in range(1, weeks + 1):
        run(store, "import", bench.remixed(10_000, 1_000, weeks - week))
        if week + 1 in (13, 52, weeks):
            run(store, "train")
        elif week in (13, 52, weeks):
            yield f"weekly training after {week} weeks of 10,000 posts", str(run(store, "train"))


def big_file(bench: Bench) -> Figures:
    posts = bench.remixed(*WEEK_AT_SLACKS_CAP)
    store = bench.new_store()
    yield (
        f"import {posts.stat().st_size / 1e9:.2f} GB: a week at Slack's cap",
        str(run(store, "import", posts)),
    )
    yield "train on it", f"{run(store, 'train')}, file {store.stat().st_size >> 20} MB"
