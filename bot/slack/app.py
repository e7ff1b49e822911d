"""Builds the Bolt app. Nothing is sent to Slack until this is called."""

import logging
import os
import threading

from slack_bolt import App
from slack_sdk import WebClient

from ..workspace import Workspace
from . import (
    attendance,
    collection,
    consent,
    curation,
    digest,
    events,
    help,
    home,
    operation,
    relations,
    suggest,
)
from .desk import Dispatcher
from .directory import Directory


def create_dispatcher(
    workspace: Workspace, client: WebClient, stopping: threading.Event | None = None
) -> Dispatcher:
    """The desk with every listener registered. Its `app` is ready for Socket Mode or HTTP."""
    secret = workspace.settings.slack_signing_secret
    bolt_log = logging.getLogger("slack_bolt.App")
    bolt_log.setLevel(logging.ERROR)  # below this it prints payloads, and so people's messages
    os.environ.pop("SLACK_CLIENT_SECRET", None)  # if it is set, Bolt ignores the token for OAuth
    app = App(
        # Bolt gives its level to the logger that is named as the app, so this must not be ours.
        name=bolt_log.name,
        client=client,
        logger=bolt_log,
        signing_secret=secret.get_secret_value() if secret else "",
        # Listeners only hand work to the desk's threads, so an acknowledgement waits for no pool.
        process_before_response=True,
    )
    desk = Dispatcher(app, workspace, Directory(client, workspace, stopping))
    # Subcommands appear in the help in this order.
    suggest.register(desk)
    attendance.register(desk)
    relations.register(desk)
    help.register(desk)
    digest.register(desk)
    home.register(desk)
    consent.register(desk)
    operation.register(desk)
    curation.register(desk)
    events.register(desk)
    collection.register(desk)
    return desk
