"""A posted digest follows the posts that it quotes, and a curator can drop a story from it."""

import sqlite3
import time

import pytest
from slack_sdk.errors import SlackApiError

from tagyose.bot.report.chart import Chart
from tagyose.bot.server.weekly_digest import publish
from tagyose.bot.services import schedule
from tagyose.core.corpus import DAY, WEEK

RELEASE = "Chessbook 2 is released with an opening explorer"
OUTAGE = "The build server is down until Friday for a disk replacement"


@pytest.fixture
def release(slack, news, ana, games, workspace):
    """The `ts` of Ana's story in #games. There is another in #news."""
    day = schedule.upcoming(workspace, time.time()).until - DAY
    fans = [slack.add_user(f"fan{n}") for n in range(4)]
    openers = []
    for channel, author, text in ((games, ana, RELEASE), (news, fans[0], OUTAGE)):
        openers.append(slack.post(author, channel, text, at=day))
        for n, fan in enumerate(fans):
            slack.post(fan, channel, "Good to know", at=day + n + 1, thread=openers[-1])
    slack.settle()
    return openers[0]


@pytest.fixture
def post(restart, workspace, release, monkeypatch):
    monkeypatch.setattr("tagyose.bot.report.chart.chart", lambda *_: Chart(b"quick", "alt"))

    def post():
        jobs = restart()
        publish(jobs.directory, jobs.announcer, schedule.upcoming(workspace, time.time()))
        return jobs

    return post


@pytest.fixture
def updated(slack, news, restart):
    """The digest after the jobs have run: those given, or those of a server just started."""

    def updated(jobs=None):
        slack.settle()
        jobs = jobs or restart()
        jobs.directory.refresh(force=True)
        jobs.digest_updates.check_audience()
        jobs.digest_updates.update()
        (digest,) = slack.posted(news)
        return digest

    return updated


@pytest.fixture
def curator(slack):
    return slack.add_user("cur", admin=True)


def test_it_is_left_alone_while_nothing_that_it_quotes_changes(slack, ana, games, post, updated):
    jobs = post()
    slack.post(ana, games, "Anyone for a game tonight?")
    assert RELEASE in updated(jobs).text
    assert OUTAGE in updated().text
    assert slack.calls("chat.update") == []


@pytest.mark.parametrize(
    "change", ["deleted", "erased", "opted out", "private", "hidden", "personal", "guest"]
)
def test_a_story_leaves_with_its_post(
    slack, news, ana, games, release, post, updated, cli, workspace, change
):
    jobs = post()
    assert RELEASE in updated(jobs).text
    {
        "deleted": lambda: slack.delete(games, release),
        "erased": lambda: cli("forget", ana),
        "opted out": lambda: slack.command(ana, "/tagyose optout"),
        "private": lambda: slack.make_private(games),
        "hidden": lambda: cli("curate", "hide", "games"),
        "personal": lambda: slack.edit(games, release, f"{RELEASE}. I was diagnosed with cancer."),
        "guest": lambda: slack.invite(news, slack.add_user("visitor", guest=True)),
    }[change]()
    digest = updated(jobs)
    assert OUTAGE in digest.text
    assert "Chessbook" not in str(digest.payload)
    has_chart = "image" in [block["type"] for block in digest.blocks]
    assert has_chart == (change not in ("private", "hidden", "guest"))
    if change in ("private", "hidden", "guest"):  # the channel also leaves the tags and their chart
        assert not any(word in str(digest.payload) for word in ("games", games))
    assert len(slack.calls("chat.update")) == 1
    assert digest.pings == []


def test_a_quote_follows_an_edit_made_while_the_server_was_down(
    slack, games, release, post, updated
):
    post()
    slack.edit(games, release, RELEASE.replace("2", "3") + " <!here>")
    digest = updated()
    assert "Chessbook 3 is released" in digest.text
    assert "Chessbook 2" not in str(digest.payload)
    assert digest.pings == []


def test_no_quoted_text_is_stored_but_the_post(slack, games, release, post, updated, workspace):
    post()
    assert "Chessbook" not in str(
        workspace.store.execute("SELECT * FROM posted_digests").fetchall()
    )
    slack.delete(games, release)
    updated()
    assert "chessbook" not in "\n".join(workspace.store.connection.iterdump()).lower()


def test_a_past_weeks_digest_is_updated_too(slack, games, release, post, updated, workspace):
    post()
    schedule.settle(workspace, schedule.upcoming(workspace, time.time() + 3 * WEEK), carried=False)
    slack.delete(games, release)
    assert RELEASE not in updated().text


def test_it_is_found_again_after_a_lost_reply(slack, games, release, post, updated):
    slack.fail("chat.postMessage", "drop")
    with pytest.raises(OSError):
        post()
    post()
    slack.delete(games, release)
    assert RELEASE not in updated().text


def test_it_is_found_again_after_a_restore(slack, games, release, post, updated, workspace):
    backup = sqlite3.connect(":memory:")
    workspace.store.connection.backup(backup)
    post()
    backup.backup(workspace.store.connection)
    post()
    slack.delete(games, release)
    digest = updated()
    assert (RELEASE in digest.text, OUTAGE in digest.text) == (False, True)


def test_a_failed_update_is_tried_again(slack, games, release, post, updated):
    jobs = post()
    slack.delete(games, release)
    slack.fail("chat.update", 500)
    with pytest.raises(SlackApiError):
        updated(jobs)
    assert RELEASE not in updated(jobs).text


def test_a_refusal_is_shown_in_the_status_until_it_ends(slack, games, release, post, updated, cli):
    post()
    slack.delete(games, release)
    slack.fail("chat.update", "edit_window_closed")
    assert RELEASE in updated().text
    assert "edit_window_closed" in cli("status").out
    assert RELEASE not in updated().text
    assert "edit_window_closed" not in cli("status").out


@pytest.mark.parametrize("deleted", ["message", "channel"])
def test_a_digest_that_was_deleted_is_forgotten(
    slack, news, games, release, post, workspace, deleted
):
    jobs = post()
    del slack.messages[news][slack.posted(news)[0].payload["ts"]]
    if deleted == "channel":
        slack.delete_channel(news)
    slack.delete(games, release)
    slack.settle()
    jobs.digest_updates.update()
    assert workspace.store.scalar("SELECT count(*) FROM posted_digests") == 0


def drop(slack, reply, text, user):
    (value,) = (b["accessory"]["value"] for b in reply.blocks if text in str(b.get("text")))
    return slack.press(reply, value, user=user)


def test_a_curator_drops_a_posted_story_and_can_undo_that(slack, ana, curator, post, updated):
    jobs = post()
    assert "curators" in drop(slack, updated(jobs), RELEASE, ana).text
    assert RELEASE in updated(jobs).text
    notice = drop(slack, updated(jobs), RELEASE, curator)
    assert notice.surface == "ephemeral"
    assert RELEASE not in updated(jobs).text
    assert RELEASE not in slack.open_home(ana).text
    slack.press(notice, "Undo")
    assert RELEASE in updated(jobs).text


def test_a_story_dropped_in_the_preview_is_not_posted(
    slack, ana, curator, post, updated, workspace
):
    day = time.strftime("%F", time.gmtime(schedule.upcoming(workspace, time.time()).until - DAY))
    assert slack.command(ana, f"/tagyose digest {day}").buttons == []
    preview = drop(slack, slack.command(curator, f"/tagyose digest {day}"), RELEASE, curator)
    assert (RELEASE in preview.text, OUTAGE in preview.text) == (False, True)
    post()
    assert RELEASE not in updated().text
    assert slack.calls("chat.update") == []
