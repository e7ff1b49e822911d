"""The weekly job: read a bounded sample of posts, learn from it, and switch to the new model."""

from ..core.corpus import Corpus, without_floods
from ..storage import models, sampling
from . import dictionary
from .progress import Progress, unwatched
from .workspace import Workspace

# Each step is called with the workspace, the corpus and the new model's id, in this order.
STEPS = {}


def train(workspace: Workspace, progress: Progress = unwatched) -> models.Model:
    workspace.require_posts()
    store = workspace.store
    sampling.mark_monologues(store)
    dictionary.update(workspace)
    last_post = store.value("SELECT max(id) FROM posts")
    ids = [post for post in sampling.training_posts(workspace.reader) if post <= last_post]
    posts = workspace.reader.posts(ids, progress("training.reading", len(ids)))
    corpus = Corpus(without_floods(posts))
    with models.drafting(
        store, until=workspace.now(), last_post=last_post, posts=len(corpus), tags=len(corpus.tags)
    ) as model:
        for step, learn in STEPS.items():
            advance = progress(step, 1)
            learn(workspace, corpus, model)
            advance(1)
    return workspace.require_model()
