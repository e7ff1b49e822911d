"""A person's say over their own posts, and the operator's over all of them."""

import time

from ..core.problems import Problem
from ..storage import cluster_history, people
from ..storage.people import Account
from ..storage.records import SLACK
from . import retraining
from .privacy import Asker, keep_since
from .progress import Progress, unwatched
from .workspace import Workspace

NEAREST = 5


def own_account(workspace: Workspace, asker: Asker) -> Account:
    assert asker.user, "the operator has no account"
    return people.enrol(workspace.store, asker.user, SLACK)


def find_account(
    workspace: Workspace, typed: str, network: str | None = None, by_name: bool = False
) -> Account:
    """The one account that is meant. Erasure is final, so for that a name is not enough."""
    store, handle = workspace.store, typed.strip()
    network = network and network.strip().lower()
    bare = handle.removeprefix("@")
    found = people.accounts(store, handle, network) or people.accounts(store, bare, network)
    if len(found) > 1:
        raise Problem("consent.several", user=handle, networks=[a.network for a in found])
    if found:
        return found[0]
    if nearest := people.handles_like(store, bare, NEAREST):
        if by_name and len(nearest) == 1:
            return find_account(workspace, nearest[0], network)
        raise Problem("consent.misspelt", user=handle, nearest=nearest)
    raise Problem("consent.unknown", user=handle)


def set_opted_out(workspace: Workspace, account: Account, opted_out: bool) -> None:
    """Answers change at once. The model follows at a training, which is asked for."""
    people.finish_erasures(workspace.store)  # opting in must not bring back half-erased posts
    people.set_opted_out(workspace.store, account, opted_out)
    if opted_out != account.opted_out and people.holdings(workspace.store, account)[0]:
        retraining.request(workspace)


def forget(workspace: Workspace, account: Account) -> int:
    """Erase the account's posts from the file and opt it out. Returns how many there were."""
    erased = people.erase(workspace.store, account, time.time())
    _settle(workspace, retrain=bool(erased))
    return erased


def unlearn(workspace: Workspace, progress: Progress = unwatched) -> None:
    """Replace the model now, where there may be no server to do it."""
    from .training import train  # heavy, and not needed to opt out

    if workspace.model:
        train(workspace, progress)
        people.scrub(workspace.store)


def tidy(workspace: Workspace) -> int:
    """Delete posts past the retention period, and finish any erasure that was interrupted."""
    erased = people.finish_erasures(workspace.store)
    expired = people.expire(workspace.store, keep_since(workspace.settings))
    if erased or expired:
        _settle(workspace, retrain=bool(erased))
    return erased + expired


def _settle(workspace: Workspace, retrain: bool) -> None:
    if workspace.reader.newest_time() is None:  # no training will come to replace them
        workspace.store.sql("DELETE FROM models")
        cluster_history.forget_unused_tags(workspace.store)
    elif retrain:  # the model may still hold words and tags that only they used
        retraining.request(workspace)
    people.scrub(workspace.store)
