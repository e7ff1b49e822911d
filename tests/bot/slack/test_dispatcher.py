"""Whatever a handler does, the dispatcher answers in time, privately, and only to full members."""

import logging
import threading

import pytest
from standin import BOT, wait_for

from tagyose.bot.replies.i18n import Language
from tagyose.bot.replies.parts import Button, Controls, Field, Form, Menu, Paragraph, Reply
from tagyose.bot.slack import blocks, dispatcher
from tagyose.core.errors import UserError

REFUSED = "only full members"
CARD = Reply(
    [
        Paragraph("card"),
        Controls(
            [
                Button("One", "echo", {"page": 1}),
                Button("Two", "echo", {"page": 2}),
                Menu("Pick", "echo", [("Three", ["三", 3])]),
                Button("Ask", "ask"),
                Button("Guarded", "guarded"),
                Button("Retired", "retired"),
            ]
        ),
    ]
)
QUESTION = Form(
    "Question",
    "answer",
    "Send",
    [Field("words", "Words"), Field("size", "Size", options=[("S", "s"), ("M", "m")])],
    value={"from": "card"},
)


def echo(request):
    if request.fields.get("words") == "no":
        raise UserError("privacy.sensitive_tag")
    return Reply.saying(f"{request.text}|{request.value}|{dict(request.fields)}")


@pytest.fixture
def ana(slack):
    slack.dispatcher.subcommand("card", lambda request: CARD)
    slack.dispatcher.subcommand("echo", echo)
    slack.dispatcher.shortcut("suggest_tags", echo)
    slack.dispatcher.action("echo", echo)
    slack.dispatcher.action("guarded", echo, curators=True)
    slack.dispatcher.action("ask", lambda request: QUESTION)
    slack.dispatcher.form("answer", echo)
    slack.dispatcher.home(lambda request: CARD)
    return slack.add_user("ana")


@pytest.mark.parametrize("typed", ["echo a &amp; b", "ECHO  a &amp; b ", "ｅｃｈｏ　a &amp; b"])
def test_a_subcommand_is_found_however_it_is_typed_and_answered_privately(slack, ana, typed):
    reply = slack.command(ana, f"/tagyose {typed}")
    assert (reply.surface, reply.text) == ("ephemeral", "a & b|None|{}")


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        ("I <3 #giants -> go", "I <3 #giants -> go"),
        ("I &lt;3 #giants -&gt; go", "I <3 #giants -> go"),
        ("a <b|c> <#1 fan> <@home> <!>", "a <b|c> <#1 fan> <@home> <!>"),
        ("<3 <#C12|giants> <https://a.example|site>", "<3 <#C12> site (https://a.example)"),
    ],
)
def test_a_commands_text_arrives_whole(slack, ana, sent, read):
    assert slack.command(ana, f"/tagyose echo {sent}").text == f"{read}|None|{{}}"


def test_a_shortcut_on_a_reply_is_answered_in_a_modal(slack, ana):
    games = slack.add_channel("games")
    reply = slack.post(ana, games, "a &amp; b", thread=slack.post(ana, games, "parent"))
    answer = slack.shortcut(ana, games, reply)
    assert (answer.surface, answer.text) == ("modal", "tagyose\na & b|None|{}")
    slack.fail("views.open", "expired_trigger_id")
    assert slack.shortcut(ana, games, reply).surface == "ephemeral"


def test_a_slow_shortcut_opens_its_modal_in_time(slack, ana, monkeypatch):
    monkeypatch.setattr(dispatcher, "SHORTCUT_SECONDS", 0)
    go, games = threading.Event(), slack.add_channel("games")
    slack.dispatcher.shortcut(
        "suggest_tags", lambda request: go.wait(30) and Reply.saying("at last")
    )
    notice = slack.shortcut(ana, games, slack.post(ana, games, "hello"), wait=False)
    go.set()
    answer = slack.after(notice)
    assert "Working" in notice.text
    assert (answer.payload["id"], answer.text) == (notice.payload["id"], "tagyose\nat last")


def test_warnings_are_still_logged_after_a_request(slack, ana, caplog):
    slack.command(ana, "/tagyose card")
    slack.fail("response_url", 400)
    slack.command(ana, "/tagyose card")
    assert "Slack refused a reply" in caplog.text


@pytest.mark.parametrize("method", ["users.info", "conversations.list"])
def test_a_rate_limit_only_delays_an_answer(slack, ana, method):
    slack.fail(method, 429, times=2)
    assert slack.command(ana, "/tagyose card").text == "card"


def test_buttons_and_menus_bring_their_values_back(slack, ana):
    card = slack.command(ana, "/tagyose card")
    assert slack.press(card, "Two").text == "|{'page': 2}|{}"
    assert slack.press(card, "Three").text == "|['三', 3]|{}"
    assert "no longer works" in slack.press(card, "Retired").text


def test_an_answer_replaces_its_private_message_but_a_refusal_does_not(slack, ana):
    card = slack.command(ana, "/tagyose card")
    assert slack.press(card, "One").payload["replace_original"]
    assert not slack.press(card, "Guarded").payload["replace_original"]


def test_a_button_in_a_channel_is_answered_to_the_one_who_pressed_it(slack, ana):
    news = slack.add_channel("news")
    slack.client().chat_postMessage(channel=news, **blocks.message(CARD, Language()))
    reply = slack.press(slack.posted(news)[0], "One", user=ana)
    assert (reply.surface, reply.payload["replace_original"]) == ("ephemeral", False)


def test_a_form_gives_its_answers_or_stays_open_with_the_complaint(slack, ana):
    form = slack.press(slack.command(ana, "/tagyose card"), "Ask")
    assert slack.submit(form, {"words": "no"}).surface == "errors"
    answer = slack.submit(form, {"words": " a <b> &amp; ", "size": "m"})
    assert answer.text.endswith("|{'from': 'card'}|{'words': 'a <b> &amp;', 'size': 'm'}")


def test_a_slow_form_is_acknowledged_and_then_answered(slack, ana, monkeypatch):
    monkeypatch.setattr(dispatcher, "FORM_SECONDS", 0.01)
    monkeypatch.setattr(dispatcher, "SETTLE_SECONDS", 0)
    go = threading.Event()
    slack.dispatcher.form("answer", lambda request: go.wait(30) and Reply.saying("at last"))
    notice = slack.submit(slack.press(slack.command(ana, "/tagyose card"), "Ask"))
    go.set()
    assert "Working" in notice.text
    assert "at last" in slack.after(notice).text


def test_a_form_that_cannot_open_says_so(slack, ana):
    slack.fail("views.open", "expired_trigger_id")
    assert "did not open" in slack.press(slack.command(ana, "/tagyose card"), "Ask").text


def test_an_answer_on_home_opens_in_a_modal_or_else_above_home(slack, ana):
    home = slack.open_home(ana)
    answer = slack.press(home, "One")
    assert (answer.surface, slack.after(answer).surface) == ("modal", "home")
    slack.fail("views.open", "expired_trigger_id")
    assert slack.press(home, "One").text == "|{'page': 1}|{}\ncard"


def test_commands_are_acknowledged_while_every_worker_is_busy(slack, ana):
    go = threading.Event()
    slack.dispatcher.action("echo", lambda request: go.wait(30) and Reply.saying("done"))
    card = slack.command(ana, "/tagyose card")
    for _ in range(3 * dispatcher.WORKERS):
        slack.press(card, "One", wait=False)  # fails unless acknowledged in time
    go.set()
    wait_for(lambda: sum(reply.text == "done" for reply in slack.shown) == 3 * dispatcher.WORKERS)


def test_a_failure_reaches_the_asker_and_the_log_without_their_words(slack, ana, caplog):
    caplog.set_level(logging.INFO)
    slack.dispatcher.subcommand("crash", lambda request: {}[request.text])
    assert "went wrong" in slack.command(ana, "/tagyose crash my secret plan").text
    assert "KeyError" in caplog.text
    assert "secret" not in caplog.text


def test_a_reply_that_slack_refuses_twice_becomes_a_sentence(slack, ana):
    slack.fail("response_url", 500, times=2)
    assert "went wrong" in slack.command(ana, "/tagyose card").text


@pytest.mark.parametrize(
    "change",
    [
        {"is_restricted": True},
        {"is_ultra_restricted": True},
        {"is_stranger": True},
        {"team_id": "T0AWAY"},
        {"deleted": True},
    ],
)
def test_outsiders_are_refused_on_every_surface(slack, ana, change):
    games = slack.add_channel("games")
    ts = slack.post(BOT, games, "hello")
    card, home = slack.command(ana, "/tagyose card"), slack.open_home(ana)
    form = slack.press(card, "Ask")
    slack.users[ana].update(change)
    slack.dispatcher.directory.drop(ana)
    for command in slack.dispatcher.commands:
        assert REFUSED in slack.command(ana, f"{command} echo").text
    assert REFUSED in slack.shortcut(ana, games, ts).text
    assert REFUSED in slack.press(card, "One").text
    assert REFUSED in slack.submit(form, {"words": "x"}).text
    assert REFUSED in slack.open_home(ana).text
    assert REFUSED in slack.press(home, "One").text


@pytest.mark.parametrize("method", ["users.info", "conversations.list"])
@pytest.mark.parametrize("fault", ["fatal_error", 503])
def test_when_slack_cannot_say_nothing_is_answered(slack, ana, method, fault):
    slack.fail(method, fault)
    assert "could not check" in slack.command(ana, "/tagyose card").text
    assert slack.command(ana, "/tagyose card").text == "card"


def test_curators_are_admins_and_those_listed(slack, ana, workspace):
    admin, listed = slack.add_user("admin", admin=True), slack.add_user("listed")
    workspace.settings = workspace.settings.model_copy(update={"curators": {listed.lower()}})
    card = slack.command(ana, "/tagyose card")
    refused = [
        "Only curators" in slack.press(card, "Guarded", user=u).text for u in (ana, admin, listed)
    ]
    assert refused == [True, False, False]


def test_replies_follow_the_askers_locale_even_when_refusing(slack):
    guest = slack.add_user("guest", guest=True, locale="ja-JP")
    assert "通常メンバー" in slack.command(guest, "/tagyose").text
    assert "Only you" in slack.command(slack.add_user("zoe", locale="fr-FR"), "/tagyose").text
