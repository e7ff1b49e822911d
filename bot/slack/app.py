"""Builds the Bolt app. Nothing is sent to Slack until this is called."""

import logging
import os
from importlib import import_module

from slack_bolt import App
from slack_sdk import WebClient

from ..workspace import Workspace
from .desk import Desk
from .directory import Directory

# The modules that have `register(desk)`. Subcommands appear in the help in this order.
FEATURES = (
    "suggest",
    "attendance",
    "relations",
    "help",
    "digest",
    "home",
    "consent",
    "operation",
    "curation",
    "events",
    "collection",
)


def open_desk(workspace: Workspace, client: WebClient) -> Desk:
    """The desk with every feature registered. Its `app` is ready for Socket Mode or HTTP."""
    secret = workspace.settings.slack_signing_secret
    bolt_log = logging.getLogger("slack_bolt.App")
    bolt_log.setLevel(logging.ERROR)  # below this it prints payloads, and so people's messages
    os.environ.pop("SLACK_CLIENT_SECRET", None)  # if it is set, Bolt ignores the token for OAuth
    app = App(
        name="tagyose",
        client=client,
        logger=bolt_log,
        signing_secret=secret.get_secret_value() if secret else "",
        # Listeners only hand work to the desk's threads, so an acknowledgement waits for no pool.
        process_before_response=True,
    )
    desk = Desk(app, workspace, Directory(client, workspace))
    for feature in FEATURES:
        import_module(f".{feature}", __package__).register(desk)
    return desk
