"""A person's say over their own posts, and the operator's over all of them."""

import time

from ...core.errors import UserError
from ...storage.curation import cluster_history
from ...storage.model import snapshots, user_dictionary
from ...storage.posts import authors, channels, lookup, opt_outs, writer
from ...storage.posts.authors import Account
from ...storage.posts.lookup import StoredPost
from ...storage.records import SLACK
from ...storage.server import lock
from ..privacy import Requester, retention_cutoff
from ..progress import Progress, no_progress
from ..workspace import Workspace
from . import retraining

NEAREST = 5


def own_account(workspace: Workspace, requester: Requester) -> Account:
    assert requester.user, "the operator has no account"
    return authors.get_or_create(workspace.store, requester.user, SLACK)


def find_account(
    workspace: Workspace, typed: str, network: str | None = None, by_name: bool = False
) -> Account:
    """The one account that is meant. Erasure is final, so for that a name is not enough."""
    store, handle = workspace.store, typed.strip()
    network = network and network.strip().lower()
    bare = handle.removeprefix("@")
    found = authors.accounts(store, handle, network) or authors.accounts(store, bare, network)
    if len(found) > 1:
        raise UserError("consent.several", user=handle, networks=[a.network for a in found])
    if found:
        return found[0]
    if nearest := authors.handles_like(store, bare, NEAREST):
        if by_name and len(nearest) == 1:
            return find_account(workspace, nearest[0], network)
        raise UserError("consent.misspelt", user=handle, nearest=nearest)
    raise UserError("consent.unknown", user=handle)


def set_opted_out(workspace: Workspace, account: Account, opted_out: bool) -> None:
    """Answers change at once. The model follows at a training, which is asked for."""
    store = workspace.store
    apply_retention(workspace)  # opting in must not bring back half-erased posts
    (opt_outs.begin if opted_out else opt_outs.end)(store, account.id, time.time())
    if opted_out != account.opted_out and authors.post_stats(store, account)[0]:
        retraining.request(workspace)


def forget(workspace: Workspace, account: Account) -> int:
    """Erase the account's posts from the file and opt it out. Returns how many there were."""
    store = workspace.store
    with store.transaction():  # together, so that the model is replaced even if this is interrupted
        authors.begin_erasure(store, account, time.time())
        erased, _ = authors.post_stats(store, account)
        if erased:
            retraining.request(workspace)
    clean_up(workspace, retrain=authors.finish_erasures(store) > 0)
    return erased


def remove_post(workspace: Workspace, link_or_id: str, network: str | None = None) -> StoredPost:
    """Erase the one post that is meant, so that no import brings it back. Returns it."""
    store, typed = workspace.store, link_or_id.strip().strip("<>")
    found = lookup.find(store, typed, network and network.strip().lower())
    if not found:
        raise UserError("consent.no_post", post=typed)
    if len(found) > 1:
        matches = [f"{post.source_id} ({post.network})" for post in found[:NEAREST]]
        raise UserError("consent.several_posts", post=typed, matches=matches)
    with store.transaction():
        writer.remove(store, found[0])
        retraining.request(workspace)
    clean_up(workspace, retrain=False)
    return found[0]


def retrain_now(workspace: Workspace, progress: Progress = no_progress) -> None:
    """Replace all that was learned from erased posts now, as there may be no server to do it."""
    from .training import train  # heavy, and not needed to opt out

    with lock.training(workspace.store.path):  # a first training may be about to finish
        if not workspace.model:
            _delete_learned(workspace)
            return
    retraining.request(workspace)  # for a server to finish, if this is interrupted
    train(workspace, progress)


def apply_retention(workspace: Workspace) -> int:
    """Delete posts past the retention period, and finish any erasure that was interrupted."""
    erased = authors.finish_erasures(workspace.store)
    expired = authors.expire(workspace.store, retention_cutoff(workspace.settings))
    if erased or expired:
        clean_up(workspace, retrain=bool(erased))
    return erased + expired


def clean_up(workspace: Workspace, retrain: bool) -> None:
    """Run after deleting posts: the model may still hold words and tags that only they used."""
    channels.delete_unused(workspace.store)
    if workspace.reader.newest_time() is None:  # no training will come to replace it
        with lock.training(workspace.store.path):
            _delete_learned(workspace)
        return
    if retrain:
        retraining.request(workspace)
    authors.checkpoint_wal(workspace.store)


def _delete_learned(workspace: Workspace) -> None:
    store = workspace.store
    snapshots.delete(store)
    user_dictionary.replace(store, {})
    cluster_history.forget_unused_tags(store)
    authors.checkpoint_wal(store)
