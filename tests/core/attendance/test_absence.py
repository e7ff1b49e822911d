"""Wishes, regrets and announcements are told from being there."""

import pytest

from tagyose.core.attendance.absence import is_no_evidence, says_absent
from tagyose.core.attendance.cues import spoken


@pytest.mark.parametrize(
    "text",
    [
        "Wish I could be there!",
        "Sadly I can’t make it this year",
        "Would have loved to attend",
        "This is where I wish I was",
        "I am not there, but I like the photos",
        "Not at #devconf this year",
        "I haven't been able to attend",
        "行きたかったなあ",
        "仕事で参加できませんでした",
        "今回は不参加です",
        "Can't do tonight, sorry!",
        "Won't make the town hall",
        "I'll have to pass this week",
        "Would have loved to be at the summit",
        "別件があって出れないです",
        "用事があるのでパスします",
        "その日は参加が難しいです",
        "次こそ参加したい",
    ],
)
def test_someone_who_was_not_there(text):
    assert says_absent(spoken(text))


@pytest.mark.parametrize(
    "text",
    [
        "So sad to miss the keynote",
        "I couldn't join the previous one",
        "Can't make it to Oslo? Watch the stream",
        "Save the date: 3 November",
        "懇親会は参加できません",
        "Hope everyone at the offsite is having a great time",
        "Is the meetup being recorded?",
        "勉強会の録画ありますか",
        "来週、勉強会を開催します",
    ],
)
def test_a_post_that_is_no_evidence_either_way(text):
    assert is_no_evidence(spoken(text))
    assert not says_absent(spoken(text))


@pytest.mark.parametrize(
    "text",
    [
        "Glad I could be there",
        "We can't go back to the old parser, says the speaker",
        "I cannot make it public",
        "Write one even if you were unable to attend",
        "I wish this talk were longer",
        "ずっと聞きたかった話が聞けた",
        "テストを書かなければ行けない、という話",
        "会場に着きました",
        "We have to pass a flag to the compiler",
        "これでテストがパスします",
        "次回も参加したい",
    ],
)
def test_someone_who_may_have_been(text):
    assert not is_no_evidence(spoken(text))


@pytest.mark.parametrize("text", ["I can't come tomorrow", "明日の勉強会は欠席します"])
def test_tomorrow_is_the_event_only_before_it_begins(text):
    assert says_absent(spoken(text), beforehand=True)
    assert not says_absent(spoken(text))
