"""`python -m benchmarks.weights SOURCE... [TASK...]` rewrites the shipped weights.

A source is a folder of corpora, or one corpus as anything that `tagyose import` reads. With
`--held-out DIR` it also writes, under each corpus's name, weights learned without it.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tagyose.core.errors import UserError
from tagyose.storage.model.snapshots import SHIPPED_WEIGHTS

from . import attend, relate, suggest
from .sources import Source, find_sources

TASKS = {"suggest": suggest, "attend": attend, "relate": relate}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", metavar="SOURCE|TASK", help=", ".join(TASKS))
    parser.add_argument("--output", type=Path, default=SHIPPED_WEIGHTS, metavar="DIR")
    parser.add_argument("--held-out", type=Path, metavar="DIR")
    arguments = parser.parse_args(argv)
    chosen = [name for name in arguments.sources if name in TASKS]
    paths = [Path(name) for name in arguments.sources if name not in TASKS]
    for task in chosen or TASKS:
        try:
            sources = find_sources(paths, task)
            training_sets = extract(task, sources)
        except UserError as error:
            parser.error(f"a source cannot be read: {error.key} {error.fields or ''}")
        if not training_sets:
            reason = f"no source has the labels for {task}; see docs/quality.md"
            if chosen:
                parser.error(reason)
            print(reason)
            continue
        write(TASKS[task].fit(list(training_sets.values())), arguments.output / f"{task}.json")
        if arguments.held_out:
            hold_out(task, sources, training_sets, arguments.held_out)


def extract(task: str, sources: list[Source]) -> dict[Source, Any]:
    """The training set of each source that can teach a task."""
    if task == "suggest":
        return suggest.extract_all(sources)
    return {each: TASKS[task].extract_features(each.case) for each in sources if each.case}


def hold_out(
    task: str, sources: list[Source], training_sets: dict[Source, Any], folder: Path
) -> None:
    """For each source, weights learned without any that shares posts with it."""
    learned: dict[tuple[Source, ...], dict[str, Any]] = {}
    for source in sources:
        others = tuple(other for other in training_sets if not source.overlaps(other))
        if not others:
            print(f"{source.name}: no other corpus is left to learn {task} from")
            continue
        if others not in learned:
            learned[others] = TASKS[task].fit([training_sets[other] for other in others])
        write(learned[others], folder / source.name / f"{task}.json")


def write(weights: dict[str, Any], path: Path) -> None:
    """One line for each entry."""
    path.parent.mkdir(parents=True, exist_ok=True)
    entries = (
        f"{json.dumps(k)}: {json.dumps(v, separators=(',', ':'))}" for k, v in weights.items()
    )
    path.write_text("{\n" + ",\n".join(entries) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
