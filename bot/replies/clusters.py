"""The list of clusters, and one cluster's drift and history."""

from collections.abc import Sequence
from itertools import zip_longest

from ..services.clusters import Change, Cluster, ClusterDetail, ClusterWeek, Listing
from .i18n import Language
from .parts import Bold, Bullets, Heading, Line, Note, Paragraph, Part, Reply, Table, joined

TAGS_IN_A_ROW = 6
COLUMNS = ("number", "tags", "keywords", "last_week", "drift")


def listing(result: Listing, language: Language) -> Reply:
    if not result.clusters:
        return Reply.saying(language.line("clusters.none"))
    header = [language.text(f"clusters.{column}") for column in COLUMNS]
    parts: list[Part] = [
        Heading(language.text("clusters.heading")),
        Table(header, [_row(cluster, language) for cluster in result.clusters]),
        Note(language.line("clusters.drift_note")),
    ]
    if result.more:
        parts.append(Note(language.line("clusters.more", count=len(result.clusters))))
    return Reply(parts)


def detail(result: ClusterDetail, language: Language) -> Reply:
    cluster = result.cluster
    title = "clusters.title" if cluster.number else "clusters.title_new"
    parts: list[Part] = [
        Heading(language.text(title, number=str(cluster.number), name=f"#{cluster.name}")),
        Paragraph(language.line("clusters.its_tags", tags=_marked(cluster.tags))),
    ]
    if cluster.keywords:
        parts.append(Paragraph(language.line("clusters.its_keywords", words=cluster.keywords)))
    parts += [Heading(language.text("clusters.drift")), *_drift(result, language)]
    if result.changes:
        changes = [_change(change, language) for change in result.changes]
        parts += [Heading(language.text("clusters.history")), Bullets(changes)]
    return Reply(parts)


def _row(cluster: Cluster, language: Language) -> list[Line]:
    name, *others = _marked(cluster.tags[:TAGS_IN_A_ROW])
    if len(cluster.tags) > TAGS_IN_A_ROW:
        others.append(language.text("clusters.and_more", count=len(cluster.tags) - TAGS_IN_A_ROW))
    last = cluster.weeks[-1]
    return [
        str(cluster.number or language.text("clusters.new")),
        joined([Bold(name), *others], " "),
        joined(cluster.keywords, language.text("common.comma")),
        f"{last.monday}: {_activity(last, language)}",
        " → ".join(f"{week.similarity:.2f}" for week in cluster.weeks) if cluster.weeks[1:] else "",
    ]


def _drift(result: ClusterDetail, language: Language) -> list[Part]:
    weeks, whole = result.cluster.weeks, language.text("clusters.whole")
    if not weeks:
        return [Paragraph(language.line("clusters.not_yet_used"))]
    columns = [[f"{cosine:.2f} #{tag}" for tag, cosine in nearest] for nearest in result.nearest]
    rows = [
        [_activity(week, language) for week in weeks],
        [Bold(f"{week.similarity:.2f} {whole}") for week in weeks],
        *zip_longest(*columns, fillvalue=""),
    ]
    header = [language.text("clusters.week_of", monday=week.monday) for week in weeks]
    return [Table(header, rows), Note(language.line("clusters.table_note"))]


def _change(change: Change, language: Language) -> Line:
    moves = {"clusters.joined": change.joined, "clusters.left": change.left}
    said = [language.line(key, tags=_marked(tags)) for key, tags in moves.items() if tags]
    return [language.line("clusters.week_of", monday=change.monday), ": ", joined(said, " · ")]


def _activity(week: ClusterWeek, language: Language) -> str:
    return language.text("clusters.activity", posts=week.posts, people=week.people)


def _marked(spellings: Sequence[str]) -> list[str]:
    return [f"#{spelling}" for spelling in spellings]
