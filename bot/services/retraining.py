"""When the server trains: each week, when the store outgrows its model, and on request."""

from ...storage.model import snapshots
from ...storage.posts import channels, writer
from ..workspace import Workspace
from . import schedule

REST_SECONDS = 600  # between the trainings of a store that is growing fast


def request(workspace: Workspace) -> None:
    """Have the running server, or the next one, train as soon as it can."""
    snapshots.request_training(workspace.store)


def is_requested(workspace: Workspace) -> bool:
    return snapshots.training_request(workspace.store) is not None


def stale_tags(workspace: Workspace) -> set[str]:
    """The keys of the tags that the model knows partly from a channel which is now hidden.

    Until the next model is ready, only the visible posts may speak for them.
    """
    store = workspace.store
    hidden = channels.newly_hidden(store)
    return workspace.cached("stale tags", (*hidden,), lambda: channels.tags_used_in(store, hidden))


def is_due(workspace: Workspace, now: float) -> bool:
    """Whether the model is missing, from before this week's run, outgrown, or asked for anew."""
    if workspace.reader.newest_time() is None:
        return False
    model = workspace.model
    if model is None or is_requested(workspace):
        return True
    outgrown = writer.last_id(workspace.store) >= 2 * model.last_post
    return model.trained_at < schedule.last_due(workspace.settings, now) or (
        outgrown and now - model.trained_at >= REST_SECONDS
    )
