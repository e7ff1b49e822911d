"""Bytes become the text that was written, or a message that names the cause."""

import json

import pytest

from tagyose.storage.files.word_list import read_word_list


def table(*texts):
    return "user,ts,text\n" + "".join(f"u{n},2024-03-15,{text}\n" for n, text in enumerate(texts))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_unicode(load, encoding):
    text = "What a game that was tonight #逆転"
    rows = ({"user": f"u{n}", "ts": "2024-03-15", "text": text} for n in range(10))
    content = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    assert [post["text"] for post in load("posts.jsonl", content.encode(encoding))] == [text] * 10


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("What a game that was tonight #逆転", "utf-8"),
        ("red \x1b[31m #逆転", "utf-8"),
        ("It’s open #seed", "cp1252"),
        ("Café déjà vu #été", "cp1252"),
        ("始まりました #読書会", "cp932"),
        ("始まりました #読書会", "euc-jp"),
    ],
)
def test_a_table_in_a_usual_encoding_needs_no_option(load, text, encoding):
    assert load("posts.csv", table(text).encode(encoding))[0]["text"] == text


@pytest.mark.parametrize("encoding", ["cp932", "euc-jp"])
@pytest.mark.parametrize(
    "text", ["What a game that was tonight #逆転", "Great talk 了解 see you all at the next one"]
)
def test_a_little_japanese_is_never_taken_for_western_letters(load, text, encoding):
    assert load("posts.csv", table(text).encode(encoding), code=1) == []
    assert f"--encoding {encoding}" in load.run.err
    posts = load("posts.csv", table(text).encode(encoding), "--encoding", encoding)
    assert posts[0]["text"] == text


@pytest.mark.parametrize("text", ["Café déjà vu #été", "It’s open", "game #逆転"])
def test_damaged_utf8_is_never_garbled(load, text):
    damaged = table(text, "cut ?", "plain").encode().replace(b"?", "語".encode()[:2])
    assert load("posts.csv", damaged, code=1) == []
    assert "--encoding utf-8" in load.run.err
    posts = load("posts.csv", damaged, "--encoding", "utf-8", code=1)
    assert [post["text"] for post in posts] == [text, "plain"]
    assert "line 3: Some bytes do not fit" in load.run.err


def test_a_batch_line_that_is_not_utf8_is_an_error(demo, cli, tmp_path):
    (file := tmp_path / "drafts.jsonl").write_bytes(b'{"text": "caf\xe9"}\n{"text": "cafe"}\n')
    assert ["error" in line for line in cli("suggest", "--batch", file).lines] == [True, False]


def test_a_word_list_gives_words_with_their_readings(tmp_path):
    (file := tmp_path / "words.csv").write_bytes(
        "読書会,名詞,どくしょかい\n#ＢＢＱ\n".encode("cp932")
    )
    assert read_word_list(file) == {"読書会": "ドクショカイ", "bbq": ""}
