"""A tag at a glance: what it is about, who uses it, and how much lately."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...core.corpus import WEEK, Post, drop_duplicates, sample_evenly
from ...core.text.name_filter import NameFilter
from ...core.text.phrases import key_phrases
from ...storage.posts import activity
from ...storage.posts.reader import Usage
from ..workspace import Workspace

POSTS_SPANNED = 600  # the newest; tags drift, but fewer are often just one or two threads
POSTS_DESCRIBED = 120  # of those; more would hardly change five phrases
WORDS_COMPARED, SHARED = 20, 3
BACKGROUND_POSTS = 1000
BACKGROUND_SPAN = 10_000  # training has analysed this many of the newest posts


@dataclass(frozen=True)
class TagSummary:
    usage: Usage
    keywords: list[str]
    this_week: Usage | None  # the last seven days
    week_before: Usage | None
    better_spelling: str | None  # a synonym that is offered before it


def tag_summary(workspace: Workspace, tag: str) -> TagSummary:
    """The tag must be in use: see `lookup.find_tag`."""
    reader, week_ago = workspace.reader, workspace.now() - WEEK
    spelt = ((each, reader.spelling(each)) for each in workspace.thesaurus.spellings(tag))
    first, spelling = next((each, spelling) for each, spelling in spelt if spelling)
    return TagSummary(
        usage=reader.usage([tag])[tag],
        keywords=tag_keywords(workspace, [tag]),
        this_week=reader.usage([tag], since=week_ago).get(tag),
        week_before=reader.usage([tag], week_ago - WEEK, week_ago).get(tag),
        better_spelling=spelling if first != tag else None,
    )


def tag_summaries(workspace: Workspace, tags: Sequence[str]) -> list[TagSummary]:
    return [tag_summary(workspace, tag) for tag in tags]


def shared_words(workspace: Workspace, tag: str, other: str) -> list[str]:
    theirs = tag_keywords(workspace, [other], WORDS_COMPARED)
    ours = tag_keywords(workspace, [tag], WORDS_COMPARED)
    return [word for word in ours if word in theirs][:SHARED]


def shared_cooccurring_tags(workspace: Workspace, tag: str, other: str) -> list[str]:
    reader = workspace.reader
    both = (reader.cooccurring(tag) & reader.cooccurring(other)).most_common()
    shown = [each for each, _ in both if each not in workspace.thesaurus.hidden]
    return list(filter(None, map(reader.spelling, shown[:SHARED])))


def tag_keywords(workspace: Workspace, tags: Collection[str], limit: int = 5) -> list[str]:
    """The key phrases of these tags' newest posts. None is a member's name, or one of the tags."""
    reader, each = workspace.reader, max(POSTS_SPANNED // len(tags), 5)
    newest = sorted({post for tag in tags for post in reader.tagged(tag, limit=each)})
    posts = reader.posts(sample_evenly(newest, POSTS_DESCRIBED), analysed=False)
    own, names = set(tags), _member_names(workspace)
    skipped = own | workspace.thesaurus.hidden
    others = [post for post in background(workspace) if own.isdisjoint(post.tags)]

    def allowed(phrase: str) -> bool:
        return phrase not in skipped and not names.appear_in(phrase)

    return key_phrases(drop_duplicates(posts), others, limit, allowed)


def _member_names(workspace: Workspace) -> NameFilter:
    names = tuple(activity.member_names(workspace.reader))
    return workspace.cached("member names", names, lambda: NameFilter(names))


def background(workspace: Workspace) -> Sequence[Post]:
    """A sample of ordinary talk. It only tells which words are common, and is never shown."""
    model = workspace.model

    def sample() -> list[Post]:
        newest = workspace.reader.between(limit=BACKGROUND_SPAN)
        return workspace.reader.posts(sample_evenly(newest, BACKGROUND_POSTS))

    return workspace.cached("background", model.id, sample) if model else sample()
