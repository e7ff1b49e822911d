"""A peer in the place of `tagyose suggest`, learning from the same stored posts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from tagyose.bot.settings import load_settings
from tagyose.bot.workspace import Workspace
from tagyose.storage.posts import training_sample

from ..corpora import Row
from .install import Install, Scores

METHODS = ("napkinxc", "ridge")
TASKS = ("draft", "suggest")
# A peer only ranks. It states no confidence, and does not choose what to show.
COLUMNS = ("first tag right", "true tags in the first five")


def score(measure: Callable[[Install, Any], Scores], install: Install, case: object) -> Scores:
    """The scores of the peer that is the install's method."""
    scores = measure(_PeerInstall(install.folder, install.method), case)
    return {column: scores[column] for column in COLUMNS if column in scores}


@dataclass(frozen=True)
class _PeerInstall(Install):
    """The peer is trained again before each batch of drafts."""

    def run(self, *arguments: object) -> str:
        return "" if arguments == ("train",) else super().run(*arguments)

    def ask(self, command: str, questions: Iterable[Row]) -> list[Row]:
        from ..peers import Example, Napkin, Ridge  # which need the `benchmarks` extra

        reader = Workspace(load_settings()).reader
        posts = reader.posts(training_sample.newest_tagged(reader, -1), analysed=False)
        sources = reader.sources(post.id for post in posts)
        examples = [Example(p.text, sources[p.id].handle, p.tags) for p in posts if p.tags]
        peer = (Napkin if self.method == "napkinxc" else Ridge)(examples)
        rankings = peer.rank([Example(draft["text"], draft.get("user", "")) for draft in questions])
        return [
            {"tags": [{"tag": tag, "confidence": 0.0} for tag in ranking], "clusters": []}
            for ranking in rankings
        ]
