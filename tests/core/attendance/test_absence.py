"""Wishes, regrets and announcements are told from being there."""

import pytest

from tagyose.core.attendance.absence import says_absent
from tagyose.core.text.tags import normalised_text


@pytest.mark.parametrize(
    "text",
    [
        "Wish I could be there!",
        "Sadly I can’t make it this year",
        "Would have loved to attend",
        "So sad to miss the keynote",
        "Save the date: 3 November",
        "行きたかったなあ",
        "仕事で参加できませんでした",
        "今回は不参加です",
        "来週、勉強会を開催します",
    ],
)
def test_someone_who_was_not_there(text):
    assert says_absent(normalised_text(text))


@pytest.mark.parametrize(
    "text",
    [
        "Glad I could be there",
        "We can't go back to the old parser, says the speaker",
        "I wish this talk were longer",
        "ずっと聞きたかった話が聞けた",
        "テストを書かなければ行けない、という話",
        "会場に着きました",
    ],
)
def test_someone_who_may_have_been(text):
    assert not says_absent(normalised_text(text))
