"""Fixtures for every test. Posts in tests are made up."""

import json
import os
import shutil
from contextlib import closing
from dataclasses import dataclass

import pytest
from hypothesis import settings as hypothesis_settings

from tagyose.bot.cli.main import main
from tagyose.bot.demo import tour
from tagyose.bot.settings import Settings, load_settings
from tagyose.bot.workspace import Workspace
from tagyose.storage import database
from tagyose.storage.database import back_up

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_environment(tmp_path, monkeypatch):
    """An empty folder with its own database, and no way to reach a real service."""
    for name in list(os.environ):
        if name.startswith(("TAGYOSE_", "SLACK_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TAGYOSE_DB", str(tmp_path / "tagyose.db"))
    monkeypatch.setenv("SLACK_API_URL", "http://127.0.0.1:0/")
    monkeypatch.setenv("TAGYOSE_BLUESKY_API_URL", "http://127.0.0.1:0/")
    monkeypatch.setenv("TAGYOSE_BLUESKY_JETSTREAM_URL", "ws://127.0.0.1:1/subscribe")


@pytest.fixture
def workspace():
    return Workspace(load_settings())


@pytest.fixture(scope="session")
def trained_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    workspace = Workspace(Settings.model_construct(db=folder / "live.db"))
    tour.fill(workspace)
    back_up(workspace.store, folder / "demo.db")
    return folder / "demo.db"


@pytest.fixture
def demo(trained_demo, tmp_path, monkeypatch):
    """The demo's posts and their model, in Japan time. Ask for it before any other fixture."""
    shutil.copy(trained_demo, tmp_path / "tagyose.db")
    monkeypatch.setenv("TAGYOSE_TIMEZONE", "Asia/Tokyo")


@pytest.fixture
def released_database(workspace, monkeypatch):
    """A connection to an empty database in the first release's schema, not yet migrated."""
    released = {name: file for name, file in database._SCHEMA.items() if name < "0008"}
    with monkeypatch.context() as patch:
        patch.setattr(database, "_SCHEMA", released)
        connection = database.Store(workspace.settings.db).connection
    with closing(connection):
        yield connection


@pytest.fixture
def configure(workspace):
    def configure(**settings):
        workspace.settings = workspace.settings.model_copy(update=settings)

    return configure


@pytest.fixture
def add(cli):
    """Import posts, given as (user, time in Japan, text), or with more fields after those."""

    def add(*posts):
        rows = [
            {"user": user, "ts": f"{at}+09:00", "text": text, **(more[0] if more else {})}
            for user, at, text, *more in posts
        ]
        cli("import", rows=rows)

    return add


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys, tmp_path):
    """Run the command in this process. `rows` go into a JSON Lines file, the last argument."""

    def run(*arguments, rows=None, code=0):
        if rows is not None:
            file = tmp_path / "rows.jsonl"
            file.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
            arguments = (*arguments, file)
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        result = Run(stopped.value.code, *capsys.readouterr())
        assert code is None or result.code == code, result
        return result

    return run


@pytest.fixture
def slack(workspace, configure):
    """The stand-in, with the whole app attached in this process as `slack.dispatcher`."""
    from standin import Slack

    from tagyose.bot.slack.app import create_dispatcher

    configure(calls_per_minute=1e6)
    with Slack() as slack:
        slack.dispatcher = create_dispatcher(workspace, slack.client())
        slack.attach(slack.dispatcher.app)
        yield slack
        slack.dispatcher.close()
