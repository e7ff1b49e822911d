"""`python -m benchmarks CORPORA [NAME...]` measures speed, memory and endurance."""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from . import answering, attendance, follow, importing, shapes, soak, training
from .bench import Bench

BY_DEFAULT = {
    "napkin": training.against_napkin,
    "busy": training.on_a_busy_machine,
    "bulk": training.against_janome,
    "import": importing.growth,
    "large": training.large_week,
    "slack": answering.in_slack,
    "command-line": answering.command_line,
}
ON_REQUEST = {
    "beside-serve": importing.beside_a_server,
    "big-file": importing.big_file,
    "history": training.history,
    "shapes": shapes.shapes,
    "windows": attendance.windows,
    "soak": soak.soak,
    "follow-soak": follow.soak,
    "jetstream": follow.jetstream,
}


def main() -> None:
    benchmarks = BY_DEFAULT | ON_REQUEST
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument(
        "names",
        nargs="*",
        default=list(BY_DEFAULT),
        help=f"by default {', '.join(BY_DEFAULT)}; also {', '.join(ON_REQUEST)}",
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the stores, to use again")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - benchmarks.keys():
        parser.error(f"there is no benchmark named {min(unknown)}")
    for name in list(os.environ):  # so that the commands run with their defaults
        if name.startswith(("TAGYOSE_", "SLACK_")) or name.endswith("_THREADS"):
            del os.environ[name]
    started = time.monotonic()
    with TemporaryDirectory() as folder:
        bench = Bench(arguments.corpora.resolve(), (arguments.keep or Path(folder)).resolve())
        bench.folder.mkdir(exist_ok=True)
        for name in arguments.names:
            for work, figure in benchmarks[name](bench):
                print(f"{name:13}{work:62}{figure}", flush=True)
    print(f"Measured in {(time.monotonic() - started) / 60:.0f} minutes.")


if __name__ == "__main__":
    main()
