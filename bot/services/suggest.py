"""The tags and channels that fit a draft. The draft is never stored or logged."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from ...core.corpus import Post
from ...core.errors import UserError
from ...core.suggest.model import Ranking
from ...core.suggest.retrieval import Draft
from ...core.text.tags import normalised_text
from ...storage.posts import authors
from ...storage.posts.channel_descriptions import Place
from ...storage.posts.tag_uses import Tagger
from ...storage.records import MAX_TEXT_LENGTH
from ..workspace import Workspace
from . import untrained_tags
from .retraining import stale_tags
from .suggest_choice import (
    IN_DOMAIN,
    SURE,
    WORTH_COPYING,
    Ranked,
    Suggestion,
    choose,
    matched_words,
)
from .suggest_model import load_current

MAX_RANKED = 10
MAX_RESPELT = 10
STRANGER = 0.2  # the probability that a draft belongs here, below which its confidences shrink
WORTH_COPYING_FIRST = 0.05  # from this, the first tag is ready to copy even with no reason given


@dataclass(frozen=True)
class Suggestions:
    ranked: list[Ranked]
    shown: list[Suggestion]
    to_copy: list[str]
    respellings: dict[str, str]  # the common spelling, for each rare one in the draft
    has_tags: bool  # the draft does
    well_placed: bool = False  # it is a message, and already in the channel that fits it best

    @property
    def is_sure(self) -> bool:
        """Whether the first cluster is a recommendation, and more than a possibility."""
        if not self.shown:
            return False
        return self.shown[0].lead.confidence >= SURE and not self.shown[0].in_doubt


def suggest(
    workspace: Workspace, text: str, user: str | None = None, at: float | None = None
) -> Suggestions:
    """`user` is the author's handle, and `at` the time of posting, if it is not now."""
    post = as_post(workspace, text, user, at)
    return finished(workspace, post, *_ranked_and_shown(workspace, post, is_stored=False))


def suggest_for_message(
    workspace: Workspace, text: str, user: str | None, channel: str, ts: float
) -> Suggestions:
    """As `suggest`, for what was posted in a channel, given by id. That channel is not offered."""
    post = as_post(workspace, text, user, ts)
    ranked, shown = _ranked_and_shown(workspace, post, is_stored=True)

    def is_here(tag: Ranked) -> bool:
        return bool(tag.usage and tag.usage.channel == channel)

    places = [cluster for cluster in shown if cluster.lead.is_place]
    well_placed = bool(places) and is_here(places[0].lead)
    unwanted = [cluster for cluster in places if well_placed or is_here(cluster.lead)]
    shown = [cluster for cluster in shown if cluster not in unwanted]
    result = finished(workspace, post, [tag for tag in ranked if not is_here(tag)], shown)
    return replace(result, well_placed=well_placed)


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
    workspace: Workspace,
    post: Post,
    probabilities: Mapping[str, float],
    new: Mapping[str, str],
    places: Mapping[str, Place],
) -> list[Ranked]:
    """The best of the tags that may be offered, and that the draft does not have already."""
    reader, thesaurus = workspace.reader, workspace.thesaurus
    withheld = thesaurus.hidden.union(*map(thesaurus.spellings, post.tags))

    def offer(tag: str) -> Ranked | None:
        usage = reader.usage([tag]).get(tag) or (places[tag].unused if tag in places else None)
        if usage:
            return (
                None if usage.archived else Ranked(tag, usage.spelling, probabilities[tag], usage)
            )
        # The draft's own word may be offered whatever became of a tag or channel of that name.
        is_new = tag in new and not reader.is_catch_all(tag)
        return Ranked(tag, new[tag], probabilities[tag], None) if is_new else None

    best = sorted(probabilities.keys() - withheld, key=lambda tag: (-probabilities[tag], tag))
    return list(islice(filter(None, map(offer, best)), MAX_RANKED))


def _ranked_and_shown(
    workspace: Workspace, post: Post, *, is_stored: bool
) -> tuple[list[Ranked], list[Suggestion]]:
    live = load_current(workspace)
    with live.lock:
        index = live.model.index
        # A stored message would find itself, so it is judged by what came before it.
        known = max(int(index.timeline.before(post.ts)), 1) if is_stored else None
        (ranking,) = live.model.rank([Draft(post, known)])
        confidences = _confidences(ranking, index.ubiquitous)
        for tag in stale_tags(workspace).intersection(confidences, index.numbers):
            if not (
                ranking.evidence.points_to(tag) or matched_words(workspace, tag, ranking.evidence)
            ):
                del confidences[tag]  # a hidden channel's words may be all that speaks for it
        ranked = offered(workspace, post, confidences, ranking.new, live.places)
        # People leave out tags that fit, so the posts understate one that the draft calls for.
        calls_for = partial(ranking.evidence.calls_for, beyond_doubt=ranking.in_domain < IN_DOMAIN)
        called = {tag: p for tag, p in confidences.items() if calls_for(tag)}
        named = offered(workspace, post, called, {}, live.places)
        return ranked, choose(workspace, ranked, named, ranking, index.ubiquitous)


def _confidences(ranking: Ranking, ubiquitous: Mapping[str, float]) -> dict[str, float]:
    """The ranker takes for granted that the draft belongs here, which a clear stranger does not."""
    belongs = min(ranking.in_domain / STRANGER, 1)
    found = {tag: belongs * probability for tag, probability in ranking.probabilities.items()}
    return found | {tag: share * ranking.in_domain for tag, share in ubiquitous.items()}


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


def _to_copy(workspace: Workspace, shown: list[Suggestion]) -> list[str]:
    """The likely hashtags, with no rival of an earlier one."""
    chosen: list[Ranked] = []
    for tag in (tag for cluster in shown for tag in (cluster.lead, *cluster.companions)):
        if tag is shown[0].lead:
            likely = tag.confidence >= WORTH_COPYING_FIRST or bool(shown[0].words)
        else:
            likely = tag.confidence >= WORTH_COPYING
        opposed = any(other.tag in workspace.thesaurus.rivals(tag.tag) for other in chosen)
        if likely and not opposed and not tag.is_place:
            chosen.append(tag)
    return [tag.spelling for tag in chosen]
