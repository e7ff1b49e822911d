"""Tables of posts, as people and their spreadsheets save them."""

import io
from datetime import datetime

import openpyxl
import pytest

from tagyose.storage.files.spreadsheets import write_csv

CLEAN = "ユーザー名,投稿日時,本文\naoi,2024-03-15 09:30,①番の変身シーン #プリキュア\n"
POST = ("aoi", "2024-03-15T00:30:00+00:00", "①番の変身シーン #プリキュア", ["プリキュア"])


@pytest.fixture(autouse=True)
def in_japan(monkeypatch):
    monkeypatch.setenv("TAGYOSE_TIMEZONE", "Asia/Tokyo")


def essentials(posts):
    return [(post["user"], post["ts"], post["text"], post["tags"]) for post in posts]


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp932"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";"),
        "投稿の一覧\n\n" + CLEAN.replace("\n", "\n,,\n"),
        CLEAN.replace("ユーザー名,投稿日時,本文", " Screen Name ,CREATED_AT,Text"),
        workbook(
            ["Report"],
            [],
            ["user", "date", "text"],
            ["aoi", datetime.fromisoformat("2024-03-15 09:30"), POST[2]],
        ),
    ],
    ids=range(8),
)
def test_a_table_reads_the_same_however_it_was_saved_and_only_once(load, content):
    assert essentials(load("posts.csv", content)) == [POST]
    assert essentials(load("again.csv", CLEAN)) == [POST]


@pytest.mark.parametrize(
    "spelling",
    [
        "2024/3/15 9:30",
        "2024年3月15日 9時30分",
        "15.03.2024 09:30",
        "3/15/2024 9:30 AM",
        "2024-03-15T00:30Z",
        "1710462600",
    ],
)
def test_a_date_reads_the_same_however_it_is_spelt(load, spelling):
    assert essentials(load("posts.csv", CLEAN.replace("2024-03-15 09:30", spelling))) == [POST]


def test_day_and_month_are_never_guessed(load):
    table = "user,date,text\na,01/02/2024 12:00,one\n"
    assert load("posts.csv", table, code=1) == []
    assert "--date-order" in load.run.err
    assert load("posts.csv", table + "a,13/02/2024 12:00,two\n")[-1]["ts"][:7] == "2024-02"
    assert {post["ts"][:7] for post in load("posts.csv", table, "--date-order", "dmy")} == {
        "2024-02"
    }


def test_every_row_with_an_ambiguous_date_is_counted(load):
    rows = "".join(f"a,01/02/2024 12:{minute},post {minute}\n" for minute in range(10, 22))
    load("posts.csv", "user,date,text\n" + rows, code=1)
    assert "12 could not be read" in load.run.out
    assert "12 rows stayed out" in load.run.err and "more like these" not in load.run.err


def test_ids_that_a_spreadsheet_rounded_merge_no_posts(load):
    rows = "".join(f"1.23457E+18,a,2024-03-15 09:30,{text}\n" for text in ("one", "two"))
    assert len(load("posts.csv", "id,user,date,text\n" + rows)) == 2


def test_unknown_columns_are_named_and_can_be_mapped(load):
    table = "user,date,blurb\na,2024-03-15,hello\n"
    assert load("posts.csv", table, code=1) == []
    assert "--map text=COLUMN" in load.run.err
    assert load("posts.csv", table, "--map", "text=blurb", "--dry-run") == []
    assert "text = blurb" in load.run.out
    assert load("posts.csv", table, "--map", "text=blurb")[0]["text"] == "hello"


def test_a_bad_row_is_named_by_its_line_and_the_others_are_kept(load):
    posts = load("posts.csv", CLEAN + "ben,someday,lost\nchie,2024-03-16,kept\n", code=1)
    assert [post["user"] for post in posts] == ["aoi", "chie"]
    assert "posts.csv, line 3: “someday”" in load.run.err


def test_written_csv_holds_nothing_that_a_spreadsheet_or_terminal_would_run():
    write_csv(file := io.BytesIO(), ["text"], [["\x1b=1+1"], ["a\x9b2J\nb"]])
    assert file.getvalue().decode("utf-8-sig") == 'text\r\n\'=1+1\r\n"a2J\nb"\r\n'
