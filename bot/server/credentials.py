"""Signing in to Slack, with a sentence for each way in which it can go wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException

from pydantic import SecretStr
from slack_sdk import WebClient
from slack_sdk.errors import SlackClientError

from ...core.errors import UserError
from ...storage.state import StateKey
from ..logs import cause
from ..settings import Settings
from ..slack.client import error_code
from ..slack.directory import Directory
from ..workspace import Workspace

TIMEOUT_SECONDS = 10  # someone is waiting for the answer that needs this call


def sign_in(workspace: Workspace) -> Directory:
    """The directory of the bot token's workspace, which must be the one that the store holds."""
    settings = workspace.settings
    token = _require_secret(settings.slack_bot_token, "admin.no_bot_token", "xoxb-")
    client = WebClient(token, settings.slack_api_url, TIMEOUT_SECONDS)
    directory = Directory(client, workspace)
    with asking_slack("admin.bad_bot_token"):
        team = directory.team
    # Channels of any other workspace count as imported data, which nothing would ever hide.
    if workspace.store.get(StateKey.TEAM, team) != team:
        raise UserError("admin.other_workspace", path=str(settings.db))
    return directory


def app_token(settings: Settings) -> str:
    return _require_secret(settings.slack_app_token, "admin.no_app_token", "xapp-")


def require_signing_secret(settings: Settings) -> None:
    _require_secret(settings.slack_signing_secret, "admin.no_signing_secret", "")


@contextmanager
def asking_slack(if_refused: str = "admin.refused") -> Iterator[None]:
    try:
        yield
    except UserError as problem:
        if not problem.__cause__:
            raise
        raise _to_problem(problem.__cause__, if_refused) from None
    except (SlackClientError, OSError, HTTPException) as error:
        raise _to_problem(error, if_refused) from None


def _to_problem(error: BaseException, if_refused: str) -> UserError:
    if code := error_code(error):
        return UserError(if_refused, code=code)
    return UserError("admin.unreachable", reason=cause(error))


def _require_secret(secret: SecretStr | None, if_missing: str, prefix: str) -> str:
    value = secret.get_secret_value().strip() if secret else ""
    if not (value and value.startswith(prefix) and value.isascii() and value.isprintable()):
        raise UserError(if_missing)
    return value
