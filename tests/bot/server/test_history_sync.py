"""Backfill, and catching up on what events missed."""

import threading
import time

import pytest
from slack_sdk.errors import SlackApiError
from standin import BOT

from tagyose.bot.server import history_sync
from tagyose.bot.services import retraining
from tagyose.bot.services.status import status
from tagyose.bot.slack.client import BackgroundClient, Stopping
from tagyose.core.corpus import DAY
from tagyose.storage.posts.tag_uses import Tagger

HISTORY, REPLIES = "conversations.history", "conversations.replies"


@pytest.fixture
def post(slack, ana, games):
    """Post in #games some days ago."""
    return lambda text, days, **how: slack.post(
        ana, games, text, at=time.time() - days * DAY, **how
    )


@pytest.fixture
def past(slack, post):
    """Twelve old posts, each third with three replies, of which the bot has heard nothing."""
    slack.page_size = 2
    with slack.holding():
        for days in range(100, 112):
            parent = post(f"post {days}", days)
            for number in range(0 if days % 3 else 3):
                post(f"reply {number}", days - 1, thread=parent)


def test_backfill_reads_every_page_and_thread_once(slack, workspace, restart, past, games, stored):
    jobs = restart()
    assert status(workspace).backfilling == 1
    slack.fail(HISTORY, 429, times=3, after=1)
    slack.fail(REPLIES, 429)
    jobs.history_sync.backfill()
    assert stored(games) == slack.human_messages(games)
    assert status(workspace).backfilling == 0
    assert retraining.is_requested(workspace)

    calls = len(slack.calls(HISTORY))
    restart().history_sync.backfill()
    assert len(slack.calls(HISTORY)) == calls == 6 + 3


def test_an_interrupted_backfill_resumes_where_it_stopped(slack, restart, past, games, stored):
    slack.fail(HISTORY, 500, after=4)
    with pytest.raises(SlackApiError):
        restart().history_sync.backfill()
    restart().history_sync.backfill()
    assert stored(games) == slack.human_messages(games)
    assert len(slack.calls(HISTORY)) == 6 + 1


def test_one_failing_channel_does_not_hold_up_another(slack, restart, ana, games, stored):
    other = slack.add_channel("other")
    with slack.holding():
        slack.post(ana, other, "Hello")
    slack.fail(HISTORY, "not_in_channel")
    with pytest.raises(SlackApiError):
        restart().history_sync.backfill()
    assert stored(other)


def test_backfill_stops_at_the_retention_period(restart, configure, past, games, stored):
    configure(retention_days=102)
    restart().history_sync.backfill()
    assert sorted(stored(games).values()) == ["post 100", "post 101"]


def test_a_channel_is_read_again_when_the_bot_is_invited_back(slack, restart, post, games, stored):
    jobs = restart()
    jobs.history_sync.backfill()
    slack.remove_bot(games)
    jobs.follow()
    missed = post("While it was away", 60)
    slack.members[games].add(jobs.announcer.bot_user)
    restart().history_sync.backfill()
    assert list(stored(games)) == [missed]


def test_after_downtime_the_store_agrees_with_slack(slack, restart, post, games, stored):
    slack.page_size = 3
    post("The first", 50)
    dormant, edited, deleted = post("Dormant", 8), post("Old", 20), post("Gone", 20)
    threads = [post(f"Thread {n}", days) for n, days in enumerate((3, 3, 3, 3, 3, 45, 45))]
    replies = [post("Reply", 2, thread=parent) for parent in threads]
    restart().history_sync.backfill()

    with slack.holding():
        post("New", 0)
        post("Late reply", 0, thread=dormant)
        slack.edit(games, edited, "New words")
        slack.delete(games, deleted)
        slack.edit(games, replies[0], "Edited reply")
        slack.delete(games, replies[1])
        slack.delete(games, threads[2])  # leaves a tombstone
        for gone in (replies[3], threads[3], replies[6], threads[6]):  # leave nothing
            slack.delete(games, gone)
        post("Late reply to an old, lively thread", 0, thread=threads[5])
    jobs = restart()
    assert not jobs.history_sync.is_caught_up()
    jobs.history_sync.catch_up()
    assert stored(games) == slack.human_messages(games)
    assert jobs.history_sync.is_caught_up()


def test_history_has_the_last_of_two_edits_in_one_second(slack, restart, post, games, stored):
    ts = post("One", 1)
    restart()
    slack.edit(games, ts, "Two")
    slack.messages[games][ts] = slack.messages[games][ts] | {"text": "Three"}
    restart().history_sync.catch_up()
    assert stored(games) == {ts: "Three"}


def rescan(slack, jobs):
    """Run the rescan until it has nothing left to read."""
    for _ in range(50):
        calls = len(slack.calls(HISTORY))
        jobs.history_sync.rescan()
        if len(slack.calls(HISTORY)) == calls:
            return
    raise AssertionError("The rescan does not end")


@pytest.mark.parametrize("days", [(0.2, 0.1), (10, 5), (10,), (300, 200)])
def test_a_deletion_of_the_channels_oldest_message_is_seen(
    slack, restart, post, games, stored, days
):
    first, *rest = [post("Post", age) for age in days]
    restart().history_sync.backfill()
    with slack.holding():
        slack.delete(games, first)
    jobs = restart()
    jobs.history_sync.catch_up()
    rescan(slack, jobs)
    assert list(stored(games)) == rest


def test_catching_up_takes_one_call_a_page(slack, restart, post, games, stored):
    slack.page_size = 4
    for number in range(20):
        post(f"Post {number}", 1 + number)
    restart()
    restart().history_sync.catch_up()
    assert (len(stored(games)), len(slack.calls(HISTORY))) == (20, 5)


def test_changes_to_replies_of_the_last_thirty_days_are_seen(slack, restart, post, games, stored):
    edited = post("Reply", 10, thread=post("Recent parent", 11))
    deleted = post("Reply", 25, thread=post("Old parent", 80))
    restart().history_sync.backfill()
    with slack.holding():
        slack.edit(games, edited, "Edited reply")
        slack.delete(games, deleted)
    restart().history_sync.catch_up()
    assert stored(games) == slack.human_messages(games)


def test_a_channel_archived_during_downtime_is_caught_up(slack, restart, post, games, stored):
    post("First", 3)
    deleted = post("Gone", 2)
    restart().history_sync.backfill()
    with slack.holding():
        slack.delete(games, deleted)
        post("Last words", 0.1)
        slack.archive(games)
    restart().history_sync.catch_up()
    assert sorted(stored(games).values()) == ["First", "Last words"]


def test_an_archived_channel_that_shuts_the_bot_out_keeps_its_posts(
    slack, workspace, restart, post, games, stored
):
    post("First", 3)
    restart().history_sync.backfill()
    slack.archive(games)
    slack.members[games].discard(BOT)
    jobs = restart()
    jobs.history_sync.catch_up()
    jobs.follow()
    assert (jobs.history_sync.is_caught_up(), status(workspace).channels) == (True, 0)
    assert workspace.reader.tags()


def test_the_rescan_finds_every_old_change_and_resumes_after_a_restart(
    slack, restart, past, post, games, stored
):
    restart().history_sync.backfill()
    by_text = {text: ts for ts, text in stored(games).items()}
    with slack.holding():
        slack.delete(games, by_text["post 101"])
        slack.delete(games, by_text["reply 0"])
        slack.edit(games, by_text["reply 1"], "edited")
        slack.edit(games, by_text["post 110"], "edited")
        post("A late reply", 0, thread=by_text["post 109"])
    calls = len(slack.calls(HISTORY))
    for _ in range(3):
        restart().history_sync.rescan()
        assert stored(games) != slack.human_messages(games)
    rescan(slack, restart())
    assert stored(games) == slack.human_messages(games)
    assert len(slack.calls(HISTORY)) - calls == 6 + 1  # each page once, and one question


def test_a_failing_channel_does_not_hold_up_the_rescan(slack, restart, past, ana, games):
    other = slack.add_channel("other")
    restart().history_sync.backfill()
    jobs = restart()
    slack.fail(HISTORY, 500)
    with pytest.raises(SlackApiError):
        jobs.history_sync.rescan()
    jobs.history_sync.rescan()
    assert {call["channel"] for call in slack.calls(HISTORY)[-2:]} == {games, other}


@pytest.mark.parametrize(
    ("days", "days_shown", "reported"),
    [
        ((95, 40), 90, False),  # a free plan
        ((95,), 90, False),
        ((50, 40), 45, True),  # any limit that Slack owns up to
        ((70, 60, 40), 45, False),  # Slack's own retention period
    ],
)
def test_the_rescan_takes_no_hidden_history_for_deleted(
    slack, restart, post, games, stored, days, days_shown, reported
):
    for age in days:
        post("Post", age)
    restart().history_sync.backfill()
    slack.hidden_before, slack.reports_limit = time.time() - days_shown * DAY, reported
    rescan(slack, restart())
    assert len(stored(games)) == len(days)


@pytest.mark.parametrize("job", ["backfill", "catch_up"])
def test_bad_messages_do_not_hold_up_the_others(
    slack, restart, post, games, stored, monkeypatch, caplog, job
):
    uses = Tagger.uses
    monkeypatch.setattr(Tagger, "uses", lambda s, r: [1 / 0] if r.text == "poison" else uses(s, r))
    with slack.holding():
        good = [post("Before", 3), post("After", 1)]
        post("poison", 2)
        post("x" * 200_000, 2)
        post({"not": "text"}, 2)
        post("Odd edit", 2, edited={"ts": "yesterday"})
    restart()
    getattr(restart().history_sync, job)()
    assert sorted(stored(games)) == good
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("job", ["backfill", "catch_up"])
def test_a_failing_thread_holds_up_nothing_and_is_tried_again(
    slack, restart, post, games, stored, job
):
    slack.page_size = 2
    with slack.holding():
        for days in range(2, 7):
            post("Reply", days - 1, thread=post("Parent", days))
    restart()
    slack.fail(REPLIES, "fatal_error")
    run = getattr(restart().history_sync, job)
    with pytest.raises(SlackApiError):
        run()
    assert len(stored(games)) == 9
    run()
    assert len(stored(games)) == 10


@pytest.fixture
def lively(restart, post, games, stored):
    """Six posts with two replies each, all in the store. Gives how many it still has."""
    for days in (0.5, 2, 3, 4, 5, 6):
        parent = post("Post", days)
        post("Reply", days - 0.1, thread=parent)
        post("Reply", days - 0.2, thread=parent)
    restart().history_sync.backfill()
    return lambda: len(stored(games))


@pytest.mark.parametrize("method", [HISTORY, REPLIES])
@pytest.mark.parametrize("fault", [500, "drop", "channel_not_found"])
def test_a_failed_fetch_deletes_nothing(slack, restart, lively, method, fault):
    slack.page_size = 2
    slack.fail(method, fault, after=1)
    jobs = restart()
    with pytest.raises((SlackApiError, OSError)):
        jobs.history_sync.catch_up()
    assert lively() == 18
    assert not jobs.history_sync.is_caught_up()


@pytest.mark.parametrize("method", [HISTORY, REPLIES])
@pytest.mark.parametrize("kept", [slice(0), slice(1), slice(None, None, 2)])
def test_a_short_fetch_deletes_nothing(slack, restart, lively, method, kept):
    slack.fail(method, kept)
    restart().history_sync.catch_up()
    assert lively() == 18


@pytest.mark.parametrize("days_shown", [0, 1, 3.5])
def test_messages_that_slack_no_longer_shows_are_kept(slack, restart, lively, days_shown):
    slack.hidden_before = time.time() - days_shown * DAY
    restart().history_sync.catch_up()
    assert lively() == 18
    assert len(slack.calls(HISTORY)) <= 4  # the backfill, the review, and two questions


def test_a_silent_connection_is_made_up_for_and_shown(
    slack, workspace, cli, restart, monkeypatch, ana, games, stored
):
    jobs = restart()
    slack.post(ana, games, "Heard")
    workspace.store.put("last event", time.time() - 600)
    with slack.holding():
        slack.post(ana, games, "Unheard", at=time.time() - 1)
    jobs.history_sync.catch_up()
    assert len(stored(games)) == 1

    monkeypatch.setattr(history_sync, "QUICK_SYNC_SECONDS", 0)
    jobs.history_sync.catch_up()
    assert len(stored(games)) == 2
    assert "Slack has sent no event since" in cli("status").out
    slack.post(ana, games, "Heard again")
    assert not status(workspace).silent


class Waits(threading.Event):
    """Stands in for the wait that a stop interrupts, and notes how long each would be."""

    def __init__(self):
        super().__init__()
        self.seconds = []

    def wait(self, timeout=None):
        self.seconds.append(timeout)
        return self.is_set()


def test_calls_are_spaced_and_wait_as_long_as_slack_says(slack, games):
    waits, slack.retry_after = Waits(), 3000
    client = BackgroundClient(slack.client(), 0.1, waits)
    slack.fail(HISTORY, 429, after=1)
    for method in ("conversations_history", "conversations_info", "conversations_history"):
        client.call(method, channel=games)
    assert [s for s in waits.seconds if s] == pytest.approx([600, 3000], abs=60)
    waits.set()
    with pytest.raises(Stopping):
        client.call("conversations_history", channel=games)


def test_lists_go_in_bursts_of_a_minutes_allowance(slack):
    waits = Waits()
    client = BackgroundClient(slack.client(), 50, waits)
    for _ in range(21):
        client.call("conversations_list")
    assert [s for s in waits.seconds if s] == pytest.approx([45], abs=15)


def test_endless_rate_limiting_is_reported(slack, games):
    slack.fail(HISTORY, 429, times=99)
    with pytest.raises(SlackApiError, match="ratelimited"):
        BackgroundClient(slack.client(), 1e6, threading.Event()).call(
            "conversations_history", channel=games
        )
