"""Which of the ranked tags a reply shows, grouped into clusters, and how sure it sounds."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from math import prod

from ...core.suggest.evidence import Evidence
from ...core.suggest.model import Ranking
from ...core.suggest.tag_names import strip_separators
from ...storage.posts.reader import Usage
from ..workspace import Workspace
from . import untrained_tags

MAX_SHOWN = 3  # clusters
MAX_VARIANTS = 3
MAX_COMPANIONS = 3
MAX_WORDS_CHECKED = 8

# The probability that the draft is about something that people here write about, from which:
IN_DOMAIN = 0.4  # a tag is shown that the draft does not plainly call for
SURELY_IN_DOMAIN = 0.7  # a reply may sound sure, or give only a tag that is on nearly everything

SURE = 0.4  # a first cluster that is less probable is offered as a possibility
# The probability that the draft belongs and that what would be shown is right. Below it, nothing
# fits. An author's habits raise it whatever the draft says, so then it takes more.
WORTH_SHOWING, WORTH_SHOWING_WITH_HABITS = 0.1, 0.22
UNEXPLAINED = 0.6  # the weight there of a cluster for which no word can be given as the reason
NAME_BONUS = 0.1  # to the probability of a possibility that the draft names, in ordering them
WORTH_ADDING = 0.08  # of the first cluster's probability, for a further one
WORTH_UNEXPLAINED = 0.1  # the probability of a further one with no reason, beside a sure one
WORTH_MENTIONING = 0.08  # and of a further tag of a cluster that is shown
NEARLY_AS_LIKELY = 0.3  # of the first tag's probability, which is enough too
WORTH_NAMING = 0.03  # the probability of a hashtag that the draft names by a common word
WORTH_COPYING = 0.35  # and of one that is put in the line to copy
WORTH_COINING = 0.25  # and of a tag that nobody has used


@dataclass(frozen=True)
class Ranked:
    tag: str
    spelling: str
    confidence: float
    usage: Usage | None  # None for a tag that nobody has used

    @property
    def is_place(self) -> bool:
        return bool(self.usage and self.usage.channel)


@dataclass(frozen=True)
class Suggestion:
    """One cluster."""

    lead: Ranked  # the spelling to use
    variants: list[Usage]
    companions: list[Ranked]  # other tags of the cluster that fit too
    words: list[str]  # of the draft, which posts with the tag often have
    in_doubt: bool = False  # however probable, since the draft may belong nowhere here

    @property
    def spellings(self) -> list[str]:
        return [tag.spelling for tag in (self.lead, *self.companions, *self.variants)]


def choose(
    workspace: Workspace,
    ranked: list[Ranked],
    named: list[Ranked],
    ranking: Ranking,
    ubiquitous: Collection[str],
) -> list[Suggestion]:
    """Up to `MAX_SHOWN` clusters, best first. A tag that is on everything displaces no other.

    `named` are the tags that the draft calls for, whether or not they are among the `ranked`.
    """
    evidence = ranking.evidence
    named = [tag for tag in named if not _is_coincidence(tag, evidence)]
    usual = [
        tag
        for tag in ranked
        if tag.tag in ubiquitous
        or (evidence.is_broad(tag.tag) and not tag.is_place and tag not in named)
    ]
    specific = [
        tag
        for tag in ranked
        if tag not in usual
        and (tag.usage or _worth_coining(workspace, tag, ranked + named, evidence))
    ]
    shown = []
    if ranking.in_domain >= IN_DOMAIN:
        unranked = [tag for tag in named if tag not in specific]
        shown = _clusters(workspace, specific + unranked, named, evidence)
    if shown and shown[0].lead.confidence < SURE:  # mere possibilities go by their reasons
        shown.sort(key=lambda each: -_support(each, named) - NAME_BONUS * _is_named(each, named))
    support = ranking.in_domain * sum(_support(cluster, named) for cluster in shown)
    needed = WORTH_SHOWING_WITH_HABITS if ranking.has_history else WORTH_SHOWING
    if support < needed or not (evidence.has_subject or any(each.words for each in shown)):
        shown = _clusters(workspace, named, named, evidence)
    usual = [tag for tag in usual if tag.confidence >= WORTH_COPYING]
    if shown:
        first, *others = shown
        is_plain = _is_named(first, named) or not all(map(evidence.is_common, first.words))
        in_doubt = ranking.in_domain < SURELY_IN_DOMAIN and not is_plain
        return [replace(first, companions=[*usual, *first.companions], in_doubt=in_doubt), *others]
    if usual and ranking.in_domain >= SURELY_IN_DOMAIN:
        return [_suggestion(workspace, usual[0], usual[1:], [])]
    return []


def _is_coincidence(tag: Ranked, evidence: Evidence) -> bool:
    """Among thousands of hashtags, most common words are one that somebody used once."""
    is_faint = not tag.is_place and tag.confidence < WORTH_NAMING
    return is_faint and evidence.is_named_by_chance(tag.tag)


def _support(cluster: Suggestion, named: list[Ranked]) -> float:
    """How many of a cluster's tags should be right, discounted if no reason can be given."""
    explained = cluster.words or not cluster.lead.usage or _is_named(cluster, named)
    expected = sum(tag.confidence for tag in (cluster.lead, *cluster.companions))
    return expected * (1 if explained else UNEXPLAINED)


def _is_named(cluster: Suggestion, named: list[Ranked]) -> bool:
    return any(tag.spelling in cluster.spellings for tag in named)


def _worth_coining(
    workspace: Workspace, new: Ranked, ranked: list[Ranked], evidence: Evidence
) -> bool:
    """Not if an existing tag is near: that would create the variants that we are here to remove."""
    if new.confidence < WORTH_COINING:
        return False
    said = (
        name for tag in ranked if tag.usage for name in (tag.tag, *evidence.name_words(tag.tag))
    )
    overlaps = any(
        name == new.tag or (len(name) > 2 and (name in new.tag or new.tag in name))
        for name in map(strip_separators, said)
    )
    return not overlaps and not untrained_tags.same_name_tags(workspace, new.tag)


def _clusters(
    workspace: Workspace, ranked: list[Ranked], named: list[Ranked], evidence: Evidence
) -> list[Suggestion]:
    """The likeliest cluster, then those that the draft calls for, then the next likeliest."""
    thesaurus = workspace.thesaurus
    members: dict[tuple[str, ...], list[Ranked]] = {}
    for tag in ranked:
        # A post goes into one channel, so channels are alternatives, however close their topics.
        cluster = (tag.tag,) if tag.is_place else thesaurus.cluster(tag.tag)
        members.setdefault(cluster, []).append(tag)
    groups = list(members.values())
    groups[1:] = sorted(groups[1:], key=lambda group: not any(tag in named for tag in group))
    shown: list[Suggestion] = []
    for group in groups:
        if group[0].confidence < SURE:
            group.sort(key=lambda tag: -tag.confidence - NAME_BONUS * (tag in named))
        best, *others = group
        floor = min(WORTH_MENTIONING, NEARLY_AS_LIKELY * ranked[0].confidence)
        others = [tag for tag in others if tag.confidence >= floor or tag in named]
        likeliest = max((cluster.lead.confidence for cluster in shown), default=0)
        is_faint = _any_of(workspace, [best, *others]) < WORTH_ADDING * likeliest
        is_named = any(tag in named for tag in group)
        if len(shown) == MAX_SHOWN or (is_faint and not is_named):
            break
        words = matched_words(workspace, best.tag, evidence) if best.usage else []
        # Habit alone shows nothing: the draft must say something that the tag's posts say.
        supported = words is not None or is_named or evidence.points_to(best.tag)
        # Beside a sure answer, a faint one with no reason given is only noise.
        is_noise = likeliest >= SURE and not words and best.confidence < WORTH_UNEXPLAINED
        if supported and (is_named or not is_noise):
            shown.append(_suggestion(workspace, best, others, words or []))
    return sorted(shown, key=lambda cluster: -cluster.lead.confidence)


def matched_words(workspace: Workspace, tag: str, evidence: Evidence) -> list[str] | None:
    """The words worth giving as the reason, or None if draft and tag share no word at all.

    They are checked against the store, since the model may remember posts that are hidden.
    """
    shared = evidence.shared_words(tag)[:MAX_WORDS_CHECKED]
    posts = workspace.reader.posts(post for each in shared for post in each.posts)
    seen = {word for post in posts if tag in post.tags + post.links for word in post.words}
    visible = [each for each in shared if each.word in seen or each.described]
    reasons = evidence.as_written([each.word for each in visible if each.is_reason], tag)
    return reasons if reasons or visible else None


def _suggestion(
    workspace: Workspace, best: Ranked, others: list[Ranked], words: list[str]
) -> Suggestion:
    if best.is_place:
        return Suggestion(best, [], [], words)
    spellings = workspace.thesaurus.spellings(best.tag)
    usage = workspace.reader.usage(tag for tag in spellings if tag != best.tag)
    found = (best.usage if tag == best.tag else usage.get(tag) for tag in spellings)
    usable = [use for use in found if use and not use.archived]
    probability = _any_of(workspace, [tag for tag in (best, *others) if tag.tag in spellings])
    lead = Ranked(usable[0].tag, usable[0].spelling, probability, usable[0]) if usable else best
    companions = {
        workspace.thesaurus.spellings(tag.tag): tag
        for tag in others[::-1]
        if tag.tag not in spellings
    }
    nearest = sorted(companions.values(), key=lambda tag: -tag.confidence)[:MAX_COMPANIONS]
    return Suggestion(lead, usable[1 : 1 + MAX_VARIANTS], nearest, words)


def _any_of(workspace: Workspace, tags: Iterable[Ranked]) -> float:
    """People pick one of a tag's spellings, so those probabilities add up."""
    probabilities: defaultdict[str, float] = defaultdict(float)
    for tag in tags:
        probabilities[workspace.thesaurus.spellings(tag.tag)[0]] += tag.confidence
    return 1 - prod(1 - min(probability, 1) for probability in probabilities.values())
