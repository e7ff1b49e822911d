"""What counts as the same word, and as a call for help."""

import pytest

from tagyose.core.discussed.wording import Wording


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Trimming glazed mugs", "How do I trim and glaze a mug?"),
        ("The kiln keeps overheating", "My kilns overheated"),
        ("The wiki is down", "Is the wiki down?"),
        ("The wiki is down", "A wiki outage"),
        ("Wi-Fi", "wifi"),
        ("ヒーターの交換", "ヒータを交換"),
    ],
)
def test_rewordings_have_the_same_terms(one, other):
    assert Wording(one).terms == Wording(other).terms != set()


def test_not_every_down_is_an_outage():
    assert Wording("The crack is down to the clay").terms == {"crack", "clay"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Can't centre the clay", True),
        ("The kiln won't heat", True),
        ("My glazes aren't melting", True),
        ("The pedal doesn't work", True),
        ("窯の温度が上がりません", True),
        ("釉薬の色を変えたい", True),
        ("Can't wait for the firing", False),
        ("新しい窯が届くみたい", False),
    ],
)
def test_a_short_statement_may_seek_help(text, expected):
    assert Wording(text).seeks_help == expected


def test_which_may_open_a_question():
    assert not Wording("Which clay suits raku?").follows_on
    assert Wording("which is why we fire twice").follows_on


def test_a_countdown_is_passing():
    assert Wording("Glaze meeting in 5-10 minutes").is_passing
