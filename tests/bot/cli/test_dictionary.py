"""The operator's word list in `TAGYOSE_DICTIONARY`, and the words learned from tags."""

import pytest

TEXT = "兎田ぺこらの推し活"


@pytest.fixture
def train_with(cli, add, tmp_path, monkeypatch):
    add(("ana", "2025-01-01T10:00", f"{TEXT} #x"))

    def train_with(content, code=0):
        (tmp_path / "words.csv").write_bytes(content)
        monkeypatch.setenv("TAGYOSE_DICTIONARY", str(tmp_path / "words.csv"))
        return cli("train", code=code)

    return train_with


def words(workspace):
    return workspace.reader.posts([1])[0].words


@pytest.mark.parametrize(
    "content",
    [
        "兎田ぺこら,うさだぺこら\n\n#推し活\n".encode(),
        '"兎田ぺこら"\tｳｻﾀﾞﾍﾟｺﾗ\r\n推し活\r\n'.encode("utf-8-sig"),
        "兎田ぺこら,カスタム名詞,ウサダペコラ\n推し活,名詞,オシカツ\n".encode("cp932"),
    ],
)
def test_listed_words_are_kept_whole_and_read_as_given(train_with, workspace, content):
    assert "兎田ぺこら" not in words(workspace)
    train_with(content)
    assert words(workspace) == ("兎田ぺこら", "推し活")
    assert workspace.analyser.reading("兎田ぺこら") == "ウサダペコラ"


def test_a_word_taken_off_the_list_is_cut_again(train_with, workspace):
    train_with("推し活".encode())
    assert "推し活" in words(workspace)
    train_with(b"")
    assert "推し活" not in words(workspace)


def test_a_bad_list_names_its_line_and_changes_nothing(train_with, workspace):
    train_with("推し活".encode())
    model = workspace.model
    error = train_with(b"fine\n" + b"x" * 200, code=1).err
    assert "words.csv" in error
    assert "line 2" in error.lower()
    assert (workspace.model, "推し活" in words(workspace)) == (model, True)


def test_a_tag_becomes_a_word_at_its_third_post(cli, add, workspace):
    add(("ana", "2025-01-01T10:00", f"{TEXT} #推し活"), ("ben", "2025-01-01T11:00", "#推し活"))
    cli("train")
    assert "推し活" not in words(workspace)
    add(("cy", "2025-01-01T12:00", "#推し活"))
    cli("train")
    assert "推し活" in words(workspace)
