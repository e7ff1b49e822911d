"""The `tagyose` command on a database of its own. It runs in this process, to save start-up."""

import io
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tagyose.bot.cli.main import main

from ..corpora import Row

Scores = dict[str, float]  # by the heading of the column


class Refused(Exception):
    """The command exited with an error."""


@dataclass(frozen=True)
class Install:
    folder: Path
    method: str = "default"

    def run(self, *arguments: object) -> str:
        """What the command prints."""
        printed, errors = io.StringIO(), io.StringIO()
        try:
            with redirect_stdout(printed), redirect_stderr(errors):
                main([str(argument) for argument in arguments])
        except SystemExit as stopped:
            if stopped.code:
                raise Refused(errors.getvalue()) from None
        return printed.getvalue()

    def add(self, posts: Iterable[Row]) -> None:
        self.run("import", self._written(posts))

    def learn(self, files: Iterable[Path]) -> None:
        self.run("import", *files)
        self.run("train")

    def ask(self, command: str, questions: Iterable[Row]) -> list[Row]:
        printed = self.run(command, "--method", self.method, "--batch", self._written(questions))
        return list(map(json.loads, io.StringIO(printed)))

    def _written(self, rows: Iterable[Row]) -> Path:
        path = self.folder / "rows.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path


@contextmanager
def fresh_install(weights: Path | None, method: str = "default") -> Iterator[Install]:
    """An empty install with default settings, but for those in the environment."""
    with TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ):
        os.environ["TAGYOSE_DB"] = str(Path(folder, "tagyose.db"))
        if weights and weights.is_dir():  # a corpus that taught nothing has no folder
            os.environ["TAGYOSE_WEIGHTS"] = str(weights)
        yield Install(Path(folder), method)
