"""`python -m benchmarks.weights` on plain posts."""

import json
from pathlib import Path

import pytest
from made_up import community, native_rows

from tagyose.core.suggest.ranker import Ranker


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    from benchmarks.weights.__main__ import main

    return main


def written(name, posts):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in native_rows(posts)))
    return name


def test_plain_posts_teach_suggestions_and_copies_are_held_out_together(script):
    one, other = community(50), community(50, seed=1)
    files = [written("a.jsonl", one), written("part.jsonl", one[:30]), written("b.jsonl", other)]
    script([*files, "suggest", "--output", "out", "--held-out", "held"])
    shipped, a, part, b = (
        Path(folder, "suggest.json").read_text()
        for folder in ("out", "held/a", "held/part", "held/b")
    )
    assert a == part
    assert len({shipped, a, b}) == 3
    Ranker.from_weights(json.loads(shipped))


def test_a_task_that_needs_labels_says_so(script, capsys):
    with pytest.raises(SystemExit):
        script([written("a.jsonl", community(5)), "relate", "--output", "out"])
    assert "no source has the labels for relate" in capsys.readouterr().err
