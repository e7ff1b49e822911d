"""`tagyose follow`, `unfollow` and `collect`."""

import sys
from typing import Annotated

import typer

from ...storage.records import BLUESKY, MASTODON, MISSKEY
from ...storage.server import lock
from ..replies import follow as replies
from ..replies.i18n import Language
from ..replies.parts import Note, Reply
from ..services import consent, follow
from ..services.follow import Server
from ..services.lookup import split_tags
from ..social.collector import collect_once
from ..workspace import Workspace
from .options import AsJson, open_workspace
from .terminal import print_json, show

commands = typer.Typer()

Tags = Annotated[list[str] | None, typer.Argument(metavar="[TAG]...", show_default=False)]
Mastodon = Annotated[list[str] | None, typer.Option(metavar="URL", help="A Mastodon server.")]
Misskey = Annotated[list[str] | None, typer.Option(metavar="URL", help="A Misskey server.")]
Bluesky = Annotated[bool, typer.Option("--bluesky", help="Bluesky.")]


@commands.command("follow")
def follow_command(
    tags: Tags = None,
    mastodon: Mastodon = None,
    misskey: Misskey = None,
    bluesky: Bluesky = False,
    untagged: Annotated[
        bool | None,
        typer.Option(
            help="Also collect the other posts of people who use the tag and allow it.",
            show_default=False,
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Follow tags on the servers given, or on all named before. With no tag, list them."""
    workspace, language = open_workspace()
    servers = _servers(mastodon, misskey, bluesky)
    if tags or servers or untagged is not None:
        with workspace.store.transaction():  # a bad tag must leave no server named
            choose = follow.name_sources if servers else follow.find_sources
            following = follow.follow(workspace, _split(tags), choose(workspace, servers), untagged)
        if not as_json:
            serving = lock.is_served(workspace.settings.db)
            show(replies.started(following, language, serving=serving, untagged=bool(untagged)))
            return
    _list(workspace, language, as_json)


@commands.command()
def unfollow(
    tags: Tags = None,
    mastodon: Mastodon = None,
    misskey: Misskey = None,
    bluesky: Bluesky = False,
    delete: Annotated[
        bool, typer.Option("--delete", help="Also delete the posts that were collected.")
    ] = False,
) -> None:
    """Stop following tags, on the servers given or on all. With no tag, remove those servers."""
    workspace, language = open_workspace()
    servers = _servers(mastodon, misskey, bluesky)
    chosen = follow.find_sources(workspace, servers)
    if servers and not tags:
        result = follow.remove_sources(workspace, chosen, delete=delete)
    else:
        result = follow.unfollow(workspace, _split(tags), chosen, delete=delete)
    show(replies.stopped(result, language))


@commands.command()
def collect(
    recheck: Annotated[
        bool, typer.Option("--recheck", help="Look for edits and deletions of every post now.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Collect the new posts of followed tags once. The exit status is 1 if a server failed."""
    workspace, language = open_workspace()
    consent.apply_retention(workspace)  # there may be no server to do it
    outcomes = []
    names = [each.source.name for each in follow.source_statuses(workspace) if each.tags]
    if names and sys.stderr.isatty():
        show(Reply([Note(language.line("follow.collecting", servers=names))]), stderr=True)
    with lock.collecting(workspace.settings.db):
        for outcome in collect_once(workspace, recheck=recheck):
            outcomes.append(outcome)
            if not as_json and (not outcome.failure or any(vars(outcome.tally).values())):
                show(Reply.saying(replies.collected(outcome, language)))
            if outcome.failure:
                line = language.describe(replies.failure(outcome.source, outcome.failure))
                show(Reply.saying(line), stderr=True)
    if as_json:
        rows = [
            {"network": each.source.network, "url": each.source.url or None, **vars(each.tally)}
            | {"failure": replies.failure_text(each.source, each.failure, language)}
            for each in sorted(outcomes, key=lambda each: each.source.id)
        ]
        print_json({"sources": rows})
    elif not outcomes:
        show(Reply.saying(language.line("follow.none")))
    elif any(outcome.tally.stored for outcome in outcomes):
        offers = follow.offers(workspace, follow.followed(workspace))
        show(Reply([*replies.offer_parts(offers, language, slack=False)]))
    raise typer.Exit(int(any(outcome.failure for outcome in outcomes)))


def _list(workspace: Workspace, language: Language, as_json: bool) -> None:
    following, statuses = follow.followed(workspace), follow.source_statuses(workspace)
    offers = follow.offers(workspace, following)
    if as_json:
        tags = [replies.tag_fields(each, offers) for each in following]
        sources = [replies.source_fields(each, language) for each in statuses]
        print_json({"tags": tags, "sources": sources})
    else:
        overview = replies.overview(following, offers, language, slack=False)
        show(Reply([*overview, *replies.source_parts(statuses, language)]))


def _servers(mastodon: list[str] | None, misskey: list[str] | None, bluesky: bool) -> list[Server]:
    return [
        *(Server(MASTODON, address) for address in mastodon or ()),
        *(Server(MISSKEY, address) for address in misskey or ()),
        *([Server(BLUESKY)] if bluesky else ()),
    ]


def _split(tags: list[str] | None) -> list[str]:
    return [tag for argument in tags or () for tag in split_tags(argument)]
