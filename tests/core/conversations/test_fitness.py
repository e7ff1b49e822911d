"""What may head a story, for readers who were not there."""

import pytest
from talk import say, thread

from tagyose.core.conversations.grouping import Conversation
from tagyose.core.conversations.headlines import headline
from tagyose.core.conversations.stories import choose_stories

REMARK = "Stoneware clay from the northern quarry throws smoothly"


def printed(*posts):
    found = headline(Conversation(posts), strict=True, min_quality=-9)
    return found and found.text


@pytest.mark.parametrize(
    "text",
    [
        "Sorry, the glaze workshop registration closes on 3 May",
        "The glaze workshop led by <@U1> is postponed until spring",
        "The registration deadline for this workshop is 3 May",
        "How does it compare to porcelain slip and casting clay?",
        "We have published them in the glaze recipe archive",
        "Who is leading the migration?",
        "In case you want to share the glaze workshop registration form",
        "(Added a deadline to the glaze poll: 3 May)",
        "Alt text: eight potters around a raku kiln",
        "山田さんが釉薬データベースの検索機能を公開しました",
        "それは電気窯の温度センサーでも使えますか？",
        "釉薬の配合は産地の粘土で変わってくるんじゃないですかね",
    ],
)
def test_a_sentence_that_apologises_names_someone_or_needs_context_is_refused(text):
    assert printed(say(1, 0, text, reactions=9)) is None


@pytest.mark.parametrize(
    "text",
    [
        "It seems that the kiln booking site is down",
        "Is it possible to fire porcelain in a raku kiln?",
        "The glaze workshop is postponed until this Friday",
        "The kiln controller fails when it reaches cone six",
        "What is the best way to wedge porcelain?",
        "Glazebook 2.1 is released",
        "この度、釉薬データベースの検索機能を公開しました。",
    ],
)
def test_a_pronoun_with_nothing_to_explain_is_kept(text):
    assert printed(say(1, 0, text)) == text


def test_a_remark_is_told_only_if_it_was_taken_up():
    chat = [say(2, 1, "true"), say(3, 2, "nice")]
    assert printed(say(1, 0, REMARK), *chat) is None
    assert printed(say(1, 0, REMARK, reactions=6), *chat) == REMARK
    assert printed(*thread(REMARK, "true", "nice").posts) == REMARK


@pytest.mark.parametrize(
    "reply",
    [
        "The kiln controller fails when the relay overheats",
        "Is there a relay in the kiln controller? Have you tried a new fuse?",
        "温度センサーの配線は外れていませんか？一度確認してみてください",
    ],
)
def test_an_answer_does_not_stand_in_for_its_question(reply):
    assert printed(say(1, 0, "why?"), say(2, 1, reply)) is None


def test_the_post_after_asking_leave_to_ask_is_the_opening():
    real = "電気窯の温度センサーが途中でエラーになります。"
    posts = say(1, 0, "質問いいですか？"), say(2, 1, "どうぞ"), say(1, 2, real)
    assert printed(*posts) == real


def test_pasted_output_in_a_japanese_post_is_not_its_headline():
    assert printed(say(1, 0, "困った\n\nKiln controller error: unable to read sensor")) is None


def test_a_social_post_is_a_story_only_if_someone_noticed_it():
    news = "Glazebook 2.0 is released with a recipe calculator for stoneware potters"
    assert not choose_stories([thread(news, channel=None)])
    assert choose_stories([thread(news, channel=None, reactions=3)])


def test_the_rest_of_a_sentence_about_someone_is_no_social_headline():
    text = ".@ana Teases the potters with a giant stoneware teapot"
    assert printed(say(1, 0, text, channel=None, reactions=40)) is None
