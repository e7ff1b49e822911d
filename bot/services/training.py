"""The weekly job: read a bounded sample of posts, learn from it, and switch to the new model."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from itertools import islice

from ...core.corpus import Corpus, drop_duplicates
from ...core.periods import monday_of
from ...core.relations import training
from ...core.relations.classifier import RelationClassifier
from ...core.relations.lexicon import Lexicon
from ...core.text.tokenizer import Analyser
from ...core.text.user_dictionary import could_be_a_word
from ...storage.curation import cluster_history
from ...storage.files.word_list import read_word_list
from ...storage.model import lexicon_files, relations, snapshots, user_dictionary
from ...storage.posts import authors, places, training_sample, writer
from ...storage.server import lock
from ..progress import Progress, no_progress
from ..workspace import Workspace
from . import discussed, suggest_model

MAX_CHARACTERS_IN_PARALLEL = 8_000_000  # of a corpus; with more, memory matters more than time
MIN_POSTS_OF_WORD = 3  # a tag used once or twice may be a slip or a joke
MAX_LEARNED_WORDS = 5_000  # the most recently used tags; each costs a run of the analyser


def train(workspace: Workspace, progress: Progress = no_progress) -> snapshots.Model:
    """Learn a new model and switch to it, after waiting for any training that is under way."""
    store = workspace.store
    with lock.training(store.path):
        workspace.require_posts()
        request = snapshots.training_request(store)
        model = _learn(workspace, progress)
        _publish(workspace, model)
        snapshots.delete(store, before=model)
        authors.checkpoint_wal(store)  # which still holds the old model, and deleted posts
        if request:
            snapshots.clear_request(store, request)
        return workspace.require_model()


def read(workspace: Workspace, progress: Progress = no_progress) -> tuple[Corpus, int]:
    """The posts to learn from, and the highest id that a post had when they were chosen."""
    training_sample.mark_monologues(workspace.store)
    update_dictionary(workspace)
    last_post = writer.last_id(workspace.store)
    ids = [post for post in training_sample.training_posts(workspace.reader) if post <= last_post]
    advance = progress("training.reading", len(ids))
    sample = workspace.reader.posts(ids, advance, characters=training_sample.MAX_CHARACTERS)
    return Corpus(drop_duplicates(sample)), last_post


def _learn(workspace: Workspace, progress: Progress) -> int:
    """The id of a new model, with every part written."""
    lexicon = lexicon_files.load(workspace.settings.lexicon, workspace.settings.shipped_lexicon)
    corpus, last_post = read(workspace, progress)
    model = snapshots.begin(
        workspace.store,
        until=workspace.now(),
        last_post=last_post,
        posts=len(corpus),
        tags=len(corpus.tags),
    )

    def run(step: str, learn: Callable[[Workspace, Corpus, int], None]) -> None:
        advance = progress(step, 1)
        learn(workspace, corpus, model)
        advance(1)

    # No part reads another, and NumPy releases the GIL, so two are learned at a time.
    with ThreadPoolExecutor(1, "relations") as helper:
        relating = helper.submit(run, "training.relations", partial(_relate, lexicon=lexicon))
        if sum(len(post.body) for post in corpus.posts) > MAX_CHARACTERS_IN_PARALLEL:
            relating.result()
        run("training.suggestions", partial(suggest_model.learn, lexicon=lexicon))
        run("discussed.indexing", discussed.learn)
        relating.result()
    return model


def _relate(workspace: Workspace, corpus: Corpus, model: int, lexicon: Lexicon) -> None:
    """Learn relations and clusters."""
    store, classifier = workspace.store, RelationClassifier.from_arrays(workspace.weights("relate"))
    labels = workspace.thesaurus.active.labels
    reading, channels = workspace.analyser.reading, places.live_channels(store)
    learned = training.learn(corpus, reading, classifier, lexicon, labels, channels)
    relations.save(store, model, learned.members, learned.links)


def _publish(workspace: Workspace, model: int) -> None:
    """Switch to a complete model. Cluster history is the user's data, and changes only with it."""
    store = workspace.store
    monday = monday_of(datetime.fromtimestamp(workspace.now(), workspace.settings.timezone).date())
    clusters = relations.thesaurus(store, model).clusters
    with store.transaction():
        cluster_history.forget_unused_tags(store)
        cluster_history.record(store, monday, clusters)
        snapshots.publish(store, model)


def update_dictionary(workspace: Workspace) -> None:
    """Run before a training reads its posts. Those that hold a new word are analysed again."""
    path = workspace.settings.dictionary
    listed = read_word_list(path) if path else {}
    user_dictionary.replace(workspace.store, dict.fromkeys(_own_words(workspace), "") | listed)


def _own_words(workspace: Workspace) -> list[str]:
    """The tags that the analyser would cut up or drop. People tag what they have a word for."""
    reader, plain = workspace.reader, Analyser(workspace.settings.analyser)
    last_used = reader.tags()
    newest = sorted(filter(could_be_a_word, last_used), key=lambda tag: (-last_used[tag], tag))
    established = (
        tag
        for tag in newest
        if len(reader.tagged(tag, limit=MIN_POSTS_OF_WORD)) == MIN_POSTS_OF_WORD
    )
    return [tag for tag in islice(established, MAX_LEARNED_WORDS) if plain.words(tag) != (tag,)]
