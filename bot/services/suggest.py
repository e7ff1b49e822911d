"""The tags and channels that fit a draft. The draft is never stored or logged."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from math import prod

from ...core.corpus import Post
from ...core.errors import UserError
from ...core.suggest.candidates import candidates
from ...core.suggest.retrieval import Draft, Retrieval
from ...core.text.tags import normalised_text
from ...storage.posts import authors
from ...storage.posts.reader import Usage
from ...storage.posts.tag_uses import Tagger
from ...storage.records import MAX_TEXT_LENGTH
from ..workspace import Workspace
from . import untrained_tags
from .suggest_model import load_current

MAX_RANKED = 10
MAX_SHOWN = 3  # clusters
MAX_VARIANTS = 3
MAX_COMPANIONS = 3
MAX_WORDS = 4
MAX_RESPELT = 10
BELONGS = 0.3  # below it, the draft is more like a stranger's than like this workspace's
WORTH_SHOWING = 0.3  # the chance of the first cluster's tags; below it, nothing fits
SURELY_BELONGS = 0.9
WORTH_ADDING = 0.15  # the same for a further cluster, and for a draft that surely belongs
WORTH_MENTIONING = 0.08  # and for a further tag of a cluster that is shown
WORTH_COPYING = 0.35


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
    words: list[str]  # of the draft, which posts with the tag also have

    @property
    def spellings(self) -> list[str]:
        return [tag.spelling for tag in (self.lead, *self.companions, *self.variants)]


@dataclass(frozen=True)
class Suggestions:
    ranked: list[Ranked]
    shown: list[Suggestion]
    to_copy: list[str]
    respellings: dict[str, str]  # the common spelling, for each rare one in the draft
    has_tags: bool  # the draft does


def suggest(
    workspace: Workspace, text: str, user: str | None = None, at: float | None = None
) -> Suggestions:
    """`user` is the author's handle, and `at` the time of posting, if it is not now."""
    post, live = as_post(workspace, text, user, at), load_current(workspace)
    with live.lock:
        retrieval = Retrieval(live.index, Draft.each(live.index, [post])[0])
        found = candidates(retrieval)
        probabilities = live.ranker.predict_proba(found)
        belongs = live.ranker.in_domain_probability(found, probabilities) if found.tags else 0.0
        scaled = probabilities * min(belongs / BELONGS, 1)
        ranked = offered(
            workspace, post, dict(zip(found.tags, scaled.tolist(), strict=True)), found.new
        )
        least = WORTH_ADDING if belongs >= SURELY_BELONGS else WORTH_SHOWING
        shown = _clusters(workspace, ranked, retrieval, least) if belongs >= BELONGS else []
    return finished(workspace, post, ranked, shown)


def finished(
    workspace: Workspace, post: Post, ranked: list[Ranked], shown: list[Suggestion]
) -> Suggestions:
    to_copy, respellings = _to_copy(workspace, shown), _respellings(workspace, post)
    return Suggestions(ranked, shown, to_copy, respellings, has_tags=bool(post.tags))


def as_post(workspace: Workspace, text: str, user: str | None, at: float | None) -> Post:
    if len(text) > MAX_TEXT_LENGTH:
        raise UserError("suggest.too_long", limit=MAX_TEXT_LENGTH)
    store, said = workspace.store, normalised_text(text)
    accounts = [a.id for a in authors.accounts(store, user) if not a.opted_out] if user else []
    typed = tuple(Tagger(store).in_draft(text))
    when = workspace.now() if at is None else at
    return Post(0, next(iter(accounts), 0), when, text, said, workspace.analyser.words(said), typed)


def offered(
    workspace: Workspace, post: Post, probabilities: Mapping[str, float], new: Mapping[str, str]
) -> list[Ranked]:
    """The best of the tags that may be offered, and that the draft does not have already."""
    reader, thesaurus = workspace.reader, workspace.thesaurus
    withheld = thesaurus.hidden.union(*map(thesaurus.spellings, post.tags))

    def offer(tag: str) -> Ranked | None:
        if usage := reader.usage([tag]).get(tag):
            return (
                None if usage.archived else Ranked(tag, usage.spelling, probabilities[tag], usage)
            )
        # The draft's own word may be offered whatever became of a tag or channel of that name.
        is_new = tag in new and not reader.is_catch_all(tag)
        return Ranked(tag, new[tag], probabilities[tag], None) if is_new else None

    best = sorted(probabilities.keys() - withheld, key=lambda tag: (-probabilities[tag], tag))
    return list(islice(filter(None, map(offer, best)), MAX_RANKED))


def _respellings(workspace: Workspace, post: Post) -> dict[str, str]:
    reader, thesaurus, found = workspace.reader, workspace.thesaurus, {}
    for tag in post.tags[:MAX_RESPELT]:
        same = (
            [tag] if thesaurus.knows(tag) else [*untrained_tags.same_name_tags(workspace, tag), tag]
        )
        spellings = [each for name in same for each in thesaurus.spellings(name)]
        usage = reader.usage(each for each in spellings if each not in thesaurus.hidden)
        common = next(iter(usage.values()), None)
        if common and common.tag not in post.tags and not common.archived:
            found[reader.spelling(tag) or tag] = common.spelling
    return found


def _clusters(
    workspace: Workspace, ranked: list[Ranked], retrieval: Retrieval, least: float
) -> list[Suggestion]:
    thesaurus = workspace.thesaurus
    members: dict[tuple[str, ...], list[Ranked]] = {}
    for tag in ranked:
        members.setdefault(thesaurus.cluster(tag.tag), []).append(tag)
    shown: list[Suggestion] = []
    for best, *others in members.values():
        others = [tag for tag in others if tag.confidence >= WORTH_MENTIONING]
        probability = _any_of(workspace, [best, *others])
        if len(shown) == MAX_SHOWN or probability < (WORTH_ADDING if shown else least):
            break
        words = _matched_words(workspace, best, retrieval)
        # Habit alone shows nothing: the draft must say something that the tag's posts say.
        if words or retrieval.points_to(best.tag):
            shown.append(_suggestion(workspace, best, others, words))
    return shown


def _suggestion(
    workspace: Workspace, best: Ranked, others: list[Ranked], words: list[str]
) -> Suggestion:
    spellings = workspace.thesaurus.spellings(best.tag)
    usable = [use for use in workspace.reader.usage(spellings).values() if not use.archived]
    probability = _any_of(workspace, [tag for tag in (best, *others) if tag.tag in spellings])
    lead = Ranked(usable[0].tag, usable[0].spelling, probability, usable[0]) if usable else best
    companions = {
        workspace.thesaurus.spellings(tag.tag): tag
        for tag in others[::-1]
        if tag.tag not in spellings
    }
    nearest = sorted(companions.values(), key=lambda tag: -tag.confidence)[:MAX_COMPANIONS]
    return Suggestion(lead, usable[1 : 1 + MAX_VARIANTS], nearest, words)


def _matched_words(workspace: Workspace, best: Ranked, retrieval: Retrieval) -> list[str]:
    """Checked against the store, since the model may remember posts that are out of sight now."""
    if not retrieval.in_use(best.tag):
        return []
    supporting_words = dict(islice(retrieval.supporting_words(best.tag).items(), 2 * MAX_WORDS))
    posts = workspace.reader.posts(post for ids in supporting_words.values() for post in ids)
    seen = {word for post in posts if best.tag in post.tags + post.links for word in post.words}
    return [word for word in supporting_words if word in seen][:MAX_WORDS]


def _to_copy(workspace: Workspace, shown: list[Suggestion]) -> list[str]:
    """The likely hashtags, with no rival of an earlier one."""
    chosen: list[Ranked] = []
    for tag in (tag for cluster in shown for tag in (cluster.lead, *cluster.companions)):
        likely = tag is shown[0].lead or tag.confidence >= WORTH_COPYING
        opposed = any(other.tag in workspace.thesaurus.rivals(tag.tag) for other in chosen)
        if likely and not opposed and not tag.is_place:
            chosen.append(tag)
    return [tag.spelling for tag in chosen]


def _any_of(workspace: Workspace, tags: Iterable[Ranked]) -> float:
    """People pick one of a tag's spellings, so those chances add up."""
    probabilities: defaultdict[str, float] = defaultdict(float)
    for tag in tags:
        probabilities[workspace.thesaurus.spellings(tag.tag)[0]] += tag.confidence
    return 1 - prod(1 - min(probability, 1) for probability in probabilities.values())
