"""The weekly job: read a bounded sample of posts, learn from it, and switch to the new model."""

from ..core.corpus import Corpus, without_floods
from ..storage import models, sampling
from . import clusters, dictionary, suggest
from .progress import Progress, unwatched
from .workspace import Workspace

# Each step is called with the workspace, the corpus and the new model's id, in this order.
STEPS = {
    "training.relations": clusters.learn,
    "training.suggestions": suggest.learn,
}


def train(workspace: Workspace, progress: Progress = unwatched) -> models.Model:
    workspace.require_posts()
    store = workspace.store
    corpus, last_post = read(workspace, progress)
    with models.drafting(
        store, until=workspace.now(), last_post=last_post, posts=len(corpus), tags=len(corpus.tags)
    ) as model:
        for step, learn in STEPS.items():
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
