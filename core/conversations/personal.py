"""Personal news, such as an illness or a death, which a roundup must not pass on.

A disease is also a subject of research and policy, so in English a person has to be near it.
Japanese leaves the person out, so there the verb form decides. In doubt a post counts as personal.
"""

import re

MAX_CHARACTERS = 2000

_PERSON = r"(?:i|my|me|he|she|his|her|our\ (?:son|daughter|baby|kids?|family))"
_CONDITION = r"""(?:sick|ill|unwell|illness|flu|fever|migraine|headache|a\ cold|injur(?:y|ed)
    |(?:have|had|has|got|caught|with|from)\ (?:covid|cancer|pneumonia|adhd|diabetes|a\ stroke)
    |tested\ positive|diagnosed\ with|(?:my|a)\ diagnosis|surgery|chemo\w*|hospitali[sz]ed
    |(?:in|to|at|from|of)\ (?:the\ )?(?:hospital|er|doctor|dentist)|therapist|medication
    |autistic|autism|(?:back|wrist|neck|chest|chronic)\ pain
    |depress(?:ion|ed)|anxiety|panic\ attacks?|burn(?:ed|t)?[\ -]?out|pregnan(?:t|cy)|miscarriage
    |gave\ birth|had\ a\ baby|divorc\w+|funeral|visas?|laid\ off|(?:was|got|been)\ fired
    |lost\ (?:my|his|her)\ (?:job|mother|father|mum|mom|dad|wife|husband|partner)
    |broken?\ (?:my\ |his\ |her\ )?(?:arm|leg|ankle|wrist|foot))"""
_PERSONAL = re.compile(
    rf"""\b{_PERSON}\b[^.!?\n]{{0,60}}?\b{_CONDITION}\b
    |>[ ](?:is|was|has|got)\b[^.!?\n]{{0,30}}?\b{_CONDITION}\b  # after a mention
    |\b(?:passed\ away|condolences|bereavement|get\ well\ soon|speedy\ recovery|rest\ in\ peace
        |(?:sick|medical|maternity|paternity|parental|compassionate)\ leave|(?:off|out)\ sick
        |(?:sad|personal)\ news|family\ emergency|under\ the\ weather
        |(?:caught|contracted|down\ with)\ (?:covid|flu)
        |covid\b[^.!?\n]{{0,60}}\bi\ (?:feel|tested)
        |not\ feeling\ (?:(?:so|too|very)\ )?(?:well|great|good)
        |feeling\ (?:unwell|sick|ill)
        |(?:mother|father|mum|mom|dad|wife|husband|partner|son|daughter|brother|sister|friend)\ died
        |(?:my|his|her)\ (?:mental\ )?health|health\ (?:issues?|problems?|reasons))\b
    |入院|退院|通院|手術[をしすのが]|病院[にへで行]|診断され|体調|発熱し[たて]|熱[がを]?[出で][たてし]|風邪|花粉症
    |(?:インフル\w{{0,3}}|コロナ)に(?:かか|罹|なっ|なり|感染)|陽性(?:でし|だっ|にな)|うつ病|鬱|適応障害|発達障害|持病|療養|休職
    |骨折|怪我|ぎっくり腰|腰痛|頭痛|腹痛|寝込|妊娠|出産|流産|産休|育休|離婚|亡くな|他界|訃報|逝去|葬儀|葬式|ご冥福|お大事に|解雇され|クビにな""",
    re.IGNORECASE | re.VERBOSE,
)


def is_personal(text: str) -> bool:
    """Whether a text tells of someone's health, bereavement, family affairs, visa or lost job."""
    return _PERSONAL.search(text, 0, MAX_CHARACTERS) is not None
