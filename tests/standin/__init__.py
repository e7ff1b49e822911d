"""A strict stand-in for Slack, on loopback, written from Slack's documentation.

with Slack() as slack:
    ana = slack.add_user("ana")
    games = slack.add_channel("games")
    slack.attach(bolt_app)  # or, for the real process: with Server(slack, folder):
    slack.post(ana, games, "What a night #giants")
    assert "#giants" in slack.command(ana, "/suggest-tags what a night").text
"""

from .blocks import Refused, check_message, check_view
from .driver import Slack
from .replies import Button, Reply
from .serving import Server
from .waiting import wait_for
from .workspace import BOT, MANIFEST, TEAM

__all__ = [
    "BOT",
    "MANIFEST",
    "TEAM",
    "Button",
    "Refused",
    "Reply",
    "Server",
    "Slack",
    "check_message",
    "check_view",
    "wait_for",
]
