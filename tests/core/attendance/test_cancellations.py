"""A notice that calls an event off is told from talk of what might happen."""

import pytest

from tagyose.core.attendance.cancellations import called_off_at
from tagyose.core.attendance.cues import spoken


@pytest.mark.parametrize(
    "text",
    [
        "Tonight's quiz is cancelled",
        "POSTPONED: spring hack day",
        "Sorry, we have to cancel the workshop",
        "The meetup has been moved to 19 June",
        "Calling off the picnic, the forecast is awful",
        "We're pushing the workshop back to July",
        "明日の読書会はなしにします",
        "台風のため中止にします",
        "勉強会は来月に延期します",
    ],
)
def test_a_notice(text):
    assert called_off_at(spoken(text)) is not None


@pytest.mark.parametrize(
    "text",
    [
        "The walk is cancelled if it rains",
        "Is the meetup cancelled?",
        "The meetup is not cancelled",
        "My train was cancelled",
        "The meetup has moved to room 4",
        "お花見をします（雨天中止）",
        "人数が少なければ中止かもしれません",
    ],
)
def test_no_notice(text):
    assert called_off_at(spoken(text)) is None
