"""What is a tag, and when two spellings are one. Most cases are faults that others shipped."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.text.tags import normalised_text, tag_key, typed_tags, without_tags


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("到着 ＃朝会", ["朝会"]),
        ("#星・月・夜", ["星・月・夜"]),
        ("#ゆる〜く #ゆる～く", ["ゆる〜く", "ゆる～く"]),
        ("#️⃣を押す #⃣を押す", []),
        ("F#で書いた", []),
        ("#beans#garden＃plot2#x a#b", ["beans", "garden", "plot2", "x"]),
        ("#C#で書いた", ["C"]),
        ("#482 と #１２ を修正 #3月", ["3月"]),
        ("背景は #1a2b3c で #cafe", ["cafe"]),
        ("https://example.com/v2.#intro", []),
        ("(#demo) と（#夏祭り）", ["demo", "夏祭り"]),
        ("開始　#読書会　#二日目", ["読書会", "二日目"]),
        ("#雑談 #猫 #鎌倉散歩", ["雑談", "猫", "鎌倉散歩"]),
        ("#C++ #C", ["C++", "C"]),
        ("楽しかった#夏祭り", ["夏祭り"]),
        ("#हिन्दी #น้ำ", ["हिन्दी", "น้ำ"]),
        ("`#include` and ```\n#define X\n``` but #real", ["real"]),
        ("it&#39;s in <#C123|giants> and <#C123>", []),
    ],
)
def test_the_tags_of_a_text(text, tags):
    assert typed_tags(text) == tags


@pytest.mark.parametrize(
    "same",
    [
        "ｽｰﾊﾟｰ スーパー",
        "ＡＩ ai #AI ＃ai",
        "Straße STRASSE",
        "ゆる〜く ゆる～く",
        "İzmir izmir",
        "カ\u3099ス ガス",
    ],
)
def test_spellings_of_one_tag_share_a_key(same):
    assert len(set(map(tag_key, same.split()))) == 1


@pytest.mark.parametrize("different", ["バス パス ハス", "schön schon", "C++ C"])
def test_different_words_keep_different_keys(different):
    assert len(set(map(tag_key, different.split()))) == len(different.split())


def test_a_channels_name_is_matched_whole():
    known = {"core", "core-translation", "events"}
    assert typed_tags("#core-translation, #core-x #eventsで", known) == [
        "core-translation",
        "core",
        "events",
    ]


def test_the_body_is_what_was_said():
    assert normalised_text("Go @ben :tada: ＧＯ! #giants https://example.com/a <@U1>") == "go go!"


@given(st.text("#＃ aZ9_猫ー・+`&/.:<>\nｶﾞ", max_size=40))
def test_a_tag_that_was_found_is_found_again_alone(text):
    for tag in typed_tags(text):
        assert typed_tags(f"#{tag}") == [tag]
        assert tag_key(tag_key(tag)) == tag_key(tag) != ""
    assert len(without_tags(text)) == len(text) - sum(map(len, typed_tags(text)))
