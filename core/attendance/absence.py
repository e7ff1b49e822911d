"""Posts about an event by someone who is not at it: absences, regrets and announcements."""

import re
from collections.abc import Iterator, Sequence

from ..text.word_search import texts_holding
from .cues import GATHERING

_GO = (
    r"(?:be(?:en)? (?:there|at)|be with you|do (?:today|tonight|tomorrow|this week)|"
    rf"make (?:the|this|today's|tomorrow's) (?:\w+ )?{GATHERING}|"
    r"attend(?:ed)?|come|join(?:ed)?|go(?:ne)?|watch"
    r"|ma[kd]e it(?= (?:to|this|today|tonight|but|due|as|because|on|in|at|there|out)\b| ?[^\w ]"
    r"| *$))"
)
_CANNOT = (
    r"(?:(?:can't|cannot|couldn't|could not|won't|will not|didn't|did not)(?: be able to| get to)?"
    r"|(?:(?:am|are|was|were|have|will)(?:n't| not)|not)(?: been)? able to"
    r"|(?:am |are |was |were |will be )?unable to)"
)
_WE = "(?:i|we)"
_SUBJECT = r"(?:^|[.!?\n] ?|\b(?:i|we|i'm|we're|i'll be|sorry|sadly|unfortunately|but),? )"
_NO_IDIOM = r"(?! (?:back|on|wrong|without|up|any|through|into|across|work|(?:the )?(?:zoom|link)))"
_NO_MUST = "(?<!れば|ては|ちゃ|いと|きゃ)"
_CAN = "(?:行け|参加でき|参加出来|出席でき|出ら?れ|[観見]られ)"
_ABSENT = (
    rf"wish(?:ing)? {_WE} (?:could(?: have|'ve)?|had|was|were) (?:{_GO}|able to|there|at|in)\b",
    rf"\bwhere {_WE} wish {_WE} (?:was|were|could be)\b",
    rf"{_SUBJECT}(?:(?:really|just|also|sadly|unfortunately) )?{_CANNOT} {_GO}\b{_NO_IDIOM}",
    r"\b(?:i'm|i am|we're|we are|i was|sad(?:ly)?|sorry)(?: to)? not (?:to )?(?:be )?"
    r"(?:there|attending|coming|at (?:#|the ))|\bi wasn't (?:there|at (?:#|the ))",
    rf"\bthose of us (?:who )?(?:(?:are )?not (?:there|at|attending)|{_CANNOT} {_GO})\b",
    r"(?:^|[.!?] ) *not (?:at #|attending\b)|\bfrom afar\b",
    r"\b(?:have|having|my|serious|major|much)(?: \S+){0,2} #?fomo\b",
    rf"would(?: have|'ve) (?:loved|liked) to(?: have)? {_GO}\b|would love to be there\b",
    rf"\b(?:sorry|sad|gutted|bummed|a shame) (?:to (?:have |be )?|{_WE}(?:'m|'re|'ll)? )miss\w*",
    rf"\b{_WE}(?:'ll| will)? (?:have|had) to (?:miss|skip|pass"
    r"(?= (?:this|today|tonight)| ?[^\w ]|$))\b",
    rf"\b(?:i'm|i am|i'll be) (?:miss|skipp)ing (?:the|this|today's) (?:\w+ )?{GATHERING}\b",
    rf"(?:^|\b{_WE} )missed (?:this(?= ?[^\w ]|$)|today|(?:the|this) (?:\w+ )?{GATHERING})\b",
    r"\b(?:i'm|i am) out (?:today|tonight|this (?:week|time))\b|\bcount me out\b",
    r"\b(?:to|i'll|i will|i'm) sit(?:ting)? (?:this|the)(?: \w+){0,2} out\b",
    r"(?:行き|いき|参加し|出席し|出|見|観|聞き|聴き)たかった(?!.{0,6}(?:できた|れた|けた|叶))",
    rf"{_NO_MUST}{_CAN}(?:な[いかく]|なさそう|ず|ません|そうにない)",
    r"(?:今回は|今日は|参加[はを]|ので)、?(?:見送|遠慮|パス(?:します|で|させ)|キャンセル(?:します|で|させ))",
    r"(?:参加|出席)(?:するの)?[はが]?(?:難し|厳し)",
    r"お休み(?:します|させて)|次回?(?:は|こそは?)(?:ぜひ)?(?:参加し|行き)たい",
    r"(?:行け|参加でき)(?:れば|たら)(?:よかった|良かった)|(?:行け|参加すれ)ば(?:よかった|良かった)",
    r"不参加|欠席|見逃し(?:た|て)|(?:行き|参加し)そびれ|行きたいけど|楽しんできて|参加して"
    r"(?:い?ない|いません)",
)
# What was missed is a part of the event, or another occasion of it.
_ANOTHER = (
    r"\b(?:previous|earlier|last (?:time|week|month|year)|both|you|your|his|her|their"
    r"|keynote|talk|poster|start|beginning|dinner|party|in person|in time|on time|until|till)\b"
    r"|前回|去年|昨年|先[週月]|懇親会|午前|前半|最初|裏|セッション|発表|現地"
)
_LATER = re.compile(r"\b(?:next|tomorrow)\b|次回|明日")  # another, unless the event is yet to begin
_ANNOUNCEMENT = (
    # Someone looks on from outside.
    rf"(?:^|[.!] )enjoy (?:the|your) (?:\w+ )?{GATHERING}\b|間に合(?:いません|わな|いそうにな)",
    r"\bhope (?:you|everyone|everybody|y'all)\b[^.!?\n]{0,30}\b(?:having|had|enjoy)",
    r"\bhow(?:'s| is| was| did) (?:the )?(?:\S+ ){0,2}\S+ go(?:ing)?\?",
    r"\b(?:is there|will there be) an? recording\b|\b(?:be|being|it) recorded\?",
    r"(?:録画|アーカイブ)(?:は|って)?(?:あり|残り)ますか",
    r"\bhave fun(?: at| everyone| all| tonight| today)\b|\bfomo\b|行きたいな",
    r"\b(?:register|sign up|rsvp) (?:now|here|today|at|by)\b|\bforget to (?:register|sign up)",
    r"\bjealous\b|\bmissing out\b|うらやま|羨まし",
    r"\bsave the date\b|\bwill (?:be held|take place)\b",
    r"\b(?:tickets|registration) (?:are|is) (?:now )?(?:open|on sale|available)\b",
    r"参加者募集|申し?込みは(?:こちら|お早め)|受付中|開催予定",
    r"(?:明日|来週|来月).{0,30}開催(?:します|されます)",
)
REACH = 24  # characters around a regret that may say what was missed

_REGRET = re.compile("|".join(_ABSENT))
_OF_ANOTHER = re.compile(_ANOTHER)
_NO_EVIDENCE = re.compile("|".join(_ABSENT + _ANNOUNCEMENT))
_SENTENCE_END = re.compile(r"[.!?。\n]| but |けど|ですが")
# Every pattern holds one of these. Few posts do, and looking for them is far quicker.
_KEYWORD_LIST = """
    wish, n't, not, unable, would, miss, skip, afar, fomo, have fun, regist, sign up, rsvp,
    the date, be held, take place, tickets, たかっ, 行け, 参加, 出席, 出られ, 見られ, 観られ, 欠席,
    見逃, 行き, 楽しんで, 込みは, 受付中, 開催, jealous, うらやま, 羨まし, hope, how, record,
    i'm out, i am out, me out, sit t, sitting, 出れ, 見送, パス, キャンセル, お休み, ますか,
    to pass, enjoy the, enjoy your, 遠慮, 間に合
"""
_KEYWORDS = [word.strip() for word in _KEYWORD_LIST.split(",")]
_KEYWORD = re.compile("|".join(_KEYWORDS))
PATTERN_LENGTH = 50  # at most, on either side of its keyword


def may_be_no_evidence(texts: Sequence[str]) -> list[int]:
    """The positions of the few texts, among thousands, that are worth testing one by one."""
    held = texts_holding([text.replace("’", "'") for text in texts], _KEYWORDS)
    return held.sum(axis=1).nonzero()[0].tolist()


def says_absent(said: str, beforehand: bool = False) -> bool:
    """Whether the author of a folded text says that they are not, or were not, at the event.

    In a post written `beforehand`, "tomorrow" and "the next one" mean the event itself.
    """
    text = said.replace("’", "'")
    for found in _matches(_REGRET, text):
        # English names what was missed after the verb, and Japanese before it.
        if found[0].isascii():
            missed = _SENTENCE_END.split(text[found.end() : found.end() + REACH])[0]
            if text.startswith("?", found.end() + len(missed)):  # "Can't make it?" asks others
                continue
        else:
            missed = _SENTENCE_END.split(text[max(found.start() - REACH, 0) : found.start()])[-1]
        if not _OF_ANOTHER.search(missed) and (beforehand or not _LATER.search(missed)):
            return True
    return False


def is_no_evidence(said: str) -> bool:
    """Whether a folded text is an announcement or any regret, even for one talk."""
    return any(_matches(_NO_EVIDENCE, said.replace("’", "'")))


def _matches(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    for keyword in _KEYWORD.finditer(text):
        start, end = max(keyword.start() - PATTERN_LENGTH, 0), keyword.end() + PATTERN_LENGTH
        found = pattern.finditer(text, start, end)
        yield from (each for each in found if each.start() <= keyword.start() < each.end())
