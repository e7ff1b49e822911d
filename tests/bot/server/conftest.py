"""The server's jobs, to run one at a time in this process, and a small made-up workspace."""

import threading

import pytest

from tagyose.bot.server import weekly_digest
from tagyose.bot.server.jobs import Jobs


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
def stored(workspace):
    """`{ts: text}` of a channel's posts in the store."""

    def stored(channel):
        rows = workspace.store.execute(
            "SELECT source_id, text FROM posts WHERE channel = ?", [channel]
        )
        return {id.partition("/")[2]: text for id, text in rows}

    return stored
