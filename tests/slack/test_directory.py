"""Which channels are in sight, by Slack's list alone, and who can read them."""

import pytest
from standin import BOT, TEAM

from tagyose.core.problems import Problem
from tagyose.storage import channels
from tagyose.storage.records import Channel


@pytest.fixture
def directory(slack):
    return slack.desk.directory


@pytest.fixture
def in_sight(directory, workspace):
    def names():
        directory.expire()
        directory.channels()
        return {c.name for c in channels.describe(workspace.store, only_visible=True).values()}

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
    channels.introduce(workspace.store, exported)
    assert in_sight() == {"public", "theirs", "named"}


def test_a_list_that_breaks_off_hides_nothing(slack, directory, in_sight, workspace):
    slack.page_size = 1
    slack.add_channel("a"), slack.add_channel("b")
    assert in_sight() == {"a", "b"}
    slack.fail("conversations.list", "fatal_error", after=1)
    with pytest.raises(Problem):
        directory.expire()
        directory.channels()
    assert len(channels.describe(workspace.store, only_visible=True)) == 2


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
def test_a_channel_has_outsiders_if_any_reader_is_one(slack, directory, reader, shared, expected):
    slack.page_size = 2
    members = [slack.add_user("ana"), slack.add_user("ben"), slack.add_user("zoe", **reader)]
    news = slack.add_channel("news", members=members, shared=shared)
    assert directory.has_outsiders(news) == expected
