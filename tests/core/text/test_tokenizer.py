"""Both analysers give the same words, with and without a user dictionary."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagyose.core.text.tags import normalised_text
from tagyose.core.text.tokenizer import Analyser
from tagyose.core.text.user_dictionary import Dictionary, could_be_a_word

WORDS = ["推し活", "推し活費", "マイクラ", "b級グルメ", "go", "machine learning", "ぷりきゅあ"]
DICTIONARY = Dictionary(dict.fromkeys(WORDS, "") | {"兎田": "ウサダ"})


@pytest.fixture(params=["janome", "mecab"], scope="module")
def engine(request):
    return request.param


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("東京で美味しいラーメンを食べました", "東京 美味しい ラーメン 食べる"),
        ("The keynote and the talks on C++ in 2025", "keynote talks c++"),
        ("ＰｙｔｈｏｎとｻｰﾊﾞｰのCafé", "python サーバー café"),
        ("!!! (^_^) . : :tada: 123 １２", ""),
        ("@ana 試合 https://example.com/球場 #巨人", "試合 球場"),
        ("猫", "猫"),
        ("", ""),
    ],
)
def test_content_words_come_in_dictionary_form(engine, text, words):
    assert Analyser(engine).words(normalised_text(text)) == tuple(words.split())


@pytest.mark.parametrize("padding", [499, 1023])
def test_long_text_without_punctuation_is_not_cut_inside_a_word(engine, padding):
    assert "東京" in Analyser(engine).words("あ" * padding + "東京")


def test_a_reading_is_katakana_and_leaves_other_scripts(engine):
    assert Analyser(engine).reading("甲子園2025 live") == "コウシエン2025 live"


def test_threads_get_the_same_words_as_one_alone(engine):
    rng, analyser = random.Random(1), Analyser(engine)
    texts = ["".join(rng.choices("今日は東京の球場で野球を見たあい勝利", k=30)) for _ in range(120)]
    with ThreadPoolExecutor(5) as pool:
        together = list(pool.map(analyser.words, texts))
    assert together == [analyser.words(text) for text in texts]


@given(text=st.text(max_size=40) | st.text('推し活のgo ,"\\\x00ー々マイクラ𠮷\t', max_size=20))
def test_any_text_gives_words_that_can_be_cached(engine, text):
    for word in Analyser(engine, DICTIONARY).words(normalised_text(text)):
        assert word.strip()
        assert "\t" not in word


def test_english_never_loads_an_engine():
    script = (
        "import sys; from tagyose.core.text.tokenizer import Analyser;"
        "Analyser().words('café talk');"
        "sys.exit('janome' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("週末は推し活をして帰る", ("週末", "推し活", "帰る")),
        ("推し活費が高い", ("推し活費", "高い")),
        ("駅前のB級グルメ", ("駅前", "b級グルメ")),
        ("ぷりきゅあがんばる", ("ぷりきゅあ", "がんばる")),
        ("Machine  learning in Go", ("machine learning", "go")),
        ("google cargo", ("google", "cargo")),
    ],
)
def test_dictionary_words_stay_whole(engine, text, words):
    assert Analyser(engine, DICTIONARY).words(normalised_text(text)) == words


def test_a_dictionary_word_is_not_found_inside_a_longer_one(engine):
    assert "マイクラ" not in Analyser(engine, DICTIONARY).words("マイクラスの先生")


def test_the_dictionary_corrects_a_reading(engine):
    assert Analyser(engine, DICTIONARY).reading("兎田配信") == "ウサダハイシン"


def test_a_new_word_changes_only_the_cache_keys_of_texts_that_hold_it():
    before, after = Analyser(), Analyser(dictionary=DICTIONARY)
    changed = [
        before.cache_key(text, normalised_text(text))
        != after.cache_key(text, normalised_text(text))
        for text in ["推し活の日", "野球の日", "楽しかった #推し活"]
    ]
    assert changed == [True, False, False]
    assert before.cache_key("猫", "猫") != Analyser("mecab").cache_key("猫", "猫")


def test_only_distinctive_japanese_tags_could_be_words():
    assert all(map(could_be_a_word, ["朝活", "とび森", "ぷりきゅあ", "b級グルメ"]))
    sentence = "今日の昼ごはんを誰かに見てほしい"
    assert not any(map(could_be_a_word, ["の日", "ねこ", "猫", "precure", sentence]))
