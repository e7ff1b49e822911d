"""A member's own `/tagyose optout`, `optin` and `forget-me`."""

import time

import pytest

from tagyose.bot.services import retraining
from tagyose.bot.slack.listeners.messages import save_page


@pytest.fixture
def games(slack):
    return slack.add_channel("games")


@pytest.fixture
def ana(slack, games):
    ana = slack.add_user("ana")
    slack.post(ana, games, "first")
    slack.post(slack.add_user("ben"), games, "ben's")
    slack.dispatcher.directory.channels()
    return ana


def texts(workspace):
    return {source.text for source in workspace.reader.sources(workspace.reader.between()).values()}


def test_opting_out_takes_effect_at_once_and_can_be_undone(slack, workspace, ana, games):
    slack.command(ana, "/tagyose optout")
    slack.post(ana, games, "while out")
    assert texts(workspace) == {"ben's"}
    assert retraining.is_requested(workspace)
    slack.command(ana, "/tagyose optin")
    assert texts(workspace) == {"first", "ben's"}


def test_nothing_from_the_time_opted_out_returns_in_events_or_history(slack, workspace, ana, games):
    before = slack.post(ana, games, "withdrawn")
    slack.command(ana, "/tagyose optout")
    during = slack.post(ana, games, "while out")
    slack.edit(games, before, "edited while out")
    slack.command(ana, "/tagyose optin")
    for envelope in list(slack.envelopes):
        if envelope.type == "events_api":
            slack.send(envelope)
    slack.edit(games, during, "while out, edited since")
    save_page(workspace, games, slack.messages[games].values(), as_of=time.time() + 60)
    assert texts(workspace) == {"first", "ben's", ""}


def test_someone_who_has_never_posted_can_opt_out(slack, workspace, ana, games):
    zoe = slack.add_user("zoe")
    slack.command(zoe, "/tagyose optout")
    slack.post(zoe, games, "zoe's")
    assert workspace.store.scalar("SELECT count(*) FROM posts") == 2


def test_erasure_asks_first_and_outlasts_redelivery(slack, workspace, ana, games):
    question = slack.command(ana, "/tagyose forget-me")
    assert "I hold 1 post of yours" in question.text
    slack.press(question, "Cancel")
    assert "first" in texts(workspace)
    assert "I erased 1 post" in slack.press(question, "Erase my posts").text
    slack.command(ana, "/tagyose optin")
    slack.send(slack.envelopes[0])
    slack.post(ana, games, "a new start")
    slack.command(ana, "/tagyose help")
    assert texts(workspace) == {"ben's", "a new start"}


@pytest.mark.parametrize("command", ["optout", "forget-me"])
def test_naming_someone_else_changes_nothing(slack, workspace, ana, command):
    reply = slack.command(ana, f"/tagyose {command} @ben")
    assert ("only on your own posts" in reply.text, reply.buttons) == (True, [])
    assert texts(workspace) == {"first", "ben's"}


def test_a_guest_can_opt_out_and_in_and_be_erased_but_sees_nothing_else(
    slack, workspace, ana, games
):
    guest = slack.add_user("guest", guest=True)
    slack.post(guest, games, "guest's")
    refusal = slack.command(guest, "/tagyose status").text
    assert "only full members" in refusal
    assert "/tagyose optout" in refusal
    slack.command(ana, "/tagyose help")
    assert "You are opted out" in slack.command(guest, "/tagyose optout").text
    assert texts(workspace) == {"first", "ben's"}
    slack.command(guest, "/tagyose optin")
    assert texts(workspace) == {"first", "ben's", "guest's"}
    question = slack.command(guest, "/tagyose forget-me")
    assert "I erased 1 post" in slack.press(question, "Erase my posts").text
    assert workspace.store.scalar("SELECT count(*) FROM posts") == 2


def test_only_consent_is_open_to_guests(slack):
    dispatcher = slack.dispatcher
    routes = (
        dispatcher.commands
        | dispatcher.subcommands
        | dispatcher.shortcuts
        | dispatcher.actions
        | dispatcher.forms
    )
    opened = {name for name, route in routes.items() if route.guests}
    assert {n for n in opened if not n.startswith("consent.")} == {"optout", "optin", "forget-me"}
