"""The operator's `optout`, `optin`, `forget` and `purge`, and retention."""

import gc
import threading
import time

import pytest

from tagyose.bot.services import consent, retraining, suggest_model, training
from tagyose.storage.posts import authors
from tagyose.storage.server import lock

NOW = time.time()
POSTS = [
    {"id": f"{user}{n}", "user": user, "ts": NOW - 86_400 * n - 60, "text": f"{text} {n}"}
    for user, text in {
        "ana": "Quixotic zeppelins 飛行船倶楽部 #zanzibarite #断酒会通い #giants",
        "ben": "What a home run #giants",
        "cy": "The ninth inning was close #giants",
    }.items()
    for n in range(30)
]


def die(*_, **__):
    raise KeyboardInterrupt


def writers(workspace):
    reader = workspace.reader
    return {source.handle for source in reader.sources(reader.between()).values()}


def texts(cli):
    return {row["id"]: row["text"] for row in cli("export").lines}


def stored_bytes(workspace):
    return b"".join(file.read_bytes() for file in workspace.settings.db.parent.glob("tagyose.db*"))


def test_erased_text_is_gone_from_the_file_and_stays_gone(cli, workspace):
    cli("import", rows=POSTS)
    cli("train")
    traces = [word.encode() for word in ("uixotic", "zeppelin", "飛行船", "zanzibarite", "断酒会")]
    assert all(trace in stored_bytes(workspace) for trace in traces)
    assert writers(workspace) == {"ana", "ben", "cy"}  # and this connection keeps the log alive
    assert "Erased 30 posts by ana" in cli("forget", "@ana").out
    assert [trace for trace in traces if trace in stored_bytes(workspace)] == []
    cli("optin", "ana")
    cli("import", rows=POSTS)
    assert writers(workspace) == {"ben", "cy"}


def test_erasing_the_only_author_leaves_no_model_behind(cli, workspace):
    cli("import", rows=POSTS[:30])
    cli("train")
    cli("forget", "ana")
    assert b"zanzibarite" not in stored_bytes(workspace)
    assert "断酒会".encode() not in stored_bytes(workspace)


def test_a_failed_training_writes_no_history_and_its_remains_are_erased(
    cli, workspace, monkeypatch
):
    cli("import", rows=POSTS)
    monkeypatch.setattr(suggest_model, "learn", die)
    with pytest.raises(KeyboardInterrupt):
        training.train(workspace)
    assert workspace.store.scalar("SELECT count(*) FROM cluster_history") == 0
    cli("forget", "ana")
    assert b"zanzibarite" not in stored_bytes(workspace)
    assert "断酒会".encode() not in stored_bytes(workspace)


def test_forget_killed_before_its_training_is_finished_by_running_it_again(cli, workspace):
    cli("import", rows=POSTS)
    cli("train")
    consent.forget(workspace, consent.find_account(workspace, "ana"))
    assert retraining.is_requested(workspace)
    cli("forget", "ana")
    assert b"zanzibarite" not in stored_bytes(workspace)
    assert not cli("status", "--json").json["training_due"]


def test_a_training_waits_for_another_and_keeps_a_request_made_meanwhile(cli, workspace):
    cli("import", rows=POSTS[30:])

    def progress(step, size):
        retraining.request(workspace)
        return lambda done: None

    second = threading.Thread(target=training.train, args=(workspace, progress))
    with lock.training(workspace.settings.db):
        second.start()
        second.join(0.3)
        assert second.is_alive()
        assert not retraining.is_requested(workspace)
    second.join()
    assert workspace.model
    assert retraining.is_requested(workspace)


def test_what_was_written_or_edited_while_opted_out_is_never_stored(cli, workspace, monkeypatch):
    def post(id, ts, text, edited=0):
        version = edited and NOW + edited
        return {"id": id, "user": "ana", "ts": NOW + ts, "text": text, "version": version}

    def at(seconds, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: NOW + seconds)
            cli(*arguments)

    first = [post("kept", -900, "kept"), post("edited", -800, "withdrawn #old")]
    cli("import", rows=first)
    at(-700, "optout", "ana")
    at(-600, "optout", "ana")
    at(-500, "optin", "ana")
    rows = [
        post("late", -750, "imported late"),
        post("during", -650, "secret"),
        post("during, edited after", -640, "secret", edited=-100),
        post("edited", -800, "secret #secret", edited=-550),
        post("unseen, edited", -850, "secret", edited=-550),
        post("after", -400, "after"),
    ]
    assert cli("import", "--json", rows=rows).json["skipped"] == {"opted_out": 4}
    cli("import", rows=first + rows)
    assert texts(cli) == {"kept": "kept", "edited": "", "late": "imported late", "after": "after"}
    assert not workspace.reader.tags()
    assert b"secret" not in stored_bytes(workspace)
    cli("import", rows=[post("edited", -800, "public again", edited=-300)])
    assert texts(cli)["edited"] == "public again"


def test_an_opt_out_in_a_released_database_counts_from_the_newest_post(cli, released_database):
    released_database.executescript("""
        INSERT INTO authors VALUES (1, 'file', 'ana', 'Ana', 1, NULL);
        INSERT INTO posts (network, source_id, author, ts, text)
        VALUES ('file', 'stored', 1, 1700000000, 'stored');
    """)
    cli("optin", "ana")
    times = {"earlier": 1_600_000_000, "later": 1_700_000_001}
    cli(
        "import", rows=[{"id": id, "user": "ana", "ts": ts, "text": id} for id, ts in times.items()]
    )
    assert set(texts(cli)) == {"stored", "earlier"}


@pytest.mark.parametrize(
    ("fields", "typed"),
    [
        ({"id": "7"}, "7"),
        ({"id": "7", "url": "https://social.example/@ana/7"}, "https://social.example/@ana/7/?a=b"),
        ({"id": "7", "network": "x"}, "https://mobile.twitter.com/ana/status/7/photo/1"),
        (
            {"id": "6", "network": "x", "url": "https://x.com/i/web/status/7"},
            "https://x.com/ana/status/7?s=20",
        ),
        (
            {"id": "C1/1700000000.000100", "network": "slack"},
            "https://acme.slack.com/archives/C1/p1700000000000100?thread_ts=1.2&cid=C1",
        ),
    ],
)
def test_a_removed_post_stays_gone_under_any_id(cli, workspace, fields, typed):
    row = {"user": "ana", "ts": 1_700_000_010, "text": "Quixotic #zanzibarite", **fields}
    cli("import", rows=[row, POSTS[30]])
    assert "by ana" in cli("remove", typed).out
    cli("import", rows=[row, row | {"text": "Quixotic, edited"}, row | {"id": None}])
    assert list(texts(cli)) == ["ben0"]
    assert b"uixotic" not in stored_bytes(workspace)


def test_removing_a_post_takes_it_out_of_the_model_and_spares_its_namesakes(cli, workspace):
    cli(
        "import",
        rows=[POSTS[0], POSTS[1] | {"id": "ana0", "network": "x", "text": "hi"}, POSTS[30]],
    )
    cli("train")
    assert "several posts" in cli("remove", "ana0", code=1).err
    assert "No stored post" in cli("remove", "ana", code=1).err
    cli("remove", "ana0", "--network", "file")
    assert b"zanzibarite" not in stored_bytes(workspace)
    cli("import", rows=[POSTS[31] | {"id": "ana0"}])  # another file's row with that id
    assert len(cli("export").lines) == 3


def test_a_display_name_goes_with_the_last_post(cli, workspace, configure):
    def names():
        return {name for (name,) in workspace.store.execute("SELECT name FROM authors")} - {None}

    cli("import", rows=[POSTS[29] | {"name": "Ana"}, POSTS[30] | {"name": "Ben"}, POSTS[59]])
    configure(retention_days=10)
    consent.apply_retention(workspace)
    assert names() == {"Ben"}
    cli("imports", "--undo", 1)
    assert names() == set()


def test_opting_out_hides_keeps_and_refuses_new_posts(cli, workspace):
    cli("import", rows=POSTS[1:])
    cli("optout", "ana")
    cli("import", rows=POSTS)
    assert writers(workspace) == {"ben", "cy"}
    cli("optin", "ana")
    assert len(workspace.reader.between()) == len(POSTS) - 1


def test_an_interrupted_erasure_is_hidden_and_then_finished(cli, workspace, monkeypatch):
    cli("import", rows=POSTS)
    with monkeypatch.context() as patch:
        patch.setattr(authors, "POSTS_PER_TRANSACTION", 10)
        # It fails after one transaction.
        patch.setattr("tagyose.storage.database.Store.yield_to_writers", lambda _: time.sleep(-1))
        with pytest.raises(ValueError, match="sleep"):
            consent.forget(workspace, consent.find_account(workspace, "ana"))
    assert writers(workspace) == {"ben", "cy"}
    assert consent.apply_retention(workspace) == 20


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
    assert consent.apply_retention(workspace) == 0
    monkeypatch.setenv("TAGYOSE_RETENTION_DAYS", "10")
    cli("train")
    assert len(workspace.reader.between()) == 30
    cli("import", rows=POSTS)
    assert len(workspace.reader.between()) == 30


def test_expired_posts_leave_every_answer_before_anything_deletes_them(cli, monkeypatch):
    old = {"id": "old", "user": "dee", "ts": NOW - 20 * 86_400, "text": "#giants #bygone"}
    cli("import", rows=[old, POSTS[30]])
    assert "bygone" in cli("related", "giants").out
    monkeypatch.setenv("TAGYOSE_RETENTION_DAYS", "10")
    assert "bygone" not in cli("related", "giants").out
    assert "dee" not in cli("who-attended", "bygone", code=None).out
    assert list(texts(cli)) == ["ben0"]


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
