"""`python -m benchmarks CORPORA [NAME...]` measures speed, memory and endurance."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from . import answering, attendance, soak, training
from .bench import Bench

BENCHMARKS = {
    "bulk": training.bulk,
    "fasttext": training.against_fasttext,
    "scale": training.scale,
    "history": training.history,
    "big-file": training.big_file,
    "command-line": answering.command_line,
    "slack": answering.in_slack,
    "windows": attendance.windows,
    "soak": soak.soak,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", default=BENCHMARKS, help=", ".join(BENCHMARKS))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the stores, to use again")
    arguments = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("TAGYOSE_", "SLACK_"))]:
        del os.environ[name]
    with TemporaryDirectory() as folder:
        bench = Bench(arguments.corpora.resolve(), (arguments.keep or Path(folder)).resolve())
        bench.folder.mkdir(exist_ok=True)
        for name in arguments.names:
            for work, figure in BENCHMARKS[name](bench):
                print(f"{name:13}{work:62}{figure}", flush=True)


if __name__ == "__main__":
    main()
