"""The slides, recordings, notes and other links that an event's posts share."""

import html
import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from ..attendance.cues import JOIN, spoken
from ..conversations.grouping import Conversation
from ..conversations.headlines import headline
from ..conversations.personal import is_personal
from ..conversations.sentences import CODE_BLOCK
from ..corpus import Post
from ..text.tags import fold
from .titles import material_title

MAX_CHARACTERS = 3000  # read of a post
MAX_POSTS_TRIED = 3  # of those that share a link, for its title
TRIES_PER_LINK = 6  # Many have no title fit to quote.
MIN_CARD_QUALITY, MIN_SENTENCE_QUALITY = 0.0, 1.6  # see `Headline`
MIN_REACTIONS = 3  # to a link with no card in a channel, where most are shared in passing
PERSON = 3  # Sharing a link again counts as this many reactions.
CUE_REACH = 120  # characters before an address in which words say what it is


class Material(StrEnum):
    SLIDES = "slides"
    RECORDING = "recording"
    NOTES = "notes"


_ADDRESS = re.compile(r"https?://[!#-'*-;=?-~]*[A-Za-z0-9/=#_-](?![!#-'*-;=?-~]*…)")
_SHORTENERS = frozenset({"t.co", "bit.ly", "goo.gl", "ow.ly", "buff.ly", "tinyurl.com", "htn.to"})
# People's pages, pictures, what was of use only on the day, and what lets its holder in.
_NOT_LISTED = re.compile(
    r"//(?:[\w-]+\.)*(?:(?:twitter|x|slack|linkedin|facebook|instagram|twitpic|giphy|doodle"
    r"|timeanddate|everytimezone|when2meet)\.com|bsky\.app|zoom\.us|forms\.gle|calendar\.google\.com"
    r"|maps\.app\.goo\.gl|openstreetmap\.org)\b|/@[\w.]+(?:/\d+)?/?$|github\.com/[\w-]+/?$"
    r"|/(?:forms|maps|join|invite)\b|google\.com/(?:document|spreadsheets)/.*/edit"
    r"|\.(?:png|jpe?g|gif|ics)$|[?&](?:pwd|token|password|key)=|//[^/]*@"
)
_SITES = {
    Material.SLIDES: re.compile(
        r"speakerdeck\.com/.+/|slideshare\.net/.+/|docswell\.com/s/|google\.com/presentation/"
        r"|slides\.com/|[/_-]slides?\b|\.pptx?$"
    ),
    Material.RECORDING: re.compile(r"youtu\.be/|youtube\.com/(?:watch|playlist)|vimeo\.com/\d"),
    Material.NOTES: re.compile(r"hackmd\.io/|togetter\.com/li/|/minutes/|etherpad"),
}
_CALLED = {
    Material.SLIDES: re.compile(
        r"\b(?:slides|slide ?decks?|materials|material (?:for|from))\b|スライド|資料", re.I
    ),
    Material.RECORDING: re.compile(r"\b(?:recordings?|recorded talks)\b|録画|アーカイブ動画", re.I),
    Material.NOTES: re.compile(
        r"\b(?:minutes (?:from|of|are)|(?:my|our|the|meeting) (?:notes|minutes)|write-?up"
        r"|notes (?:from|on|are)|recap|blog ?post)\b"
        r"|議事録|レポート|まとめ|感想|参加して?き?ました|(?:ブログ|blog)[をに]?(?:書|投稿)",
        re.I,
    ),
}
_OFFERED = re.compile(
    r"\b(?:here|available|online|posted|uploaded|up|at|find|link|for|from|of)\b|[:：]|[ぁ-ん]", re.I
)
_UNFINISHED = re.compile(
    r"\b(?:working on|soon|will be|finishing|making)\b|作成中|後で|あとで", re.I
)
# Without such a word, a sentence says what its writer felt and not what the link is.
_RESOURCE = re.compile(
    r"\b(?:repo\w*|package|library|app|tool\w*|blog|article|paper|preprint|book|guide|tutorial"
    r"|cheat ?sheet|list|data ?set|site|doc\w*|poster|program\w*|release\w*|announc\w+|news)s?\b"
    r"|公開|リリース|記事|ツール|サイト|リポジトリ|サンプル|ドキュメント",
    re.I,
)
_POINTED_AT = re.compile(r"(?:[:：→>]|\b(?:here|at|see|out))\s*$", re.I)


@dataclass(frozen=True)
class SharedLink:
    url: str
    site: str | None  # None for a shortened address, which says nothing
    material: Material | None
    title: str | None  # None only for a material on a known site
    people: int  # who shared it
    reactions: int  # to their posts


@dataclass(frozen=True)
class _Share:
    url: str
    material: Material | None
    post: Post
    alone: bool  # the post shares nothing else, so its words are about this


def shared_links(
    posts: Iterable[Post],
    own_tags: Collection[str],
    accept: Callable[[str], bool],
    limit: int,
    *,
    materials: bool,
) -> list[SharedLink]:
    """The best received of the materials, or of the other links. `accept` limits the titles."""
    by_address: defaultdict[str, list[_Share]] = defaultdict(list)
    for post in posts:
        for share in _shares(post):
            by_address[_canonical(share.url)].append(share)
    wanted = [s for s in by_address.values() if any(each.material for each in s) == materials]
    found: dict[str, SharedLink] = {}
    for shares in sorted(wanted, key=_interest, reverse=True)[: TRIES_PER_LINK * limit]:
        if len(found) < limit and (link := _link(shares, own_tags, accept)):
            found.setdefault(link.title or link.url, link)
    return list(found.values())


def offers_slides(sentence: str) -> bool:
    return _CALLED[Material.SLIDES].search(sentence) is not None


def _shares(post: Post) -> Iterator[_Share]:
    text = html.unescape(CODE_BLOCK.sub(" ", post.text)[:MAX_CHARACTERS])
    found, end = [], 0
    for address in _ADDRESS.finditer(text):
        url, before = address[0], text[max(end, address.start() - CUE_REACH) : address.start()]
        follows_link, end = bool(end) and not before.strip(), address.end()
        if _NOT_LISTED.search(url) or JOIN in spoken(url):
            continue
        material = _material(url, before)
        if _site(url) is None:
            # X appends an address for a picture, a quoted post, or the rest of a text that it cut.
            appended = not text[end:].strip() and not (material or _POINTED_AT.search(before))
            if appended or follows_link or before.rstrip().endswith("…"):
                continue
        found.append((url, material))
    return (_Share(url, material, post, len(found) == 1) for url, material in found)


def _material(url: str, before: str) -> Material | None:
    """By its site, or else by the words that lead up to it."""
    if by_site := next((kind for kind, site in _SITES.items() if site.search(url)), None):
        return by_site
    if not _OFFERED.search(before) or _UNFINISHED.search(before):
        return None
    return next((kind for kind, called in _CALLED.items() if called.search(before)), None)


def _link(
    shares: Sequence[_Share], own_tags: Collection[str], accept: Callable[[str], bool]
) -> SharedLink | None:
    tried = sorted(shares, key=lambda s: (not s.material, -s.post.reactions))[:MAX_POSTS_TRIED]
    if any(is_personal(share.post.text) for share in tried):
        return None
    url, material = tried[0].url, tried[0].material
    title = next(filter(None, (_title(share, own_tags, accept) for share in tried)), None)
    if not (title or (material and _site(url))):
        return None
    return SharedLink(url, _site(url), material, title, *_response(shares))


def _title(share: _Share, own_tags: Collection[str], accept: Callable[[str], bool]) -> str | None:
    """Its link card's title, or what the post says of it."""

    def quoted(post: Post, min_quality: float) -> str | None:
        found = headline(Conversation((post,)), accept=accept, min_quality=min_quality)
        return found and found.text

    post = share.post
    if share.alone and (card := quoted(replace(post, text=""), MIN_CARD_QUALITY)):
        return card
    text = html.unescape(post.text)
    if not share.alone:  # only its own line can be about it
        text = next((line for line in text.splitlines() if share.url in line), "")
    if share.material:
        return material_title(text, own_tags, accept)
    several = len(_ADDRESS.findall(text)) > 1 and not share.alone
    in_passing = post.channel and post.reactions < MIN_REACTIONS
    if several or in_passing or text.lstrip(".<").startswith("@"):  # what someone said or did
        return None
    said = quoted(replace(post, text=text, link_titles=()), MIN_SENTENCE_QUALITY)
    return said if said and _RESOURCE.search(said) and "?" not in fold(said) else None


def _response(shares: Sequence[_Share]) -> tuple[int, int]:
    """The people who shared it, and the reactions to their posts."""
    posts = {share.post.id: share.post for share in shares}.values()
    return len({post.author for post in posts}), sum(post.reactions for post in posts)


def _interest(shares: Sequence[_Share]) -> float:
    people, reactions = _response(shares)
    return math.log(PERSON * people + reactions) + any(share.alone for share in shares) / 2


def _site(url: str) -> str | None:
    host = re.split("[/?#:]", url.partition("//")[2])[0].lower().removeprefix("www.")
    return None if host in _SHORTENERS else host


def _canonical(url: str) -> str:
    """One form for addresses that differ only in their scheme, fragment or tracking."""
    return re.sub(r"^https?://(?:www\.)?|[?&]utm_\w+=[^&#]*|/?#.*|/$", "", url)
