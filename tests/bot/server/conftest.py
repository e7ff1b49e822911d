"""The server's jobs, to run one at a time in this process, and a small made-up workspace."""

import threading
import time

import pytest

from tagyose.bot.server import weekly_digest
from tagyose.bot.server.jobs import Jobs
from tagyose.bot.services import schedule
from tagyose.core.corpus import WEEK


@pytest.fixture
def restart(slack, monkeypatch):
    """Gives the jobs of a server that has just started, with nothing in memory."""
    monkeypatch.setattr(
        weekly_digest, "FILE_WAIT_SECONDS", [0] * len(weekly_digest.FILE_WAIT_SECONDS)
    )

    def restart():
        slack.dispatcher.directory.expire()
        jobs = Jobs(slack.dispatcher.directory, threading.Event())
        jobs.follow()
        return jobs

    return restart


@pytest.fixture
def ana(slack):
    return slack.add_user("ana")


@pytest.fixture
def games(slack):
    return slack.add_channel("games")


@pytest.fixture
def news(slack, workspace, configure):
    """The digest's channel, on a server that was down when this week's run was due."""
    configure(digest_channel="#news")
    schedule.begin(workspace, time.time() - WEEK)
    return slack.add_channel("news")


@pytest.fixture
def stored(workspace):
    """`{ts: text}` of a channel's posts in the store."""

    def stored(channel):
        rows = workspace.store.execute(
            "SELECT source_id, text FROM posts WHERE channel = ?", [channel]
        )
        return {id.partition("/")[2]: text for id, text in rows}

    return stored
