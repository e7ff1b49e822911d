"""The weekly job: read a bounded sample of posts, learn from it, and switch to the new model."""

from datetime import datetime

from ..core.corpus import Corpus, without_floods
from ..core.relations import learning
from ..core.relations.judging import Judge
from ..core.when import monday_of
from ..storage import cluster_history, models, relations, sampling
from . import dictionary, remembering
from .progress import Progress, unwatched
from .workspace import Workspace


def train(workspace: Workspace, progress: Progress = unwatched) -> models.Model:
    workspace.require_posts()
    store = workspace.store
    corpus, last_post = read(workspace, progress)
    steps = {"training.relations": _relate, "training.suggestions": remembering.learn}
    with models.drafting(
        store, until=workspace.now(), last_post=last_post, posts=len(corpus), tags=len(corpus.tags)
    ) as model:
        for step, learn in steps.items():
            advance = progress(step, 1)
            learn(workspace, corpus, model)
            advance(1)
    return workspace.require_model()


def read(workspace: Workspace, progress: Progress = unwatched) -> tuple[Corpus, int]:
    """The posts to learn from, and the highest id that a post had when they were chosen."""
    sampling.mark_monologues(workspace.store)
    dictionary.update(workspace)
    last_post = workspace.store.value("SELECT max(id) FROM posts")
    ids = [post for post in sampling.training_posts(workspace.reader) if post <= last_post]
    posts = workspace.reader.posts(ids, progress("training.reading", len(ids)))
    return Corpus(without_floods(posts)), last_post


def _relate(workspace: Workspace, corpus: Corpus, model: int) -> None:
    """Learn relations and clusters, which take the identities of those that they continue."""
    store, judge = workspace.store, Judge.from_arrays(workspace.weights("relate"))
    labels = workspace.thesaurus.rulings.labels
    learned = learning.learn(corpus, workspace.analyser.reading, judge, labels)
    relations.save(store, model, learned.members, learned.links)
    cluster_history.forget_unused_tags(store)
    monday = monday_of(datetime.fromtimestamp(workspace.now(), workspace.settings.timezone).date())
    cluster_history.record(store, monday, relations.thesaurus(store, model).clusters)
