"""`tagyose clusters`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from ..replies import clusters as replies
from ..services.clusters import Cluster, ClusterDetail, cluster_detail, list_clusters
from ..services.lookup import typed_day
from .options import AsJson, open_workspace
from .terminal import print_json, show

commands = typer.Typer()


@commands.command()
def clusters(
    tag: Annotated[str | None, typer.Argument(help="Show this tag's cluster in full.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many clusters to list.")] = 30,
    everything: Annotated[bool, typer.Option("--all", help="List every cluster.")] = False,
    week: Annotated[str, typer.Option(metavar="DATE", help="Show drift up to this week.")] = "",
    as_json: AsJson = False,
) -> None:
    """List the clusters with their keywords and drift, most used first."""
    workspace, language = open_workspace()
    last_day = typed_day(workspace, week) if week else None
    if tag is None:
        found = list_clusters(workspace, None if everything else limit, last_day)
        data = {"clusters": [_cluster(cluster) for cluster in found.clusters], "more": found.more}
        reply = replies.listing(found, language)
    else:
        detail = cluster_detail(workspace, tag, last_day)
        data, reply = _detail(detail), replies.detail(detail, language)
    if as_json:
        print_json(data)
    else:
        show(reply)


def _cluster(cluster: Cluster) -> dict[str, Any]:
    weeks = [
        {
            "monday": week.monday.isoformat(),
            "posts": week.posts,
            "people": week.people,
            "likeness": round(week.similarity, 3),
        }
        for week in cluster.weeks
    ]
    return {"name": cluster.name} | asdict(cluster) | {"weeks": weeks}


def _detail(detail: ClusterDetail) -> dict[str, Any]:
    data = _cluster(detail.cluster)
    for week, nearest in zip(data["weeks"], detail.nearest, strict=True):
        week["nearest"] = [{"tag": tag, "likeness": round(cosine, 3)} for tag, cosine in nearest]
    history = [asdict(change) | {"monday": change.monday.isoformat()} for change in detail.changes]
    return data | {"history": history}
