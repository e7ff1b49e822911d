"""Old libraries, damaged files and other things that a machine may bring."""

import os
import sqlite3
import stat
from contextlib import closing

import pytest

from tagyose.storage.database import Store


def modes(folder):
    return {stat.S_IMODE(file.stat().st_mode) for file in folder.glob("tagyose.db*")}


@pytest.mark.parametrize("restored", [False, True])
def test_a_file_made_beforehand_becomes_its_owners_alone(tmp_path, restored):
    path = tmp_path / "tagyose.db"
    if restored:
        Store(path).close()
    path.touch()
    path.chmod(0o644)
    with closing(Store(path)) as store:
        store.put("key", "value")
        assert modes(tmp_path) == {0o600}


def test_another_programs_database_keeps_its_mode(cli, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "tagyose.db")) as theirs:
        theirs.execute("CREATE TABLE theirs (a)")
    path.chmod(0o644)
    assert "another program" in cli("doctor", code=1).out
    assert modes(tmp_path) == {0o644}


@pytest.mark.parametrize("damage", ["truncated", "overwritten"])
def test_a_damaged_database_is_named_as_the_cause(demo, cli, tmp_path, damage):
    path = tmp_path / "tagyose.db"
    content = path.read_bytes()
    kept = content[: 2 * 4096]
    path.write_bytes(kept if damage == "truncated" else kept.ljust(len(content), b"\xff"))
    (finding,) = cli("doctor", code=1).out.splitlines()
    assert "is damaged" in finding
    assert "is damaged" in cli("export", code=1).err


def test_too_old_an_sqlite_is_refused_with_both_versions(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    for message in (cli("status", code=1).err, cli("doctor", code=1).out):
        assert "SQLite 3.31.1" in message
        assert "3.34.0" in message
    assert not (tmp_path / "tagyose.db").exists()


@pytest.mark.parametrize(
    "command", ["suggest", "related", "who-attended", "optout", "backup", "import"]
)
def test_an_argument_that_is_not_utf8_is_refused_in_one_line(cli, command):
    (line,) = cli(command, os.fsdecode("#野球".encode("cp932")), code=1).err.splitlines()
    assert "is not UTF-8" in line


def test_a_file_whose_name_is_not_utf8_is_imported(cli, tmp_path):
    path = tmp_path / os.fsdecode("野球.jsonl".encode("cp932"))
    path.write_text('{"user": "ana", "ts": "2024-03-15", "text": "hello"}\n')
    assert cli("import", path, "--json").json["stored"] == 1


def test_a_setting_that_is_not_utf8_is_refused_with_its_place(cli, tmp_path, monkeypatch):
    (tmp_path / ".env").write_bytes("TAGYOSE_CATCH_ALLS=雑談".encode("cp932"))
    assert ".env is not UTF-8" in cli("status", code=1).err
    (tmp_path / ".env").unlink()
    monkeypatch.setenv("TAGYOSE_CATCH_ALLS", os.fsdecode("雑談".encode("cp932")))
    refusal = cli("status", code=1).err
    assert "TAGYOSE_CATCH_ALLS" in refusal
    assert "not UTF-8" in refusal
