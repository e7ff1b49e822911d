"""Judging every candidate pair, then forming groups of synonyms and clusters that agree with it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ..clusters.linkage import agglomerate
from ..corpus import Corpus
from ..ml.sparse import Array, matrix, top_k_per_row
from .classifier import TUNING, RelationClassifier
from .evidence import PairEvidence, by_rows
from .explanations import pair_facts
from .lexicon import Lexicon
from .pairs import PairTable
from .profiles import Profiles
from .synonym_or_rival import Verdicts, judge
from .types import FIRM_RELEVANT, ClusterAssignment, PairFacts, RelatedPair, Relation

# The probability from which each relation is kept as a guess. Few candidate pairs are synonyms
# and fewer are rivals, so among pairs that people ask about these are about even odds.
MIN_SYNONYM, MIN_CONFLICT, MIN_RELEVANT = 0.2, 0.09, 0.45
FIRM_SYNONYM, FIRM_CONFLICT = 0.5, 0.6
UNLIKE_NAMES = 0.7  # tags that always come together look alike in every way but their names
# A sure synonym joins a group however unlike its other names are. Respellings go before a name
# with and without its year, which may be a series and would then keep them apart.
SURE_SYNONYM, RESPELLING_WEIGHT, DATED_WEIGHT = 0.85, 3, 2
NEAREST_GUESSES, MIN_GUESS_SIMILARITY = 3, 0.02
SAME_TOPIC = 0.3  # the mean affinity of two clusters that join


@dataclass(frozen=True)
class LearnedRelations:
    members: list[ClusterAssignment]  # most used first
    links: list[tuple[RelatedPair, PairFacts]]


def learn(
    corpus: Corpus,
    reading: Callable[[str], str],
    classifier: RelationClassifier,
    lexicon: Lexicon,
    labels: Mapping[tuple[str, str], Relation],
    channels: Collection[str] = (),
) -> LearnedRelations:
    """`labels` are curators' decisions. They teach the classifier, and hold for their own pairs.

    `channels` are the tags that are live channels.
    """
    profiles = Profiles(corpus, reading)
    if not profiles.tags:
        return LearnedRelations([], [])
    decided, evidence = by_rows(labels, profiles), PairEvidence.gather(profiles, lexicon)
    table = PairTable.measure(profiles, evidence.pairs.union(decided))
    if decided:
        classifier = classifier.fine_tune(table.select(decided), list(decided.values()), **TUNING)
    probabilities = classifier.probabilities(table.features)
    verdicts = judge(profiles, table, probabilities, evidence, channels, decided)
    split = table.mask(pair for pair in decided if decided[pair] is Relation.UNRELATED)
    group_of, cluster_of = _group(profiles, table, verdicts, split)

    tags, facts_of = profiles.tags, pair_facts(profiles, table, evidence)
    links = [
        (RelatedPair(tags[one], tags[two], relation, *rest), facts_of((one, two)))
        for relation, where, probability, is_firm in _links(table, verdicts, group_of, cluster_of)
        for (one, two), *rest in zip(
            table.pairs(where),
            *(column[where].tolist() for column in (probability, is_firm, verdicts.connected)),
            strict=True,
        )
    ]
    members = [
        ClusterAssignment(tag, int(cluster), int(uses), name.romaji)
        for tag, cluster, uses, name in zip(
            tags, cluster_of, profiles.uses, profiles.names, strict=True
        )
    ]
    return LearnedRelations(members, links)


def _opposed(verdicts: Verdicts) -> Array:
    """(pairs,): whether the two are rivals, if only as a guess."""
    firm = (verdicts.conflict >= FIRM_CONFLICT) & (verdicts.conflict > verdicts.synonym)
    guess = (verdicts.conflict >= MIN_CONFLICT) & (verdicts.synonym < MIN_SYNONYM)
    return firm | guess


def _group(
    profiles: Profiles, table: PairTable, verdicts: Verdicts, split: Array
) -> tuple[Array, Array]:
    """Two (tags,) arrays: each tag's group of synonyms, and its cluster of whole groups."""
    pair, apart = table.features, _opposed(verdicts) | split
    alike = pair["alike"] + pair["short_form"] + verdicts.vouched
    same = verdicts.synonym * np.where(alike, 1, UNLIKE_NAMES)
    dated = table.count_among(row for row, name in enumerate(profiles.names) if name.edition) == 1
    same *= np.where(same < SURE_SYNONYM, 1, np.where(dated, DATED_WEIGHT, RESPELLING_WEIGHT))
    groups = agglomerate(
        [[tag] for tag in range(len(profiles.tags))],
        table.weighted(same, MIN_SYNONYM / 2),
        table.pairs(apart | verdicts.distinct),
        FIRM_SYNONYM,
    )
    # Relevant tags are one topic only as far as each one's posts read like the other's.
    one_topic = verdicts.relevant * np.sqrt(pair["words_low"].clip(0, 1) * pair["subject"])
    affinity = verdicts.synonym + (1 - verdicts.synonym) * one_topic
    links = table.weighted(affinity, SAME_TOPIC / 4)
    clusters = agglomerate(groups, links, table.pairs(apart), SAME_TOPIC)
    return _group_labels(groups), _group_labels(clusters)


def _links(
    table: PairTable, verdicts: Verdicts, group_of: Array, cluster_of: Array
) -> list[tuple[Relation, Array, Array, Array]]:
    """For each relation three (pairs,) arrays: which pairs have it, how probably, which firmly."""
    merged = group_of[table.one] == group_of[table.two]
    one_cluster = cluster_of[table.one] == cluster_of[table.two]
    alike = merged | (one_cluster & (verdicts.synonym >= MIN_SYNONYM))
    opposed = _opposed(verdicts)
    connected = verdicts.connected
    linked = connected >= MIN_RELEVANT
    similarity = table.features["text"] * ~verdicts.vouched
    linked |= _link_isolated_tags(table, (alike | linked) & ~opposed, similarity)
    return [
        (Relation.SYNONYM, alike, verdicts.synonym, merged),
        (Relation.CONFLICT, opposed, verdicts.conflict, verdicts.conflict >= FIRM_CONFLICT),
        (Relation.RELEVANT, linked & ~(alike | opposed), connected, connected >= FIRM_RELEVANT),
    ]


def _link_isolated_tags(table: PairTable, linked: Array, similarity: Array) -> Array:
    """Channels share no posts, so few are linked. Each still gets its nearest, as guesses."""
    one, two = table.one, table.two
    size = two.max(initial=0) + 1
    isolated = np.bincount(np.r_[one[linked], two[linked]], minlength=size) == 0
    near = np.flatnonzero(similarity >= MIN_GUESS_SIMILARITY)
    ends, rows = np.r_[one[near], two[near]], np.r_[near, near]
    by_tag = matrix(ends, rows, (size, len(one)), similarity[rows] * isolated[ends])
    by_tag.eliminate_zeros()
    return np.isin(np.arange(len(one)), top_k_per_row(by_tag, NEAREST_GUESSES).indices)


def _group_labels(groups: list[list[int]]) -> Array:
    """(items,): the number of each item's group."""
    labels = np.zeros(sum(map(len, groups)), np.int64)
    for number, group in enumerate(groups):
        labels[group] = number
    return labels
