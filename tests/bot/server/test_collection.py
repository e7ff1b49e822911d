"""Events, in any order and any number of times, end in the state that Slack shows."""

import json
import random
import sqlite3
import time

import pytest


@pytest.fixture
def tags(slack, workspace):
    """The tags that an answer would see."""

    def tags():
        slack.dispatcher.directory.channels()
        return set(workspace.reader.tags())

    return tags


def test_a_message_is_stored_with_its_tags_and_its_channel(slack, ana, games, stored, tags):
    ts = slack.post(ana, games, "Fish &amp; chips at the <https://example.org/#top|park> #giants")
    assert stored(games) == {ts: "Fish & chips at the park (https://example.org/#top) #giants"}
    assert tags() == {"giants", "games"}
    assert not slack.unacknowledged()


@pytest.mark.parametrize("spelling", ["#giants", "<#{}>", "<#{}|>", "<#{}|giants>"])
def test_a_channel_is_one_tag_however_slack_spells_it(slack, ana, games, tags, spelling):
    slack.post(ana, games, "What a night " + spelling.format(slack.add_channel("giants")))
    assert tags() == {"giants", "games"}


def test_bots_and_notices_are_acknowledged_and_not_stored(slack, ana, games, stored):
    slack.post(ana, games, "Build passed", bot_id="B1")
    slack.post(ana, games, "has joined the channel", subtype="channel_join")
    slack.post(ana, games, "x" * 200_000)
    assert (stored(games), slack.unacknowledged()) == ({}, [])


def test_an_event_that_cannot_be_stored_is_not_acknowledged(slack, workspace, ana, games, stored):
    full = workspace.store.scalar("PRAGMA page_count")
    workspace.store.execute(f"PRAGMA max_page_count = {full}")
    ts = slack.post(ana, games, "long " * 7000)
    [envelope] = slack.unacknowledged()
    assert stored(games) == {}
    with pytest.raises(sqlite3.OperationalError, match="full"):
        workspace.store.put("proof", "x" * 99_999)

    workspace.store.execute(f"PRAGMA max_page_count = {full * 100}")
    assert slack.send(envelope).acked.is_set()
    assert list(stored(games)) == [ts]


@pytest.mark.parametrize(
    "damage",
    [
        {"ts": "soon"},
        {"text": ["a list"]},
        {"text": "half a character \ud83d"},
        {"subtype": "message_changed"},
        {"subtype": "message_deleted", "deleted_ts": 7},
        {"edited": {"user": "U1"}},
    ],
)
def test_a_bad_event_is_acknowledged_so_that_slack_goes_on_sending(
    slack, ana, games, stored, damage
):
    message = {"type": "message", "user": ana, "text": "Bad", "ts": slack.stamp(), "channel": games}
    slack.emit(message | damage)
    good = slack.post(ana, games, "Good")
    assert (stored(games)[good], slack.unacknowledged()) == ("Good", [])


def test_deleting_a_parent_removes_it_and_keeps_its_replies(slack, ana, games, stored, tags):
    parent = slack.post(ana, games, "Here now #giants")
    reply = slack.post(ana, games, "Me too", thread=parent)
    slack.delete(games, parent)
    assert (stored(games), tags()) == ({reply: "Me too"}, {"games"})


def test_link_previews_change_nothing(slack, workspace, ana, games):
    ts = slack.post(ana, games, "Here now #giants")
    query = "SELECT * FROM posts JOIN uses ON post = id"
    before = workspace.store.execute(query).fetchall()
    for _ in range(10):
        slack.edit(games, ts)
    assert workspace.store.execute(query).fetchall() == before


def test_a_redelivery_does_not_bring_back_a_deleted_message(slack, ana, games, stored):
    ts = slack.post(ana, games, "Oops")
    [posted] = slack.envelopes
    slack.send(posted)
    slack.send(posted)
    slack.delete(games, ts)
    slack.send(posted)
    assert stored(games) == {}


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_and_repeated_events_end_in_slacks_state(slack, ana, games, stored, seed):
    chance = random.Random(seed)
    with slack.holding() as events:
        for number in range(60):
            ts = chance.choice([*slack.human_messages(games)] or [None])
            match chance.randrange(5) if ts else 0:
                case 0:
                    slack.post(ana, games, f"post {number}")
                case 1:
                    parent = slack.messages[games][ts].get("thread_ts", ts)
                    slack.post(ana, games, f"reply {number}", thread=parent, broadcast=number % 2)
                case 2:
                    slack.edit(games, ts, f"edit {number}")  # many within one second
                case 3:
                    slack.edit(games, ts)
                case 4:
                    slack.delete(games, ts)
    for event in chance.sample(events * 2, len(events) * 2):
        slack.send(event)
    assert stored(games) == slack.human_messages(games) != {}


def test_an_export_history_and_an_event_give_one_post(slack, cli, restart, tmp_path, ana, games):
    parent = slack.post(ana, games, "Tonight?")
    slack.post(ana, games, "Yes #giants", thread=parent, broadcast=True)
    export = tmp_path / "export"
    (export / "games").mkdir(parents=True)
    (export / "channels.json").write_text(json.dumps([slack.channels[games]]))
    (export / "users.json").write_text(json.dumps([slack.users[ana]]))
    (export / "games/2025-01-01.json").write_text(json.dumps([*slack.messages[games].values()]))
    cli("import", export)
    restart().history_sync.backfill()
    assert slack.calls("conversations.replies")
    assert cli("status", "--json").json["posts"] == 2


def test_a_renamed_channel_keeps_its_posts_whatever_the_order(slack, ana, games, tags):
    slack.post(ana, games, "Play ball")
    assert tags() == {"games"}
    with slack.holding() as renames:
        slack.rename(games, "matches")
        slack.rename(games, "baseball")
    for event in reversed(renames):
        slack.send(event)
    assert tags() == {"baseball"}


@pytest.mark.parametrize("change", ["remove_bot", "delete_channel"])
def test_a_lost_channel_is_hidden_at_once(slack, workspace, ana, games, tags, change):
    slack.post(ana, games, "Play ball #giants")
    assert tags()
    getattr(slack, change)(games)
    assert not workspace.reader.tags()
    assert not tags()


def test_a_channel_that_turns_private_before_it_is_listed_is_never_seen(
    slack, workspace, ana, games, tags
):
    slack.post(ana, games, "Secret #plans")
    slack.make_private(games)
    assert not workspace.reader.tags()
    assert not tags()


def test_a_private_channels_message_is_not_stored(slack, ana, games, stored):
    message = {"type": "message", "user": ana, "text": "Secret", "ts": slack.stamp()}
    slack.emit(message | {"channel": games, "channel_type": "group"})
    assert (stored(games), slack.unacknowledged()) == ({}, [])


def test_someone_who_becomes_a_guest_is_refused_at_once(slack, ana):
    assert "Posts: 0" in slack.command(ana, "/tagyose status").text
    slack.change_user(ana, is_restricted=True)
    assert "Posts" not in slack.command(ana, "/tagyose status").text


def test_a_link_card_follows_its_message_through_edits(slack, ana, games, restart, cli):
    restart()
    ts = slack.post(ana, games, "<https://example.org/>")
    slack.settle()
    slack.unfurl(games, ts, "Chess &amp; Go")
    slack.settle()
    assert cli("export").lines[0]["link_titles"] == ["Chess & Go"]
    del slack.messages[games][ts]["attachments"]
    slack.edit(games, ts, "never mind")
    slack.settle()
    assert "link_titles" not in cli("export").lines[0]


def test_reactions_are_read_from_history_before_a_digest(slack, ana, games, restart, cli):
    jobs = restart()
    parent = slack.post(ana, games, "We won", at=time.time() - 7200)
    reply = slack.post(ana, games, "By a point", at=time.time() - 3600, thread=parent)
    slack.settle()
    jobs.history_sync.backfill()
    slack.react(games, parent, 9)
    slack.react(games, reply, 2)
    jobs.history_sync.refresh(time.time() - 86_400, fresh_after=time.time())
    assert {post["text"]: post["reactions"] for post in cli("export").lines} == {
        "We won": 9,
        "By a point": 2,
    }
