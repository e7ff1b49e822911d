"""The layers import one way, and the code, the manifest and the manual name the same things."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest
from standin import MANIFEST
from typer.main import get_command

from tagyose.bot.cli.main import app
from tagyose.bot.server.doctor import SCOPES
from tagyose.bot.settings import Settings

ROOT = Path(__file__).parents[1]


def manual(page):
    return (ROOT / "docs" / f"{page}.md").read_text("utf-8")


def imported(layer):
    for file in (ROOT / layer).rglob("*.py"):
        package = ".".join(["tagyose", *file.parent.relative_to(ROOT).parts])
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield resolve_name("." * node.level + (node.module or ""), package)
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


@pytest.mark.parametrize(
    ("layer", "forbidden"),
    [
        ("core", r"tagyose\.(bot|storage)|slack_|sqlite|pathlib|time$|os$"),
        ("storage", r"tagyose\.bot|slack_"),
        ("bot/slack", r"tagyose\.bot\.(server|cli)"),
    ],
)
def test_a_layer_imports_nothing_above_it(layer, forbidden):
    names = set(imported(layer))
    assert "tagyose.core.errors" in names
    assert [name for name in names if re.match(forbidden, name)] == []


def test_only_storage_runs_sql():
    runs_sql = re.compile(r"\b(store|reader)\.(sql|many|value|column|insert|tables)\b")
    running = {
        file.relative_to(ROOT).parts[0]
        for layer in ("bot", "core", "storage")
        for file in (ROOT / layer).rglob("*.py")
        if runs_sql.search(file.read_text("utf-8"))
    }
    assert running == {"storage"}


def test_the_manifest_the_dispatcher_the_help_and_the_manual_agree(slack):
    dispatcher, features = slack.dispatcher, MANIFEST["features"]
    assert {each["command"] for each in features["slash_commands"]} == dispatcher.commands.keys()
    assert {each["callback_id"] for each in features["shortcuts"]} == dispatcher.shortcuts.keys()
    assert set(MANIFEST["oauth_config"]["scopes"]["bot"]) == set(SCOPES)
    helped = slack.command(slack.add_user("boss", admin=True), "/tagyose help").text
    for name in (*dispatcher.commands, *(f"/tagyose {name}" for name in dispatcher.subcommands)):
        assert name in helped
        assert f"`{name}" in manual("commands")


def test_every_command_and_setting_is_in_the_manual():
    commands = get_command(app).commands
    names = [*commands, *(f"curate {name}" for name in commands["curate"].commands)]
    assert [name for name in names if f"`tagyose {name}" not in manual("commands")] == []
    settings = {re.sub("^(?!SLACK)", "TAGYOSE_", name.upper()) for name in Settings.model_fields}
    assert set(re.findall(r"^\| `(\w+)`", manual("settings"), re.M)) == settings


def test_the_manual_points_only_at_files_that_exist():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        text = page.read_text("utf-8")
        links = [page.parent / link for link in re.findall(r"\]\((?!https:)([^)#]+)", text)]
        modules = [ROOT / path for path in re.findall(r"`((?:bot|core|storage)/[\w/.]*)`", text)]
        assert [path for path in (*links, *modules) if not path.exists()] == []
