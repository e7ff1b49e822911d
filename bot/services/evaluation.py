"""How well each method does on the workspace's own posts. Nothing is changed or stored."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import get_args

from ...core.attendance.classifier import infer
from ...core.clusters.curation import RELATIONS
from ...core.corpus import Corpus, drop_duplicates
from ...core.errors import UserError
from ...core.evaluation import attendance, relations, suggestions
from ...core.evaluation.suggestions import Scores
from ...core.papers import inoue
from ...core.relations.types import Relation
from ...core.suggest.ranker import Ranker
from ...storage.posts import training_sample
from ...storage.posts.event_posts import EventSubject
from ..workspace import Workspace
from . import paper_methods
from .attendees import classifier
from .curation_csv import read_decisions
from .event_posts import read_event_posts
from .occasions import Occasion, occasions
from .relations import Related, related

MAX_EVENTS = 12  # the largest burst of each of the most used tags
MAX_SEARCHED = 200

Results = dict[str, Scores]


def of_suggestions(workspace: Workspace, ratios: Sequence[float]) -> Results:
    workspace.require_posts()
    ids = training_sample.training_posts(workspace.reader)
    posts = workspace.reader.posts(ids, characters=training_sample.MAX_CHARACTERS)
    ranker = Ranker.from_weights(workspace.weights("suggest"))
    return dict(suggestions.evaluate(Corpus(drop_duplicates(posts)), ranker, ratios))


def of_attendance(workspace: Workspace, ratios: Sequence[float]) -> Results:
    outcomes: defaultdict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for trial, occasion in islice(_trials(workspace), MAX_EVENTS):
        found = {"default": infer(trial.event_posts, classifier(workspace))}
        week = paper_methods.week_of_posts(workspace, occasion.until).posts
        unseen = Corpus(p for p in week if p.author not in trial.hidden or p.ts < occasion.since)
        for ratio in ratios if unseen.tags else ():
            clusters = inoue.cluster_tags(unseen, ratio)
            for assignment in get_args(inoue.Assignment):
                found[f"{assignment}, ratio {ratio:g}"] = inoue.attending(
                    clusters, trial.event_posts, assignment
                )
        for method, inferred in found.items():
            outcomes[method] += trial.outcomes({each.post.author for each in inferred})
    if not outcomes:
        raise UserError("evaluation.no_events", minimum=attendance.MIN_PEOPLE)
    return {method: attendance.scores(pooled) for method, pooled in outcomes.items()}


def of_relations(workspace: Workspace, file: Path) -> Results:
    """Pairs that curators have decided are left out: the answer would only repeat them."""
    workspace.require_model()
    reader, thesaurus = workspace.reader, workspace.thesaurus
    labels = {
        decision.tags: RELATIONS[decision.action]
        for decision in read_decisions(file)
        if decision.other
        and all(reader.spelling(tag) and tag not in thesaurus.hidden for tag in decision.tags)
        and not thesaurus.decided(*decision.tags)
    }
    if not labels:
        raise UserError("evaluation.no_pairs")

    def said(ask: Callable[..., Related], pair: tuple[str, ...]) -> Relation:
        try:
            other = ask(workspace, *pair).other
        except UserError:  # too rare for the paper's method
            other = None
        return other.relation if other else Relation.UNRELATED

    return {
        method: relations.scores([said(ask, pair) for pair in labels], list(labels.values()))
        for method, ask in (("default", related), ("paper", paper_methods.related))
    }


def _trials(workspace: Workspace) -> Iterator[tuple[attendance.Trial, Occasion]]:
    workspace.require_model()
    reader, thesaurus = workspace.reader, workspace.thesaurus
    for cluster in thesaurus.clusters[:MAX_SEARCHED]:
        subject = EventSubject(thesaurus.spellings(cluster[0]))
        if bursts := occasions(workspace, reader, subject):
            largest = max(bursts, key=lambda burst: burst.people)
            event_posts, _ = read_event_posts(reader, subject, largest.since, largest.until)
            if trial := attendance.trial(event_posts):
                yield trial, largest
