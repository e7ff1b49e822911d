"""The periods in which people were opted out. What they wrote or edited then is never stored."""

from dataclasses import dataclass
from math import floor, inf

from ..database import Store

# Slack times an edit to the second. An export gives its start, and history is stored as its end.
_EDGE_OF_SECOND = 1e-5


@dataclass(frozen=True)
class OptOutPeriod:
    since: float  # exclusive
    until: float  # infinite while it lasts

    def covers(self, ts: float) -> bool:
        return self.since < ts <= self.until

    def covers_edit(self, version: float) -> bool:
        """Whether an edit may have been made in it. One known only to the second counts if any
        part of that second does."""
        if abs(version - round(version)) > _EDGE_OF_SECOND:
            return self.covers(version)
        return version > 0 and floor(self.since) <= floor(version) <= self.until


def periods(store: Store) -> dict[int, list[OptOutPeriod]]:
    """Everyone's periods, by author id."""
    found: dict[int, list[OptOutPeriod]] = {}
    for author, since, until in store.execute("SELECT author, since, until FROM opt_out_periods"):
        found.setdefault(author, []).append(OptOutPeriod(since, inf if until is None else until))
    return found


def begin(store: Store, author: int, now: float) -> None:
    """Opt an author out, unless they already are."""
    with store.transaction():
        query = "UPDATE authors SET opted_out = 1 WHERE id = ? AND NOT opted_out"
        if store.execute(query, [author]).rowcount:
            store.execute(
                "INSERT INTO opt_out_periods (author, since) VALUES (?, ?)", [author, now]
            )


def end(store: Store, author: int, now: float) -> None:
    with store.transaction():
        store.execute("UPDATE authors SET opted_out = 0 WHERE id = ?", [author])
        store.execute(
            "UPDATE opt_out_periods SET until = ? WHERE author = ? AND until IS NULL", [now, author]
        )
