"""`tagyose serve`, from taking the lock to a clean stop."""

import logging
import signal
import threading
import time
from contextlib import ExitStack

from ...core.errors import UserError
from ...storage.server import lock
from ...storage.state import StateKey
from ..services import schedule
from ..slack.app import create_dispatcher
from ..workspace import Workspace
from . import credentials, transport
from .jobs import Jobs
from .scheduler import Job, Scheduler

log = logging.getLogger(__name__)


def serve(workspace: Workspace, address: tuple[str, int] | None = None) -> None:
    """Serve HTTP at `address`, or Socket Mode without one, until a signal or an uninstall."""
    settings, stopping = workspace.settings, threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: threading.Thread(target=stopping.set).start())

    with ExitStack() as stack:
        stack.enter_context(lock.serving(settings.db))
        client = credentials.sign_in(workspace).client
        with credentials.asking_slack():
            dispatcher = create_dispatcher(workspace, client, stopping)
            stack.callback(dispatcher.close)
            jobs = Jobs(dispatcher.directory, stopping)
        workspace.store.put(StateKey.TEAM, dispatcher.directory.team)
        workspace.store.put(StateKey.UNINSTALLED, False)
        schedule.begin(workspace, time.time())

        periodic_jobs = jobs.periodic_jobs()
        if address:
            credentials.require_signing_secret(settings)
            stack.enter_context(transport.listening(dispatcher, *address))
            jobs.history_sync.reconnected()
        else:
            token = credentials.app_token(settings)
            with credentials.asking_slack("admin.bad_app_token"):
                socket = transport.Socket(dispatcher, token, jobs.history_sync.reconnected)
                stack.enter_context(socket)
            periodic_jobs.append(Job("connection", socket.reconnect_if_silent, 15))

        stack.enter_context(Scheduler(workspace, periodic_jobs))
        stack.callback(stopping.set)
        while not stopping.wait(0.5):
            if workspace.store.get(StateKey.UNINSTALLED):
                raise UserError("admin.uninstalled")
    log.info("Stopped.")
