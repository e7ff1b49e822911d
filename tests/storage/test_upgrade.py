"""A database that a release wrote opens whole, and answers as it did."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tagyose.storage.posts import writer
from tagyose.storage.records import Record, Skip

RELEASED = Path(__file__).with_name("released")
USER_TABLES = """announcements authors channels cluster_history corrections decisions deletions
    events followed imported imports posts state threads uses watched"""


def restore(path):
    connection = sqlite3.connect(path)
    connection.executescript((RELEASED / "0.1.0.sql").read_text("utf-8"))
    return closing(connection)


@pytest.fixture(autouse=True)
def released(own_environment, tmp_path, monkeypatch):
    monkeypatch.setenv("TAGYOSE_TIMEZONE", "UTC")
    with restore(tmp_path / "tagyose.db"):
        pass


def test_every_row_of_the_users_data_survives(workspace):
    store = workspace.store
    with restore(":memory:") as before:
        for table in USER_TABLES.split():
            old = before.execute(f"SELECT * FROM {table}")
            columns = ", ".join(column[0] for column in old.description)
            rows = set(old)
            assert rows, f"the dump has no {table}"
            assert rows <= set(store.execute(f"SELECT {columns} FROM {table}")), table
    assert store.scalar("PRAGMA integrity_check") == "ok"
    assert store.execute("PRAGMA foreign_key_check").fetchall() == []


def test_the_same_posts_are_in_sight(cli):
    lines = (RELEASED / "0.1.0-export.jsonl").read_text("utf-8").splitlines()
    for then, now in zip(map(json.loads, lines), cli("export").lines, strict=True):
        assert then.items() <= now.items()
    assert cli("status", "--json").json["posts"] == len(lines) + 2  # one opted out, one private


def test_nothing_that_was_taken_away_comes_back(workspace):
    again = [
        Record("x", "116", "hal", 1715072400, "about my allotment #erased"),
        Record("x", "900", "gus", 1715500000, "written after opting out"),
        Record("slack", "C00000004/1715248800.000000", "U00000003", 1715248800, "wrong channel"),
    ]
    saved = writer.save(workspace.store, again)
    assert saved.skipped == {Skip.ERASED: 1, Skip.OPTED_OUT: 1, Skip.DELETED: 1}


def test_imports_and_decisions_can_still_be_undone(cli):
    assert cli("imports", "--undo", 2, "--json").json == {"removed": 2, "kept": 1}
    assert "#nodig and #doubledig are rivals" in cli("curate", "undo", 2).out


def test_after_a_training_every_command_answers_with_the_old_curation(cli):
    cli("train")
    people = cli("who-attended", "Spring swap", "--json").json["people"]
    assert {person["user"] for person in people} == {"aoi", "ben", "chie", "dan", "emi", "ivy"}
    for tag, other, relation in (
        ("種交換", "SeedSwap", "synonym"),
        ("nodig", "doubledig", "conflict"),
    ):
        (found,) = cli("related", tag, other, "--json").json["related"]
        assert (found["tag"], found["relation"], found["confidence"]) == (other, relation, 1)
    suggested = cli("suggest", "swapping tomato seeds in the hall", "--json").json
    assert suggested["tags"][0]["tag"] in ("SeedSwap", "種交換")
    assert "1 #SeedSwap #種交換" in " ".join(cli("clusters").out.split())
    assert "surprise" not in cli("digest").out
    assert "no post has #plans" in cli("related", "plans", code=1).err.lower()
