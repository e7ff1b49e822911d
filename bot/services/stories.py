"""The stories and open questions of any conversations, each with its topic and its link."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ...core.conversations.grouping import Conversation
from ...core.conversations.headlines import Headline
from ...core.conversations.questions import MAX_QUESTIONS, open_questions
from ...core.conversations.stories import MAX_STORIES, Story, choose_stories
from ...core.corpus import Post
from ...core.recap.anonymity import NameDetector
from ...core.text.tags import tag_key
from ...storage.curation import dropped_stories
from ...storage.posts import activity
from ...storage.posts.conversations import ConversationReader
from ...storage.posts.reader import FOREVER
from ..workspace import Workspace
from .labels import Label, joined_channel, labels

DOMINANT = 0.6  # A tag on this share of all the posts, as at a conference, tells none apart.
MIN_USES = 10  # A rarer tag heads a story only if the story has no commoner one.


@dataclass(frozen=True)
class Quotation:
    text: str
    link: str | None
    post: int
    checksum: int  # of the post as it read then


@dataclass(frozen=True)
class StoryNews:
    """A conversation as it is told. It holds no person's name or id."""

    headline: Quotation
    people: int
    posts: int
    reactions: int
    tag: Label | None  # its tag, or else its channel
    topic: str  # the same for all stories under one tag cluster
    first_post: int
    follows: Quotation | None = None  # what its thread was about, if it began before the period

    @property
    def quotations(self) -> list[Quotation]:
        return [self.headline, self.follows] if self.follows else [self.headline]

    @property
    def identity(self) -> list[int]:
        """The ids of the posts by which the story is known when a curator drops it."""
        return sorted({self.first_post, *(quotation.post for quotation in self.quotations)})


def tell_stories(
    workspace: Workspace,
    quoting: ConversationReader,
    conversations: Sequence[Conversation],
    since: float = -FOREVER,
    limit: int = MAX_STORIES,
    accept: Callable[[str], bool] = bool,
) -> tuple[StoryNews, ...]:
    """The best stories since a time, in the order shown: topic by topic, the best first.

    `accept` limits the sentences that are quoted.
    """
    teller = _Teller(workspace, quoting, conversations, since)
    names = quoting.names(conversations)
    chosen = choose_stories(
        conversations, since, names=names, topic_of=teller.topic, limit=limit, accept=accept
    )
    told = [teller.tell(story) for story in chosen]
    topics = [story.topic for story in told]
    return tuple(sorted(told, key=lambda story: topics.index(story.topic)))


def waiting_questions(
    workspace: Workspace,
    quoting: ConversationReader,
    conversations: Sequence[Conversation],
    since: float,
    accept: Callable[[str], bool] = bool,
) -> tuple[StoryNews, ...]:
    """Questions asked since a time that have no answer now, even if the period is long past."""
    now, names = workspace.now(), quoting.names(conversations)
    recent = [each for each in conversations if each.opener.ts >= since]
    asked = open_questions(recent, now, names, limit=2 * MAX_QUESTIONS)
    as_of_now = quoting.around([question.post.id for question in asked])
    teller = _Teller(workspace, quoting, recent, since)
    return tuple(
        teller.tell(Story(Conversation((question.post,)), question, score=0.0))
        for question in open_questions(as_of_now, now, names)
        if accept(question.text)
    )


def naming_nobody(
    quoting: ConversationReader, conversations: Sequence[Conversation]
) -> Callable[[str], bool]:
    """Accepts sentences with no member's name. On social networks strangers' names count too."""
    posts = [post for each in conversations for post in each.posts]
    names = NameDetector(
        (post.text for post in posts),
        known=activity.member_names(quoting.reader),
        own={tag for post in posts for tag in post.tags},
    )
    social = 2 * sum(not post.channel for post in posts) > len(posts)
    return names.finds_nobody if social else names.finds_nobody_known


def still_quotable(quoting: ConversationReader, told: Iterable[StoryNews]) -> tuple[StoryNews, ...]:
    """Without the stories that quote a post which has since been edited or hidden."""
    told = list(told)
    posts = quoting.quotable(quotation.post for story in told for quotation in story.quotations)
    checksums = {number: _checksum(post) for number, post in posts.items()}
    return tuple(
        story
        for story in told
        if all(checksums.get(q.post) == q.checksum for q in story.quotations)
    )


def dropped_posts(workspace: Workspace, conversations: Iterable[Conversation]) -> set[int]:
    """The ids of all posts in the conversations that a curator has dropped."""
    marked = dropped_stories.posts(workspace.store)
    ids = ({post.id for post in each.posts} for each in conversations)
    return marked.union(*(each for each in ids if not marked.isdisjoint(each)))


def quote(quoting: ConversationReader, headline: Headline) -> Quotation:
    post = headline.post
    source = quoting.reader.sources([post.id]).get(post.id)
    return Quotation(headline.text, source and source.url, post.id, _checksum(post))


def _checksum(post: Post) -> int:
    return zlib.crc32("\n".join([post.text, *post.link_titles]).encode())


class _Teller:
    """Puts conversations under their tags."""

    def __init__(
        self,
        workspace: Workspace,
        quoting: ConversationReader,
        conversations: Sequence[Conversation],
        since: float,
    ) -> None:
        self.workspace, self.quoting, self.since = workspace, quoting, since
        self.thesaurus, self.channels = workspace.thesaurus, quoting.channel_names()
        posts = [post for each in conversations for post in each.posts if post.ts >= since]
        self.uses = Counter(tag for post in posts for tag in post.tags)
        self.dominant = {tag for tag, n in self.uses.items() if n >= DOMINANT * len(posts)}
        self._clusters: dict[str, str] = {}

    def tell(self, story: Story) -> StoryNews:
        conversation = story.conversation
        return StoryNews(
            headline=quote(self.quoting, story.headline),
            people=len(conversation.authors),
            posts=len(conversation.posts),
            reactions=conversation.reactions,
            tag=self._label(conversation),
            topic=self.topic(conversation),
            first_post=conversation.opener.id,
            follows=story.follows and quote(self.quoting, story.follows),
        )

    def topic(self, conversation: Conversation) -> str:
        """The first tag of its cluster. A catch-all channel is a topic of its own."""
        if not (tag := self._tag(conversation)):
            return tag_key(self.channels.get(conversation.channel or "", ""))
        if tag not in self._clusters:
            self._clusters[tag] = min(self.thesaurus.cluster(tag), default=tag)
        return self._clusters[tag]

    def _tag(self, conversation: Conversation) -> str | None:
        """Its channel, or else the tag that best tells it apart, if others use that too."""
        counts = Counter(tag for post in conversation.posts for tag in post.tags)
        if (own := tag_key(self.channels.get(conversation.channel or "", ""))) in counts:
            return own
        if conversation.channel:  # a catch-all, where a tag is typed once and not in each reply
            shared = [tag for tag in conversation.opener.tags if self.uses[tag] > counts[tag]]
        else:
            shared = [tag for tag in counts if self._is_on_most(tag, conversation.posts)]
        return max(
            shared or (() if conversation.channel else self.dominant & counts.keys()),
            key=lambda tag: (
                self.uses[tag] >= MIN_USES and tag not in self.dominant,
                counts[tag],
                self.uses[tag],
                tag,
            ),
            default=None,
        )

    def _is_on_most(self, tag: str, posts: Sequence[Post]) -> bool:
        """Whether over half of the posts have the tag, in any of its spellings."""
        spellings = {tag, *self.thesaurus.spellings(tag)}
        return 2 * sum(not spellings.isdisjoint(post.tags) for post in posts) > len(posts)

    def _label(self, conversation: Conversation) -> Label | None:
        if tag := self._tag(conversation):
            spellings = self.thesaurus.spellings(tag)
            found = labels(self.workspace, self.quoting.reader, spellings, self.since)
            own = (label for label in found if conversation.channel and label.tag == tag)
            return next(own, found[0] if found else None)
        if name := self.channels.get(conversation.channel or ""):
            return Label(tag_key(name), name, joined_channel(self.workspace, conversation.channel))
        return None
