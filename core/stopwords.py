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
