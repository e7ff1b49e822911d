"""Words that say nothing about a subject."""

_ENGLISH = """
    a about above after again all also am an and any are aren as at be because been before being
    below between both but by can cannot could couldn d did didn do does doesn doing don down during
    each else etc even ever few for from further get gets got had hadn has hasn have haven having he
    her here hers herself him himself his how i if in into is isn it its itself just let ll m may me
    might more most much must my myself no nor not now of off on once only or other our ours
    ourselves out over own re rt s same shall she should shouldn so some such t than that the their
    theirs them themselves then there these they this those though through to too under until up
    upon us ve very via was wasn we were weren what when where whether which while who whom whose
    why will with won would wouldn yet you your yours yourself yourselves
"""
_JAPANESE = """
    する ある いる なる やる できる いう 言う 思う おる ござる くる 来る いく みる ない いい よい
    こと もの ため よう とき ところ ほう 感じ あと なん 的 w ww www
"""

STOPWORDS = frozenset(_ENGLISH.split()) | frozenset(_JAPANESE.split())

# These help to match texts, but tell a reader nothing about what was said.
_ENGLISH_FILLER = """
    able actually add added ago agree almost already although always another anyone anything
    anyway around ask asked available away awesome back bad believe best better big bit came come
    comes coming cool course currently day days definitely different done due e.g easy either
    enough especially every everyone everything exactly far feel find fine first folks found fyi
    getting give given glad go goes going gone good great guess happen happy hear hello help
    helpful hey hi hope hopefully however i.e idea indeed instead interested interesting keep kind
    know last later least less like likely little lol look looked looking looks lot lots love made
    make makes making many maybe mean means mentioned need needed needs never new next nice nothing
    oh ok okay one ones others people perhaps please possible pretty probably proud put quite
    rather ready really right said saw say saying says see seem seemed seems seen several since
    someone something sometimes soon sorry sounds start started still sure take taking tell thank
    thanks thing things think thinking thought three time times today tomorrow tonight took tried
    try trying two understand use used useful uses using usually want wanted wants way week weeks
    well went whatever within without wonder wondering wrote yeah year years yes yesterday
    monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun utc gmt
    january february april june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
"""
_JAPANESE_FILLER = """
    今日 明日 昨日 今週 来週 先週 今年 今回 前回 次回 本日 最近 今度 今夜 毎日 自分 皆様 一緒 本当
    お願い お疲れ様 お疲れ 大丈夫 普通 結構 最初 最後 全部 時間 場合 必要 予定 確認 以上 以下
"""

FILLER = frozenset(_ENGLISH_FILLER.split()) | frozenset(_JAPANESE_FILLER.split())
