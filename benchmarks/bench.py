"""Running the command as a user would, on stores that the benchmarks share."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from .corpora import Case, Row
from .remix import remix

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for the Slack stand-in

LARGE_WEEK = 750_000, 5_000  # posts and tags: the second paper's volume

Figures = Iterator[tuple[str, str]]


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __add__(self, other: "Cost") -> "Cost":
        """The cost of one after the other."""
        return Cost(
            self.seconds + other.seconds,
            self.cpu_seconds + other.cpu_seconds,
            max(self.megabytes, other.megabytes),
        )

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.megabytes:.0f} MB"


@dataclass(frozen=True)
class Bench:
    """Makes files and stores in `folder`. Those with a name are made once."""

    corpora: Path
    folder: Path

    def new_store(self) -> Path:
        return Path(mkdtemp(dir=self.folder), "tagyose.db")

    def store(self, name: str) -> Path:
        return self.folder / name / "tagyose.db"

    def copy(self, store: Path) -> Path:
        return Path(shutil.copy(store, self.new_store()))

    def written(self, name: str, rows: Iterable[Row]) -> Path:
        if not (path := self.folder / f"{name}.jsonl").exists():
            with path.open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        return path

    def remixed(self, posts: int, tags: int, weeks_ago: int = 0) -> Path:
        return self.written(
            f"{posts}-{tags}-{weeks_ago}", remix(self.corpora, posts, tags, weeks_ago)
        )

    def imported(self, name: str, posts: Path) -> Path:
        if not (store := self.store(name)).exists():
            run(store, "import", posts)
        return store

    def trained(self, name: str, posts: Path) -> Path:
        if not (store := self.store(f"{name}-trained")).exists():
            self.train(name, posts)
        return store

    def train(self, name: str, posts: Path) -> Cost:
        """Make the store that `trained` gives, by a first training."""
        (store := self.store(f"{name}-trained")).parent.mkdir(exist_ok=True)
        shutil.copy(self.imported(name, posts), store)
        return run(store, "train")

    def small_workspace(self) -> Path:
        """The posts of a real Slack workspace."""
        return self.written("small", Case(self.corpora / "cases/suggest/en-slack").posts)


def run(store: Path, *arguments: object, env: dict[str, str] | None = None) -> Cost:
    """GNU time starts it, because a child's peak memory would otherwise begin at this process's."""
    store.parent.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "tagyose.bot.cli", *map(str, arguments)]
    started = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%U %S %M", *command],
        env=os.environ | {"TAGYOSE_DB": str(store)} | (env or {}),
        cwd=store.parent,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return Cost(time.perf_counter() - started, user + system, kilobytes / 1024)


def milliseconds(seconds: Sequence[float], *percentiles: int) -> str:
    return ", ".join(f"p{p} {1000 * np.percentile(seconds, p):.0f} ms" for p in percentiles)
