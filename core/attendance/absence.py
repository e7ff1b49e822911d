"""Wishes, regrets and announcements: posts about an event by someone who is not at it."""

import re

_GO = r"(?:be(?:en)? there|be with you|ma[kd]e it|attend(?:ed)?|come|join(?:ed)?|go(?:ne)?|watch)"
_CANNOT = r"(?:can't|cannot|couldn't|could not|won't|will not|didn't|did not)(?: be able to)?"
_NO_IDIOM = r"(?! (?:back|on|wrong|without|up|any))"
_NO_MUST = "(?<!れば|ては|ちゃ|いと|きゃ)"
_CAN = "(?:行け|参加でき|参加出来|出席でき|出られ|[観見]られ)"
_ENGLISH = (
    rf"wish (?:i|we) (?:could(?: have|'ve)?|had|was|were)(?: able to)? (?:{_GO}|there|at)\b",
    rf"(?:^|\b(?:i|we|sorry|sadly|unfortunately),? )(?:really |just )?{_CANNOT} {_GO}\b{_NO_IDIOM}",
    rf"\b(?:unable|not able) to {_GO}\b",
    rf"would(?: have|'ve)? (?:loved?|liked) to(?: have)? {_GO}\b",
    r"\b(?:sorry|sad|gutted|bummed|a shame) (?:to (?:have )?|(?:i|we)(?:'m|'re|'ll)? )miss",
    r"\b(?:i|we) (?:have|had) to (?:miss|skip)\b|\b(?:i|we) missed (?:it|the|this|today)",
    r"\bhave fun(?: at| everyone| all| tonight| today)\b",
    r"\b(?:register|sign up|rsvp) (?:now|here|today|at)\b",
    r"\bsave the date\b|\bwill (?:be held|take place)\b",
    r"\b(?:tickets|registration) (?:are|is) (?:now )?(?:open|on sale|available)\b",
)
_JAPANESE = (
    r"(?:行き|いき|参加し|出席し|出|見|観|聞き|聴き)たかった(?!.{0,6}(?:できた|れた|けた|叶))",
    rf"{_NO_MUST}{_CAN}(?:な[いかく]|ず|ません|そうにない)",
    r"(?:行け|参加でき)(?:れば|たら)(?:よかった|良かった)|(?:行け|参加すれ)ば(?:よかった|良かった)",
    r"不参加|欠席|見逃し(?:た|て)|行きそびれ|行きたいな|行きたいけど|楽しんできて",
    r"参加者募集|申し?込みは(?:こちら|お早め)|受付中|開催予定",
    r"(?:明日|来週|来月).{0,30}開催(?:します|されます)",
)
_ABSENT = re.compile("|".join((*_ENGLISH, *_JAPANESE)))
# Every pattern holds one of these. Few posts do, and looking for them is far quicker.
_CUE_LIST = """
    wish n't not unable would miss skip fun regist sign rsvp date held place tickets
    たかっ 行け 参加 出席 られ 欠席 見逃 行き 楽しん 込みは 受付中 開催
"""
_CUES = re.compile("|".join(_CUE_LIST.split()))


def says_absent(body: str) -> bool:
    text = body.replace("’", "'")
    return bool(_CUES.search(text) and _ABSENT.search(text))
