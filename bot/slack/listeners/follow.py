"""`/tagyose follow` and `unfollow`, for curators, on the servers that the operator has named."""

from ....core.errors import UserError
from ....storage.follow.sources import Source
from ....storage.records import BLUESKY
from ...replies import follow as replies
from ...replies.parts import Divider, Part, Reply
from ...services import follow
from ...services.follow import Server
from ...services.lookup import split_tags
from ..dispatcher import Dispatcher
from ..request import Request


def register(dispatcher: Dispatcher) -> None:
    dispatcher.subcommand("follow", _follow, curators=True)
    dispatcher.subcommand("unfollow", _unfollow, curators=True)
    dispatcher.action(replies.ACCEPT, _accept, curators=True)
    dispatcher.action(replies.STOP, _stop, curators=True)


def home_section(request: Request) -> list[Part]:
    """Nothing while no tag is followed: most workspaces never do."""
    following = follow.followed(request.workspace)
    return [Divider(), *_overview(request, following)] if following else []


def _overview(request: Request, following: list[follow.FollowedTag]) -> list[Part]:
    offers = follow.offers(request.workspace, following)
    return replies.overview(following, offers, request.language, slack=True)


def _follow(request: Request) -> Reply:
    tags, chosen = _parse(request)
    if tags:
        return _start(request, tags, chosen)
    statuses = follow.source_statuses(request.workspace)
    overview = _overview(request, follow.followed(request.workspace))
    return Reply([*overview, *replies.source_parts(statuses, request.language)])


def _unfollow(request: Request) -> Reply:
    return replies.stopped(follow.unfollow(request.workspace, *_parse(request)), request.language)


def _accept(request: Request) -> Reply:
    tag, ids = request.value
    chosen = [each for each in follow.find_sources(request.workspace, []) if each.id in ids]
    if not chosen:
        raise UserError("common.stale_button")
    return _start(request, [tag], chosen)


def _stop(request: Request) -> Reply:
    everywhere = follow.find_sources(request.workspace, [])
    result = follow.unfollow(request.workspace, [request.value], everywhere)
    return replies.stopped(result, request.language)


def _start(request: Request, tags: list[str], chosen: list[Source]) -> Reply:
    following = follow.follow(request.workspace, tags, chosen)
    return replies.started(following, request.language, serving=True)


def _parse(request: Request) -> tuple[list[str], list[Source]]:
    """The tags, and the sources named after them, or else all. Options are read as in a shell."""
    tags, servers = [], []
    for word in request.text.split():
        bare = word.lstrip("-—").lower()
        if bare == BLUESKY and (tags or bare != word.lower()):
            servers.append(Server(BLUESKY))
        elif "." in word and not word.startswith(("#", "＃", "<#")):
            servers.append(Server("", word))
        elif bare == "untagged" and bare != word:
            raise UserError("follow.untagged_is_operators")
        elif bare not in ("mastodon", "misskey") or bare == word.lower():
            tags += split_tags(word)
    return tags, follow.find_sources(request.workspace, servers)
