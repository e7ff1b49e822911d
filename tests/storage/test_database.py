"""The database file, and the models in it."""

import sqlite3
import stat
from contextlib import closing

import pytest

from tagyose.bot.services import training
from tagyose.core.errors import UserError
from tagyose.storage import database as store_module
from tagyose.storage.database import Store

MODEL = """SELECT tag, other, relation, confidence FROM relations UNION ALL
    SELECT tag, cluster, uses, sound FROM clusters"""


def test_the_file_is_readable_by_its_owner_only_and_in_wal_mode(workspace, tmp_path):
    assert workspace.store.scalar("PRAGMA journal_mode") == "wal"
    assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.glob("tagyose.db*")} == {0o600}


def test_a_database_from_a_newer_release_is_refused_untouched(workspace, cli):
    path = workspace.store.path
    workspace.store.execute(
        "UPDATE _sqlite_migrations SET name = '9999_later' WHERE name LIKE '0007%'"
    )
    workspace.store.close()
    before = path.read_bytes()
    assert "newer tagyose" in cli("status", code=1).err
    assert path.read_bytes() == before


def test_a_migration_that_fails_halfway_changes_nothing(workspace, add, tmp_path, monkeypatch):
    add(("ana", "2025-01-01T10:00", "kept"))
    broken = tmp_path / "broken.sql"
    broken.write_text("DELETE FROM posts; CREATE TABLE half (a); nonsense;")
    with monkeypatch.context() as patch:
        patch.setitem(store_module._SCHEMA, "9999_broken", broken)
        with pytest.raises(sqlite3.Error):
            Store(workspace.settings.db)
    with closing(Store(workspace.settings.db)) as store:
        assert store.scalar("SELECT text FROM posts") == "kept"
        assert not store.scalar("SELECT 1 FROM sqlite_master WHERE name = 'half'")


def test_the_same_store_gives_the_same_model(demo, workspace):
    def model():
        parts = workspace.store.execute("SELECT data FROM model_parts ORDER BY name, piece")
        return parts.fetchall(), sorted(map(repr, workspace.store.execute(MODEL)))

    first = model()
    training.train(workspace)
    assert model() == first
    assert workspace.store.scalar("SELECT count(*) FROM models") == 1


def test_on_a_full_disk_the_last_good_model_goes_on_answering(demo, workspace, cli):
    store, good = workspace.store, workspace.model
    store.execute(f"PRAGMA max_page_count = {store.scalar('PRAGMA page_count') + 5}")
    with pytest.raises(sqlite3.OperationalError, match="full"):
        training.train(workspace)
    assert workspace.model == good
    assert cli("suggest", "free threading keynote", "--json").json["clusters"]


def test_a_damaged_model_is_retired_and_trained_again(demo, workspace, cli):
    workspace.store.execute("UPDATE model_parts SET data = x'00'")
    assert "tagyose train" in cli("suggest", "keynote", code=1).err
    with pytest.raises(UserError):
        workspace.require_model()
    cli("train")
    assert cli("suggest", "free threading keynote", "--json").json["clusters"]


def test_a_backup_is_a_whole_database_and_overwrites_nothing(demo, cli, tmp_path, monkeypatch):
    posts = cli("export").out
    cli("backup", tmp_path / "copy.db")
    cli("backup", tmp_path / "copy.db", code=1)
    monkeypatch.setenv("TAGYOSE_DB", str(tmp_path / "copy.db"))
    assert cli("export").out == posts
