"""What members and curators are told by `/related-tags`, through real Bolt."""

import pytest

pytestmark = pytest.mark.usefixtures("demo")


def test_a_word_that_is_no_tag_leads_on_to_a_tag(slack):
    places = slack.command(slack.add_user("ana"), "/related-tags 東京ドーム")
    assert "Nobody uses “東京ドーム” as a tag." in places.text
    assert "Rivals" in slack.press(places, "#giants").text


def test_only_curators_are_told_a_guess(slack, workspace):
    workspace.store.execute(
        "UPDATE relations SET firm = 0, confidence = 0.3, relevance = 0 WHERE relation = 'conflict'"
    )
    member, curator = slack.add_user("ana"), slack.add_user("boss", admin=True)
    assert "can't tell" in slack.command(member, "/related-tags #giants #baystars").text
    assert "may be rivals" in slack.command(curator, "/related-tags #giants #baystars").text
