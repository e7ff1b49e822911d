"""Builds the Bolt app. Nothing is sent to Slack until this is called."""

import logging
import os
import threading

from slack_bolt import App
from slack_sdk import WebClient

from ..workspace import Workspace
from .directory import Directory
from .dispatcher import Dispatcher
from .listeners import (
    admin,
    attendance,
    consent,
    curation,
    digest,
    events,
    follow,
    help,
    home,
    messages,
    relations,
    suggest,
)


def create_dispatcher(
    workspace: Workspace, client: WebClient, stopping: threading.Event | None = None
) -> Dispatcher:
    """The dispatcher with every listener registered. Its `app` is ready for Socket Mode or HTTP."""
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
        # Listeners only hand work to the dispatcher's threads, so no acknowledgement waits.
        process_before_response=True,
    )
    dispatcher = Dispatcher(app, workspace, Directory(client, workspace, stopping))
    # Subcommands appear in the help in this order.
    suggest.register(dispatcher)
    attendance.register(dispatcher)
    relations.register(dispatcher)
    help.register(dispatcher)
    digest.register(dispatcher)
    home.register(dispatcher)
    consent.register(dispatcher)
    admin.register(dispatcher)
    curation.register(dispatcher)
    events.register(dispatcher)
    follow.register(dispatcher)
    messages.register(dispatcher)
    return dispatcher
