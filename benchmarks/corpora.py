"""A folder of corpora, with its `cases` and `everyday` folders. docs/quality.md describes them."""

import gzip
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tagyose.bot.settings import load_settings
from tagyose.bot.workspace import Workspace
from tagyose.storage.imports.native import read_row
from tagyose.storage.posts import writer

Row = dict[str, Any]


@dataclass(frozen=True)
class Case:
    """Posts and questions, from which the answers were hidden."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def posts(self) -> list[Row]:
        return list(read(self.folder / "posts.jsonl.gz"))

    @cached_property
    def questions(self) -> list[Row]:
        return list(read(self.folder / "questions.jsonl.gz"))


@dataclass(frozen=True)
class EverydayCase:
    """Files as users bring them, and questions as members ask them."""

    name: str
    files: tuple[Path, ...]
    questions: Any = field(compare=False)

    @classmethod
    def read(cls, path: Path) -> "EverydayCase":
        content = json.loads(path.read_bytes())
        files = tuple((path.parent / file).resolve() for file in content["import"])
        return cls(path.stem, files, content["questions"])


def cases(corpora: Path, task: str) -> list[Case]:
    return [Case(folder) for folder in sorted(corpora.glob(f"cases/{task}/*/"))]


def everyday_cases(corpora: Path, task: str) -> list[EverydayCase]:
    return [EverydayCase.read(path) for path in sorted(corpora.glob(f"everyday/{task}/*.json"))]


def read(path: Path) -> Iterator[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def seconds(iso: str) -> float:
    return datetime.fromisoformat(iso).timestamp()


def add(workspace: Workspace, rows: Iterable[Row]) -> None:
    writer.save(workspace.store, map(read_row, rows))


@contextmanager
def temporary_workspace(rows: Iterable[Row], **settings: Any) -> Iterator[Workspace]:
    """A workspace of its own with these posts."""
    with TemporaryDirectory() as folder:
        workspace = Workspace(load_settings(db=Path(folder, "tagyose.db"), **settings))
        add(workspace, rows)
        yield workspace
