"""A post's sentences as a reader should see them: no greeting, address, markup, emoji or name."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from . import cues

MAX_CHARACTERS = 1500  # read of a post, once its code blocks are gone
SOMEONE = "@…"  # stands for a mention that the sentence cannot do without
_LINK = "\ue000"  # stands for an address until the sentence around it is known

_MASKS = str.maketrans("?!.", "\ue001\ue002\ue003")  # in code, these end no sentence
_UNMASKS = {mask: mark for mark, mask in _MASKS.items()}

CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.S)
_REPOSTED = re.compile(r"\b[RQ]T:? ?@|^>>>", re.A | re.M)
_INLINE_CODE = re.compile(r"`([^`\n]+)`")
# An address that a sentence uses as a noun. It reads as its repository or its site.
_NOUN_ADDRESS = re.compile(
    r"""(?<=\bthe\ )https?://git(?:hub|lab)\.com/[\w.-]+/([\w.-]*\w)/?(?=\ [a-z])
    |(?<=[a-z]\ )https?://(?:www\.)?([\w.-]+\w)/?(?=[\ ,]+[a-z])
    |(?<=[、ぁ-ん])\ ?https?://(?:www\.)?([\w.-]+\w)/?(?=\ ?[にでのはがを])
    |https?://(?:www\.)?([\w.-]+\w)/?(?=\ (?:is|was|has|seems|appears|will)\b)""",
    re.ASCII | re.VERBOSE,
)
_ADDRESS = re.compile(
    r" ?\((?:https?://|mailto:)[^\s)]*\)"  # of a labelled link, whose label stays
    r"|((?:https?://|www\.|pic\.twitter\.com/)[!-~]*[\w/=#-]…?|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.]*\w)",
    re.A,
)
_MENTION = re.compile(r"<@[^<>\s]*>|(?<![\w/])\.?@\w(?:[\w.@-]*\w)?", re.A)
_BROADCAST = re.compile(r"(?<!\w)@(?:channel|here|everyone)\b[:,]?|<![^<>]*>")
_CHANNEL = re.compile(r"<#[^<>]*>")
_EMOJI = regex.compile(
    r"(?:(?:(?<![A-Za-z0-9:]):[\w+'-]{1,60}:(?::[\w+'-]{1,60}:)*|:[a-z]+[_-][a-z0-9_-]{1,60}:"
    r"|:[a-z]{3,20}:(?!\S)|(?<!\S)[:;]-?[)(DP](?!\w)|(?![©®™])\p{Extended_Pictographic}"
    r"|[\p{Emoji_Modifier}\p{Regional_Indicator}\ufe0f\u200d\u20e3]) ?)+"
)
_STRUCK_OUT = re.compile(r"(?<!\S)~[^~\s][^~\n]*~(?!\w)")
_EMPHASIS = re.compile(r"(?<![A-Za-z0-9*_])(\*{1,2}|_)(?=\S)([^\n]+?)(?<=\S)\1(?![A-Za-z0-9*_])")
_INVISIBLE = regex.compile(r"[[\p{Cc}\p{Cf}\p{Co}\p{Cs}]--[\n\t\u200d]]", regex.V1)
_LIST_MARK = re.compile(r"(?:[•◦▪・*–-]|\d\d?[.)](?= )|#+(?= ))\s*")
# A line that breaks after a particle or a comma goes on in the next.
_WRAPPED = re.compile(
    r"(?:(?<=[、をがはにともでのて])|(?<=ところ)|(?<=けど)|(?<=たら)) ?\n(?![\n>•・-])"
    r"|(?<=[a-z,]) ?\n(?=[a-z]+ )"
)
_SENTENCE_END = re.compile(
    r"(?<=[。！？])(?![。！？!?」』）)]|と[いか思]|って)|(?<=[ぁ-ん][!?])(?![!?」』）)])"
    # A capital and a full stop are an initial, unless a sentence plainly follows.
    r"|(?<= [A-Z]\.) (?=(?:Th\w+|I[tsf]?|We|You|My|Any\w*|Does|Can|Check|See|But|So|How|What)\b)"
    rf"|(?<=: {_LINK}) "
    r"|(?<=[ぁ-ん][．.])(?![.．])|(?<=[.!?][\"”]) (?=[A-Z])"
    r"|(?:(?<=[でま]す)|(?<=[でま]した|ません)) (?!(?:[がとかねよ]|けど|ので)(?![ぁ-ん])|[(（/-])"
    r"|(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[a-z]\.[a-z]\.)(?<!\b(?:vs|cf|Dr|Mr|Ms|St)\.)(?<!\betc\.)"
    r"(?!(?<=\b[A-Z][a-z]{2}\.) \d)"  # Nov. 21
    rf"(?<!\bv\.)(?<!\bProf\.)(?<!\bMrs\.)(?<![a-z][A-Z]!)(?<!\W!)(?<!!!)(?!(?<=!)\s+\d)\s+(?![^()]*\))|(?<={_LINK})\s+(?=[A-Z][a-z']*\b)"
)
_PEOPLE = rf"{SOMEONE}(?:(?:[ ,、&/]|and)*{SOMEONE})*"
_ADDRESSED = re.compile(
    rf"^{_PEOPLE}(?!['’]s| (?:has|have|is|was|will|and|on|\w+ed|\w+ing|\w+s (?:his|her|their))\b"
    r"|\s*(?:さん|氏|[がのはと]))"
)
_CREDIT = re.compile(
    rf"[ ,(/]+(?:by|from|via|with|w/|cc:?|h/t) {_PEOPLE}\)?(?=[.!]?$| {_LINK}| #)| ?\({_PEOPLE}\)",
    re.I,
)
_WE = re.compile(rf"{_PEOPLE},? (?:and|&) I(?= \w+ed\b| (?:have|did|had|will|made|wrote)\b)")
_POSSESSOR = re.compile(rf"^{SOMEONE}['’]s (?=\w)")
_LEAD_IN = re.compile(
    r"""(?:(?:so|well|ok(?:ay)?|also|and|but|btw|fyi|fwiw|ftr|ps|oh|ah|um+|wow|anyway
        |by\ the\ way|meanwhile|tl;?dr|just\ fyi
        |actually|out\ of\ (?:curiosity|interest)
      )\b(?![-']|\ (?:far|many|much|that|done)\b)
      |(?:[\w-]+[ -])?(?:question|thought)\ ?(?=[:,-])|(?:topic|title|context|new|icymi)(?=:)
      |(?:folks|guys|all|everyone)(?=,)
      |(?:i\ )?(?:just\ )?wanted\ to\ [^,.]{3,30}?\ that\b|just\ (?:a|to)\ [^,.]{3,24}?\ that\b
      |[(（][^()（）]{1,40}[)）](?=.{10})
      |ところで|そういえば|ちなみに|あのー?、|えっと|あー+|あ、|お、|なんか
      |(?:すみ|すい)ません[、が]|質問(?:なの|なん)?ですが
    )[\s,:.!、-]*""",
    re.IGNORECASE | re.VERBOSE,
)
# The rest of a sentence whose subject was an address or a code block.
_LACKS_START = re.compile(r"[.)）」]|[をにがはのとで](?![ぁ-ん])|を|って|しても|みたい|とか|という")
_TAGS = r"(?:[#＃][^\s#＃]++\s*)+"
_LEADING_TAGS = re.compile(rf"^{_TAGS}(?=[A-Z\u3040-\u9fff【「]|$)")
_LAST_WORD_NEEDS_MORE = re.compile(
    r"\b(?:at|on|in|to|for|of|from|via|with|by|about|the|an?|and|or|is|are|see|like|my|our|using|b/c|because|but|including"
    r"|\w+['’]s)$",
    re.I,
)
_POINTER = re.compile(r"[ ,(-]*\b(?:(?:see|at|in|on|via|from|under)(?: here)?|here)$", re.I)
_APOLOGY = re.compile(r"(?:,| [–—-]+) (?:sorry|apologies|thanks)\b[^,]*$", re.I)
_LAUGHTER = re.compile(r"(?<=[^\x00-\x7f])(?:[wｗ]+|[(（]?笑[)）]?|\^\^;?)$")
JAPANESE = re.compile("[\u3040-\u9fff]")
_EDGES = " \t\u3000,;:、：-–—|>＞<→↓↑^"


@dataclass(frozen=True)
class Sentence:
    text: str
    broken: bool = False  # it leant on an address or a code block that was taken out
    aside: bool = False  # an item of a list
    addressed: bool = False  # it began by mentioning someone
    follows_on: bool = False  # it leans on something said before
    musing: bool = False  # it jokes, guesses or thinks aloud
    title: bool = False  # of a link card


def sentences(text: str) -> list[Sentence]:
    """The sentences of a post in order, each on one line.

    Code blocks are left out. So are quotations, whose writer may have opted out.
    """
    found = []
    for line in _lines(text):
        if line.startswith((">", "＞")):
            continue
        if aside := _LIST_MARK.match(line):
            line = line[aside.end() :]
        found += filter(None, (_tidy(piece, bool(aside)) for piece in _SENTENCE_END.split(line)))
    return found


def _lines(text: str) -> Iterator[str]:
    text = CODE_BLOCK.sub("\n\n", _REPOSTED.split(text, 1)[0])
    if len(text) > MAX_CHARACTERS:
        text = text[:MAX_CHARACTERS] + "…"
    text = _INVISIBLE.sub(
        "", re.sub(r"&(?:amp|lt|gt|quot|#39);", lambda m: html.unescape(m[0]), text)
    )
    text = _NOUN_ADDRESS.sub(r"\1\2\3\4", text)
    text = _ADDRESS.sub(lambda found: _LINK if found[1] else "", text)
    pieces = _INLINE_CODE.split(text)  # odd ones are code, in which `*` and `:` are no markup
    pieces[::2] = map(_without_markup, pieces[::2])
    pieces[1::2] = (code.translate(_MASKS) for code in pieces[1::2])
    text = _MENTION.sub(SOMEONE, _CHANNEL.sub("#…", _BROADCAST.sub("", "".join(pieces))))
    lines = _WRAPPED.sub(lambda found: " " * text[found.start() - 1].isascii(), text).splitlines()
    return (" ".join(line.split()) for line in lines)


def _without_markup(text: str) -> str:
    def in_place_of(emoji: regex.Match[str]) -> str:
        # People end a sentence with an emoji in place of a full stop.
        before, after = text[: emoji.start()].rpartition("\n")[2], text[emoji.end() :]
        return "\n\n" if len(before.split()) > 2 and after[:1].isupper() else " "

    text = _EMOJI.sub(in_place_of, text)
    return _EMPHASIS.sub(r"\2", _STRUCK_OUT.sub("", text)).replace("`", "")


def _tidy(text: str, aside: bool) -> Sentence | None:
    text = _trimmed(text)
    text, addressed = _ADDRESSED.subn("", _WE.sub("we", text))
    headless = re.match(f"{_LINK} [a-z]", text) is not None
    text = _LEADING_TAGS.sub("", _trimmed(text.lstrip(_EDGES + _LINK)))
    follows_on = cues.FOLLOWS_ON.match(text) is not None
    while lead := cues.GREETING.match(text) or _LEAD_IN.match(text):
        text = text[lead.end() :].lstrip(_EDGES)
    text, broken = _without_ending(_CREDIT.sub("", _POSSESSOR.sub("", _APOLOGY.sub("", text))))
    broken = broken or headless or _LINK in text or _LACKS_START.match(text) is not None
    text = re.sub(
        r" (?=[,.!?;](?: |$))| ?\( \)|\[\d+\]", "", " ".join(text.replace(_LINK, " ").split())
    )
    text = _trimmed(re.sub(r"。+([?？])|([!?！？。])\2+", r"\1\2", _LAUGHTER.sub("", text)))
    text = re.sub(r" ?(?<!\.)\.\.$", ".", text)
    text = re.sub("(?<=[.!?])…$", "", text)
    if not any(map(str.isalpha, text)):
        return None
    first = text.partition(" ")[0].rstrip(",")
    if (
        first.isascii()
        and first.replace("'", "").isalpha()
        and first.islower()
        and not JAPANESE.search(text)
    ):
        text = text[0].upper() + text[1:]
    follows_on = follows_on or cues.FOLLOWS_ON.match(text) is not None
    musing = cues.CHATTER.search(text) is not None
    return Sentence(text.translate(_UNMASKS), broken, aside, bool(addressed), follows_on, musing)


def _trimmed(text: str) -> str:
    """Without stray marks at its ends. A path keeps its first `/` or `~`."""
    return re.sub(r"^(?:[/~]+ |…+|\.{3,})", "", text.strip(_EDGES)).lstrip().rstrip(_EDGES + "/~")


def _without_ending(text: str) -> tuple[str, bool]:
    """The text without the links, tags and mentions that trail it, and whether it is cut short."""
    words = text.replace(_LINK, f" {_LINK} ").split()
    linked = False
    while words:
        last, rest = words[-1], words[-2] if len(words) > 1 else ""
        if last == _LINK or (rest == _LINK and not any(map(str.isalnum, last))):
            linked = True
        elif (
            not last.startswith(("#", "＃", SOMEONE))
            or _LAST_WORD_NEEDS_MORE.search(rest)
            or (last[-1] in ".!?" and not rest.startswith("#"))
        ):
            break
        words.pop()
    text = " ".join(words).rstrip(_EDGES + "/~(（")
    if linked:
        text = _POINTER.sub("", text)
    return text, bool(_LAST_WORD_NEEDS_MORE.search(text))
