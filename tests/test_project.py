"""The layers import one way, and the code, the manifest and the manual name the same things."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest
from standin import MANIFEST

from tagyose.bot.cli.main import COMMANDS
from tagyose.bot.server.doctor import SCOPES
from tagyose.bot.settings import Settings

ROOT = Path(__file__).parents[1]
BOT_FOLDERS = (
    "social",
    "services",
    "replies",
    "report",
    "demo",
    "slack",
    "server",
    "cli",
)  # bottom first


def manual(page):
    return (ROOT / "docs" / f"{page}.md").read_text("utf-8")


def imported(folder):
    """The full name of everything that the modules in a folder import."""
    for file in (ROOT / folder).rglob("*.py"):
        package = ".".join(["tagyose", *file.parent.relative_to(ROOT).parts])
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


@pytest.mark.parametrize(
    ("layer", "forbidden"),
    [
        ("core", r"tagyose\.(bot|storage)|slack_|sqlite|pathlib|(time|os)\b"),
        ("storage", r"tagyose\.bot|slack_"),
    ],
)
def test_a_layer_imports_nothing_above_it(layer, forbidden):
    names = set(imported(layer))
    assert "tagyose.core.errors.UserError" in names
    assert [name for name in names if re.match(forbidden, name)] == []


@pytest.mark.parametrize("folder", BOT_FOLDERS)
def test_a_folder_of_bot_imports_only_those_below_it(folder):
    below = BOT_FOLDERS[: BOT_FOLDERS.index(folder) + 1]
    names = [name for name in imported(f"bot/{folder}") if name.startswith("tagyose.bot.")]
    upward = {name for name in names if name.split(".")[2] in set(BOT_FOLDERS) - set(below)}
    assert names and upward == set()


def test_every_folder_of_bot_has_its_place_in_the_order():
    assert {file.parent.name for file in ROOT.glob("bot/*/__init__.py")} == set(BOT_FOLDERS)


def test_sql_is_only_in_storage():
    statement = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE|PRAGMA) ")
    with_sql = {
        layer
        for layer in ("bot", "core", "storage")
        for file in (ROOT / layer).rglob("*.py")
        if statement.search(file.read_text("utf-8"))
    }
    assert with_sql == {"storage"}


def test_the_manifest_the_dispatcher_the_help_and_the_manual_agree(slack):
    dispatcher, features = slack.dispatcher, MANIFEST["features"]
    assert {each["command"] for each in features["slash_commands"]} == dispatcher.commands.keys()
    assert {each["callback_id"] for each in features["shortcuts"]} == dispatcher.shortcuts.keys()
    assert set(MANIFEST["oauth_config"]["scopes"]["bot"]) == set(SCOPES)
    helped = slack.command(slack.add_user("boss", admin=True), "/tagyose help").text
    for name in (*dispatcher.commands, *(f"/tagyose {name}" for name in dispatcher.subcommands)):
        assert name in helped
        assert f"`{name}" in manual("commands")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_is_the_real_one(cli, name):
    assert f"Usage: tagyose {name} " in cli(name, "--help").out


def test_a_misspelt_command_is_offered_the_nearest(cli):
    assert "Did you mean 'suggest'" in cli("sugest", code=2).err


def test_every_command_and_setting_is_in_the_manual(cli):
    curating = re.findall(r"^  (\w+) ", cli("curate", "--help").out.partition("Commands:")[2], re.M)
    names = [*COMMANDS, *(f"curate {name}" for name in curating)]
    assert "curate attended" in names
    assert [name for name in names if f"`tagyose {name}" not in manual("commands")] == []
    settings = {re.sub("^(?!SLACK)", "TAGYOSE_", name.upper()) for name in Settings.model_fields}
    assert set(re.findall(r"^\| `(\w+)`", manual("settings"), re.M)) == settings


def test_the_manual_points_only_at_files_that_exist():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        text = page.read_text("utf-8")
        links = [page.parent / link for link in re.findall(r"\]\((?!https:)([^)#]+)", text)]
        modules = [ROOT / path for path in re.findall(r"`((?:bot|core|storage)/[\w/.]*)`", text)]
        assert [path for path in (*links, *modules) if not path.exists()] == []


def test_the_manual_points_only_at_headings_that_exist():
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.M)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    links = [
        (page.parent / file if file else page, anchor)
        for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))
        for file, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text("utf-8"))
    ]
    assert links and [(page.name, name) for page, name in links if name not in anchors(page)] == []
