"""The status, in words and as JSON."""

from collections.abc import Iterator
from typing import Any

from ..services.status import Status
from . import follow
from .i18n import Language
from .parts import Bullets, Line, Paragraph, Reply


def render(status: Status, language: Language, *, failures: bool = True) -> Reply:
    """`failures` are for those who can act on them: they may name files and settings."""
    warnings = _warnings(status, language) if failures else ()
    facts = Bullets([*_facts(status, language)])
    return Reply([facts, *(Paragraph(["⚠ ", line]) for line in warnings)])


def fields(status: Status, language: Language) -> dict[str, Any]:
    """For JSON, with times in ISO 8601."""

    def iso(ts: float | None) -> str | None:
        return None if ts is None else language.iso(ts)

    model = status.model
    found = vars(status) | {
        "model": model
        and {"trained_at": iso(model.trained_at), "posts": model.posts, "tags": model.tags},
        "troubles": [vars(t) | {"retry_at": iso(t.retry_at)} for t in status.failures],
        "sources": [follow.source_fields(each, language) for each in status.sources],
    }
    return found | {k: iso(found[k]) for k in ("now", "newest_post", "last_event", "next_run")}


def _facts(status: Status, language: Language) -> Iterator[Line]:
    say, model = language.line, status.model
    if status.newest_post is None:
        yield say("status.no_posts", count=status.posts)
    else:
        yield say("status.posts", count=status.posts, newest=status.newest_post)

    if model:
        age = language.ago(status.now - model.trained_at)
        trained = say("status.model", age=age, tags=model.tags, posts=model.posts)
    else:
        trained = say("status.no_model")
    yield [trained, say("status.training_due") if status.serving and status.training_due else ""]
    yield from (language.describe(follow.status_phrase(each)) for each in status.sources)

    yield say("status.serving" if status.serving else "status.not_serving")
    if not status.serving and not status.channels:
        return  # used from the command line alone
    backfill = say("status.backfilling", count=status.backfilling) if status.backfilling else ""
    yield [say("status.channels", count=status.channels), backfill]
    if status.last_event:
        yield say("status.last_event", age=language.ago(status.now - status.last_event))
    else:
        yield say("status.no_event")
    run = "status.next_digest" if status.digest_channel else "status.next_training"
    yield say(run, at=status.next_run)


def _warnings(status: Status, language: Language) -> Iterator[Line]:
    if status.uninstalled:
        yield language.line("admin.uninstalled")
    if status.silent:
        yield language.line("status.silent", at=status.last_event)
    if status.digest_channel and status.digest_narrowed:
        yield language.line("admin.digest_narrowed")
    for source in status.sources:
        yield from map(language.describe, follow.warnings(source))
    for failure in status.failures:
        yield language.line("status.trouble", **vars(failure))
