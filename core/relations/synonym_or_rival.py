"""Where a synonym or a rival is decided: the classifier's probabilities, corrected by evidence.

Each step may overrule those before it: names that differ, camps and teams, what the posts state,
the lexicon, and last the curators.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from ..ml.sparse import Array
from .camps_and_alternatives import opposed_camps
from .evidence import PairEvidence
from .name_guards import Editions, differ_in_suffix
from .pairs import PairTable
from .profiles import Profiles
from .senses import has_known_rivals
from .types import KNOWN_CONFIDENCE, Pair, Relation

RULED_OUT = 0.05  # the highest probability of a relation that a step speaks against
MAX_GUESS = 0.3  # the classifier learned from many rivals; among all pairs they are rare
CAMPS, TEAMS, TEAMS_THAT_MET = 0.7, 0.7, 0.9  # the probability of a conflict between such tags
MIN_TEAM_AGREEMENT = 0.15  # in words and in hours; less is another sport
MAX_TEAM_OVERLAP = 0.3  # of `together_high`; two tags that are used together more are one side's
MAX_TEAM_NAMING = 0.7  # and of `named_readily_high`

# Each author who states a relation adds to its log-odds, so two make a faint rivalry firm.
LOG_ODDS_PER_CONTRAST, LOG_ODDS_PER_ALIAS = 1.9, 1.2
MAX_AUTHORS_COUNTED = 3
MAX_ON_ONE_CONTRAST = 0.5  # one person's "A vs B" is a play on words as often as not
MIN_PRIOR = 0.04  # of two tags on one subject that a post sets against each other
MIN_CONTRAST_SUBJECT = 0.2  # "the people vs the virus" is no choice between two


@dataclass
class Verdicts:
    """Each array is (pairs,). `conflict` is the probability given that they are no synonyms."""

    synonym: Array
    conflict: Array
    relevant: Array
    distinct: Array  # bool: never to be merged, not even through a third tag
    vouched: Array  # bool: stated by the lexicon or a curator, so the names need not be alike

    @property
    def connected(self) -> Array:
        return np.maximum(self.relevant, self.synonym)

    def keep_apart(self, where: Array) -> None:
        """What looked like one thing is two that are closely connected."""
        self.relevant[where] = self.connected[where]
        self.synonym[where] = self.synonym[where].clip(max=RULED_OUT)
        self.distinct |= where

    def state(self, where: Array, relation: Relation, confidence: float) -> None:
        for each in (Relation.SYNONYM, Relation.CONFLICT, Relation.RELEVANT):
            getattr(self, each)[where] = confidence * (each is relation)
        self.distinct[where] = relation is not Relation.SYNONYM
        self.vouched |= where


def judge(
    profiles: Profiles,
    table: PairTable,
    probabilities: Mapping[str, Array],
    evidence: PairEvidence,
    channels: Collection[str],
    decided: Mapping[Pair, Relation],
) -> Verdicts:
    """`probabilities` are the classifier's, and `decided` are curators' decisions."""
    verdicts = Verdicts(**probabilities, distinct=table.mask([]), vouched=table.mask([]))
    verdicts.conflict = verdicts.conflict.clip(max=MAX_GUESS)
    _guard_names(verdicts, table, profiles, evidence)
    camps = opposed_camps(table.features) & (verdicts.synonym < MAX_GUESS)
    verdicts.conflict[camps & (table.count_among(evidence.fixtures) == 0)] = CAMPS
    _apply_teams(verdicts, table, evidence)
    _apply_statements(verdicts, table, profiles, evidence)
    _apply_lexicon(verdicts, table, evidence)
    # Two channels are two places to post, whatever their names.
    rows = (row for tag, row in profiles.numbers.items() if tag in channels)
    verdicts.keep_apart(table.count_among(rows) == 2)
    for relation in Relation:
        verdicts.state(table.mask(p for p in decided if decided[p] is relation), relation, 1)
    return verdicts


def _guard_names(
    verdicts: Verdicts, table: PairTable, profiles: Profiles, evidence: PairEvidence
) -> None:
    names, editions = profiles.names, Editions(profiles)
    different = (
        (one, two)
        for one, two in table.pairs(verdicts.synonym > RULED_OUT)
        if differ_in_suffix(names[one], names[two], profiles.splitter, profiles.numbers)
        or editions.differ(one, two, table.features["days_low"][table.index[one, two]])
    )
    verdicts.keep_apart(table.mask(different))
    # A match is neither another match nor a team, and has no rival.
    fixture = table.count_among(evidence.fixtures) > 0
    respelt = table.features["spelling"] == 1
    verdicts.keep_apart(fixture & ~respelt)
    verdicts.conflict[fixture] = 0


def _apply_teams(verdicts: Verdicts, table: PairTable, evidence: PairEvidence) -> None:
    pair = table.features
    met = table.mask(p for p, fixture in evidence.teams.items() if fixture is not None)
    one_league = np.minimum(pair["words"], pair["hours"]) >= MIN_TEAM_AGREEMENT
    rivals = (
        table.mask(evidence.teams)
        & (met | one_league)
        & (pair["alike"] == 0)
        & (pair["together_high"] < MAX_TEAM_OVERLAP)
        & (pair["named_readily_high"] < MAX_TEAM_NAMING)
    )
    verdicts.keep_apart(rivals)
    verdicts.conflict[rivals] = np.where(met, TEAMS_THAT_MET, TEAMS)[rivals]


def _apply_statements(
    verdicts: Verdicts, table: PairTable, profiles: Profiles, evidence: PairEvidence
) -> None:
    pair = table.features
    aliases = table.column({p: len(s.authors) for p, s in evidence.aliases.items()})
    aliases *= ~verdicts.distinct
    verdicts.synonym = _with_odds_raised(verdicts.synonym, aliases, LOG_ODDS_PER_ALIAS)

    contrasts = table.column({p: len(s.authors) for p, s in evidence.contrasts.items()})
    contrasts *= np.maximum(pair["subject"], pair["words"]) >= MIN_CONTRAST_SUBJECT
    for sides, fixtures in evidence.spelt_fixtures.items():
        contrasts[table.index[sides]] += profiles.people[fixtures].sum() + 1
    contrasts *= pair["alike"] + pair["within"] == 0  # from Vue to Vue 3 is an upgrade
    prior = np.maximum(verdicts.conflict, MIN_PRIOR * (contrasts > 0))
    raised = _with_odds_raised(prior, contrasts, LOG_ODDS_PER_CONTRAST)
    alone = np.maximum(prior, raised.clip(max=MAX_ON_ONE_CONTRAST))
    verdicts.conflict = np.where(contrasts > 1, raised, alone)
    verdicts.keep_apart(contrasts > 1)


def _with_odds_raised(probability: Array, authors: Array, step: float) -> Array:
    return expit(logit(probability) + step * authors.clip(max=MAX_AUTHORS_COUNTED))


def _apply_lexicon(verdicts: Verdicts, table: PairTable, evidence: PairEvidence) -> None:
    def both(rows: list[int]) -> Array:
        return table.count_among(rows) == 2

    def known(relation: Relation) -> Array:
        return table.mask(p for p, pair in evidence.known.items() if pair.relation is relation)

    senses = evidence.senses.items()
    # The lexicon has both, and does not have them as one thing, or in one set.
    named = both([row for row, each in senses if any(sense.is_name for sense in each)])
    verdicts.keep_apart(named & (table.features["same_words"] == 0))
    listed = both([row for row, each in senses if has_known_rivals(each)])
    verdicts.conflict[listed & ~table.mask([*evidence.contrasts, *evidence.spelt_fixtures])] = 0

    allies = known(Relation.RELEVANT)
    verdicts.conflict[allies] = 0
    verdicts.relevant[allies] = verdicts.relevant[allies].clip(KNOWN_CONFIDENCE[Relation.RELEVANT])
    for relation in (Relation.CONFLICT, Relation.SYNONYM):
        verdicts.state(known(relation), relation, KNOWN_CONFIDENCE[relation])
