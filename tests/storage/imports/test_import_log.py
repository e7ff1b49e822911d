"""Exporting, and undoing an import."""

import json
from itertools import count

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

TEXT = st.text(st.characters(codec="utf-8"), max_size=30) | st.text("#ab猫 <>C1|\n", max_size=12)
NAME = st.text("aB猫-_1", min_size=1, max_size=4)
ROW = st.fixed_dictionaries(
    {"id": NAME, "user": NAME, "ts": st.integers(10**9, 17 * 10**8), "text": TEXT},
    optional={"tags": st.lists(NAME, max_size=3), "channel": NAME},
)
DATABASES = count()


def line(number):
    return (
        json.dumps({"id": number, "user": "a", "ts": "2024-03-15", "text": f"post {number}"}) + "\n"
    )


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(ROW, min_size=1, max_size=6, unique_by=lambda row: row["id"]))
def test_an_export_imports_again_without_loss(cli, tmp_path, monkeypatch, rows):
    def through_a_new_store(rows):
        monkeypatch.setenv("TAGYOSE_DB", str(tmp_path / f"{next(DATABASES)}.db"))
        cli("import", rows=rows)
        return cli("export").lines

    exported = through_a_new_store(rows)
    written = [row["text"] for row in rows if row["text"].strip() or row.get("tags")]
    assert [post["text"] for post in exported] == written
    assert through_a_new_store(exported) == exported


def test_undoing_an_import_keeps_what_another_also_brought(cli, load):
    load("first.jsonl", line(1) + line(2))
    load("second.jsonl", line(2) + line(3))
    assert [each["posts"] for each in cli("imports", "--json").json] == [2, 2]
    assert cli("imports", "--undo", 1, "--json").json == {"removed": 1, "kept": 1}
    assert len(load("first.jsonl", line(1))) == 3
