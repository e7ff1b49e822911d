from talk import say, thread

from tagyose.core.conversations.grouping import Conversation, group_conversations
from tagyose.core.conversations.questions import is_answered, open_questions
from tagyose.core.conversations.stories import choose_stories
from tagyose.core.corpus import DAY

RELEASE = "Glazebook 2.0 is released with a recipe calculator"
QUESTION = "How do I stop celadon glaze from crazing on porcelain?"
ANSWERS = "Add silica to the celadon glaze", "Cool the porcelain kiln more slowly"


def told(*conversations, **options):
    return [story.headline.text for story in choose_stories(conversations, **options)]


def test_news_and_answers_are_told_and_small_talk_is_not():
    assert told(
        thread("Good morning everyone", "morning!", "hi", "hello", "hey", reactions=3),
        thread(QUESTION, *ANSWERS),
        thread(
            "Can anyone recommend a taxi firm near the studio?", "Try Blue Cabs, they are quick"
        ),
        thread("Hi <@U1>. You will need to lower the kiln shelf before you load it", "Thanks"),
        thread("The office plant looks thirsty today"),
        thread("My name is Ana and I throw stoneware teapots in Lisbon", "Welcome!", reactions=12),
        thread(RELEASE, "Great, the calculator works", reactions=15),
    ) == [RELEASE, QUESTION]


def test_a_story_posted_in_two_channels_is_told_once():
    again = thread("Released: Glazebook 2.0, with a recipe calculator", channel="C2", reactions=8)
    assert told(thread(RELEASE, reactions=15), again) == [RELEASE]


def test_what_is_said_every_week_gives_way_to_what_is_new():
    routine = "The open studio meeting agenda covers shelves and keys"
    new = "Our raku kiln shed finally has a roof and a chimney"
    week = [thread(routine, minute=100, reactions=9), thread(new, minute=100, reactions=8)]
    assert told(*week, since=3000)[0] == routine
    assert told(thread(routine), *week, since=3000) == [new]


def test_a_thread_that_goes_on_returns_only_with_news():
    old = thread(QUESTION, *ANSWERS, reactions=4)

    def continued(*texts):
        later = (say(n, 20_000 + n, text, to=old.opener) for n, text in enumerate(texts, 5))
        return choose_stories([Conversation((*old.posts, *later))], since=10 * DAY)

    more = ["My celadon glaze crazes too", "Porcelain bodies vary a lot", "Silica helps mine"]
    assert continued(*more) == []
    (story,) = continued(*more, "We have published a guide to celadon crazing")
    assert story.headline.text == "We have published a guide to celadon crazing"
    assert (story.follows.text, len(story.conversation.authors)) == (QUESTION, 4)


def test_a_busy_week_gets_its_best_seven():
    week = [
        thread(f"Tool{n}x is released for clay{n}x and kiln{n}x", channel=f"C{n}", reactions=5 + n)
        for n in range(30)
    ]
    assert [text.split()[0] for text in told(*week)] == [f"Tool{n}x" for n in range(29, 22, -1)]


def test_a_question_is_answered_by_a_statement_or_by_its_askers_word():
    assert is_answered(thread(QUESTION, ANSWERS[0]))
    assert not is_answered(thread(QUESTION, "Which cone do you fire to?", "Same problem here"))
    asked = say(1, 0, QUESTION)
    assert is_answered(Conversation((asked, say(1, 9, "Never mind, figured it out", to=asked))))


def test_only_questions_that_were_passed_over_are_waiting():
    japanese = "電気窯の温度センサーはどこで購入できますか？"
    posts = [
        say(1, 0, QUESTION),
        say(2, 0, japanese, "C2"),
        *thread("Where can I buy cobalt oxide in bulk?", "Try the mill shop", channel="C3").posts,
        say(3, 0, "<@U1> how do I book the large gas kiln?", "C4"),
        say(4, 0, "Lovely weather for drying pots, isn't it?", "C5"),
        say(5, 1400, "Does anyone have a spare banding wheel to lend?", "C6"),
        say(6, 0, "Does anyone know a pottery studio near the harbour?", None),
    ]
    waiting = open_questions(group_conversations(posts), now=DAY)
    assert {question.text for question in waiting} == {QUESTION, japanese}


def test_a_question_that_is_answered_next_day_outside_its_thread_is_not_waiting():
    def waiting(later):
        asked, other = say(1, 0, QUESTION), say(2, 1300, later)
        return open_questions([Conversation((asked,)), Conversation((other,))], now=2 * DAY)

    assert waiting("The studio is closed on Sunday")
    assert not waiting("More silica stops crazing in celadon")


def test_one_persons_run_of_questions_is_one_story():
    again = "Why does the wheel motor stall when centring heavy stoneware?"
    answers = "Tighten the drive belt on the wheel", "The motor brushes may be worn"
    assert len(told(thread(QUESTION, *ANSWERS), thread(again, *answers, minute=600))) == 1
    assert len(told(thread(QUESTION, *ANSWERS), thread(again, *answers, minute=6000))) == 2


def test_news_that_was_told_is_not_told_again_for_a_late_reply():
    news = say(1, 0, RELEASE + " for stoneware potters", reactions=2)
    late = [say(n, 20_000, "The recipe calculator is handy", to=news) for n in (2, 3)]
    assert told(Conversation((news,)))
    assert told(Conversation((news, *late)), since=10 * DAY) == []
