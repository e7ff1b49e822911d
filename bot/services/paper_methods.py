"""The three questions answered by the papers' own methods, for `--method`."""

from dataclasses import replace

from ...core.corpus import WEEK, Corpus, drop_duplicates
from ...core.errors import UserError
from ...core.papers import inoue, kimura
from ...storage.posts.training_sample import MAX_CHARACTERS, newest_tagged
from ..workspace import Workspace
from . import suggest as default
from .attendees import Inference
from .events import Event
from .lookup import find_tag
from .relations import Related, RelatedTag, answer
from .suggest import Suggestions
from .suggest_choice import Suggestion

MIN_POSTS = 5_000  # the papers read one week; a quieter store needs to look further back
MAX_POSTS = 60_000


def week_of_posts(workspace: Workspace, until: float) -> Corpus:
    reader = workspace.reader
    ids = newest_tagged(reader, MAX_POSTS, until, since=until - WEEK)
    if len(ids) < MIN_POSTS:
        ids = newest_tagged(reader, MIN_POSTS, until)
    if not ids:
        raise UserError("errors.no_tags")
    return Corpus(drop_duplicates(reader.posts(ids, characters=MAX_CHARACTERS)))


def tag_clusters(workspace: Workspace, until: float) -> inoue.TagClusters:
    def cluster() -> inoue.TagClusters:
        return inoue.cluster_tags(week_of_posts(workspace, until))

    return workspace.cached("the paper's clusters", until, cluster)


def suggest(
    workspace: Workspace, text: str, assignment: inoue.Assignment, at: float | None
) -> Suggestions:
    post = default.as_post(workspace, text, None, at)
    clusters = tag_clusters(workspace, workspace.require_model().until)
    scores = clusters.scores(post.words, assignment)
    ranked = default.offered(workspace, post, scores, new={}, places={})
    inside = [tag for tag in ranked if tag.confidence >= inoue.IN_CLUSTER]
    shown = [Suggestion(inside[0], [], inside[1:], [])] if inside else []
    return default.finished(workspace, post, ranked, shown)


def inference(workspace: Workspace, event: Event, assignment: inoue.Assignment) -> Inference:
    clusters = tag_clusters(workspace, event.occasion.until)
    return lambda event_posts: inoue.attending(clusters, event_posts, assignment)


def related(workspace: Workspace, typed: str, other: str | None = None) -> Related:
    """The tree judges the tag against every other, and the cluster is the first paper's."""
    tag, until = find_tag(workspace, typed), workspace.require_model().until
    measures = workspace.cached(
        "the paper's measures", until, lambda: kimura.Measures.of(week_of_posts(workspace, until))
    )
    asked = [tag] if other is None else [tag, find_tag(workspace, other)]
    for each in asked:
        if each not in measures.numbers:
            raise UserError("relations.too_rare_for_paper", tag=f"#{each}")
    tree, rows = workspace.weights("relate")["paper"], measures.with_all(tag)
    others = asked[1:] or sorted(measures.numbers.keys() - workspace.thesaurus.hidden - {tag})
    others.sort(key=lambda each: rows[measures.numbers[each], -1])  # among equals, nearest topics
    entries = [
        RelatedTag(each, each, *kimura.decide(tree, rows[measures.numbers[each]]), [])
        for each in others
    ]
    found = answer(workspace, tag, entries, entries[0] if asked[1:] else None)
    cluster = set(tag_clusters(workspace, until).cluster_with(tag)) - workspace.thesaurus.hidden
    return replace(found, cluster=sorted(filter(None, map(workspace.reader.spelling, cluster))))
