"""The server's log holds no token and no message text."""

import logging

from tagyose.bot.logs import RedactingFormatter


def formatted(message, error=None):
    failure = error and (type(error), error, error.__traceback__)
    return RedactingFormatter().format(
        logging.LogRecord("lib", logging.ERROR, "", 0, message, (), failure)
    )


def test_tokens_are_redacted():
    line = formatted("with xoxb-12-ab and xapp-1-cd to wss://host/link?ticket=ef-34")
    assert line.endswith("lib: with [secret] and [secret] to wss://host/link?[secret]")


def test_an_exception_is_logged_by_its_type_and_place_alone():
    post = "my private words"
    try:
        int(post)
    except ValueError as error:
        line = formatted(f"Failed: {error}", error)
    assert "ValueError" in line
    assert "int(post)" in line
    assert post not in line
