"""The demo promises what a Slack workspace without hashtags gets, in the user's language."""

import pytest

from tagyose.bot.demo.posts import made_up_posts


@pytest.mark.parametrize(
    ("language", "news"),
    [("en", ("is released", "meetup", "is down")), ("ja", ("リリース", "勉強会", "障害"))],
)
def test_its_plain_conversations_are_told_and_its_small_talk_is_not(cli, language, news):
    talk = [post for post in made_up_posts(language) if post["id"].startswith("demo-talk")]
    assert not any("#" in post["text"] for post in talk)
    cli("import", rows=talk)
    digest = cli("digest", "--json").json
    headlines = [story["headline"] for story in digest["stories"]]
    assert len(headlines) == len(news)
    assert all(any(word in headline for headline in headlines) for word in news)
    assert "TLS" in digest["questions"][0]["headline"]
