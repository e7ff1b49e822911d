"""What a newcomer meets: the demo, an empty store, and stores with next to nothing in them."""

import tomllib
from pathlib import Path

import pytest

QUESTIONS = [
    ["suggest", "hello"],
    ["who-attended", "x"],
    ["related", "x"],
    ["digest"],
    ["clusters"],
]


def test_the_demo_shows_every_answer_and_leaves_the_database_alone(cli, tmp_path):
    shown = cli("demo").out
    for words in ("made-up", "#precure", "Inferred from", "Rivals", "The week's stories"):
        assert words in shown
    assert "Nothing fits" not in shown
    assert shown.index("keynote") < shown.index("変身")  # the user's language first
    assert shown.index("/related-tags #HarborConf") < shown.index("/related-tags #giants")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", [*QUESTIONS, ["train"], ["evaluate"]])
def test_an_empty_store_says_how_to_fill_it(cli, command):
    assert "tagyose import" in cli(*command, code=1).err


def test_before_any_training_suggest_says_so_and_the_others_answer(cli, add):
    add(("ana", "2025-01-01T10:00", "hello #x #y"))
    assert "tagyose train" in cli("suggest", "hello", code=1).err
    assert "ana" in cli("who-attended", "x").out
    assert "#y" in cli("related", "x").out


@pytest.mark.parametrize(
    "texts",
    [
        ["hello"],
        ["#x"],
        ["#x", "#x", "#x #y"],
        ["hello #x"] * 12,
        [f"語{n} #x #t{n % 3}" for n in range(40)],
    ],
)
def test_the_smallest_stores_train_and_answer(cli, add, texts):
    add(*((f"u{n % 7}", f"2025-01-01T10:{n:02}", text) for n, text in enumerate(texts)))
    cli("train")
    for command in [*QUESTIONS, ["digest", "--html", "report.html"]]:
        unknown = texts == ["hello"] and "x" in command
        result = cli(*command, code=int(unknown))
        assert "#x" in result.err if unknown else result.out or result.err
    for command in (*QUESTIONS[:2], ["evaluate"]):
        options = ["--method", "centroid"] * (command != ["evaluate"])
        assert_answer_or_one_sentence(cli(*command, *options, code=None))
    assert_answer_or_one_sentence(cli("related", "x", "--method", "paper", code=None))


def assert_answer_or_one_sentence(result):
    shape = result.code, bool(result.out), len(result.err.splitlines())
    assert shape in ((0, True, 0), (1, False, 1)), result


def test_the_version_is_the_package_s(cli):
    project = tomllib.loads(Path(__file__).parents[3].joinpath("pyproject.toml").read_text("utf-8"))
    assert cli("--version").out == f"tagyose {project['project']['version']}\n"


def test_a_bad_setting_is_named(cli, monkeypatch):
    monkeypatch.setenv("TAGYOSE_DIGEST_DAY", "1")
    assert "TAGYOSE_DIGEST_DAY" in cli("status", code=1).err


def test_a_backup_into_a_folder_that_is_not_there_yet_creates_it(demo, cli, tmp_path):
    cli("backup", "backups/")
    (copy,) = (tmp_path / "backups").iterdir()
    assert copy.match("tagyose-*.db")
