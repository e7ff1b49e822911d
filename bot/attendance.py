"""Who took part in an event: those who marked a post, and those whom their writing gives away."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ..core.attendance.people import Inferred, infer
from ..core.attendance.scene import Scene
from ..core.network import Network
from ..core.problems import Problem
from ..storage import events, people
from ..storage.people import Account
from ..storage.reading import Reader, Source
from ..storage.records import SLACK
from ..storage.scenes import read_scene
from .events import Event
from .privacy import Asker, names_allowed, require_curator
from .workspace import Workspace

SAID_THE_WORDS = 0.8  # the confidence in someone who wrote an untagged event's name while it was on

Inference = Callable[[Scene], list[Inferred]]


class Basis(StrEnum):
    TAGGED = "tagged"
    INFERRED = "inferred"


@dataclass(frozen=True)
class Attendee:
    account: Account
    basis: Basis
    confidence: float
    post: int | None  # the one behind it; None for someone whom a curator added


@dataclass(frozen=True)
class Attendance:
    event: Event
    named: list[Attendee]  # those that the asker may be told of: tagged first, then by confidence
    tagged: int
    inferred: int
    in_channel: bool  # the tag is a channel
    includes_asker: bool
    partial: bool  # the window was too busy to read whole
    reader: Reader

    def evidence(self, shown: Sequence[Attendee]) -> list[tuple[Attendee, Source | None]]:
        """Some of the people with their posts, which for thousands would take a while."""
        sources = self.reader.sources(each.post for each in shown if each.post)
        return [
            (each, sources.get(each.post or 0))
            for each in shown
            if not each.post or each.post in sources
        ]


def attendance(
    workspace: Workspace, asker: Asker, event: Event, inference: Inference | None = None
) -> Attendance:
    everyone, partial = attendees(workspace, workspace.reader, event, inference)
    allowed = names_allowed(workspace.settings, asker, real_event=event.occasion.is_event)
    shown = {Basis.TAGGED: allowed.stated, Basis.INFERRED: allowed.inferred}
    tagged = sum(each.basis is Basis.TAGGED for each in everyone)
    return Attendance(
        event,
        named=[each for each in everyone if shown[each.basis]],
        tagged=tagged,
        inferred=len(everyone) - tagged,
        in_channel=any(u.channel for u in workspace.reader.usage(event.subject.tags[:1]).values()),
        includes_asker=any(is_asker(each, asker) for each in everyone),
        partial=partial,
        reader=workspace.reader,
    )


def attendees(
    workspace: Workspace, reader: Reader, event: Event, inference: Inference | None = None
) -> tuple[list[Attendee], bool]:
    """Everyone, before the rules on naming, and whether the window was read only in part."""
    subject, window = event.subject, (event.occasion.since, event.occasion.until)
    thesaurus = workspace.thesaurus
    rivals = {
        t for tag in subject.tags for r in thesaurus.rivals(tag) for t in thesaurus.cluster(r)
    }
    scene, partial = read_scene(reader, subject, *window, rivals)
    basis, sure = (Basis.TAGGED, 1.0) if subject.tags else (Basis.INFERRED, SAID_THE_WORDS)
    found: dict[int, tuple[Basis, float, int | None]] = {
        author: (basis, sure, posts[len(posts) // 2].id) for author, posts in scene.present.items()
    }
    for each in inference(scene) if inference else infer(scene, network(workspace)):
        found[each.post.author] = Basis.INFERRED, each.chance, each.post.id
    for author, attended in events.corrections(workspace.store, subject.names, *window).items():
        if attended:
            found.setdefault(author, (Basis.INFERRED, 1.0, None))
        else:
            found.pop(author, None)
    accounts = people.by_id(workspace.store, found)
    everyone = [Attendee(accounts[author], *verdict) for author, verdict in found.items()]
    return sorted(everyone, key=lambda a: (a.basis is Basis.INFERRED, -a.confidence)), partial


def network(workspace: Workspace) -> Network:
    return Network.from_arrays(workspace.weights("attend"), "attendance")


def is_asker(attendee: Attendee, asker: Asker) -> bool:
    return (attendee.account.network, attendee.account.handle) == (SLACK, asker.user)


def correct(
    workspace: Workspace, asker: Asker, event: Event, account: Account, *, attended: bool
) -> None:
    """Anyone may say that they were not there, and take that back. The rest is for curators."""
    own = (account.network, account.handle) == (SLACK, asker.user)
    if not own:
        require_curator(asker)
    if attended and account.opted_out:
        raise Problem("attendance.opted_out")
    tag, window = event.subject.names[0], (event.occasion.since, event.occasion.until)
    events.correct(workspace.store, tag, *window, account.id, attended=attended, own=own)
    if own and attended and asker.curator:
        events.correct(workspace.store, tag, *window, account.id, attended=True, own=False)
