"""Posts that call an event off or move it. Every function takes text from `spoken`."""

import re

from .cues import GATHERING

_OFF = r"(?:cancell?ed|called off|postponed|rescheduled|pushed back|not (?:happening|going ahead))"
_CALLED_OFF = re.compile(
    rf"(?:\b(?:is|are|was|were|be|been|being|now)|'s|^|[\n:\[(*])\W*(?:\w+ly )?{_OFF}\b"
    rf"|\b{_OFF} ?(?:[:\]!.]|$|(?:to|until|due|because)\b)"
    r"|\bwe(?:'re|'ve|'ll| are| have| will)?(?: (?:have|had|need|decided|going) to| to)?"
    r" (?:cancel|postpon|reschedul|call(?:ing|ed)? (?:it )?off)"
    r"|\bmov(?:ed|ing)\b[^.!?\n]{0,30}\b(?:to|from) (?=(?:\w+,? ){0,2}\d\d?(?:st|nd|rd|th)?\b"
    r"(?! floor)|next |tomorrow)(?!room|the )"
    rf"|\bno (?:\w+ ){{0,2}}(?:{GATHERING}|group) (?:to(?:day|night|morrow)|(?:this|next) [wm])"
    r"|^\W*(?:cancell?ing|postponing|rescheduling|calling off) (?:the|our|today|tomorrow|this)"
    r"|\bpush(?:ed|ing)\b[^.!?\n]{0,40}\bback (?:to|until|by)\b"
    r"|会は(?:お休み|[な無]し|ありません|やめ)|取り[や止]め|日[程時]を[^。\n]{0,30}[にへ]変更"
    r"|中止|延期|休会|順延|リスケ|開催[をは]?見[送合]|日[程時][をがは]?変更"
)
# "Cancelled if it rains" calls nothing off, and one talk is not the event.
_NOT_REALLY = re.compile(
    r"\b(?:if|unless|in case|may be|might|could|whether|(?:not|never)(?: been)? (?:cancel|postp)\w*"
    r"|my|talk|keynote|flight|train|deadline)\b|\?|締め?切|〆切|期限"
    r"|場合|なら(?!ず)|たら|かも|雨天(?:時|中止|順延)|荒天時|可能性|(?:中止|延期)[はに]?(?:しな|しませ|せず)|ですか"
)
_SENTENCE = re.compile(r"[^.!?。\n]+[.!?。]?")
_NEW_DATE_BEFORE = re.compile(
    r"\b(?:to|until|till|for|now(?: on)?|new date(?: is)?:?) (?:\w+day,? )?$"
)
_NEW_DATE_AFTER = re.compile(r"[^。\nの/月]{0,18}(?:[にへ](?:延期|順延|変更|リスケ)|から|に開催)")
_PART = re.compile(
    r"の(?!日|開催|件|中止|延期|お知らせ)|(?:'s)? (?:dinner|lunch|after-?party|registration|prep)"
)
_WORD = re.compile(
    r"cancel|call|postpon|reschedul|push|not [hg]|no |mov[ei]|[中延休順変]|会は|取り|リスケ|開催"
)


def called_off_at(said: str) -> int | None:
    """Where a post says that something will not take place as announced, if it does."""
    for sentence in _SENTENCE.finditer(said) if _WORD.search(said) else ():
        if (found := _CALLED_OFF.search(sentence[0])) and not _NOT_REALLY.search(sentence[0]):
            return sentence.start() + found.start()
    return None


def is_about_a_part(said: str, name_end: int) -> bool:
    """Whether a name only says whose something is, as in `the hack day dinner is cancelled`."""
    return bool(_PART.match(said, name_end))


def is_new_date(said: str, start: int, end: int) -> bool:
    """Whether the date in this span of such a post is the one to which the event is moved."""
    before = _NEW_DATE_BEFORE.search(said, max(start - 30, 0), start)
    return bool(before or _NEW_DATE_AFTER.match(said, end))
