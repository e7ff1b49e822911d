"""The weekly run: when it is due, and that its digest goes out exactly once."""

import sqlite3
import sys
import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tagyose.bot.server import post_once, training_process, weekly_digest
from tagyose.bot.server.scheduler import Job, Scheduler
from tagyose.bot.services import schedule
from tagyose.core.corpus import DAY
from tagyose.core.errors import UserError


def at(*moment):
    return datetime(*moment, tzinfo=UTC).timestamp()


@pytest.fixture
def talk(slack, games, workspace):
    """Twelve people's posts, on the last day that the owed digest covers."""

    def talk(channel=games, tag="#chess", people=12):
        start = schedule.upcoming(workspace, time.time()).until - DAY / 2
        for n in range(people):
            slack.post(slack.add_user(f"p{n}"), channel, f"{tag} endgame {n} <!here>", at=start + n)
        slack.settle()

    return talk


@pytest.fixture
def run(restart):
    def run():
        jobs = restart()
        jobs.history_sync.catch_up()
        jobs.train()
        jobs.post_digest()

    return run


def test_monday_at_nine_in_tokyo_is_midnight_on_a_utc_host(workspace, configure):
    configure(timezone=ZoneInfo("Asia/Tokyo"))
    schedule.begin(workspace, at(2026, 11, 4))
    run = schedule.upcoming(workspace, at(2026, 11, 4))
    assert (run.due, run.since, run.until) == (
        at(2026, 11, 9),
        at(2026, 11, 1, 15),
        at(2026, 11, 8, 15),
    )


def test_weeks_of_downtime_owe_one_run(workspace):
    schedule.begin(workspace, at(2026, 11, 4))
    owed = schedule.upcoming(workspace, at(2026, 11, 25))
    assert (owed.due, owed.since) == (at(2026, 11, 23, 9), at(2026, 11, 2))
    schedule.settle(workspace, owed, carried=False)
    assert schedule.upcoming(workspace, at(2026, 11, 25)).due == at(2026, 11, 30, 9)


def test_a_missed_run_trains_and_posts_once_with_its_chart(slack, news, talk, run, workspace):
    talk()
    run()
    run()
    (digest,) = slack.posted(news)
    assert workspace.model
    assert "#chess" in digest.text
    assert digest.pings == []
    assert "#chess" in next(
        block["alt_text"] for block in digest.blocks if block["type"] == "image"
    )


def test_a_lost_reply_does_not_bring_a_second_digest(slack, news, talk, run):
    talk()
    slack.fail("chat.postMessage", "drop")
    with pytest.raises(OSError):
        run()
    run()
    assert len(slack.posted(news)) == 1


def test_restoring_a_backup_does_not_bring_a_second_digest(slack, news, talk, run, workspace):
    talk()
    backup = sqlite3.connect(":memory:")
    workspace.store.connection.backup(backup)
    run()
    backup.backup(workspace.store.connection)
    assert schedule.upcoming(workspace, time.time()).due < time.time()
    run()
    assert len(slack.posted(news)) == 1
    assert schedule.upcoming(workspace, time.time()).due > time.time()


def test_the_chart_is_tried_until_slack_has_processed_it(slack, news, talk, run):
    talk()
    slack.fail("chat.postMessage", "invalid_blocks", times=3)
    run()
    (digest,) = slack.posted(news)
    assert "image" in [block["type"] for block in digest.blocks]


def test_a_digest_that_never_arrived_is_sent_again(slack, news, talk, run, monkeypatch):
    talk()
    slack.fail("chat.postMessage", 500)
    with pytest.raises(Exception, match="internal_error"):
        run()
    with pytest.raises(UserError, match="unconfirmed"):
        run()
    monkeypatch.setattr(post_once, "IN_FLIGHT_SECONDS", 0)
    run()
    assert len(slack.posted(news)) == 1


@pytest.mark.parametrize(
    ("method", "fault", "times", "full"),
    [
        ("files.getUploadURLExternal", "missing_scope", 1, True),
        ("chat.postMessage", "invalid_blocks", len(weekly_digest.FILE_WAIT_SECONDS), True),
        ("chat.postMessage", "msg_blocks_too_long", 2, False),
    ],
)
def test_a_simpler_digest_goes_out_when_slack_refuses(
    slack, news, talk, run, workspace, method, fault, times, full
):
    talk()
    tools, day = slack.add_channel("tools"), schedule.upcoming(workspace, time.time()).until - DAY
    for n, text in enumerate(["Chessbook 2 is released with an opening explorer", "Nice", "Yay"]):
        slack.post(slack.add_user(f"fan{n}"), tools, text, at=day + n)
    slack.settle()
    slack.fail(method, fault, times=times)
    run()
    (digest,) = slack.posted(news)
    assert "image" not in [block["type"] for block in digest.blocks]
    assert ("is released" in digest.text, "Busiest tags" in digest.text) == (True, full)


def test_a_quiet_week_posts_nothing_and_is_carried(slack, news, talk, run, workspace):
    talk(people=4)
    since = schedule.upcoming(workspace, time.time()).since
    run()
    assert slack.posted(news) == []
    following = schedule.upcoming(workspace, time.time())
    assert (following.since, following.due > time.time()) == (since, True)


def test_where_a_guest_reads_it_the_digest_keeps_to_that_channel(
    slack, news, talk, run, cli, monkeypatch
):
    talk(tag="#layoffs")
    talk(news, "#picnic")
    slack.invite(news, slack.add_user("visitor", guest=True))
    run()
    (digest,) = slack.posted(news)
    assert "picnic" in digest.text
    assert not any(word in str(digest.blocks) for word in ("layoffs", "games"))
    monkeypatch.setenv("TAGYOSE_DIGEST_CHANNEL", "news")
    assert "has guests" in cli("status").out


def test_a_failed_training_is_shown_and_tried_again(
    news, talk, restart, workspace, cli, monkeypatch
):
    talk()
    job = Job("training", restart().train, 0)
    with monkeypatch.context() as patch:
        patch.setattr(
            training_process, "COMMAND", (sys.executable, "-c", "raise MemoryError('a post')")
        )
        Scheduler(workspace, [job]).attempt(job)
    assert "MemoryError" in cli("status").out
    assert "a post" not in cli("status").out
    Scheduler(workspace, [job]).attempt(job)
    assert workspace.model
    assert cli("status", "--json").json["troubles"] == []
