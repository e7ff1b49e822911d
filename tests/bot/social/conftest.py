"""The three networks' stand-ins, with every address pointed at them."""

import pytest
from standin.social import Bluesky, Mastodon, Misskey


@pytest.fixture
def mastodon():
    with Mastodon() as server:
        yield server


@pytest.fixture
def misskey():
    with Misskey() as server:
        yield server


@pytest.fixture
def bluesky(monkeypatch):
    """Ask for it before `workspace`, which reads the settings."""
    with Bluesky() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture(params=["mastodon", "misskey"])
def server(request, cli):
    """Each of the polled servers in turn, with #giants followed on it."""
    server = request.getfixturevalue(request.param)
    cli("follow", "giants", f"--{request.param}", server.url)
    return server


@pytest.fixture
def texts(workspace):
    """The stored posts' texts, sorted."""
    return lambda: sorted(text for (text,) in workspace.store.execute("SELECT text FROM posts"))
