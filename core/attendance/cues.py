"""Phrases by which a post shows that an event is on, or that its author was there.

Every function takes text from `spoken`. Patterns are general English and Japanese, and name no
particular event.
"""

import re
from enum import Enum, StrEnum, auto

from ..text.tags import fold


class Cue(Enum):
    START = auto()  # "starting now", or "just ended"
    JOIN_LINK = auto()
    TRAVEL = auto()  # on the way there, or home
    PRESENT = auto()  # "we are in room 2", "joined the call"
    THANKS = auto()  # written afterwards by someone who took part
    RECORD = auto()  # minutes, slides, photos


WAS_THERE = frozenset({Cue.START, Cue.PRESENT, Cue.TRAVEL, Cue.THANKS})


class Place(StrEnum):
    ON_SITE = "on_site"
    REMOTE = "remote"


JOIN = "⟨join⟩"  # stands for the address of a video call
_ADDRESS = re.compile(r"https?://[!-~]+")
_VIDEO_CALL = re.compile(
    r"zoom\.\w+/(?:j|w|my)/|meet\.google\.|teams\.(?:microsoft|live)\.com/(?:l/)?meet|meet\.jit\.si"
    r"|whereby\.com|webex\.com|gather\.town|slack\.com/huddle|youtube\.com/live|remo\.co/"
)
_NOT_SPOKEN = re.compile(r"```.*?```|`[^`\n]+`|^(?:>|&gt;).*?$|<[@#!][^<>\s]*>", re.S | re.M)
_EMOJI_CODE = re.compile(r":[a-z][a-z0-9_+-]{0,60}:")
MAX_SPOKEN_LENGTH = 2_000  # a post's purpose is in its opening, and patterns cost by length

GATHERING = (
    r"(?:meeting|meet-?up|session|workshop|conference|conf|sprint|hackathon|hack ?day|summit|event"
    r"|webinar|seminar|symposium|tutorial|keynote|talks?|call|office hours?|party|dinner|social"
    r"|jam|dojo|club|cohort|retro|stand-?up|all-?hands|town ?hall|offsite|kick-?off|festival|camp)"
)
_GATHERING_JA = (
    r"[勉強読書輪交流懇親忘新年歓迎送別発表説明講習総例大学飲み]会|もくもく|オフ会|lt会|会議|定例"
    r"|打ち上げ"
    r"|ミーティング|ミートアップ|イベント|カンファレンス|セミナー|ワークショップ|ハッカソン|合宿"
    r"|ウェビナー|セッション|講演|祭|フェス|ライブ|配信"
)
_EVENT_WORD = re.compile(
    rf"\b{GATHERING}s?\b|\b(?:attend|regist|rsvp|join(?:ing| us)?\b|agenda|venue|turnout|hosting)"
    rf"|{JOIN}|{_GATHERING_JA}|開催|参加|会場|登壇"
)

_I_AM = r"(?:i'?m|i am|we'?re|we are|us (?:who )?are)(?: (?:all|now|already|still|just|currently))?"
_VENUE = (
    r"(?:venue|room|floor|lobby|hall|table|entrance|reception|registration|booth|auditorium"
    r"|campus|hotel|bar|pub|restaurant|cafe|breakfast|lunch|dinner)"
)
_SOON = r"(?:now|soon|shortly|in (?:about |~ ?)?(?:\d\d?(?:-\d\d?)?|a few|five|ten) ?min\w*)"
_PATTERNS = {
    Cue.START: (
        rf"\b(?:start(?:s|ing)?|begin(?:s|ning)?|kick(?:s|ing) off|meeting|happening) {_SOON}",
        rf"\b{GATHERING}\b[^.!?\n]{{0,30}}\b(?:in (?:~ ?)?\d\d? ?min|(?:is|are) (?:now )?"
        r"(?:live|on now"
        r"|underway|starting)|has (?:just )?(?:started|begun|concluded|ended|finished))",
        r"\babout to (?:start|begin|kick off)\b|\bwe(?:'re| are) "
        r"(?:live|starting|getting started)\b",
        r"始まり(?:ました|ます)|はじまり(?:ました|ます)|始まった|[始はじ]めま[ーす]|開始"
        r"(?:します|しました|です)"
        r"|まもなく(?:開|始)|開催中|開演|開場しました|やってま[ーす]|お開き|閉会",
    ),
    Cue.JOIN_LINK: (JOIN,),
    Cue.TRAVEL: (
        r"\bon (?:my|our|the) way (?:to|from|over|there|now|back|home)\b|\bon (?:my|our) way\W*$",
        r"\b(?:just|safely|have|i've|we've|i) "
        r"(?:arrived|landed|checked in)\b(?! at (?:a|the same))",
        rf"\b{_I_AM} (?:on (?:the|a|my) (?:train|plane|bus|flight)|at the (?:airport|station)"
        r"|heading (?:to|over|there)|running (?:a bit |\d+ min\w* )?late)",
        r"\bsafe (?:travels|trip|journey)\b|\b(?:i'll|i will|we'll) be there in\b",
        r"向かって(?:い?ま|る)|向かいま|向かう[。!]|到着|着きました|着いた|ついた[ー!。]|遅れて"
        r"(?:参加|行)|帰路|帰りの",
    ),
    Cue.PRESENT: (
        rf"\b{_I_AM} (?:here\b(?! to| for| because)|(?:at|in|on) (?:the |our )?"
        rf"(?:\w+ )?{_VENUE}s?\b)",
        rf"\b{_I_AM} (?:attending|watching|listening|tuned|dial+ed|(?:in|on) the (?:zoom|call))",
        r"\b(?:i|we)(?:'ve| have| just)? joined (?:the |on |via )?"
        r"(?:zoom|call|meeting|session|remotely)",
        r"\bbreak-?out rooms?\b|\b(?:time for|break(?:ing)? for) (?:lunch|coffee)|\bcoffee break\b",
        r"\b(?:got|have|need|had) to (?:drop (?:off|out)|leave (?:now|early))|\bgroup "
        r"(?:photo|picture)",
        r"会場(?:に[いお来]|入り|なう)|参加(?:中|してい?[まる])|来(?:てい?ます|ました)|入りました"
        r"|入室"
        r"|視聴中|[見観聞聴]い?てい?ます|受付(?:済|しました)|休憩(?:中|です)|なう(?:$|[\s。!])"
        r"|集合写真|抜けます",
    ),
    Cue.THANKS: (
        r"\bthank(?:s| you)\b[^.!?\n]{0,40}\b(?:for "
        r"(?:coming|joining|attending|hosting|having (?:me|us)"
        r"|organi[sz]|the organi[sz]|an? (?:great|wonderful|lovely|fun|fantastic) "
        r"(?:time|day|evening|week)"
        rf"|(?:the|a|an|today's|this) (?:\w+ )?{GATHERING}\b)|who (?:came|joined|attended))",
        r"\b(?:great|nice|lovely|good|fun|cool|amazing|pleasure|delight|privilege|wonderful)"
        r" (?:to (?:meet|see|talk|chat)|meeting|seeing|having|working with)\b"
        r"[^.!?\n]{0,30}\b(?:you all|all of you|everyone|today|yesterday|last night|just now"
        r"|in person)",
        r"\b(?:i|we|everyone) had (?:such )?an? (?:\w+ )?(?:time|blast)\b|\bglad i "
        r"(?:came|went|joined)",
        rf"\b(?:enjoyed|loved) (?:the|today's|yesterday's|this) (?:\w+ )?{GATHERING}\b",
        rf"\b(?:great|fantastic|fun|excellent|amazing) {GATHERING} "
        r"(?:today|tonight|yesterday|last night)",
        rf"\b(?:in|at|during) (?:the|our) (?:\w+ )?{GATHERING} (?:earlier )?"
        r"(?:today|yesterday|last night)",
        r"\b(?:i|we) (?:attended|went to the|was at the|were at the)\b|\bsee you (?:all )?next "
        r"(?:time|month|year)",
        r"参加(?:し(?:ました|てきた|てきました|た[。!])|できて|させていただき)|行って"
        r"(?:きた|きました)|ご(?:参加|来場)"
        r"[^。\n]{0,15}ありがと|楽しかった|お疲れ(?:様|さま)でした|おつかれさまでした|"
        r"(?:運営|主催|幹事)[^。\n]{0,15}ありがと",
    ),
    Cue.RECORD: (
        r"\b(?:minutes|notes|slides?|recording|photos|pictures|pics|video)(?::| (?:from|of|are|is) "
        r"(?:now |up|here|online|available|the|our|my|today|yesterday|last))|\bmy slides\b",
        r"議事録|(?:発表|登壇|本日の|今日の|昨日の)(?:資料|スライド)|アーカイブ(?:を|は)|録画"
        r"(?:を|は|です)",
    ),
}
_CUES = {cue: re.compile("|".join(patterns)) for cue, patterns in _PATTERNS.items()}

_PLACES = {
    Place.REMOTE: re.compile(
        r"\b(?:i|we|i'm|i am|we're|i've|i'll)\b[^.!?\n]{0,30}\b"
        r"(?:join|attend|watch|follow|particip|listen"
        r"|tun|dial)\w*[^.!?\n]{0,25}\b(?:remotely|online|virtually|from home|(?:live ?)?stream"
        r"|on zoom)"
        r"|^(?:joining|attending|watching|following)\b[^.!?\n]{0,30}\b"
        r"(?:remotely|online|from home|stream)"
        r"|(?:オンライン|リモート|配信|自宅|家|zoom)(?:で|から)?(?:参加|視聴|[見観聞聴]い?て)"
    ),
    Place.ON_SITE: re.compile(
        rf"\b{_I_AM} (?:at|in|on) (?:the |our )?(?:\w+ )?{_VENUE}s?\b|\b{_I_AM} here in person\b"
        r"|\b(?:just|safely|i've|we've) (?:arrived|landed)\b|\bmeet\w* [^.!?\n]{0,20}in person\b"
        r"|現地(?:参加|入り|に[い来着到]|から|なう)|会場(?:に[いお来着到]|入り|到着|なう)"
    ),
}
# Said of an event that its author has not been to yet, or may never go to.
_PLAN = re.compile(
    r"\b(?:looking forward|look forward|can't wait|hope to|hoping to|plan(?:ning)? to|try to|might|"
    r"(?:i|we)(?:'ll| will)|is (?:there|anyone)|anyone (?:going|know)|will (?:be|take)|reminder"
    r"|don't forget|regist(?:er|ration)|sign up|rsvp|tickets?|save the date|call for|join us"
    r"|upcoming)\b"
    r"|楽しみ(?:です|だ|に|[。!ー]|$)|予定|申し?込|募集|告知|リマインド|開催(?:します|され[まる])"
    r"|行こうか|あるらしい"
)


def spoken(text: str) -> str:
    """A post in its author's own words: folded, without code, quotations, addresses or emoji.

    Tags and line breaks stay, and the address of a video call becomes `JOIN`.
    """
    text = text[:MAX_SPOKEN_LENGTH]
    if "://" in text:
        text = _ADDRESS.sub(lambda url: JOIN if _VIDEO_CALL.search(url[0]) else " ", text)
    return _EMOJI_CODE.sub(" ", _NOT_SPOKEN.sub(" ", fold(text))).replace("’", "'")


def cues_in(said: str) -> dict[Cue, int]:
    """The cues that a post has, each with its position."""
    return {cue: found.start() for cue, each in _CUES.items() if (found := each.search(said))}


def has_event_word(said: str) -> bool:
    return bool(_EVENT_WORD.search(said))


def is_plan(said: str) -> bool:
    return bool(_PLAN.search(said))


def stated_place(said: str) -> Place | None:
    return next((place for place, pattern in _PLACES.items() if pattern.search(said)), None)
