"""Phrases by which a post shows that an event is on, or that its author was there.

Every function takes text from `spoken`. Patterns are general English and Japanese, and name no
particular event.
"""

import re
from collections.abc import Sequence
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


class Presence(StrEnum):
    ON_SITE = "on_site"
    REMOTE = "remote"


JOIN = "⟨join⟩"  # stands for the address of a video call
_ADDRESS = re.compile(r"https?://[!-~]+(?<![.,!?])")  # the full stop is the sentence's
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
    r"|jam|dojo|club|cohort|retro|stand-?up|all-?hands|town ?hall|offsite|kick-?off|festival|camp"
    r"|retreat|bbq|barbecue|picnic|quiz|tournament|(?:game|movie|pub) night|(?:demo|dev|open) day)"
)
GATHERING_JA = (
    r"(?:勉強|読書|輪読|交流|懇親|忘年|新年|歓迎|送別|発表|説明|講習|報告|飲み|オフ|lt|[総例大学])会"
    r"|もくもく|会議|定例|打ち上げ|ミーティング|ミートアップ|イベント|カンファレンス|セミナー"
    r"|ワークショップ|ハッカソン|合宿|ウェビナー|セッション|講演|祭|フェス|ライブ"
)
_EVENT_WORD = re.compile(
    rf"\b{GATHERING}s?\b|\b(?:attend|regist|rsvp|join(?:ing| us)?\b|agenda|venue|turnout|hosting)"
    rf"|{JOIN}|{GATHERING_JA}|開催|参加|会場|登壇|集合|花見|出欠|日時 ?:|\bwhere\W?:|\bama\b"
    r"|\b(?:participants|speakers?\b|(?:study|reading|user) group)"
    # Japanese makes a gathering of anything with 会, apart from words such as 機会 and 会社.
    r"|(?<=[a-zァ-ー一-鿿])(?<![機社司再国協都教議照入退])会(?![社員計話いうえおっわ])"
)

_I_AM = r"(?:i'?m|i am|we'?re|we are|us (?:who )?are)(?: (?:all|now|already|still|just|currently))?"
_VENUE = (
    r"(?:venue|room|floor|lobby|hall|table|entrance|reception|registration|booth|auditorium"
    r"|campus|hotel|bar|pub|restaurant|cafe|breakfast|lunch|dinner)"
)
_SOON = r"(?:now|soon|shortly|in (?:about |~ ?)?(?:\d\d?(?:-\d\d?)?|a few|five|ten) ?min\w*)"
_LATELY = r"(?:(?:earlier )?today|tonight|yesterday|last night|just now)"
_GREAT = r"(?:great|nice|lovely|good|fun|cool|amazing|fantastic|excellent|wonderful)"
_AT_VENUE = rf"\b{_I_AM} (?:at|in|on) (?:the |our )?(?:\w+ )?{_VENUE}s?\b"
_PATTERNS = {
    Cue.START: (
        rf"\b(?:start(?:s|ing)?|begin(?:s|ning)?|kick(?:s|ing) off|meeting|happening) {_SOON}",
        rf"\b{GATHERING}\b[^.!?\n]{{0,30}}\b(?:in (?:~ ?)?\d\d? ?min"
        r"|(?:is|are) (?:now )?(?:live|on now|underway|starting)"
        r"|has (?:just )?(?:started|begun|concluded|ended|finished)(?! (?:a|an|to|\w+ing)\b))",
        r"\b(?:is|are) on now\b|\babout to (?:start|begin|kick off)(?! \w)",
        r"\bwe(?:'re| are) (?:live|starting|getting started)(?! \w)",
        r"(?:始|はじ)ま(?:りました|った(?:$|[!ー。]))|(?:始|はじ)めま(?:ー+す|す(?!が))",
        r"(?:まもなく|そろそろ|これから|ただいまより)[^。\n]{0,12}(?:開始|開演|始ま|はじま)",
        r"(?<!受付|販売|募集|公開|提供)(?<!(?:受付|販売|募集|公開|提供|配信)を)開始しました",
        r"開催中|開場しました|お開き|閉会",
    ),
    Cue.JOIN_LINK: (JOIN,),
    Cue.TRAVEL: (
        r"\bon (?:my|our|the) way (?:to|from|over|there|now|back|home)\b|\bon (?:my|our) way\W*$",
        r"\b(?:just|safely|have|i've|we've|i) (?:arrived|landed)\b(?! at (?:a|the same)\b)",
        r"^(?:(?:landed|arrived) in|made it to)\b|\b(?:back|got|made it) home from\b",
        rf"\b{_I_AM} (?:on (?:the|a|my) (?:train|plane|bus|flight)|at the (?:airport|station))",
        rf"\b{_I_AM} (?:heading (?:to|over|there)|running (?:a bit |\d+ min\w* )?late)",
        r"\bsafe (?:travels|trip|journey)\b|\b(?:i'll|i will|we'll) be there in\b",
        r"向かって(?:い?ま|る)|向かいま|到着(?:しました|した|$|[!ー。])|遅れて(?:参加|行)|帰路",
        r"(?<![ちきり])着(?:きました|いた(?:$|[!ー。]))",
    ),
    Cue.PRESENT: (
        rf"{_AT_VENUE}|\b{_I_AM} here\b(?! to| for| because)",
        rf"\b{_I_AM} (?:attending|watching|listening|tuned|dial+ed|(?:in|on) the (?:zoom|call))",
        r"\b(?:i|we)(?:'ve| have| just)? joined (?:the |on )?(?:zoom|call|meeting|session|remote)",
        r"\bbreak-?out rooms?\b|\b(?:time for|break(?:ing)? for) (?:lunch|coffee)|\bcoffee break\b",
        r"\b(?:got|have|need|had) to (?:drop (?:off|out)|leave (?:now|early))",
        r"\bgroup (?:photo|picture)",
        r"会場(?:に[いお来]|入り|なう)|参加(?:中|してい?[まる])|に来て(?:い?ます|る)|入室しました",
        r"視聴中|(?:配信|中継|発表)[をで]?[見観聞聴]い?てい?[まる]|受付(?:済|しました)|休憩中",
        r"集合写真|お先に(?:抜け|失礼)|途中で?抜け",
    ),
    Cue.THANKS: (
        r"\bthank(?:s| you)\b[^.!?\n]{0,40}\b(?:who (?:came|joined|attended)"
        r"|for (?:coming|joining|attending|hosting|having (?:me|us)|(?:the )?organi[sz]"
        rf"|an? {_GREAT} (?:time|day|evening|week)"
        rf"|(?:the|a|an|today's|this) (?:\w+ ){{0,2}}{GATHERING}\b))",
        rf"\b(?:{_GREAT}|pleasure|delight|privilege)"
        r" (?:to (?:meet|see|talk|chat)|meeting|seeing|having|working with)\b"
        rf"[^.!?\n]{{0,30}}\b(?:you all|all of you|everyone|in person|{_LATELY})",
        r"\b(?:i|we|everyone) had (?:such )?an? (?:\w+ )?(?:time|blast)\b",
        rf"\b(?:enjoyed|loved) (?:the|today's|yesterday's|this) (?:\w+ )?{GATHERING}\b",
        rf"\b(?:{_GREAT}|(?:in|at|during) (?:the|our)(?: \w+)?) {GATHERING} {_LATELY}",
        r"\b(?:i|we) (?:attended|was at the|were at the)\b|\bglad i (?:came|went|joined)",
        r"\bsee you (?:all )?next (?:time|month|year)",
        r"参加(?:し(?:ました|てきた|てきました|た[。!])|できて|させていただきました)",
        r"行って(?:きた|きました)|(?:楽|たの)しかった(?:です|$|[!ー。~〜])",
        r"(?:お疲れ|おつかれ)(?:様|さま)でした",
        r"(?:ご参加|ご来場|運営|主催|幹事)[^。\n]{0,15}ありがと",
    ),
    Cue.RECORD: (
        r"\b(?:minutes|notes|slides?|recording|photos|pictures|pics|video)"
        r"(?::| (?:from|of|are|is) (?:now|up|here|online|available|the|our|my|today|last)\b)",
        r"\bmy slides\b",
        r"議事録|(?:発表|登壇|本日の|今日の|昨日の)(?:資料|スライド|録画|アーカイブ)",
    ),
}


def _compile(patterns: Sequence[str]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The English and the other patterns. Trying English only where a word starts is quicker."""
    english = "|".join(each for each in patterns if each.isascii()) or "(?!)"
    other = "|".join(each for each in patterns if not each.isascii())
    return re.compile(rf"\b(?=[a-z])(?:{english})"), re.compile(other)


_CUES = {cue: _compile(patterns) for cue, patterns in _PATTERNS.items()}

_FROM_AFAR = r"[^.!?\n]{0,30}\b(?:remotely|online|virtually|from home|(?:live ?)?stream|on zoom)"
_PLACES = {
    Presence.REMOTE: re.compile(
        r"(?:^|[.!?\n])(?:(?!\b(?:you|those|anyone|people|folks|who|is|are)\b)[^.!?\n]){0,60}"
        rf"\b(?:joining|attending|watching|following|participating|listening|tuning){_FROM_AFAR}"
        rf"|\b(?:i|we|i've) (?:joined|attended|watched|followed|tuned|dial+ed){_FROM_AFAR}"
        r"|(?:オンライン|リモート|配信|自宅|家|zoom)(?:で|から)?"
        r"(?:参加(?:し[てま]|中|で[すし])|視聴|[見観聞聴]い?て|失礼)"
    ),
    Presence.ON_SITE: re.compile(
        rf"{_AT_VENUE}|\b{_I_AM} here in person\b|\b(?:just|safely|i've|we've) (?:arrived|landed)\b"
        rf"|\b{_GREAT} (?:to )?(?:meet|see)[^.!?\n]{{0,30}}in person\b"
        r"|現地(?:参加(?:し[てま]|中|で[すし])|入り|に[い来着到]|から|なう)"
        r"|会場(?:に[いお来着到]|入り|到着|なう)"
    ),
}
# Said of an event that its author has not been to yet, or may never go to.
_PLAN = re.compile(
    r"\b(?:looking forward|look forward|can't wait|hope to|hoping to|plan(?:ning)? to|try to|might|"
    r"i may|"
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
    plain = said.isascii()
    return {
        cue: found.start()
        for cue, (english, other) in _CUES.items()
        if (found := english.search(said) or (not plain and other.search(said)))
    }


def has_event_word(said: str) -> bool:
    return bool(_EVENT_WORD.search(said))


def is_plan(said: str) -> bool:
    return bool(_PLAN.search(said))


def stated_place(said: str) -> Presence | None:
    return next((place for place, pattern in _PLACES.items() if pattern.search(said)), None)
