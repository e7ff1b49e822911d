"""`python -m benchmarks.weights CORPORA [TASK...]` rewrites the shipped weights.

With `--held-out DIR` it also writes, under each corpus's name, weights learned without it.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from tagyose.storage.model.snapshots import SHIPPED_WEIGHTS

from ..corpora import cases
from . import attend, relate, suggest

# Each has `extract_features(case)` and `fit(training_sets)`, which returns a weights file.
TASKS = {"suggest": suggest, "attend": attend, "relate": relate}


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
    parser.add_argument("tasks", nargs="*", default=list(TASKS))
    parser.add_argument("--held-out", type=Path, metavar="DIR")
    arguments = parser.parse_args()
    for task in arguments.tasks:
        learner = TASKS[task]
        training_sets = {
            case: learner.extract_features(case) for case in cases(arguments.corpora, task)
        }
        write(learner.fit(list(training_sets.values())), SHIPPED_WEIGHTS / f"{task}.json")
        for case in training_sets if arguments.held_out else ():
            others = [
                training_set
                for other, training_set in training_sets.items()
                if not case.overlaps(other)
            ]
            write(learner.fit(others), arguments.held_out / case.name / f"{task}.json")


if __name__ == "__main__":
    main()
