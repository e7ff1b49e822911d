"""The corpora that weights are learned from or held out for, whatever form they come in."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tagyose.bot.services import imports
from tagyose.bot.workspace import Workspace
from tagyose.core.text.tags import normalised_text
from tagyose.storage.imports.native import write_row
from tagyose.storage.posts import export

from ..corpora import Case, Row, cases, everyday_cases, temporary_workspace

# The everyday cases that each task's weights are scored on. The digest uses events and clusters.
EVERYDAY = {"suggest": ["draft"], "attend": ["event", "digest"], "relate": ["vocabulary", "digest"]}
FINGERPRINT_LENGTH = 8  # characters; corpora differ in how they replace links and mentions
MIN_SHARED_POSTS = 3  # fewer can coincide


@dataclass(frozen=True)
class Source:
    """A case with its questions, or files as `tagyose import` reads them."""

    name: str
    case: Case | None = None
    files: tuple[Path, ...] = ()

    @contextmanager
    def workspace(self) -> Iterator[Workspace]:
        """A temporary workspace with its posts."""
        with temporary_workspace(self.case.posts if self.case else ()) as workspace:
            imports.import_paths(workspace, self.files, imports.default_options(workspace))
            workspace.require_posts()
            yield workspace

    def overlaps(self, other: "Source") -> bool:
        """Whether the two share posts, so that neither may teach the other."""
        shared = len(self._fingerprints & other._fingerprints)
        return self.name == other.name or shared >= MIN_SHARED_POSTS

    @cached_property
    def _fingerprints(self) -> set[tuple[int, str]]:
        """Ids differ between two copies of a post, but its time and its first words do not."""
        with self.workspace() as workspace:
            rows = workspace.reader.execute("SELECT ts, text FROM visible_posts")
            return {(int(ts), normalised_text(text)[:FINGERPRINT_LENGTH]) for ts, text in rows}


@dataclass(frozen=True)
class LabelledFile(Case):
    """A file of posts, which is `folder`, with a task's questions in JSON Lines beside it."""

    labels: Path

    @cached_property
    def posts(self) -> list[Row]:
        with Source(self.name, files=(self.folder,)).workspace() as workspace:
            return json.loads(json.dumps([write_row(r) for r in export.records(workspace.reader)]))

    @cached_property
    def questions(self) -> list[Row]:
        return [json.loads(line) for line in self.labels.read_bytes().splitlines() if line.strip()]


def find_sources(paths: Sequence[Path], task: str) -> list[Source]:
    """Every corpus for a task. Only those with a `case` have its labels."""
    found = []
    for path in paths:
        if (path / "cases").is_dir() or (path / "everyday").is_dir():
            found += [Source(case.name, case) for case in cases(path, task)]
            everyday = (case for kind in EVERYDAY[task] for case in everyday_cases(path, kind))
            found += [Source(case.name, files=case.files) for case in everyday]
            continue
        name = path.name.partition(".")[0]
        labels = path.with_name(f"{name}.{task}.jsonl")
        labelled = labels.exists()
        found.append(
            Source(name, LabelledFile(path, labels)) if labelled else Source(name, files=(path,))
        )
    return found
