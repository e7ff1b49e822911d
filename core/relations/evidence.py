"""What is known about particular pairs of tags, beside the features that every pair has."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from .lexicon import Lexicon
from .name_similarity import name_similarity
from .profiles import Profiles
from .senses import POSTS_READ, KnownPair, Sense, find_senses, known_pairs, possible_entries
from .statements import Statement, find_statements
from .teams import find_fixtures, team_pairs
from .types import Pair

T = TypeVar("T")


@dataclass(frozen=True)
class PairEvidence:
    """Tags are given as rows of the profiles, and pairs with the lower row first."""

    senses: dict[int, list[Sense]]
    known: dict[Pair, KnownPair]  # to the lexicon
    contrasts: dict[Pair, Statement]
    aliases: dict[Pair, Statement]
    fixtures: frozenset[int]  # tags that name a match
    spelt_fixtures: dict[Pair, list[int]]  # those whose name holds both tags of the pair
    teams: dict[Pair, int | None]  # see `team_pairs`

    @classmethod
    def gather(cls, profiles: Profiles, lexicon: Lexicon) -> "PairEvidence":
        listed = {t: row for t, row in profiles.numbers.items() if possible_entries(lexicon, t)}
        samples = {tag: profiles.sample(row, POSTS_READ) for tag, row in listed.items()}
        senses = find_senses(lexicon, samples)
        statements = find_statements(profiles.corpus.posts, profiles.tags)
        fixtures = find_fixtures(profiles.tags)
        spelt = defaultdict(list)
        for fixture, sides in fixtures.items():
            if sides:
                spelt[sides].append(fixture)
        return cls(
            senses={listed[tag]: each for tag, each in senses.items()},
            known=by_rows(known_pairs(senses), profiles),
            contrasts=statements.contrasts,
            aliases=_plausible_aliases(statements.brackets, profiles) | statements.aliases,
            fixtures=frozenset(fixtures),
            spelt_fixtures=dict(spelt),
            teams=team_pairs(profiles, sorted(fixtures)),
        )

    @property
    def pairs(self) -> set[Pair]:
        return {*self.known, *self.contrasts, *self.aliases, *self.spelt_fixtures, *self.teams}

    def fixture(self, pair: Pair) -> int | None:
        """A tag that names a match between the two."""
        return (
            min(self.spelt_fixtures[pair]) if pair in self.spelt_fixtures else self.teams.get(pair)
        )


def _plausible_aliases(
    brackets: dict[Pair, Statement], profiles: Profiles
) -> dict[Pair, Statement]:
    """Of "A (B)", those where one name may be short for the other, or its translation."""

    def is_plausible(pair: Pair) -> bool:
        names = name_similarity(*(profiles.names[row] for row in pair))
        repeated = len(brackets[pair].authors) > 1
        return bool(names.initials or names.clipped or (names.other_script and repeated))

    return {pair: statement for pair, statement in brackets.items() if is_plausible(pair)}


def by_rows(by_tags: Mapping[tuple[str, str], T], profiles: Profiles) -> dict[Pair, T]:
    """The same by rows, without the pairs that have a tag which is not profiled."""
    rows = profiles.numbers
    return {
        (min(rows[tag], rows[other]), max(rows[tag], rows[other])): value
        for (tag, other), value in by_tags.items()
        if tag in rows and other in rows
    }
