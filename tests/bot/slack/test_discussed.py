"""The earlier conversations under a suggestion, in the terminal and through real Bolt."""

import time

import pytest

DRAFT = "How do I reset the kiln controller?"
ASKED = "Does anyone know how to reset the kiln controller?"
ANSWER = "Hold the red button for ten seconds"


def post(id, day, text, thread=None, channel="general", user=None):
    more = {"id": id, "channel": channel, "thread": thread, "url": f"https://chat.example/{id}"}
    return user or f"user-{id}", f"2025-{day}T10:00", text, more


@pytest.fixture
def studio(add, cli):
    add(
        post("q", "01-06", f"Hi all! We fired twice on Sunday. {ASKED}", channel="random"),
        post("a", "01-07", ANSWER, thread="q", channel="random"),
        post("u", "02-03", "Where is the reset switch of the kiln controller?", channel="kilns"),
        post("g", "02-10", "Which glaze is safe for mugs?", channel="glazes"),
        post("j", "02-17", "釉薬のピンホールを防ぐ方法はありますか？", channel="glazes"),
        post("k", "02-18", "素焼きのあとに埃をよく払うと減ります", thread="j", channel="glazes"),
    )
    cli("train")


@pytest.fixture
def found(cli):
    def found(draft=DRAFT):
        listed = cli("suggest", draft, "--json").json["discussed"]
        return [each["link"].rpartition("/")[2] for each in listed]

    return found


def test_close_conversations_are_listed_with_the_answered_first(studio, cli):
    first, second = cli("suggest", DRAFT, "--json").json["discussed"]
    assert (first["headline"], first["channel"], first["answered"]) == (ASKED, "random", True)
    assert (second["link"], second["answered"]) == ("https://chat.example/u", False)
    said = cli("suggest", DRAFT).out
    assert f"{ASKED} <https://chat.example/q> · #random · Mon 6 Jan 2025 · answered" in said
    assert "user-" not in said


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("釉薬にピンホールが出るのを防ぐにはどうすればいいですか", ["j"]),
        ("can't get the kiln controllers resetting", ["q", "u"]),
        ("Which kiln should I buy for a small flat?", []),
        ("Quick question: any advice on this problem?", []),
        ("Reminder: the kiln controller reset workshop is tomorrow", []),
        ("```kiln controller reset```", []),
    ],
)
def test_only_the_same_subject_is_close(studio, found, draft, expected):
    assert found(draft) == expected


def test_a_conversation_and_an_answer_count_without_training(studio, add, cli, found):
    add(post("w", "03-01", "Why does my wheel wobble at low speed?", channel="wheels"))
    assert found("My wheel has a wobble at low speed, any idea why?") == ["w"]
    add(post("b", "03-02", "It is behind the left panel", thread="u", channel="kilns"))
    assert [each["answered"] for each in cli("suggest", DRAFT, "--json").json["discussed"]] == [
        True,
        True,
    ]


def test_a_batch_sees_only_what_came_before_each_draft(studio, cli):
    rows = [{"text": DRAFT, "at": at} for at in ("2025-01-01T00:00Z", "2025-01-20T00:00Z")]
    answers = cli("suggest", "--batch", rows=rows).lines
    assert [len(answer["discussed"]) for answer in answers] == [0, 1]


def test_opt_outs_and_sensitive_tags_hold_at_once(studio, cli, found, monkeypatch):
    cli("optout", "user-q")
    assert found() == ["u"]
    monkeypatch.setenv("TAGYOSE_SENSITIVE_TAGS", "kilns")
    assert found() == []


def test_a_routine_notice_does_not_bring_up_the_last_one(studio, add, found):
    notice = "Minutes of the pottery guild committee"
    add(post("m", "03-01", notice), post("n", "03-02", "Good summary, as always", thread="m"))
    assert found(notice) == []
    assert found("Where are the minutes of the pottery guild committee?") == ["m"]


def test_personal_news_is_never_quoted(studio, add, found):
    add(post("p", "03-01", "I was in hospital. How do I renew my studio membership card?"))
    assert found("How do I renew my studio membership card?") == []


@pytest.fixture
def thread(demo, slack):
    """A question that was answered two days ago: its asker, its channel and its time."""
    ana, ben, channel = slack.add_user("ana"), slack.add_user("ben"), slack.add_channel("kilns")
    ts = slack.post(ana, channel, ASKED, at=time.time() - 2 * 86_400)
    slack.post(ben, channel, ANSWER, thread=ts, at=float(ts) + 60)
    slack.settle()
    return ana, channel, ts


def test_slack_follows_edits_and_deletions(thread, slack):
    ana, channel, ts = thread

    def said(draft=DRAFT):
        slack.settle()
        return slack.command(ana, f"/suggest-tags {draft}").text

    assert "Discussed before" in said() and ASKED in said()
    slack.edit(channel, ts, "Where can I buy a pyrometer probe? <!channel>")
    assert "Discussed before" not in said()
    assert "Where can I buy a pyrometer probe?" in said("Who sells a pyrometer probe?")
    slack.delete(channel, ts)
    assert "Discussed before" not in said("Who sells a pyrometer probe?")


def test_a_channel_that_turns_private_is_no_longer_quoted(thread, slack):
    ana, channel, _ = thread
    assert ASKED in slack.command(ana, f"/suggest-tags {DRAFT}").text
    slack.make_private(channel)
    slack.dispatcher.directory.expire()
    assert "Discussed before" not in slack.command(ana, f"/suggest-tags {DRAFT}").text


def test_the_shortcut_offers_neither_its_message_nor_its_thread(thread, slack):
    ana, channel, ts = thread
    again = slack.post(ana, channel, DRAFT, thread=ts)
    elsewhere = slack.add_channel("chat")
    apart = slack.post(ana, elsewhere, "Can I reset the kiln controller myself?")
    slack.settle()
    assert "Discussed before" not in slack.shortcut(ana, channel, ts).text
    assert "Discussed before" not in slack.shortcut(ana, channel, again).text
    listed = slack.shortcut(ana, elsewhere, apart).text
    assert ASKED in listed and "myself" not in listed
