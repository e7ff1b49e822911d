"""Choosing what to follow, on the command line and in Slack, and a game night from end to end."""

import random
import threading
import time

import pytest
from standin import wait_for

from tagyose.bot.server.jobs import Jobs
from tagyose.bot.services import follow, schedule
from tagyose.bot.social.addresses import origin
from tagyose.core.corpus import DAY, HOUR, WEEK
from tagyose.storage.imports import import_log


def asked_tags(mastodon):
    return {call.path.rpartition("/")[2] for call in mastodon.calls}


def test_nothing_is_contacted_unless_a_tag_is_followed_and_collected(bluesky, mastodon, cli):
    assert "No tag is followed" in cli("collect").out
    cli("follow", "#Giants", "--mastodon", mastodon.url, "--bluesky")
    assert f"#Giants on {mastodon.host}, Bluesky" in cli("follow").out
    cli("status")
    cli("unfollow", "ＧＩＡＮＴＳ")
    cli("collect")
    assert mastodon.calls == bluesky.calls == bluesky.cursors == []


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Mastodon.Example", "https://mastodon.example"),
        (" https://mastodon.example:443/tags/giants?x=1 ", "https://mastodon.example"),
        ("<http://mastodon.example|mastodon.example>", "http://mastodon.example"),
        ("http://[::1]:3000/", "http://[::1]:3000"),
        ("例え.example", "https://xn--r8jz45g.example"),
    ],
)
def test_an_address_has_one_form(typed, expected):
    assert origin(typed) == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["follow", "giants"], "No server has been named"),
        (["follow", "--bluesky"], "Give a tag"),
        (["follow", "a/b", "--bluesky"], "is not a hashtag"),
        (["follow", "giants", "--mastodon", "https://ana:pw@127.0.0.1"], "not a server's address"),
        (["follow", "giants", "--misskey", "ftp://127.0.0.1"], "not a server's address"),
        (["follow", "a", "--misskey", "127.0.0.1", "--mastodon", "127.0.0.1"], "was named as"),
        (["follow", *(f"t{n}" for n in range(101)), "--bluesky"], "At most 100"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(cli, arguments, cause):
    assert cause in cli(*arguments, code=1).err
    assert cli("follow", "--json").json == {"tags": [], "sources": []}


@pytest.mark.parametrize("value", ["s3cret", "s3cret==", "http://mastodon.example=s3cret"])
def test_a_token_setting_that_is_refused_is_not_printed(cli, monkeypatch, value):
    monkeypatch.setenv("TAGYOSE_FOLLOW_TOKENS", value)
    error = cli("status", code=1).err
    assert "TAGYOSE_FOLLOW_TOKENS" in error and "s3cret" not in error


def test_synonyms_are_followed_and_rising_tags_are_offered(mastodon, cli):
    for n in range(4):
        fan = mastodon.add_person(f"fan{n}")
        mastodon.post(fan, "as ever #giants #npb", time.time() - 2 * WEEK)
        mastodon.post(fan, "tonight #giants #npb #日本シリーズ")
    mastodon.post(fan, "勝った #巨人 #giants #mine")
    cli("follow", "giants", "--mastodon", mastodon.url)
    assert "tagyose follow 日本シリーズ" in cli("collect").out
    cli("curate", "merge", "giants", "巨人")
    mastodon.post(fan, "連勝 #巨人")
    assert "1 new post" in cli("collect").out
    (listed,) = cli("follow", "--json").json["tags"]
    assert (listed["synonyms"], listed["offers"]) == (["巨人"], ["日本シリーズ"])
    assert asked_tags(mastodon) == {"giants", "巨人"}
    assert "synonym of #giants" in cli("unfollow", "巨人", code=1).err


def test_unfollowing_deletes_only_on_request_and_only_what_it_brought(mastodon, cli, texts):
    ana, bo = mastodon.add_person("ana", indexable=True), mastodon.add_person("bo")
    mastodon.post(ana, "untagged")
    for author, text in [(ana, "#giants"), (bo, "#giants #tigers"), (bo, "#carp")]:
        mastodon.post(author, text)
    cli("follow", "giants", "tigers", "carp", "--mastodon", mastodon.url, "--untagged")
    cli("collect")
    cli("unfollow", "giants", "carp")
    assert len(texts()) == 4
    assert "Deleted 2" in cli("unfollow", "giants", "--delete").out
    assert texts() == ["#carp", "#giants #tigers"]
    cli("unfollow", "--mastodon", mastodon.url, "--delete")
    assert texts() == []
    assert cli("follow", "--json").json == {"tags": [], "sources": []}


def test_a_pass_stores_nothing_for_a_tag_that_is_unfollowed_meanwhile(
    server, cli, texts, workspace
):
    def unfollow(reply):
        follow.unfollow(workspace, ["giants"], follow.find_sources(workspace, []), delete=True)
        return reply

    server.post(server.add_person("ana"), "go #giants")
    server.faults.append(unfollow)
    cli("collect")
    assert texts() == []


def test_curators_follow_only_on_the_operators_servers(mastodon, misskey, slack, cli):
    boss, member = slack.add_user("boss", admin=True), slack.add_user("ana")
    assert "No server has been named" in slack.command(boss, "/tagyose follow #giants").text
    cli("follow", "giants", "--mastodon", mastodon.url, "--untagged")
    assert "curator" in slack.command(member, "/tagyose follow #tigers").text
    for extra in (misskey.url, "--bluesky", "--untagged"):
        assert "Only whoever runs" in slack.command(boss, f"/tagyose follow #tigers {extra}").text
    slack.command(boss, f"/tagyose follow #tigers #giants --mastodon {mastodon.url}")
    tags = cli("follow", "--json").json["tags"]
    assert [(t["tag"], t["sources"][0]["untagged"]) for t in tags] == [
        ("giants", True),
        ("tigers", False),
    ]
    assert "No longer following #tigers" in slack.command(boss, "/tagyose unfollow #tigers").text

    for n in range(3):
        mastodon.post(mastodon.add_person(f"fan{n}"), "#giants #dome")
    cli("collect")
    mastodon.faults.append("cut")
    cli("collect", code=1)
    home = slack.open_home(boss)
    assert f"{mastodon.host}: 3 posts" in home.text and "broke off" in home.text
    assert "broke off" not in slack.command(member, "/tagyose status").text
    slack.press(home, "follow.accept")
    slack.press(slack.command(boss, "/tagyose follow"), "follow.stop")
    assert [t["tag"] for t in cli("follow", "--json").json["tags"]] == ["dome"]


AT_THE_GAME = (
    "In my seat at the dome, first pitch in five minutes",
    "Home run in the third inning, the whole stand is on its feet",
    "Bases loaded and the dome is shaking right now",
    "What a double play in the seventh inning",
    "Walk-off win at the dome, leaving the stadium with no voice left",
)
AT_HOME = ("Baked sourdough this morning", "The train is late again", "New novel arrived today")


def test_a_game_night_goes_from_follow_to_the_answers_in_slack(
    bluesky, mastodon, misskey, slack, workspace, configure, cli
):
    configure(digest_channel="#news", follow_seconds=1)
    news, asker = slack.add_channel("news"), slack.add_user("ana")
    schedule.begin(workspace, time.time() - WEEK)
    night, chance = schedule.upcoming(workspace, time.time()).until - 6 * HOUR, random.Random(1)
    fans = [
        (server, server.add_person(f"fan{n}", indexable=True))
        for n, server in enumerate([mastodon, misskey, bluesky] * 5)
    ]
    (_, quiet), (_, absent) = fans[0], fans[3]
    for n, (server, fan) in enumerate(fans):
        server.post(fan, "Tickets for the season #giants #baseball", night - (4 + n) * DAY)
        for day in range(1, 6):
            server.post(fan, f"{chance.choice(AT_HOME)} {n}", night - day * DAY - n * HOUR)
        for inning, text in enumerate(AT_HOME if fan is absent else AT_THE_GAME):
            tags = (
                "" if fan in (quiet, absent) else chance.choice([" #giants", " #giants #baseball"])
            )
            server.post(fan, f"{text}, row {n}{tags}", night + inning * 1800 + n * 60)

    stopping = threading.Event()
    jobs = Jobs(slack.dispatcher.directory, stopping)
    cli(
        "follow",
        "giants",
        "--mastodon",
        mastodon.url,
        "--misskey",
        misskey.url,
        "--bluesky",
        "--untagged",
    )
    try:
        jobs.follow()
        jobs.history_sync.catch_up()
        assert not jobs.collector.is_caught_up()
        jobs.collector.start_threads()
        wait_for(jobs.collector.is_caught_up)
        live = bluesky.post(bluesky.add_person("late"), "Still hoarse #giants")
        wait_for(lambda: workspace.store.scalar("SELECT 1 FROM posts WHERE text = ?", [live.text]))
        jobs.train()
        jobs.post_digest()
    finally:
        stopping.set()

    attended = slack.command(asker, "/who-attended #giants").text
    assert "fan0@" in attended and "fan3@" not in attended
    assert "Used the tag: 13 people" in attended
    assert "#baseball" in slack.command(asker, "/related-tags #giants").text
    assert "#giants" in slack.command(asker, "/suggest-tags Home run in the third inning").text
    assert "#giants" in slack.posted(news)[0].text
    assert import_log.history(workspace.store) == []
