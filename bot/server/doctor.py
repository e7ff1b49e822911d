"""Checks an installation, and says how to put right what it finds. It posts nothing."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from ...core.errors import UserError
from ...storage.server import job_state
from ..replies import follow
from ..services.follow import source_statuses
from ..slack.directory import Directory
from ..workspace import Workspace
from . import credentials
from .weekly_digest import digest_channel

# As in manifest.yml, which is not installed with the package.
SCOPES = (
    "channels:history",
    "channels:join",
    "channels:read",
    "chat:write",
    "commands",
    "files:write",
    "users:read",
)


@dataclass(frozen=True)
class Finding:
    """The result of one check, as a key of the message catalogue with its fields."""

    verdict: Literal["ok", "note", "fault"]
    key: str
    fields: dict[str, object] = field(default_factory=dict)


def examine(workspace: Workspace, *, http: bool) -> Iterator[Finding]:
    """Each check's finding. It stops early if the database or the bot token is unusable."""
    try:
        yield _database(workspace)
        yield from _sources(workspace)
        directory = credentials.sign_in(workspace)
    except UserError as problem:
        yield Finding("fault", problem.key, problem.fields)
        return
    yield Finding("ok", "doctor.signed_in", {"url": directory.identity["url"]})
    for check in (_scopes, _signing_secret if http else _app_token, _channels, _digest):
        yield _checked(lambda check=check: check(directory))
    for failure in job_state.failures(workspace.store).values():
        yield Finding("note", "status.trouble", vars(failure))


def _checked(check: Callable[[], Finding]) -> Finding:
    try:
        with credentials.asking_slack():
            return check()
    except UserError as problem:
        return Finding("fault", problem.key, problem.fields)


def _database(workspace: Workspace) -> Finding:
    """Raises if the database is unusable, since every later check needs it."""
    path: dict[str, object] = {"path": str(workspace.settings.db)}
    if not workspace.store.is_sound():
        raise UserError("errors.damaged", **path)
    if os.name == "posix" and workspace.settings.db.stat().st_mode & 0o077:
        return Finding("fault", "doctor.readable", path)
    return Finding("ok", "doctor.database", path)


def _sources(workspace: Workspace) -> Iterator[Finding]:
    """How the last pass over each source of followed tags went. None is contacted."""
    for status in source_statuses(workspace):
        phrase, warnings = follow.status_phrase(status), [*follow.warnings(status)]
        yield Finding("note" if warnings else "ok", phrase.key, phrase.fields)
        for warning in warnings:
            yield Finding("fault" if status.source.failure else "note", warning.key, warning.fields)


def _scopes(directory: Directory) -> Finding:
    headers = {name.lower(): value for name, value in directory.client.auth_test().headers.items()}
    granted = {scope.strip() for scope in headers.get("x-oauth-scopes", "").split(",")}
    if missing := [scope for scope in SCOPES if scope not in granted]:
        return Finding("fault", "doctor.missing_scopes", {"scopes": missing})
    return Finding("ok", "doctor.scopes")


def _app_token(directory: Directory) -> Finding:
    token = credentials.app_token(directory.workspace.settings)
    with credentials.asking_slack("admin.bad_app_token"):
        directory.client.apps_connections_open(app_token=token)  # gives an address, left unused
    return Finding("ok", "doctor.app_token")


def _signing_secret(directory: Directory) -> Finding:
    credentials.require_signing_secret(directory.workspace.settings)
    return Finding("ok", "doctor.signing_secret")


def _channels(directory: Directory) -> Finding:
    active = [channel for channel in directory.channels().values() if not channel.archived]
    if joined := sum(channel.joined for channel in active):
        return Finding("ok", "doctor.channels", {"joined": joined, "public": len(active)})
    return Finding("note", "doctor.no_channels")


def _digest(directory: Directory) -> Finding:
    if not directory.workspace.settings.digest_channel:
        return Finding("note", "doctor.no_digest")
    channel = digest_channel(directory)
    if directory.has_outsiders(channel.id):
        return Finding("note", "admin.digest_narrowed")
    return Finding("ok", "doctor.digest", {"channel": channel.name})
