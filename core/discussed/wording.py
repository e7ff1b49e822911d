"""What a draft or an earlier post says, and whether it is the kind of text to look up."""

import re
from dataclasses import dataclass
from functools import cached_property

import regex

from ..conversations import cues
from ..conversations.sentences import CODE_BLOCK, sentences
from ..conversations.terms import MAX_CHARACTERS
from ..text.tags import fold, normalised_text
from .stems import stems

MAX_SENTENCES = 8

# `vim-lsp` and 正規表現 are two terms each, but name one thing.
_COMPOUND = regex.compile(r"(?V1)[[\p{L}\p{M}\d]--[\p{Hiragana}]]+(?:[-_./][a-z\d]+)*")
_WISH = re.compile(r"(?:\bwould|['’]d) like to\b|\blooking for\b|(?<!み)たい(?:です|の|ん|。|$)")
_TROUBLE = re.compile(
    r"\b(?:errors?|fail(?:s|ed|ing)?|crash\w*|broken?|breaks|hangs|stuck|struggling|trouble"
    r"|conflict|b?locked|unable to|(?:not|\w+n['’]t) work\w*|having (?:\w+ )?(?:issue|problem)s?"
    r"|(?:can['’]?t|cannot|won['’]t) (?!be\b|wait|believe|remember|say|make it)\w+"
    r"|(?:is|are)(?:n['’]t| not) \w+ing)\b"
    r"|エラー|失敗|困って|てこずっ|(?:動|効)(?:かな|きませ)|(?:でき|出来|し|され)(?:なくな|ません)"
    r"|(?:でき|出来)な[いく]|うまくい[かき]|なくな(?:った|りました)"
    r"|(?:[出えめけ]|が[らり]|られ|され)(?:ない(?:です)?|ません)(?:。|$)"
)
_REPLYING = re.compile(r"\s*(?:<?@\w|>|thank|ありがと|わかりました)", re.I)
_WHICH = re.compile(r"which [^.]*\?")  # a question, and no relative clause
_SOON = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|(?:on|open|right|about) now|now(?=\W*$))\b"
    r"|\bthis (?:week|month)\b|\bin \d+[-–]\d+ min|今日|本日|今夜|明日|リマインド"
)
_GATHERING = re.compile(r"\b(?:hours?|call|session|meeting|join|zoom|starts?|starting)\b|開始|参加")


@dataclass(frozen=True)
class Wording:
    text: str

    @cached_property
    def said(self) -> str:
        """Its opening, folded, and without code blocks, which are all much alike."""
        return normalised_text(CODE_BLOCK.sub(" ", self.text)[:MAX_CHARACTERS])

    @cached_property
    def terms(self) -> frozenset[str]:
        return stems(self.said)

    @cached_property
    def things(self) -> set[frozenset[str]]:
        """Its terms, with those of one compound name kept together."""
        names = {stems(name) & self.terms for name in _COMPOUND.findall(self.said)}
        return names | {self.terms.difference(*names)}

    @cached_property
    def points(self) -> list[frozenset[str]]:
        """The terms of each sentence that seeks help, alone and with the one before it.

        If none does, they are those of its first sentences.
        """
        said = [fold(each.text) for each in sentences(self.text)[:MAX_SENTENCES]]
        found = [stems(each) & self.terms for each in said]
        seeking = [n for n, each in enumerate(said) if _seeks_help(each)]
        points = [found[n] for n in seeking] + [found[n] | found[n - 1] for n in seeking if n]
        return points or found[:2]

    @cached_property
    def seeks_help(self) -> bool:
        """Whether it asks or looks for something, or tells of something that does not work."""
        return _seeks_help(self.said)

    @property
    def tells_of_trouble(self) -> bool:
        return bool(cues.OUTAGE.search(self.said) or _TROUBLE.search(self.said))

    @property
    def follows_on(self) -> bool:
        """Whether it answers someone or leans on something said, and so raises no subject."""
        leans = cues.FOLLOWS_ON.match(self.said) and not _WHICH.match(self.said)
        return bool(leans or _REPLYING.match(self.text))

    @property
    def is_passing(self) -> bool:
        """Whether it is a reminder, a notice of a date or a hello, which is soon stale."""
        said = self.said
        if (
            cues.FLEETING.search(said)
            or "reminder" in said[:40]
            or (cues.INTRODUCTION.search(self.text) and "?" not in said)
        ):
            return True
        dated = cues.DATE.search(said) or _SOON.search(said)
        return bool(dated and (cues.INVITATION.search(said) or _GATHERING.search(said)))


def _seeks_help(said: str) -> bool:
    return "?" in said or any(
        cue.search(said) for cue in (cues.ASKING, _WISH, _TROUBLE, cues.OUTAGE)
    )
