"""The real `tagyose serve`, in its own process, pointed at the stand-in."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

from .waiting import PATIENCE, wait_for

TAGYOSE = (sys.executable, "-m", "tagyose.bot.cli")


class Server:
    """It uses `folder/tagyose.db`. `settings` are `TAGYOSE_*` variables, named in lower case."""

    def __init__(self, slack, folder, *, http=False, **settings):
        self.slack, self.folder, self.http = slack, folder, http
        settings = {"db": folder / "tagyose.db", "calls_per_minute": 1e6} | settings
        own = {f"TAGYOSE_{name.upper()}": str(value) for name, value in settings.items()}
        self.env = os.environ | slack.env | own | {"no_proxy": "127.0.0.1"}
        self._log = folder / "server.log"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *failure):
        self.kill()

    @property
    def log(self):
        """What the latest process has written."""
        return self._log.read_text("utf-8")

    def start(self):
        earlier = set(self.slack.envelopes)
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*TAGYOSE, "serve", *(["--http", "--port", "0"] if self.http else [])],
                env=self.env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            ready = wait_for(self._ready, "the server to start")
        except AssertionError:
            self.kill()
            raise
        if self.http:
            self.port = int(ready[1])
            self.slack.attach(self.port)
        else:
            wait_for(lambda: self.slack.sockets.connections, "a socket")
        # The bot may post before the stand-in can reach it. Slack would retry that event.
        for envelope in set(self.slack.unacknowledged()) - earlier:
            self.slack.send(envelope)

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        """`kill -9` the server and any training that it started."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.slack.sockets.cut()

    def _ready(self):
        assert self.process.poll() is None, self.log
        return re.search(r"Listening on .* port (\d+)|Connected to Slack", self.log)
