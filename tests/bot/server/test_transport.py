"""The Socket Mode connection, in this process."""

import time

from standin import wait_for

from tagyose.bot.server.transport import Socket


def test_a_socket_that_misses_posts_is_replaced(slack, restart, ana, games, caplog):
    restart()
    jobs, opened = restart(), []
    with Socket(slack.dispatcher, slack.app_token, lambda: opened.append(True)) as socket:
        socket.reconnect_if_silent()
        assert "gone silent" not in caplog.text
        with slack.holding():
            slack.post(ana, games, "No event told of this", at=time.time() + 120)
        jobs.history_sync.catch_up()
        before = len(opened)
        socket.reconnect_if_silent()
        assert "gone silent" in caplog.text
        wait_for(lambda: len(opened) > before, "a new connection")
