"""The digest's stories, on a small made-up workspace."""

from datetime import UTC, datetime, timedelta

import pytest
from markdown_it import MarkdownIt

from tagyose.bot.cli.markdown import markdown
from tagyose.bot.privacy import operator
from tagyose.bot.replies.parts import Bullets, Link, Paragraph, Reply
from tagyose.bot.services.home import home

RELEASE = "Glazebook 2.0 is released with a recipe calculator"
ANSWERED = "How do I stop celadon glaze from crazing on porcelain?"
WAITING = "Does anyone know where to buy a banding wheel for trimming?"
EARLIER = "We have decided to move the studio to Mill Street"


def post(id, at, channel, text, **more):
    row = {"id": id, "channel": channel, "url": f"https://chat.example/{id}", **more}
    return f"user-{id}", f"2025-{at}", text, row


@pytest.fixture(autouse=True)
def studio(add):
    add(
        post("move", "03-03T10:00", "general", EARLIER, reactions=12),
        post("news", "03-18T10:00", "random", f"Hi <@U1> :wave:\n{RELEASE}", reactions=15),
        post("ask", "03-19T10:00", "glazes", ANSWERED),
        post("a1", "03-19T10:05", "glazes", "Add silica to the celadon glaze"),
        post("a2", "03-19T10:09", "glazes", "Cool the porcelain more slowly", thread="ask"),
        post("wait", "03-20T10:00", "tools", WAITING),
        post("bye", "03-22T10:00", "random", "Good night all"),
    )


def headlines(cli, *options, part="stories"):
    return [story["headline"] for story in cli("digest", "--json", *options).json[part]]


def test_stories_come_from_any_channel_with_their_people_and_link(cli):
    stories = cli("digest", "--json").json["stories"]
    assert [(s["headline"], s["tag"]["tag"], s["people"], s["link"]) for s in stories] == [
        (RELEASE, "random", 1, "https://chat.example/news"),
        (ANSWERED, "glazes", 3, "https://chat.example/ask"),
    ]
    assert "user-" not in cli("digest").out


def test_a_question_waits_until_it_is_answered_even_weeks_later(cli, add):
    assert headlines(cli, "--week", "2025-03-20", part="questions") == [WAITING]
    add(post("late", "04-10T10:00", "tools", "The mill shop sells them", thread="wait"))
    assert headlines(cli, "--week", "2025-03-20", part="questions") == []


def test_nothing_is_quoted_from_an_opt_out_or_a_hidden_or_sensitive_tag(cli, monkeypatch):
    cli("optout", "user-news")
    cli("curate", "hide", "glazes")
    monkeypatch.setenv("TAGYOSE_SENSITIVE_TAGS", "tools")
    assert "A quiet week" in cli("digest", "--week", "2025-03-20").out


def test_a_month_a_past_week_and_one_channel(cli):
    assert set(headlines(cli, "--month", "2025-03")) == {EARLIER, RELEASE, ANSWERED}
    assert cli("digest", "--month", "March").out.startswith("Stories of March 2025")
    assert cli("digest", "--week", "2025-03-04").out.startswith("Stories of the week from Mon 3")
    assert headlines(cli, "--channel", "#Glazes") == [ANSWERED]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--month", "2025"], "not a month"),
        (["--month", "2024-01"], "no posts in that period"),
        (["--channel", "kilns"], "no digest for #kilns"),
        (["--week", "3/4", "--month", "March"], "not both"),
    ],
)
def test_a_wrong_option_names_its_cause(cli, options, cause):
    assert cause in cli("digest", *options, code=1).err


def test_slack_takes_a_channel_and_a_month(slack):
    text = slack.command(slack.add_user("ana"), "/tagyose digest #general 2025-03").text
    assert (EARLIER in text, RELEASE in text) == (True, False)


def test_a_declared_event_is_announced_until_it_begins(cli, add):
    today = datetime.now(UTC).date()
    add(("ana", f"{today - timedelta(days=1)}T10:00", "hello"))
    cli("curate", "event", "Raku night", "--tag", "raku", "--when", today + timedelta(days=9))
    assert [event["name"] for event in cli("digest", "--json").json["upcoming"]] == ["Raku night"]
    assert cli("digest", "--json", "--week", "2025-03-20").json["upcoming"] == []


def test_the_home_tab_drops_a_quote_as_soon_as_its_post_is_edited(workspace, add):
    def shown():
        week = home(workspace, operator(workspace.settings)).digest
        return [story.headline.text for story in week.stories]

    assert shown() == [RELEASE, ANSWERED]
    add(post("news", "03-18T10:00", "random", "never mind", version=2e9))
    assert shown() == [ANSWERED]


def test_markdown_links_each_headline(cli):
    assert f"- [{RELEASE}](https://chat.example/news)" in cli("digest", "--markdown").out


@pytest.mark.parametrize(
    "text", ["<b>x</b> *a* _b_ `c` ![d](e) &amp; \\", "# big", "1. one", "- two", "> three", "==="]
)
def test_text_stays_text_in_markdown(text):
    reply = Reply([Paragraph(text), Bullets([Link(text, "https://a.example/x) y")])])
    inline = [token for token in MarkdownIt().parse(markdown(reply)) if token.type == "inline"]
    assert [[(child.type, child.content) for child in token.children] for token in inline] == [
        [("text", text)],
        [("link_open", ""), ("text", text), ("link_close", "")],
    ]


def test_no_headline_names_a_member_who_took_no_part(cli, add, workspace):
    news = "Okafor has published a guide to wood firing for beginners"
    add(post("guide", "03-21T10:00", "general", news, reactions=20))
    assert news in headlines(cli)
    member = "INSERT INTO authors (network, handle, name) VALUES ('slack', 'U9', 'Mira Okafor')"
    workspace.store.execute(member)
    assert news not in headlines(cli, "--week", "2025-03-20")


def test_no_headline_from_a_social_network_names_a_speaker(cli, add):
    named = "Mira Okafor has published the slides on wood firing"
    plain = "We have released a recipe book of celadon glazes"
    texts = [named, plain, *(f"hello {n}" for n in range(9))]
    add(*((f"u{n}", f"2025-04-15T1{n % 9}:00", t, {"reactions": 20}) for n, t in enumerate(texts)))
    assert headlines(cli, "--week", "2025-04-15") == [plain]


def test_a_few_peoples_hashtag_game_is_no_event_and_their_meetup_is(cli, add):
    def crowd(tag, day):
        return [(f"{tag}{n % 4}", f"2025-04-{day}T19:{n}0", f"釉薬 {n} #{tag}") for n in range(6)]

    add(*crowd("窯元あるある", 15), *crowd("kilnjp", 17))
    events = cli("digest", "--json", "--week", "2025-04-15").json["events"]
    assert [event["name"] for event in events] == ["#kilnjp"]


def test_a_channel_for_introductions_is_not_a_rising_topic(cli, add):
    for channel in ("welcome", "raku"):
        add(*(post(f"{channel}{n}", f"04-15T1{n}:00", channel, f"hello {n}") for n in range(9)))
    topics = cli("digest", "--json", "--week", "2025-04-15").json["topics"]
    assert [topic["tags"][0]["tag"] for topic in topics] == ["raku"]
