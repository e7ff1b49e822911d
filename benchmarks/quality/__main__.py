"""`python -m benchmarks.quality CORPORA [TASK[/NAME]...]` prints the tables of docs/quality.md."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import isnan
from pathlib import Path
from typing import Any

from ..corpora import cases, everyday_cases
from . import attendance, digest, peers, relations, suggest
from .install import Install, Scores, fresh_install
from .metrics import mean

# Each task is one table. Its name, up to any hyphen, is a folder of the corpora.
MEASURES: dict[str, Callable[[Install, Any], Scores]] = {
    "draft": suggest.newcomers,
    "digest": digest.stories,
    "event": attendance.events,
    "vocabulary": relations.vocabulary,
    "suggest": suggest.replay,
    "suggest-tenth": suggest.replay_a_tenth,
    "attend": attendance.hidden_tags,
    "attend-rare": attendance.rare_attendees,
    "relate": relations.pairs,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("chosen", nargs="*", default=MEASURES, help=", ".join(MEASURES))
    parser.add_argument(
        "--held-out", type=Path, metavar="DIR", help="as benchmarks.weights wrote it"
    )
    parser.add_argument(
        "--method",
        default="default",
        help=f"as for the task's command, or a peer for suggestions: {', '.join(peers.METHODS)}",
    )
    arguments = parser.parse_args()
    corpora, held_out = arguments.corpora.resolve(), arguments.held_out
    is_peer = arguments.method in peers.METHODS
    for chosen in arguments.chosen:
        task, _, name = chosen.partition("/")
        if is_peer and task not in peers.TASKS:
            parser.error(f"{arguments.method} answers only {' and '.join(peers.TASKS)}")
        scores = {}
        folder = task.partition("-")[0]
        for case in everyday_cases(corpora, folder) or cases(corpora, folder):
            if case.name.startswith(name):
                weights = held_out and held_out.resolve() / case.name
                with fresh_install(weights, arguments.method) as install:
                    measure = partial(peers.score, MEASURES[task]) if is_peer else MEASURES[task]
                    scores[case.name] = measure(install, case)
        if not scores:
            parser.error(f"{corpora} has no case for {chosen}")
        print(*markdown_table(task, scores), sep="\n", end="\n\n", flush=True)


def markdown_table(task: str, scores: dict[str, Scores]) -> Iterator[str]:
    columns = list(dict.fromkeys(column for row in scores.values() for column in row))
    means = {
        column: mean(row[column] for row in scores.values() if not isnan(row[column]))
        for column in columns
    }
    yield _row([task, *(column[0].upper() + column[1:] for column in columns)])
    yield "|---" * (1 + len(columns)) + "|"
    for name, row in (*scores.items(), ("**Mean**", means)):
        yield _row([name, *("" if isnan(row[c]) else f"{row[c]:.3f}" for c in columns)])


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    main()
