"""Clusters as people meet them: named, described, and followed from week to week."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice, pairwise

from ...core.clusters.tracking import match_cluster_ids, word_similarity
from ...core.corpus import Post
from ...core.periods import monday_of, week_of
from ...storage.curation import cluster_history
from ...storage.posts import activity
from ...storage.posts.reader import FOREVER
from ...storage.posts.training_sample import newest_tagged
from ..workspace import Workspace
from .lookup import find_tag
from .tag_summary import background, tag_keywords

WEEKS_COMPARED = 3  # as in the paper's table
NEAREST_TAGS = 10
POSTS_OF_CLUSTER = 300  # in a week; the newest
POSTS_OF_WEEK = 10_000  # from which the other tags' documents are made
TAGS_DESCRIBED = 20


@dataclass(frozen=True)
class ClusterWeek:
    """A week in which a cluster was used."""

    monday: date
    posts: int
    people: int
    similarity: float  # of its words to those of the first week compared


@dataclass(frozen=True)
class Cluster:
    number: int | None  # None for one that a curator made since the last training
    tags: list[str]  # spellings; the first is its name
    keywords: list[str]
    weeks: list[ClusterWeek]  # its drift, oldest first

    @property
    def name(self) -> str:
        return self.tags[0]


@dataclass(frozen=True)
class Change:
    monday: date
    joined: list[str]
    left: list[str]


@dataclass(frozen=True)
class Listing:
    clusters: list[Cluster]
    more: bool


@dataclass(frozen=True)
class ClusterDetail:
    """One cluster in full."""

    cluster: Cluster
    nearest: list[list[tuple[str, float]]]  # for each of its weeks: tags most like the first week
    changes: list[Change]  # oldest first


def list_clusters(workspace: Workspace, limit: int | None, last_day: date | None = None) -> Listing:
    """The clusters of the most used tags, with their drift up to the week of `last_day`."""
    workspace.require_model()
    seen = (
        (number, tags, mondays)
        for tags, number in _numbers(workspace).items()
        if (mondays := _last_weeks(workspace, tags, last_day))
    )
    clusters = [_described(workspace, *each) for each in islice(seen, limit)]
    return Listing(clusters, more=next(seen, None) is not None)


def cluster_detail(workspace: Workspace, typed: str, last_day: date | None = None) -> ClusterDetail:
    """The same for the cluster of one tag, with the paper's table and the cluster's history."""
    workspace.require_model()
    tags = workspace.thesaurus.cluster(find_tag(workspace, typed))
    number, mondays = _numbers(workspace).get(tags), _last_weeks(workspace, tags, last_day)
    first = _posts_of_week(workspace, tags, mondays[0]) if mondays else []
    return ClusterDetail(
        _described(workspace, number, tags, mondays),
        [_nearest(workspace, first, monday) for monday in mondays],
        list(_changes(workspace, number)) if number else [],
    )


def _numbers(workspace: Workspace) -> dict[tuple[str, ...], int | None]:
    clusters = workspace.thesaurus.clusters
    numbers = match_cluster_ids(clusters, cluster_history.latest(workspace.store))
    return dict(zip(clusters, numbers, strict=True))


def _described(
    workspace: Workspace, number: int | None, tags: Sequence[str], mondays: Sequence[date]
) -> Cluster:
    posts = [_posts_of_week(workspace, tags, monday) for monday in mondays]
    alike = word_similarity(posts[0], posts, background(workspace)) if posts else []
    weeks = [
        ClusterWeek(monday, *_head_count(workspace, tags, monday), cosine)
        for monday, cosine in zip(mondays, alike, strict=True)
    ]
    keywords = tag_keywords(workspace, tags[:TAGS_DESCRIBED])
    return Cluster(number, _spellings(workspace, tags), keywords, weeks)


def _nearest(workspace: Workspace, first: Sequence[Post], monday: date) -> list[tuple[str, float]]:
    reader, hidden = workspace.reader, workspace.thesaurus.hidden
    since, until = _bounds(workspace, monday)
    ids = newest_tagged(reader, POSTS_OF_WEEK, until, since)
    posts_of: defaultdict[str, list[Post]] = defaultdict(list)
    for post in reader.posts(ids):
        for tag in set(post.tags + post.links) - hidden:
            posts_of[tag].append(post)
    alike = word_similarity(first, list(posts_of.values()), background(workspace))
    ranked = sorted(zip(posts_of, alike, strict=True), key=lambda pair: (-pair[1], pair[0]))
    nearest = {tag: cosine for tag, cosine in ranked[:NEAREST_TAGS] if cosine > 0}
    return [(usage.spelling, nearest[tag]) for tag, usage in reader.usage(nearest).items()]


def _changes(workspace: Workspace, number: int) -> Iterator[Change]:
    history = [(date.min, []), *cluster_history.changes(workspace.store, number)]
    for (_, before), (monday, after) in pairwise(history):
        joined = _spellings(workspace, [tag for tag in after if tag not in before])
        left = _spellings(workspace, [tag for tag in before if tag not in after])
        if joined or left:
            yield Change(monday, joined, left)


def _spellings(workspace: Workspace, tags: Sequence[str]) -> list[str]:
    shown = [tag for tag in tags if tag not in workspace.thesaurus.hidden]
    return list(filter(None, map(workspace.reader.spelling, shown)))


def _last_weeks(workspace: Workspace, tags: Sequence[str], last_day: date | None) -> list[date]:
    """The last weeks in which the tags were used, oldest first."""
    until = _bounds(workspace, last_day)[1] if last_day else FOREVER
    mondays: list[date] = []
    while len(mondays) < WEEKS_COMPARED:
        last = activity.last_used(workspace.reader, tags, until)
        if last is None:
            break
        mondays.insert(0, _monday(workspace, last))
        until, _ = _bounds(workspace, mondays[0])
    return mondays


def _posts_of_week(workspace: Workspace, tags: Sequence[str], monday: date) -> list[Post]:
    reader, week = workspace.reader, _bounds(workspace, monday)
    return reader.posts(activity.newest_using(reader, tags, *week, limit=POSTS_OF_CLUSTER))


def _head_count(workspace: Workspace, tags: Sequence[str], monday: date) -> tuple[int, int]:
    return activity.count_uses(workspace.reader, tags, *_bounds(workspace, monday))


def _monday(workspace: Workspace, ts: float) -> date:
    return monday_of(datetime.fromtimestamp(ts, workspace.settings.timezone).date())


def _bounds(workspace: Workspace, day: date) -> tuple[float, float]:
    return week_of(day, workspace.settings.timezone)
