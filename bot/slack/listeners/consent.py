"""`/tagyose optout`, `optin` and `forget-me`, and their buttons. Guests may use them too."""

from functools import partial

from ....core.errors import UserError
from ....storage.posts import authors
from ...replies.parts import Button, Controls, Paragraph, Reply
from ...services import consent
from ..dispatcher import Dispatcher
from ..request import Request


def register(dispatcher: Dispatcher) -> None:
    for name, opted_out in (("optout", True), ("optin", False)):
        dispatcher.subcommand(name, partial(_set_opted_out, opted_out), guests=True)
        dispatcher.action(f"consent.{name}", partial(_set_opted_out, opted_out), guests=True)
    dispatcher.subcommand("forget-me", _confirm_erasure, guests=True)
    dispatcher.action("consent.forget", _confirm_erasure, guests=True)
    dispatcher.action("consent.erase", _erase, guests=True)
    dispatcher.action("consent.keep", _cancel_erasure, guests=True)


def _set_opted_out(opted_out: bool, request: Request) -> Reply:
    _refuse_arguments(request)
    account = consent.own_account(request.workspace, request.requester)
    consent.set_opted_out(request.workspace, account, opted_out)
    return Reply.saying(request.language.line("consent.out" if opted_out else "consent.in"))


def _confirm_erasure(request: Request) -> Reply:
    _refuse_arguments(request)
    account = consent.own_account(request.workspace, request.requester)
    posts, _ = authors.post_stats(request.workspace.store, account)
    language = request.language
    erase = Button(language.text("consent.erase"), "consent.erase", style="danger")
    keep = Button(language.text("common.cancel"), "consent.keep")
    return Reply([Paragraph(language.line("consent.sure", count=posts)), Controls([erase, keep])])


def _erase(request: Request) -> Reply:
    account = consent.own_account(request.workspace, request.requester)
    erased = consent.forget(request.workspace, account)
    return Reply.saying(request.language.line("consent.erased", count=erased))


def _cancel_erasure(request: Request) -> Reply:
    return Reply.saying(request.language.line("consent.kept"))


def _refuse_arguments(request: Request) -> None:
    """An admin who types `/tagyose forget-me @ben` must not erase themselves by mistake."""
    if request.text:
        raise UserError("consent.only_yourself")
