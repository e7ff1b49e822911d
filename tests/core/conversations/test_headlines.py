import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from talk import say, thread

from tagyose.core.conversations.grouping import Conversation, text_length
from tagyose.core.conversations.headlines import MAX_LENGTH, headline
from tagyose.core.conversations.personal import is_personal
from tagyose.core.conversations.sentences import sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Hi all! :wave: *Glazebook 2.0* is released :tada: https://a.example/x\nThanks!",
            "Glazebook 2.0 is released",
        ),
        (
            "<!channel> FYI the kiln booking site is down, see https://status.example/kiln",
            "The kiln booking site is down",
        ),
        (
            "Hello folks, quick question: does `kiln.ready?` check the door sensor too?",
            "Does kiln.ready? check the door sensor too?",
        ),
        (
            ":mega: Spring pottery market\n:date: Sat 12 April, 10:00\n• bring tables",
            "Spring pottery market: Sat 12 April, 10:00",
        ),
        (
            "The firing guide (https://a.example/guide) now covers raku kilns, via <@U1>",
            "The firing guide now covers raku kilns",
        ),
        (
            "Our wheel throwing slides are published for #potcon visitors #clay #pottery",
            "Our wheel throwing slides are published for #potcon visitors",
        ),
        (
            "#POTCON2025 keynote covers glaze chemistry in C. Check the programme",
            "#POTCON2025 keynote covers glaze chemistry in C.",
        ),
        ("<@U1> fires her first raku kiln load! :tada:", "Someone fires her first raku kiln load!"),
        ("<@U1> and I have published the glaze archive", "We have published the glaze archive"),
        (
            "We have revived the https://github.com/guild/glazebook project for potters",
            "We have revived the glazebook project for potters",
        ),
        (
            "お久しぶりです 釉薬の検索機能を公開しました よろしくお願いします",
            "釉薬の検索機能を公開しました",
        ),
        ("The kiln site is back up -- sorry for the wait", "The kiln site is back up"),
        (
            "Glaze workshop registration closes on Nov. 21",
            "Glaze workshop registration closes on Nov. 21",
        ),
        (
            "We have set up a glaze poll: https://a.example/x - vote soon",
            "We have set up a glaze poll",
        ),
        ("Hello, everyone. Topic: the kiln site is down", "The kiln site is down"),
        (
            "`/etc/kiln.conf` の温度設定はどう書きますか。。？",
            "/etc/kiln.conf の温度設定はどう書きますか？",
        ),
        (
            "皆さん、こんにちは。釉薬データベースの検索機能を\n公開しました！！🎉 よろしく。",
            "釉薬データベースの検索機能を公開しました！",
        ),
        (
            "ところで電気窯の温度センサーはどこで買えますか？ https://a.example/x",
            "電気窯の温度センサーはどこで買えますか？",
        ),
    ],
)
def test_a_headline_is_one_clean_sentence(text, expected):
    assert headline(thread(text)).text == expected


def test_a_bare_link_takes_its_cards_title_and_without_one_has_no_headline():
    card = ("City awards the studio its craft prize | The Daily Example",)
    link = "https://news.example/1"
    found = headline(Conversation((say(1, 0, link, link_titles=card),)))
    assert found.text == "City awards the studio its craft prize"
    assert headline(thread(link, "wow", "nice :tada:")) is None


def test_a_later_post_is_quoted_when_the_first_only_asks_leave_to_ask():
    first = say(1, 0, "Hi, can I ask a quick question?")
    real = say(1, 2, "Why does my celadon glaze crack after the second firing?")
    assert headline(Conversation((first, real))).post == real


def test_the_news_is_quoted_and_not_the_detail_that_replies_take_up():
    news = "Glazebook 2.0 をリリースしました。"
    detail = "レシピ計算に対応し、釉薬の検索もできるようになりました。"
    assert headline(thread(news + detail, "レシピ計算いいですね", "釉薬の検索が便利")).text == news


def test_a_sentence_that_names_a_participant_is_not_quoted():
    second = "The recipe archive lists 300 tested glazes by cone."
    talk = thread(f"Mira has published the glaze recipe archive. {second}")
    assert "Mira" in headline(talk).text
    assert headline(talk, {1: "mira okafor"}).text == second


@pytest.mark.parametrize("mark", ["> ", "RT @ana: "])
def test_someone_elses_words_are_not_quoted(mark):
    assert headline(thread(f"{mark}Glazebook 2.0 is released with a recipe calculator")) is None


def test_nobody_is_quoted_giving_their_own_name():
    assert headline(thread("I am Mira Okafor, and I have published the glaze archive")) is None


def test_a_long_sentence_ends_at_a_clause():
    head = "We have decided to move the weekly glaze workshop to the larger studio on Mill Street"
    text = f"{head}, because {'the old room was cramped and ' * 5}cold."
    assert headline(thread(text)).text == head


def test_a_long_sentence_is_not_cut_before_its_main_clause():
    start = "If you have fired porcelain in the large gas kiln since the spring repairs"
    text = f"{start}, we would like to hear {'how the glaze and the shelves fared, ' * 3}today."
    assert headline(thread(text)).text.startswith(f"{start}, we would like")


def test_a_list_is_not_cut_as_if_it_had_ended():
    text = f"We have published {'new ' * 22}recipes for potters, tilers, and {'very ' * 9}old hands"
    assert headline(thread(text)).text.endswith("…")


@pytest.mark.parametrize(
    "text",
    [
        "My wrist pain is back, so the glaze workshop is postponed",
        "I was diagnosed with asthma, so the glaze workshop is postponed",
        "<@U1> is in hospital after a fall",
        "Sad news: our founder passed away on Sunday",
        "来週から入院するので勉強会は延期します",
    ],
)
def test_personal_news_is_never_a_headline(text):
    assert headline(thread(text, "The workshop room booking has been cancelled")) is None


@pytest.mark.parametrize(
    "text", ["Our paper on cancer genomics is out", "The health check fails", "窯の診断ツールです"]
)
def test_illness_as_a_subject_is_not_personal(text):
    assert not is_personal(text)


PIECES = ["kiln glaze", "released", "窯を公開しました", "https://a.example/x_y", "<@U1>", "@ana"]
PIECES += ["<#C1>", ":tada:", "🎉", "@here", "```x```", "\n", "\x1b", "\u202e", ".", "?", "(", "#a"]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map(" ".join))
def test_no_headline_holds_an_address_mention_or_emoji(text):
    for sentence in sentences(text):
        assert not re.search(r"://|<[@#]|@\w|:tada:|🎉|`", sentence.text)
        assert sentence.text.isprintable()
    if found := headline(thread(text)):
        assert text_length(found.text) <= MAX_LENGTH + 2


@given(st.text(max_size=80))
def test_any_text_can_be_split(text):
    assert all(sentence.text.strip() for sentence in sentences(text))


def test_an_address_that_is_the_subject_reads_as_its_site():
    (sentence,) = sentences("https://wiki.example.org/ is down again.")
    assert (sentence.text, sentence.broken) == ("wiki.example.org is down again.", False)
