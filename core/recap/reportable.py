"""Whether a sentence would still mean something to a sponsor who reads it a month later."""

import re

from ..conversations import cues

# Getting there, eating, sleeping and finding the room.
_LOGISTICS = re.compile(
    r"""\b(?:taxis?|cabs?|uber|trains?\ (?:to|from|is)|bus|flights?|airport|parking|travel\w*
        |luggage|hotel|accommodation|check-?(?:in|out)|breakfast|lunch|dinner|drinks|pub|coffee
        |wi-?fi|password|rooms?|floor|lobby|lounge|venue|booth|badges?|stickers?|delayed|stuck
        |exhausted|tired|staying|zoom|in\ here|entrance|to\ enter|sign(?:ed)?\ up|sorry
        |take\ a\ (?:picture|photo))\b
    |タクシー|電車|新幹線|ホテル|昼[飯食ごご]|ランチ|弁当|受付|電源|無線|満席|会場(?:は|に着|入り)
    |疲れ|眠い|到着|帰[るりろ]""",
    re.IGNORECASE | re.VERBOSE,
)
# It looks forward to something that is now long over.
_AHEAD = re.compile(
    r"""\b(?:tomorrow|tonight|later|going\ to|will\ be|(?:i|we)['’]ll|shall\ we|reminder|up\ next
        |come\ (?:to|and|by|see)|(?:meet|join|visit)\ (?:us|me)|don['’]t\ (?:miss|forget)
        |\d\d?(?::\d\d)?\ ?[ap]m|\d\d?:\d\d)\b|^next\b
    |明日|これから|この後|このあと|行きたかっ|行きたい""",
    re.IGNORECASE | re.VERBOSE,
)
_CUT_SHORT = re.compile(
    r"\b(?:is|are|at|on|in|to|and|but|b/c|cc|via|found|the|including|with|by|from)[.;]?$"
    r"|^(?:Introduc|Present|Show|Discuss|Describ|Explain|Say|Talk)e?s (?:the|an?|how|about)\b"
    r"|\b(?:at|on|to);|(?:…|・・|･･)$"
    r"|^[(（]|[(（][^)）]*$| - (?:has|is|was)\b"
)
_LEANS_ON_MORE = re.compile(r"^(?:so|your|was)\b|\b(?:his|her|he|she)\b", re.I)
_UNFIT = (_LOGISTICS, _AHEAD, _CUT_SHORT, _LEANS_ON_MORE, cues.FLEETING, cues.CHATTER)


def is_reportable(sentence: str) -> bool:
    shouts = sentence.isascii() and sentence.isupper() and sentence.count(" ") > 2
    return not (shouts or any(pattern.search(sentence) for pattern in _UNFIT))
