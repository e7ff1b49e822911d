"""Bring a long sentence down to the length of a headline."""

import re

from .grouping import text_length

GOOD_LENGTH, MAX_LENGTH = 55, 160  # see `text_length`

_BRACKETS = re.compile(r" \([^()]*\)|（[^（）]*）|(?<=[^\x00-\x7f])\([^()]*\)")
_CLAUSE_END = re.compile(
    r"[,;:] (?=(?:but|so|which|though|although|as|because|since|where|with|if|it|i|we"
    r"|and (?:i|we|it|the|there))\b)"  # any other "and" may end a list
    r"|; |: | [–—-]+ | (?=(?:but|because|so that)\b)"
    r"|(?<=ですが|ますが|したが|すけど|るけど|だけど|たけど)",
    re.I,
)
# The start of a sentence whose main clause is still to come.
_SUBORDINATE = re.compile(r"(?:If|When|While|Although|Since|Before|After|As|In|At|For) [^,]*")
_PLEA = re.compile(
    r"(?<=すが)、?(?:なにか|何か|どなたか|誰か|(?:くわ|詳)しい|(?:わ|分)かる方|ご存[知じ]).*"
)


def shortened(text: str) -> str:
    """Within `MAX_LENGTH`: without its brackets, then without its last clauses, else cut."""
    if text_length(text) > 0.8 * MAX_LENGTH:
        text = _PLEA.sub("…", _BRACKETS.sub("", text))
    if text_length(text) <= MAX_LENGTH:
        return text
    heads = (text[: end.start()].rstrip(",") for end in _CLAUSE_END.finditer(text))
    heads = (head for head in heads if not _SUBORDINATE.fullmatch(head))
    if fitting := [head for head in heads if GOOD_LENGTH <= text_length(head) <= MAX_LENGTH]:
        return fitting[-1] + "…" * fitting[-1].endswith(("が", "けど"))
    cuts = (text[: comma.start()] for comma in re.finditer("、|, ", text))
    if fitting := [head for head in cuts if 0.6 * MAX_LENGTH <= text_length(head) < MAX_LENGTH]:
        return fitting[-1] + "…"
    while text_length(text) >= MAX_LENGTH:
        head, _, last = text.rpartition(" ")
        text = head if head and last.isascii() else text[:-1]
    return text.rstrip(",;:、") + "…"
