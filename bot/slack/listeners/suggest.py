"""`/suggest-tags`, its form, and the message shortcut, which works in threads too."""

from ...replies import suggest as replies
from ...replies.discussed import with_discussions
from ...replies.parts import Form, Reply
from ...services.discussed import PostedAt, discussed_before
from ...services.suggest import suggest, suggest_for_message
from ..dispatcher import Dispatcher
from ..request import Request


def register(dispatcher: Dispatcher) -> None:
    dispatcher.command("/suggest-tags", _ask)
    dispatcher.shortcut("suggest_tags", _ask)
    dispatcher.form(replies.DRAFT_FORM, lambda request: _answer(request, request.fields["draft"]))


def _ask(request: Request) -> Reply | Form:
    return (
        _answer(request, request.text) if request.text.strip() else replies.form(request.language)
    )


def _answer(request: Request, draft: str) -> Reply:
    workspace, user = request.workspace, request.requester.user
    if request.channel:
        result = suggest_for_message(workspace, draft, user, request.channel, request.message_ts)
    else:
        result = suggest(workspace, draft, user)
    reply = replies.render(result, request.language, request.directory.channels())
    posted = PostedAt(request.channel, request.message_ts) if request.channel else None
    earlier = discussed_before(workspace, draft, posted=posted)
    return with_discussions(reply, earlier, request.language)
