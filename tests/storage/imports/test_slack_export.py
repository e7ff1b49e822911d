"""Slack exports: their layouts, and which of their channels may be seen. All are made up."""

import json
from itertools import count, permutations

import pytest
from standin import TEAM

from tagyose.bot.services import retraining
from tagyose.storage.posts import channels

GARDEN = {"id": "C1", "name": "garden"}
PLANS = {"id": "C2", "name": "plans"}
ANA = {"id": "U1", "name": "ana", "team_id": TEAM}
DAY = "2020-03-02.json"


def said(text, second=0, **more):
    return {
        "type": "message",
        "user": "U1",
        "ts": f"{1583141400 + second}.000100",
        "text": text,
    } | more


OLDER = {
    "channels.json": [GARDEN, PLANS],
    "users.json": [ANA],
    f"garden/{DAY}": [said("beans")],
    f"plans/{DAY}": [said("secret", 1)],
}
NEWER = {
    "channels.json": [GARDEN],
    "users.json": [ANA],
    f"garden/{DAY}": [said("beans"), said("peas", 2)],
}
RENAMED = {
    "channels.json": [GARDEN, PLANS | {"name": "ideas"}],
    f"ideas/{DAY}": [said("secret", 1), said("later", 3)],
}


@pytest.fixture
def unpack(cli, tmp_path):
    """Import a folder of these files. Gives the texts in sight; the run itself is `unpack.run`."""
    numbers = count()

    def unpack(files, *options, code=0):
        folder = tmp_path / f"export{next(numbers)}"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
        unpack.run = cli("import", folder, *options, code=code)
        return sorted(post["text"] for post in cli("export").lines)

    return unpack


@pytest.mark.parametrize(
    "layout",
    [
        {f"C1/{DAY}": [said("beans")]},
        {"garden/messages.json": [said("beans")], "garden/canvas.json": [{"id": "F1"}]},
        {"garden/history.json": {"ok": True, "messages": [said("beans")]}},
        {"garden/messages.jsonl": json.dumps(said("beans")) + "\n"},
        {"garden/2020/03/02.json": [said("beans")], "garden/attachments/a.json": [said("no", 1)]},
        {"garden.json": [said("beans")], "canvases.json": [{"id": "F1"}]},
        {f"garden/{DAY}": "\ufeff" + json.dumps([said("beans")])},
        {f"garden/{DAY}": [said("beans", ts=1583141400.0001)]},
        {"channels.json": {"ok": True, "channels": [GARDEN]}, f"garden/{DAY}": [said("beans")]},
        {
            "channels.json": [],
            "org_users.json": [ANA],
            "teams/club/channels.json": [GARDEN],
            "teams/club/groups.json": [PLANS],
            f"teams/club/garden/{DAY}": [said("beans")],
            f"teams/club/plans/{DAY}": [said("secret", 1)],
        },
    ],
    ids=lambda layout: list(layout)[-1],
)
def test_every_layout_gives_the_same_post(unpack, cli, layout):
    assert unpack({"channels.json": [GARDEN], "users.json": [ANA]} | layout) == ["beans"]
    post = cli("export").json
    assert (post["id"], post["channel"], post["name"]) == ("C1/1583141400.000100", "garden", "ana")
    assert "--include-unlisted" not in unpack.run.out


def test_a_comment_on_a_file_is_its_authors_own_words(unpack, cli):
    comment = {"user": "U2", "comment": "row four"}
    rows = [
        said(
            "<@U2> commented on a file: row four",
            subtype="file_comment",
            comment=comment,
            user=None,
        ),
        said("<@U2> uploaded a file", 1, subtype="file_share", file={"initial_comment": comment}),
    ]
    assert unpack(NEWER | {f"garden/{DAY}": rows}) == ["row four", "row four"]
    assert {post["user"] for post in cli("export").lines} == {"U2"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (said(["a list"]), "`text` is not valid"),
        (said("x", ts="yesterday"), "`ts` is not valid"),
        (said("x", edited="yes"), "`edited` is not valid"),
        ({"user": "U1", "text": "x"}, "`ts` is missing"),
        (said("x", subtype="message_changed"), "`original_ts` is missing"),
        (said("x", ts="99999999999.0"), "in the future"),
        (7, "shape of a post"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_kept(unpack, row, cause):
    day = f"[{json.dumps(said('beans'))},\n{json.dumps(row)}]"
    assert unpack(NEWER | {f"garden/{DAY}": day}, code=1) == ["beans"]
    assert f"{DAY}, line 2" in unpack.run.err
    assert cause.replace("`", "") in unpack.run.err


def test_a_channel_exported_as_plain_text_is_not_passed_over_in_silence(unpack):
    unpack({"channels.json": [GARDEN], "garden/2020-03-02.txt": "ana: beans"}, code=1)
    assert "no JSON file" in unpack.run.err


def test_a_folder_that_the_index_lacks_is_named_and_read_only_on_request(unpack):
    assert unpack(OLDER | NEWER) == ["beans", "peas"]
    assert "1 skipped in folders that the export does not list as public: plans" in unpack.run.out
    assert unpack(OLDER | NEWER, "--include-unlisted") == ["beans", "peas", "secret"]


@pytest.mark.parametrize(
    "private",
    [
        {"groups.json": [PLANS]},
        {"channels.json": [GARDEN, PLANS | {"is_private": True}]},
        {f"plans/{DAY}": [said("secret", 1), said("", 2, subtype="channel_convert_to_private")]},
        {f"plans/{DAY}": [], f"D012345678/{DAY}": [said("secret", 1)]},
        {f"plans/{DAY}": [], f"mpdm-ana--ben-1/{DAY}": [said("secret", 1)]},
    ],
)
def test_what_is_private_is_not_read_even_on_request(unpack, private):
    assert unpack(OLDER | NEWER | private, "--include-unlisted") == ["beans", "peas"]
    assert "skipped: private or direct messages" in unpack.run.out


@pytest.mark.parametrize(
    "newer",
    [
        NEWER | {"groups.json": [PLANS | {"name": "renamed"}]},
        NEWER | {"channels.json": [GARDEN, PLANS | {"is_private": True}]},
        NEWER | {"integration_logs.json": []},
        OLDER | NEWER,
    ],
    ids=["in groups.json", "marked", "missing from Slack's own", "unpacked over"],
)
def test_a_newer_export_hides_a_channel_that_is_no_longer_public(unpack, newer):
    assert unpack(OLDER) == ["beans", "secret"]
    assert unpack(newer) == ["beans", "peas"]
    assert "#plans" in unpack.run.out
    assert unpack(OLDER) == ["beans", "peas"]
    assert "secret" in unpack(OLDER | {f"garden/{DAY}": [said("public again", 9)]})


def test_an_older_export_imported_later_does_not_show_a_private_channel(unpack):
    unpack(NEWER | {"groups.json": [PLANS]})
    assert unpack(OLDER) == ["beans", "peas"]
    assert unpack(OLDER | NEWER, "--include-unlisted") == ["beans", "peas"]


def test_a_partial_or_older_export_hides_nothing(unpack):
    unpack(OLDER)
    assert "secret" in unpack(NEWER)
    before_plans = NEWER | {"integration_logs.json": [], f"garden/{DAY}": [said("beans")]}
    assert "secret" in unpack(before_plans)


@pytest.mark.parametrize("options", [(), ("--include-unlisted",)])
@pytest.mark.parametrize("first", [[], [OLDER]])
def test_a_renamed_channel_unpacked_over_an_older_export_is_stored_once(
    unpack, workspace, first, options
):
    for export in [*first, OLDER | RENAMED, OLDER | RENAMED]:
        texts = unpack(export, *options)
    assert texts == ["beans", "later", "secret"]
    assert {c.name for c in channels.by_id(workspace.store).values()} == {"garden", "ideas"}


@pytest.mark.parametrize("order", list(permutations([OLDER, OLDER | NEWER])))
def test_an_unlisted_folder_and_its_listed_self_are_stored_once(unpack, order):
    for export in order:
        texts = unpack(export, "--include-unlisted")
    assert texts == ["beans", "peas", "secret"]


@pytest.fixture
def served(slack):
    """OLDER, from a workspace in which #garden is public and #plans is not."""
    garden = slack.add_channel("garden")
    return OLDER | {"channels.json": [GARDEN | {"id": garden}, PLANS]}


def test_beside_a_server_a_channel_is_not_seen_before_slack_lists_it(slack, served, unpack):
    slack.dispatcher.directory.channels()
    assert unpack(served) == ["beans"]
    assert "until Slack tells the server that they are public: 1 channel" in unpack.run.out


@pytest.mark.parametrize(
    "own", [ANA, ANA | {"is_primary_owner": True}, ANA | {"team_id": "E0GRID"}]
)
def test_outsiders_in_the_majority_do_not_make_it_another_workspaces_export(
    slack, served, unpack, cli, own
):
    outsiders = [{"id": f"U{n}", "team_id": "T0AWAY"} for n in range(2, 5)]
    unpack(served | {"users.json": [*outsiders, own]})
    slack.dispatcher.directory.channels()
    assert [post["text"] for post in cli("export").lines] == ["beans"]


def test_another_workspaces_export_is_plain_data(slack, unpack):
    slack.dispatcher.directory.channels()
    owner = {"id": "U2", "team_id": "T0AWAY", "is_primary_owner": True}
    assert unpack(OLDER | {"users.json": [ANA, owner]}) == ["beans", "secret"]


def test_a_channel_that_turns_private_has_the_server_train_at_once(slack, unpack, cli, workspace):
    garden, plans = slack.add_channel("garden"), slack.add_channel("plans")
    slack.dispatcher.directory.channels()
    unpack(OLDER | {"channels.json": [GARDEN | {"id": garden}, PLANS | {"id": plans}]})
    cli("train")
    assert not retraining.is_due(workspace, workspace.model.trained_at)
    slack.make_private(plans)
    slack.dispatcher.directory.expire()
    slack.dispatcher.directory.channels()
    assert retraining.is_due(workspace, workspace.model.trained_at)


def test_an_import_that_hides_a_channel_leaves_nothing_of_it_in_the_answers(
    unpack, cli, tmp_path, monkeypatch
):
    def chat(text, start):
        return [said(f"{text} {n}", start + n, user=f"U{n % 6}") for n in range(12)]

    def answers():
        return [cli("related", "#kale", "--json").out, cli("suggest", "merger", "--json").out]

    public = {f"garden/{DAY}": chat("sowing #kale", 0) + chat("picking #leek", 20)}
    newer = NEWER | public | {"groups.json": [PLANS]}
    unpack(OLDER | public | {f"plans/{DAY}": chat("merger #kale #leek", 5)})
    cli("train")
    before = answers()
    unpack(newer)
    after = answers()
    monkeypatch.setenv("TAGYOSE_DB", str(tmp_path / "never-saw-it.db"))
    unpack(newer)
    cli("train")
    assert before != after == answers()


def test_channels_and_their_purposes_go_with_the_last_post(unpack, add, cli, workspace, tmp_path):
    def names():
        return {channel.name for channel in channels.by_id(workspace.store).values()}

    empty = {"id": "C3", "name": "empty", "purpose": {"value": "The wombat takeover"}}
    unpack(OLDER | {"channels.json": [GARDEN, PLANS, empty]})
    add(*((user, "2020-03-03T10:00", "Hi", {"channel": f"times-{user}"}) for user in ("bo", "cy")))
    cli("forget", "bo")
    assert names() == {"garden", "plans", "empty", "times-cy"}
    cli("imports", "--undo", 1)
    assert names() == {"times-cy"}
    assert not any(b"wombat" in file.read_bytes() for file in tmp_path.glob("tagyose.db*"))
