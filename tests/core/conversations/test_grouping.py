from hypothesis import given
from hypothesis import strategies as st
from talk import say

from tagyose.core.conversations.grouping import group_conversations


def groups(*posts):
    return [[posts.index(post) for post in each.posts] for each in group_conversations(posts)]


def test_a_thread_is_one_conversation_however_late_its_replies():
    first = say(1, 0, "The kiln will not reach temperature")
    other = say(2, 600, "Hi all, who has spare clay for the weekend class?")
    assert groups(first, other, say(3, 50_000, "Check the fuse", to=first)) == [[0, 2], [1]]


def test_unthreaded_talk_is_joined_until_someone_opens_a_new_subject():
    assert groups(
        say(1, 0, "Does anyone know why the kiln stops at 900 degrees?"),
        say(2, 45, "Probably a worn element"),
        say(1, 47, "Oh, that would explain it"),
        say(3, 55, "Hi everyone, the spring market has tables left: https://market.example"),
        say(4, 57, "I'll take a table at the market"),
    ) == [[0, 1, 2], [3, 4]]


def test_a_subject_is_resumed_after_a_night_but_not_after_a_month():
    asked = say(1, 0, "窯の温度が上がりません。ヒーターの故障でしょうか？")
    solved = "ヒーターを交換したら窯の温度が上がりました"
    assert groups(asked, say(1, 900, solved)) == [[0, 1]]
    assert groups(asked, say(1, 45_000, solved)) == [[0], [1]]


def test_channels_are_never_mixed():
    assert groups(say(1, 0, "kiln fuse"), say(1, 1, "kiln fuse", "C2")) == [[0], [1]]


def test_social_posts_are_grouped_by_subject_inside_a_tag():
    texts = [
        "Keynote on glaze chemistry and copper reds #potcon",
        "Lunch queue is enormous #potcon",
        "Copper reds explained, what a keynote on glaze #potcon",
        "Copper reds and glaze chemistry keynote #othercon",
    ]
    assert groups(*(say(n, n, text, None) for n, text in enumerate(texts))) == [[0, 2], [1], [3]]


TEXTS = st.sampled_from(["kiln fuse", "Hi all, clay?", "", "yes", "glaze #potcon"])
ROWS = st.tuples(st.integers(1, 3), st.integers(0, 3000), TEXTS, st.sampled_from(["C1", None]))


@given(st.lists(ROWS, max_size=20), st.randoms())
def test_every_post_is_in_one_conversation_whatever_the_order(rows, random):
    posts = [say(*row) for row in rows]
    found = group_conversations(posts)
    assert sorted(post.id for each in found for post in each.posts) == [post.id for post in posts]
    random.shuffle(posts)
    assert group_conversations(posts) == found
