"""The stand-in is as strict as it claims, or the tests that rely on it prove nothing."""

import pytest
from slack_bolt import App
from slack_sdk.errors import SlackApiError

from standin import Refused, Slack, check_message


def section(text):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}}


def button(action_id):
    return {"type": "button", "action_id": action_id, "text": {"type": "plain_text", "text": "Go"}}


def rich(*leaves):
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": [*leaves]}]}


@pytest.mark.parametrize(
    "blocks",
    [
        [section("x")] * 51,
        [section("")],
        [section("x" * 3001)],
        [section("x" * 3000)] * 5,
        [{"type": "actions", "elements": [button("a"), button("a")]}],
        [rich()],
        [rich({"type": "text", "text": ""})],
    ],
)
def test_blocks_past_a_limit_are_refused(blocks):
    with pytest.raises(Refused):
        check_message({"blocks": blocks})


def test_history_is_paged_omits_replies_and_needs_its_scope():
    with Slack(page_size=2) as slack:
        ana, games = slack.add_user("ana"), slack.add_channel("games")
        stamps = [slack.post(ana, games, str(number)) for number in range(5)]
        slack.post(ana, games, "reply", thread=stamps[0])
        pages = slack.client().conversations_history(channel=games)
        texts = [[message["text"] for message in page["messages"]] for page in pages]
        assert texts == [["4", "3"], ["2", "1"], ["0"]]
        slack.scopes.remove("channels:history")
        with pytest.raises(SlackApiError, match="missing_scope"):
            slack.client().conversations_history(channel=games)


def test_history_pages_forwards_from_oldest_alone_and_refuses_zero():
    with Slack(page_size=2) as slack:
        ana, games = slack.add_user("ana"), slack.add_channel("games")
        stamps = [slack.post(ana, games, str(number)) for number in range(5)]
        pages = slack.client().conversations_history(channel=games, oldest=stamps[0])
        assert [[m["text"] for m in page["messages"]] for page in pages] == [["2", "1"], ["4", "3"]]
        with pytest.raises(SlackApiError, match="invalid_ts_oldest"):
            slack.client().conversations_history(channel=games, oldest="0.0")


def test_an_upload_is_shared_in_its_channel():
    with Slack() as slack:
        games = slack.add_channel("games")
        file = slack.client().files_upload_v2(channel=games, content=b"png", filename="a.png")
        assert slack.files[file["file"]["id"]]["content"] == b"png"
        assert len(slack.posted(games)) == 1


def test_a_person_can_go_from_a_command_through_a_button_to_a_form():
    with Slack() as slack:
        app, statuses = App(client=slack.client(), signing_secret="unused"), []
        label = {"type": "plain_text", "text": "Name"}
        field = {"type": "plain_text_input", "action_id": "name"}
        form = {"type": "modal", "callback_id": "form", "title": label, "submit": label}
        form["blocks"] = [{"type": "input", "block_id": "b", "label": label, "element": field}]

        @app.command("/tagyose")
        def answer_six_times(ack, respond):
            blocks = [section("@here"), {"type": "actions", "elements": [button("go")]}]
            statuses.extend(respond(blocks=blocks).status_code for _ in range(6))
            ack()

        @app.action("go")
        def open_form(ack, body, client):
            ack()
            client.views_open(trigger_id=body["trigger_id"], view=form)

        @app.view("form")
        def refuse(ack, view):
            name = view["state"]["values"]["b"]["name"]["value"]
            ack(response_action="errors", errors={"b": f"Not {name}"})

        slack.attach(app)
        reply = slack.command(slack.add_user("ana"), "/tagyose")
        assert (reply.surface, reply.pings, statuses) == ("ephemeral", ["here"], [200] * 5 + [404])
        assert slack.submit(slack.press(reply, "Go"), {"name": "x"}).text == "Not x"
