"""Seeded fuzzing of the file and date parsers, and their limits. FUZZ_ROUNDS makes a run longer."""

import copy
import csv
import gzip
import io
import json
import os
import random
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_payloads import AT, NOTE, SKEET, STATUS, V2, X_ID
from test_social_files import SCRIPT, V1, zipped
from test_table_posts import workbook

from tagyose.core.errors import UserError
from tagyose.storage.imports.dates import Dates
from tagyose.storage.imports.detect_format import read_path
from tagyose.storage.imports.types import Options, RowError
from tagyose.storage.records import Record

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 300))
NATIVE = {"id": "1", "user": "a", "ts": AT, "text": "hi", "tags": ["b"], "channel": "c"}
PAYLOADS = [
    NATIVE | {"channels": [{"id": "C1", "name": "d"}], "channel_id": "C2", "version": 1},
    STATUS | {"tags": [{"name": "cake"}]},
    {"post": SKEET, "reason": {}},
    NOTE,
    {"tweet": V1 | {"user": {"screen_name": "ana"}, "edit_info": {"edit": {}}}},
    {"data": [V2 | {"edit_history_post_ids": [X_ID]}], "includes": {"users": [{"id": "7"}]}},
    {
        "type": "Create",
        "actor": "https://m.example/users/a",
        "object": {"id": "https://m.example/1", "published": AT, "to": ["Public"], "content": "a"},
    },
    {"id": X_ID, "author": {"name": "a"}, "date": AT, "body": "b'a'", "hashtags": "['a']"},
]
ODD_VALUES = [
    None, True, 0, -1, 1e308, 10**30, "", " ", "x", "²", "http://[", "\ud83d", "9" * 5_000,
    "[{[]}]", "<U+000FFFFF>", [], [None], [[]], [{}], {}, {"a": 1},
]  # fmt: skip
TABLE = (
    "Report\ntweet id,user,date,time,timezone,text,hashtags,url,channel\n"
    f"{X_ID},ana,11/05/2024,9:15 PM,+0900,\"猫\n#a\",['a'],https://x.com/ana/status/{X_ID},c\n"
    "2,ben,令和6年5月11日,午後3時,JST,b'\\xe2\\x80\\x99',#a #b,,\n"
)
FILES = [
    TABLE.encode(),
    TABLE.encode("cp932"),
    TABLE.replace(",", "\t").encode("utf-16"),
    gzip.compress(TABLE.encode(), mtime=0),
    zipped({"a/posts.csv": TABLE, "tweets.js": SCRIPT}),
    workbook(["user", "date", "text"], ["a", AT, "hi"]),
    SCRIPT.encode(),
    json.dumps({"posts": PAYLOADS}, indent=1).encode(),
    "\n".join(map(json.dumps, PAYLOADS)).encode(),
]
ODD_BYTES = [
    b"",
    b"\0",
    b"\xff",
    b"\xe3",
    b"1e999",
    b"\\ud83d",
    *(bytes([c]) for c in b'"\n\r,{}[]9'),
]
DATE_PARTS = [
    "2024", "05", "11", "31", "25", "0", "9" * 12, "-", "/", ".", ":", " ", " ", "T", "Z", "+",
    "年", "月", "日", "時", "分", "午後", "令和", "May", "Sat", "PM", "JST", "CST", "GMT+9",
    "Asia/Tokyo", "(", "²", "２", "e", "inf", "nan", "\0", "2024-05-11 ", "11 May 2024 ", "09:15",
]  # fmt: skip


def read(tmp_path, content):
    (file := tmp_path / "file").write_bytes(content)
    return list(read_path(file, Options(user="someone")))


def with_one_odd_value(value, chance):
    value = copy.deepcopy(value)
    parent = value
    while True:
        key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (parent[key] and isinstance(parent[key], dict | list)) or chance.random() < 0.3:
            parent[key] = chance.choice(ODD_VALUES)
            return value
        parent = parent[key]


def test_an_odd_payload_never_costs_the_lines_around_it(tmp_path):
    chance, good = random.Random(1), json.dumps(NATIVE | {"id": "good"})
    odd = [with_one_odd_value(chance.choice(PAYLOADS), chance) for _ in range(10 * ROUNDS)]
    items = read(tmp_path, "".join(f"{good}\n{json.dumps(value)}\n" for value in odd).encode())
    assert sum(isinstance(item, Record) and item.id == "good" for item in items) == len(odd)


def test_a_damaged_file_gives_posts_or_messages_and_never_an_exception(tmp_path):
    chance, kinds = random.Random(2), set()
    for _ in range(ROUNDS):
        content = bytearray(chance.choice(FILES))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(content) + 1)
            content[at : at + chance.choice([0, 1, 1, 1, 9, 9_999])] = chance.choice(ODD_BYTES)
        kinds |= set(map(type, read(tmp_path, content)))
    assert {Record, RowError} <= kinds


def test_any_text_is_a_time_or_a_message():
    chance = random.Random(3)
    for _ in range(10 * ROUNDS):
        text = "".join(chance.choices(DATE_PARTS, k=chance.randint(1, 8)))
        try:
            assert 0 < Dates(now=2e9).parse(text) < 2.1e9, text
        except UserError as problem:
            assert problem.key.startswith("imports."), text


SPELLINGS = [
    "%a %b %d %H:%M:%S +0000 %Y",
    "%a, %d %b %Y %H:%M:%S GMT",
    "%a %b %d %Y %H:%M:%S GMT+0000 (Coordinated Universal Time)",
    "%I:%M:%S %p · %b %d, %Y",
    "%B %d, %Y at %I:%M:%S%p",
    "%Y/%m/%d %H:%M:%S UTC",
    "%Y年%m月%d日(月) %H時%M分%S秒",
    "%d.%m.%Y %H:%M:%S",
    "%Y%m%d%H%M%S",
]


@given(st.integers(10**9, 2 * 10**9))
def test_a_time_reads_back_from_every_spelling(ts):
    written = [datetime.fromtimestamp(ts, UTC).strftime(form) for form in SPELLINGS]
    assert {Dates(order="dmy").parse(text) for text in written} == {ts}


@pytest.mark.parametrize(
    "text",
    [
        "2024/5/10 25:00 JST",
        "令和6年5月11日 午前1時 日本時間",
        "2024/5/11 1:00 GMT+9",
        "2024/5/11 1:00 Asia/Tokyo",
        "May 10, 2024 9am PT",
        "2024/5/10 午後4:00",
    ],
)
def test_zones_and_japanese_clocks(text):
    assert Dates().parse(text) == datetime(2024, 5, 10, 16, tzinfo=UTC).timestamp()


@pytest.mark.parametrize("text", ["May 2024", "May 11", "09:15", "2024-05", "2024/5/11 9:00 IST"])
def test_part_of_a_date_is_not_completed(text):
    with pytest.raises(UserError):
        Dates().parse(text)


@given(
    st.lists(st.text(" ,;\t\"'\n#a猫é", min_size=1), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
)
def test_what_csv_writes_reads_back(tmp_path_factory, texts, separator):
    texts = [f"x{text}x" for text in texts]
    rows = [["user", "ts", "text"], *(["a", AT, text] for text in texts)]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    items = read(tmp_path_factory.getbasetemp(), file.getvalue().encode())
    assert [item.text for item in items if isinstance(item, Record)] == texts


@pytest.mark.parametrize(
    ("start", "part", "count", "cause"),
    [
        (json.dumps(NATIVE) + '\n{"a": [', "{},", 2_100_000, "imports.huge_value"),
        ("[", "{},", 2_100_000, "files.too_many_errors"),
        ("", ",", 300_000, "files.wide_table"),
        ("user,ts,text", ",", 20_000, "files.wide_table"),
        ("user,ts,text\n", '"' + "," * 1_000 + '\n",' + '"a",' * 1_000, 300, "files.wide_table"),
    ],
    ids=["line", "list", "commas", "header", "row"],
)
def test_too_many_parts_are_refused(tmp_path, start, part, count, cause):
    assert read(tmp_path, (start + part * count).encode())[-1].problem.key == cause
