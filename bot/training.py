"""The weekly job: read a bounded sample of posts, learn from it, and switch to the new model."""

from datetime import datetime

from ..core.corpus import Corpus, drop_duplicates
from ..core.relations import learning
from ..core.relations.judging import RelationClassifier
from ..core.when import monday_of
from ..storage import cluster_history, lock, models, people, posts, relations, sampling
from . import dictionary, remembering
from .progress import Progress, no_progress
from .workspace import Workspace


def train(workspace: Workspace, progress: Progress = no_progress) -> models.Model:
    """Learn a new model and switch to it, after waiting for any training that is under way."""
    store = workspace.store
    with lock.training(store.path):
        workspace.require_posts()
        request = models.training_request(store)
        model = _learn(workspace, progress)
        _publish(workspace, model)
        models.delete(store, before=model)
        if request:
            people.checkpoint_wal(store)  # after an erasure, the old model is still in the log
            models.clear_request(store, request)
        return workspace.require_model()


def read(workspace: Workspace, progress: Progress = no_progress) -> tuple[Corpus, int]:
    """The posts to learn from, and the highest id that a post had when they were chosen."""
    sampling.mark_monologues(workspace.store)
    dictionary.update(workspace)
    last_post = posts.last_id(workspace.store)
    ids = [post for post in sampling.training_posts(workspace.reader) if post <= last_post]
    sample = workspace.reader.posts(ids, progress("training.reading", len(ids)))
    return Corpus(drop_duplicates(sample)), last_post


def _learn(workspace: Workspace, progress: Progress) -> int:
    """The id of a new model, with every part written."""
    corpus, last_post = read(workspace, progress)
    model = models.begin(
        workspace.store,
        until=workspace.now(),
        last_post=last_post,
        posts=len(corpus),
        tags=len(corpus.tags),
    )
    steps = {"training.relations": _relate, "training.suggestions": remembering.learn}
    for step, learn in steps.items():
        advance = progress(step, 1)
        learn(workspace, corpus, model)
        advance(1)
    return model


def _relate(workspace: Workspace, corpus: Corpus, model: int) -> None:
    """Learn relations and clusters."""
    store, classifier = workspace.store, RelationClassifier.from_arrays(workspace.weights("relate"))
    labels = workspace.thesaurus.active.labels
    learned = learning.learn(corpus, workspace.analyser.reading, classifier, labels)
    relations.save(store, model, learned.members, learned.links)


def _publish(workspace: Workspace, model: int) -> None:
    """Switch to a complete model. Cluster history is the user's data, and changes only with it."""
    store = workspace.store
    monday = monday_of(datetime.fromtimestamp(workspace.now(), workspace.settings.timezone).date())
    clusters = relations.thesaurus(store, model).clusters
    with store.transaction():
        cluster_history.forget_unused_tags(store)
        cluster_history.record(store, monday, clusters)
        models.publish(store, model)
