"""Mentioning the bot gets a private pointer to its commands."""

import time

import pytest
from standin.workspace import BOT


@pytest.fixture
def games(slack):
    return slack.add_channel("games")


def pointers(slack):
    slack.settle()
    slack.dispatcher.close()
    return [reply for reply in slack.shown if reply.surface == "ephemeral"]


def test_it_is_private_in_the_askers_language_and_given_once(slack, games):
    aoi = slack.add_user("aoi", locale="ja-JP")
    ts = slack.post(aoi, games, f"<@{BOT}> 今週どうだった？")
    slack.send(slack.envelopes[-1])
    slack.edit(games, ts, f"<@{BOT}> 先週どうだった？")
    (pointer,) = pointers(slack)
    assert (pointer.user, pointer.channel) == (aoi, games)
    assert "/who-attended #タグ" in pointer.text
    assert slack.posted(games) == []


def test_in_a_thread_it_says_where_commands_work(slack, games):
    ana = slack.add_user("ana")
    parent = slack.post(ana, games, "Chess tonight")
    slack.post(ana, games, f"<@{BOT}|tagyose> who came?", thread=parent)
    (pointer,) = pointers(slack)
    assert "type them in the channel" in pointer.text
    assert slack.calls("chat.postEphemeral")[0]["thread_ts"] == parent


def test_bots_notices_and_late_events_get_none(slack, games):
    ana = slack.add_user("ana")
    slack.post(ana, games, f"<@{BOT}> hello", bot_id="B1")
    slack.post(ana, games, f"<@{BOT}> has joined the channel", subtype="channel_join")
    slack.post(ana, games, f"<@{BOT}> hello", at=time.time() - 3600)
    slack.post(ana, games, f"<@{BOT}2> hello")
    assert pointers(slack) == []


def test_a_guest_is_pointed_only_to_what_guests_may_use(slack, games):
    slack.post(slack.add_user("gil", guest=True), games, f"<@{BOT}> hello")
    (pointer,) = pointers(slack)
    assert "optout" in pointer.text
    assert "/who-attended" not in pointer.text
