"""The slides, recordings, notes and other links that an event's posts share."""

import html
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from ..attendance.cues import JOIN, spoken
from ..conversations.grouping import Conversation, text_length
from ..conversations.headlines import MIN_LENGTH, headline
from ..conversations.personal import is_personal
from ..conversations.sentences import CODE_BLOCK
from ..corpus import Post

MAX_CHARACTERS = 3000  # read of a post
MAX_POSTS_TRIED = 3  # of those that share a link, for its title
MIN_TITLE_QUALITY = 0.3  # see `Headline`; the link says the rest
PERSON = 3  # Sharing a link again counts as this many reactions.
CUE_REACH = 120  # characters before an address in which words say what it is


class Material(StrEnum):
    SLIDES = "slides"
    RECORDING = "recording"
    NOTES = "notes"


_ADDRESS = re.compile(r"https?://[!#-'*-;=?-~]*[A-Za-z0-9/=#_-](?![!#-'*-;=?-~]*…)")
_SHORTENERS = frozenset({"t.co", "bit.ly", "goo.gl", "ow.ly", "buff.ly", "tinyurl.com", "htn.to"})
# People's pages, pictures, and what was of use only before the event.
_NOT_LISTED = re.compile(
    r"//(?:[\w-]+\.)*(?:(?:twitter|x|slack|linkedin|facebook|instagram|twitpic|giphy|doodle"
    r"|timeanddate|everytimezone|when2meet)\.com|bsky\.app|zoom\.us|forms\.gle|calendar\.google\.com"
    r"|maps\.app\.goo\.gl)\b|/@[\w.]+(?:/\d+)?/?$|github\.com/[\w-]+/?$|/forms/|/maps\b"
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
        r"|notes (?:from|on|are)|recap|blog ?post)\b|議事録|レポート|まとめ|ブログ",
        re.I,
    ),
}
_OFFERED = re.compile(
    r"\b(?:here|available|online|posted|uploaded|up|at|find|link|for|from|of)\b|[:：]|[ぁ-ん]", re.I
)
_UNFINISHED = re.compile(
    r"\b(?:working on|soon|will be|finishing|making)\b|作成中|後で|あとで", re.I
)
_POINTED_AT = re.compile(r"(?:[:：→>]|\b(?:here|at|see|out))\s*$", re.I)
_QUOTED_TITLE = re.compile(r'[“"]([^“”"\n]+?)[,.]?[”"]|[「『]([^「」『』\n]+)[」』]')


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
    posts: Iterable[Post], accept: Callable[[str], bool], limit: int, materials: bool
) -> list[SharedLink]:
    """The best received of the materials, or of the other links. `accept` limits the titles."""
    by_address: defaultdict[str, list[_Share]] = defaultdict(list)
    for post in posts:
        for share in _shares(post):
            by_address[_canonical(share.url)].append(share)
    wanted = [s for s in by_address.values() if any(each.material for each in s) == materials]
    found: dict[str, SharedLink] = {}
    for shares in sorted(wanted, key=_interest, reverse=True)[: 3 * limit]:
        if len(found) < limit and (link := _link(shares, accept)):
            found.setdefault(link.title or link.url, link)
    return list(found.values())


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


def _link(shares: Sequence[_Share], accept: Callable[[str], bool]) -> SharedLink | None:
    if any(is_personal(share.post.text) for share in shares[:MAX_POSTS_TRIED]):
        return None
    liked = sorted(shares, key=lambda share: (not share.material, -share.post.reactions))
    url, material = liked[0].url, liked[0].material
    titles = (_title(share, accept) for share in liked[:MAX_POSTS_TRIED])
    title = next(filter(None, titles), None)
    if not (title or (material and _site(url))):
        return None
    return SharedLink(url, _site(url), material, title, *_response(shares))


def _title(share: _Share, accept: Callable[[str], bool]) -> str | None:
    """A talk's name in quotation marks, its link card's title, or what the post says of it."""
    post = share.post
    if not share.alone:
        line = next(each for each in html.unescape(post.text).splitlines() if share.url in each)
        if len(_ADDRESS.findall(line)) > 1 and not share.material:
            return None
        post = replace(post, text=line, link_titles=())
    elif post.link_titles:
        card = headline(Conversation((replace(post, text=""),)), accept=accept, min_quality=-1)
        if card:
            return card.text
    quoted = headline(Conversation((post,)), accept=accept, min_quality=MIN_TITLE_QUALITY)
    name = _QUOTED_TITLE.search(quoted.text) if quoted and share.material else None
    if name and text_length(name[1] or name[2]) >= MIN_LENGTH:
        return name[1] or name[2]
    return quoted and quoted.text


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
