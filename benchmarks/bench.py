"""Running the command as a user would, on stores that the benchmarks share."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from .corpora import Row
from .remix import remix

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for the Slack stand-in

Figures = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.megabytes, other.megabytes))

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


@dataclass(frozen=True)
class Bench:
    corpora: Path
    folder: Path

    def new_store(self) -> Path:
        return Path(mkdtemp(dir=self.folder), "tagyose.db")

    def written(self, name: str, rows: Iterable[Row]) -> Path:
        if not (path := self.folder / f"{name}.jsonl").exists():
            with path.open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        return path

    def remixed(self, posts: int, tags: int, weeks_ago: int = 0) -> Path:
        return self.written(
            f"{posts}-{tags}-{weeks_ago}", remix(self.corpora, posts, tags, weeks_ago)
        )

    def trained(self, name: str, posts: Path) -> Path:
        if not (store := self.folder / name / "tagyose.db").exists():
            run(store, "import", posts)
            run(store, "train")
        return store


def run(store: Path, *arguments: object, **settings: str) -> Cost:
    """GNU time starts it, because a child's peak memory would otherwise begin at this process's."""
    store.parent.mkdir(exist_ok=True)
    own = {
        f"TAGYOSE_{name.upper()}": value for name, value in {"db": str(store), **settings}.items()
    }
    command = ["time", "-f", "%M", sys.executable, "-m", "tagyose.bot.cli", *map(str, arguments)]
    started = time.perf_counter()
    done = subprocess.run(
        command, env=os.environ | own, cwd=store.parent, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return Cost(time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024)


def milliseconds(seconds: Sequence[float], *percentiles: int) -> str:
    return ", ".join(f"p{p} {1000 * np.percentile(seconds, p):.0f} ms" for p in percentiles)
