"""The operator's `optout`, `optin`, `forget` and `purge`, and retention."""

import gc
import time

import pytest

from tagyose.bot import consent
from tagyose.storage import people

NOW = time.time()
POSTS = [
    {"id": f"{user}{n}", "user": user, "ts": NOW - 86_400 * n - 60, "text": f"{text} {n}"}
    for user, text in {
        "ana": "Quixotic zeppelins 飛行船倶楽部 #zanzibarite #giants",
        "ben": "What a home run #giants",
        "cy": "The ninth inning was close #giants",
    }.items()
    for n in range(30)
]


def authors(workspace):
    reader = workspace.reader
    return {source.handle for source in reader.sources(reader.between()).values()}


def stored_bytes(workspace):
    return b"".join(file.read_bytes() for file in workspace.settings.db.parent.glob("tagyose.db*"))


def test_erased_text_is_gone_from_the_file_and_stays_gone(cli, workspace):
    cli("import", rows=POSTS)
    cli("train")
    traces = [word.encode() for word in ("uixotic", "zeppelin", "飛行船", "zanzibarite")]
    assert all(trace in stored_bytes(workspace) for trace in traces)
    assert authors(workspace) == {"ana", "ben", "cy"}  # and this connection keeps the log alive
    assert "Erased 30 posts by ana" in cli("forget", "@ana").out
    assert [trace for trace in traces if trace in stored_bytes(workspace)] == []
    cli("optin", "ana")
    cli("import", rows=POSTS)
    assert authors(workspace) == {"ben", "cy"}


def test_erasing_the_only_author_leaves_no_model_behind(cli, workspace):
    cli("import", rows=POSTS[:30])
    cli("train")
    cli("forget", "ana")
    assert b"zanzibarite" not in stored_bytes(workspace)


def test_opting_out_hides_keeps_and_refuses_new_posts(cli, workspace):
    cli("import", rows=POSTS[1:])
    cli("optout", "ana")
    cli("import", rows=POSTS)
    assert authors(workspace) == {"ben", "cy"}
    cli("optin", "ana")
    assert len(workspace.reader.between()) == len(POSTS) - 1


def test_an_interrupted_erasure_is_hidden_and_then_finished(cli, workspace, monkeypatch):
    cli("import", rows=POSTS)
    with monkeypatch.context() as patch:
        patch.setattr(people, "POSTS_PER_TRANSACTION", 10)
        patch.setattr("tagyose.storage.store.PAUSE_SECONDS", -1)  # fails after one transaction
        with pytest.raises(ValueError, match="sleep"):
            consent.forget(workspace, consent.find_account(workspace, "ana"))
    assert authors(workspace) == {"ben", "cy"}
    assert consent.tidy(workspace) == 20


def test_nobody_is_erased_on_a_guess(cli, workspace):
    rows = [POSTS[0] | {"network": "x"}, POSTS[1] | {"network": "mastodon"}, POSTS[30]]
    cli("import", rows=rows)
    assert "several networks (mastodon, x)" in cli("forget", "ana", code=1).err
    assert "Did you mean ben?" in cli("forget", "Ben", code=1).err
    assert "No account zoe" in cli("forget", "zoe", code=1).err
    assert len(workspace.reader.between()) == 3
    assert "Erased 1 post by ana (x)" in cli("forget", "ANA", "--network", "X").out


def test_retention_is_off_until_set_and_then_also_binds_imports(cli, workspace, monkeypatch):
    cli("import", rows=POSTS)
    assert consent.tidy(workspace) == 0
    monkeypatch.setenv("TAGYOSE_RETENTION_DAYS", "10")
    cli("train")
    assert len(workspace.reader.between()) == 30
    cli("import", rows=POSTS)
    assert len(workspace.reader.between()) == 30


def test_purge_needs_a_yes_and_a_database_that_nobody_is_using(cli, workspace):
    assert "no database" in cli("purge", "--yes", code=1).err
    workspace.store.put("something", "kept")
    assert "Nothing was deleted" in cli("purge", code=1).err
    assert "in use" in cli("purge", "--yes", code=1).err
    assert workspace.store.get("something") == "kept"
    workspace.store.close()
    gc.collect()  # the refused commands ran in this process, and their connections linger
    cli("purge", "--yes")
    assert stored_bytes(workspace) == b""


def test_purge_leaves_another_programs_file(cli, workspace):
    workspace.settings.db.write_text("my thesis")
    cli("purge", "--yes", code=1)
    assert workspace.settings.db.read_text() == "my thesis"
