"""Which channels are in sight, by Slack's list alone, and who can read them."""

import threading

import pytest
from standin import BOT, TEAM

from tagyose.bot.slack import directory as directory_module
from tagyose.core.errors import UserError
from tagyose.storage.posts import channels
from tagyose.storage.records import Channel


@pytest.fixture
def directory(slack):
    return slack.dispatcher.directory


@pytest.fixture
def in_sight(directory, workspace):
    def names():
        directory.expire()
        directory.channels()
        return {c.name for c in channels.by_id(workspace.store, only_visible=True).values()}

    return names


def test_a_silent_change_is_noticed_within_a_minute_on_one_call(slack, directory):
    now = [0.0]
    directory.clock = lambda: now[0]
    games, ana = slack.add_channel("games"), slack.add_user("ana")
    assert games in directory.channels()
    assert not directory.member(ana).outsider
    slack.make_private(games)
    slack.users[ana]["is_restricted"] = True
    now[0] = 59
    assert games in directory.channels()
    now[0] = 60
    assert games not in directory.channels()
    assert directory.member(ana).outsider
    assert len(slack.calls("conversations.list")) == 2


def test_private_deleted_and_left_channels_go_and_come_back(slack, in_sight):
    ids = {name: slack.add_channel(name) for name in ("kept", "private", "deleted", "left")}
    assert in_sight() == set(ids)
    slack.make_private(ids["private"])
    del slack.channels[ids["deleted"]]
    slack.members[ids["left"]].discard(BOT)
    assert in_sight() == {"kept"}
    slack.channels[ids["private"]]["is_private"] = False
    slack.members[ids["left"]].add(BOT)
    assert in_sight() == {"kept", "private", "left"}


def test_archiving_neither_hides_a_channel_nor_brings_one_back(slack, in_sight):
    old, left = slack.add_channel("old"), slack.add_channel("left")
    in_sight()
    slack.members[left].clear()
    in_sight()
    for channel in (old, left):
        slack.channels[channel]["is_archived"] = True
        slack.members[channel].clear()
    assert in_sight() == {"old"}


def test_only_this_workspaces_export_is_checked_against_the_list(slack, in_sight, workspace):
    public = slack.add_channel("public", bot=False)
    exported = [
        Channel(public, "public", TEAM),
        Channel("C0GONE", "gone", TEAM),
        Channel("C0UNSURE", "unsure"),
        Channel("C0THEIRS", "theirs", "T0AWAY"),
        Channel.named("named"),
    ]
    channels.insert_missing(workspace.store, exported)
    assert in_sight() == {"public", "theirs", "named"}


def test_a_list_that_breaks_off_hides_nothing(slack, directory, in_sight, workspace):
    slack.page_size = 1
    slack.add_channel("a"), slack.add_channel("b")
    assert in_sight() == {"a", "b"}
    slack.fail("conversations.list", "fatal_error", after=1)
    with pytest.raises(UserError):
        directory.expire()
        directory.channels()
    assert len(channels.by_id(workspace.store, only_visible=True)) == 2


@pytest.mark.parametrize(
    ("reader", "shared", "expected"),
    [
        ({}, False, False),
        ({"guest": True, "deleted": True}, False, False),
        ({"guest": True}, False, True),
        ({"external": True}, False, True),
        ({}, True, True),
    ],
)
@pytest.mark.parametrize("lookups", [0, 50])
def test_a_channel_has_outsiders_if_any_reader_is_one(
    slack, directory, monkeypatch, reader, shared, expected, lookups
):
    monkeypatch.setattr(directory_module, "MAX_MEMBER_LOOKUPS", lookups)
    slack.fail("users.list", 429, after=1)
    slack.page_size = 2
    members = [slack.add_user("ana"), slack.add_user("ben"), slack.add_user("zoe", **reader)]
    news = slack.add_channel("news", members=members, shared=shared)
    assert directory.has_outsiders(news) == expected


@pytest.fixture
def long_list(slack, directory):
    """The ids of 40 channels, listed in 20 pages. The bot is in the first two."""
    slack.page_size = 2
    ids = [slack.add_channel(f"room{n}", bot=n < 2) for n in range(40)]
    slack.fail("conversations.list", 429, after=7)
    assert list(directory.channels()) == ids
    return ids


def test_a_change_to_a_long_list_takes_one_call(slack, directory, long_list):
    calls = len(slack.calls("conversations.list"))
    slack.rename(long_list[5], "renamed")
    slack.delete_channel(long_list[6])
    listed = directory.channels()
    assert (listed[long_list[5]].name, long_list[6] in listed) == ("renamed", False)
    assert len(slack.calls("conversations.list")) == calls
    assert len(slack.calls("conversations.info")) == 2


def test_answers_go_on_while_a_long_list_is_renewed(slack, directory, long_list):
    paused, go = threading.Event(), threading.Event()
    slack.fail("conversations.list", lambda: (paused.set(), go.wait(30)), after=3)
    renewal = threading.Thread(target=directory.refresh, kwargs={"force": True})
    renewal.start()
    assert paused.wait(30)
    slack.delete_channel(long_list[0])  # on a page that has been read
    assert "Posts" in slack.command(slack.add_user("ana"), "/tagyose status").text
    assert renewal.is_alive()
    assert long_list[0] not in directory.channels()
    go.set()
    renewal.join()
    assert long_list[0] not in directory.channels()


def test_the_bots_own_channels_are_checked_sooner_than_a_long_list(slack, directory, long_list):
    slack.make_private(long_list[1])
    directory.check_joined()
    assert set(long_list) - directory.channels().keys() == {long_list[1]}
