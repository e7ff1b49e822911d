"""What an import did, would do, or could not do."""

from collections.abc import Sequence

from ...core.text.tags import typed_tags
from ...storage.imports.import_log import Import
from ...storage.imports.types import RowError
from ...storage.records import Skip
from ..services.imports import Summary
from .i18n import Language
from .parts import Bold, Bullets, Line, Note, Paragraph, Part, Reply, Table, excerpt

_SKIPPED = {
    Skip.REPOST: "imports.skip_repost",
    Skip.BOT: "imports.skip_bot",
    Skip.NOTICE: "imports.skip_notice",
    Skip.EMPTY: "imports.skip_empty",
    Skip.PRIVATE: "imports.skip_private",
    Skip.DELETED: "imports.skip_deleted",
    Skip.OPTED_OUT: "imports.skip_opted_out",
    Skip.ERASED: "imports.skip_erased",
    Skip.EXPIRED: "imports.skip_expired",
}
_FORMATS = {
    "native": "imports.format_native",
    "slack": "imports.format_slack",
    "x": "imports.format_x",
    "mastodon": "imports.format_mastodon",
    "bluesky": "imports.format_bluesky",
    "misskey": "imports.format_misskey",
    "table": "imports.format_table",
}


def summary(result: Summary, language: Language) -> Reply:
    saved = result.saved
    totals = language.line(
        "imports.summary", path=Bold(result.path), stored=saved.stored, known=saved.known
    )
    counts = {"imports.edited": saved.edited, "imports.deleted": result.deleted}
    changes = [language.line(key, count=count) for key, count in counts.items() if count]
    if hidden := [f"#{name}" for name in result.hidden]:
        changes.append(language.line("imports.hidden", channels=hidden))
    if result.unconfirmed:
        changes.append(language.line("imports.unconfirmed", count=result.unconfirmed))
    parts: list[Part] = [Paragraph(totals), Bullets([*changes, *_left_out(result, language)])]
    if result.id:
        parts.append(Note(language.line("imports.undo_hint", id=str(result.id))))
    return Reply(parts)


def preview(result: Summary, language: Language) -> Reply:
    parts: list[Part] = []
    for layout in result.layouts:
        format = language.text(_FORMATS[layout.format])
        parts += [
            Paragraph(language.line("imports.layout", file=Bold(layout.file), format=format)),
            Bullets([f"{field} = {column}" for field, column in layout.columns.items()]),
        ]
    rows = [
        [
            language.moment(post.ts),
            post.user,
            " ".join(
                dict.fromkeys(f"#{t.lstrip('#')}" for t in (*typed_tags(post.text), *post.tags))
            ),
            excerpt(post.text, 60),
        ]
        for post in result.first_posts
    ]
    header = language.text("imports.preview_header", zone=str(language.zone)).split(" | ")
    return Reply(
        [
            *parts,
            Table(header, rows),
            Paragraph(language.line("imports.dry_run", count=result.saved.stored)),
            Bullets(_left_out(result, language)),
        ]
    )


def errors(result: Summary, language: Language) -> Reply:
    parts: list[Part] = [Paragraph(row_error(each, language)) for each in result.errors]
    if more := result.failed - sum(each.rows for each in result.errors):
        parts.append(Paragraph(language.line("imports.more_faults", count=more)))
    return Reply(parts)


def row_error(found: RowError, language: Language) -> Line:
    problem = language.describe(found.problem)
    if found.line is not None:
        line = str(found.line)
        return language.line("imports.at_line", file=found.file, line=line, problem=problem)
    return language.line("files.at_file", file=found.file, problem=problem)


def history(imports: Sequence[Import], language: Language) -> Reply:
    if not imports:
        return Reply.saying(language.line("imports.no_imports"))
    unfinished = language.text("imports.unfinished")
    rows = [
        [
            str(each.id),
            language.moment(each.at),
            f"{each.posts:,}",
            each.path if each.finished else f"{each.path} {unfinished}",
        ]
        for each in imports
    ]
    return Reply([Table(language.text("imports.history_header").split(" | "), rows)])


def undone(removed: int, kept: int, language: Language) -> Reply:
    parts: list[Part] = [Paragraph(language.line("imports.undone", count=removed))]
    if kept:
        parts.append(Note(language.line("imports.kept", count=kept)))
    return Reply(parts)


def _left_out(result: Summary, language: Language) -> list[Line]:
    lines: list[Line] = [
        language.line("imports.skipped", count=count, reason=language.text(_SKIPPED[reason]))
        for reason, count in result.saved.skipped.most_common()
    ]
    if unlisted := result.unlisted:
        folders = sorted(unlisted)
        lines.append(language.line("imports.unlisted", count=unlisted.total(), folders=folders))
    if result.failed:
        lines.append(language.line("imports.failed", count=result.failed))
    return lines
