"""`python -m benchmarks.weights CORPORA [TASK...]` rewrites the shipped weights.

With `--held-out DIR` it also writes, under each corpus's name, weights learned without it.
"""

import argparse
import json
from importlib import import_module
from pathlib import Path
from typing import Any

from tagyose.storage.models import SHIPPED_WEIGHTS

from ..corpora import cases

TASKS = ("suggest", "attend", "relate")


def write(weights: dict[str, Any], path: Path) -> None:
    """One line for each entry."""
    path.parent.mkdir(parents=True, exist_ok=True)
    entries = (
        f"{json.dumps(k)}: {json.dumps(v, separators=(',', ':'))}" for k, v in weights.items()
    )
    path.write_text("{\n" + ",\n".join(entries) + "\n}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--held-out", type=Path, metavar="DIR")
    arguments = parser.parse_args()
    for task in arguments.tasks:
        learner = import_module(f".{task}", __package__)
        lessons = {case: learner.study(case) for case in cases(arguments.corpora, task)}
        write(learner.fit(list(lessons.values())), SHIPPED_WEIGHTS / f"{task}.json")
        for case in lessons if arguments.held_out else ():
            others = [lesson for other, lesson in lessons.items() if not case.overlaps(other)]
            write(learner.fit(others), arguments.held_out / case.name / f"{task}.json")


if __name__ == "__main__":
    main()
