"""The watched folder, fed as collectors feed it: bit by bit, with pauses and rotations."""

import json
import os
import time

import pytest

from tagyose.bot.services import watched_folder

HEADER = "user,date,text\n"


def row(text):
    return f"aoi,2024-03-15,{text}\n"


def line(text):
    return json.dumps({"user": "aoi", "ts": "2024-03-15", "text": text}) + "\n"


@pytest.fixture
def folder(configure, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    configure(watch_dir=folder)
    return folder


@pytest.fixture
def scan(workspace, folder):
    """Scan, if `later` once the files have rested, and give the stored texts."""

    def scan(later=False):
        for file in folder.iterdir() if later else ():
            os.utime(file, (time.time() - 2 * watched_folder.SETTLED_AFTER,) * 2)
        watched_folder.scan(workspace)
        return sorted(text for (text,) in workspace.store.execute("SELECT text FROM posts"))

    return scan


@pytest.mark.parametrize("pauses", [False, True])
def test_a_file_written_bit_by_bit_gives_just_its_posts(workspace, folder, scan, pauses):
    files = {
        "posts.jsonl": (line("one") + line("two")).encode(),
        "posts.csv": (HEADER + row('"二行の\n投稿"') + row("最後の投稿です")).encode(),
    }
    for cut in (*range(7, 130, 7), None):
        for name, content in files.items():
            (folder / name).write_bytes(content[:cut])
        texts = scan(later=pauses)
    assert texts == ["one", "two", "二行の\n投稿", "最後の投稿です"]
    assert watched_folder.scan(workspace) == []


def test_half_a_row_never_counts_once_its_writer_is_known_to_end_rows(folder, scan):
    (file := folder / "posts.csv").write_text(HEADER + row("first"))
    scan()
    file.write_text(HEADER + row("first") + row("second")[:-4])
    assert scan(later=True) == ["first"]
    file.write_text(HEADER + row("first") + row("second"))
    assert scan() == ["first", "second"]


def test_a_last_row_without_a_line_break_counts_until_it_proves_to_be_half(folder, scan):
    table = "user,date,text\naoi,13/02/2024,first\naoi,01/03/2024,sec"
    (file := folder / "posts.csv").write_text(table)
    assert scan() == ["first"]
    assert scan(later=True) == scan(later=True) == ["first", "sec"]
    file.write_text(table + "ond\n")
    scan()
    assert scan(later=True) == ["first", "second"]


def test_rows_below_a_stray_quote_are_not_lost(folder, scan):
    (folder / "posts.csv").write_text(HEADER + row("first") + row('"stray') + row("third"))
    scan()
    assert scan(later=True) == ["first", "third"]


@pytest.mark.parametrize("suffix", [".1", "-20240315", ".2024-03-15_09", ".old"])
@pytest.mark.parametrize(("name", "head", "post"), [("a.csv", HEADER, row), ("a.jsonl", "", line)])
def test_rows_added_just_before_a_rotation_arrive(cli, folder, scan, suffix, name, head, post):
    (file := folder / name).write_text(head + post("first"))
    scan()
    file.write_text(head + post("first") + post("second"))
    file.rename(folder / (name + suffix))
    file.write_text(head + post("third"))
    assert scan() == ["first", "second", "third"]
    assert sorted(each["posts"] for each in cli("imports", "--json").json) == [1, 2]
