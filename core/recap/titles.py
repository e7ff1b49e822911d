"""A title for slides, a recording or notes, taken from the post that shares them."""

import re
from collections.abc import Callable, Collection, Iterator

from ..conversations.grouping import text_length
from ..conversations.headlines import MAX_LENGTH, MIN_LENGTH
from ..conversations.sentences import sentences
from ..conversations.terms import terms
from ..text.tags import fold, tag_key

MAX_SENTENCES = 4

_THING = r"(?:slides|slide decks?|materials?|notes|minutes|recordings?|talk|presentation|workshop)"
_NAMES_THING = re.compile(
    rf"\b{_THING}\b|スライド|資料|発表|録画|議事録|レポート|まとめ|感想", re.I
)
_QUOTED = re.compile(r"""[“"]([^“”"]+?)[,.]?[”"]|(?<!\w)['‘](.+?)['’](?!\w)|[「『](.+?)[」』]""")
# The ways in which people give a talk's subject, the surest first.
_SUBJECTS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_THING}\b[^:;]*? (?:on|about|re:) (?!(?:my|our|github|slideshare)\b)(?:the )?(.+)",
        r"^(.+?)(?::| [-–—]) (?:the |my )?slides\b",
        r"\b(?:slides|materials?) (?:for|from|of) (?:my |our |the )?(?!.*\btalk\b)(.+)",
        r"(?:資料|スライド).* [/-] (.+)",
        r"^(.+?) ?の(?:発表)?(?:スライド|資料)",
    )
)
_HASHTAG = re.compile(
    r"(?P<at> (?:at|from) |\( ?)?(?P<my>\b(?:my|our|the) |^)?[#＃](?P<tag>\w+) ?(?(at)\)?)", re.I
)
_SPEAKS_TO_READER = re.compile(r"\b(?:i|me|my|our|you|your|thanks?|that)\b|[私僕]|こちら", re.I)
_FRAGMENT = re.compile(r"(?:^|“)\W*[のでを]|[私僕]$")  # of a sentence that held an address or a tag
_IS_ONLINE = re.compile(
    r"(?: (?:is|are|can be found|now|up|available|online|here|at|posted))+\W*$|[.!:。！]+$", re.I
)
# A page's title ends with its site or its writer's blog.
_SITE_NAME = re.compile(r" (?://|\|) .*| - [^-]*(?:blog|[^\x00-\x7f])[^-]*$")
_SAYS_NOTHING = terms(
    "slides deck material materials notes recording talk presentation poster demo morning"
    " afternoon online posted uploaded link スライド 資料 発表 公開 ブログ 投稿 アップロード アップ"
)


def material_title(
    text: str, own_tags: Collection[str], accept: Callable[[str], bool]
) -> str | None:
    """`Slides for my #devconf talk on caching strategies are up` gives `Caching strategies`.

    `own_tags` are the keys of the event's tags, which say nothing here.
    """
    said = [
        " ".join(_HASHTAG.sub(lambda tag: _as_word(tag, own_tags), each.text).split())
        for each in sentences(text)[:MAX_SENTENCES]
    ]
    for candidate in _candidates(said):
        title = _IS_ONLINE.sub("", _SITE_NAME.sub("", candidate)).strip()
        fits = text_length(title) <= MAX_LENGTH and not _FRAGMENT.search(title)
        if fits and terms(fold(title)) - _SAYS_NOTHING and accept(title):
            # A lone word may be a name that is written in lower case.
            return title[0].upper() + title[1:] if re.match(r"[a-z]+ ", title) else title
    return None


def _candidates(said: list[str]) -> Iterator[str]:
    """A name in quotation marks, then a subject, and at last a whole sentence."""
    quoted = map("".join, _QUOTED.findall(" ".join(said)))
    yield from (each for each in quoted if text_length(each) >= MIN_LENGTH)
    about_it = [each for each in said if _NAMES_THING.search(each)] or said[:1]
    yield from (found[1] for form in _SUBJECTS for each in about_it if (found := form.search(each)))
    yield from (each for each in about_it if not _SPEAKS_TO_READER.search(each))


def _as_word(tag: re.Match[str], own_tags: Collection[str]) -> str:
    """`at #devconf` and `my #devconf talk` lose the tag, and elsewhere it is a word."""
    ends_phrase = tag.string[tag.end() :][:1] in ("", "-", "#", "”")
    if tag_key(tag["tag"]) in own_tags and (tag["at"] or tag["my"] is not None or ends_phrase):
        return f"{tag['at'] or ''}{tag['my']}" if tag["my"] else " "
    return re.sub("[#＃]", "", tag[0])
