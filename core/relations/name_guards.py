"""Names that look alike and are different tags all the same.

The classifier sees two near names with posts on one subject, and takes them for synonyms. But an
edition is not its series, a national group is not its neighbour, and a conference is not its café.
"""

import re
from collections import defaultdict
from collections.abc import Container

from rapidfuzz.distance import Prefix

from .name_forms import NameForms, WordSplitter
from .profiles import Profiles

MIN_STEM_LENGTH = 3  # shorter names begin alike by chance
MAX_SUFFIX_LENGTH = 3  # #rstatsBR, #pyconUSA, #devsumiA
MIN_SAME_DAYS = 0.5  # a name that is also used between the peaks of its edition is a series

# What may follow a name without making it the name of a part: #EqualPay and #EqualPayDay.
_GENERIC_SUFFIX = re.compile("day|week|month|act|bill|ism|言語|学|化")


def differ_in_suffix(
    one: NameForms, two: NameForms, splitter: WordSplitter, parents: Container[str] = ()
) -> bool:
    """Whether one name adds a word to the other, or the two end in different short codes.

    After the name of a tag in `parents`, any two endings differ: #RLadiesParis, #RLadiesLondon.
    """
    stem = Prefix.similarity(one.letters, two.letters)
    shorter, longer = sorted((one.letters[stem:], two.letters[stem:]), key=len)
    if stem < MIN_STEM_LENGTH or not longer:
        return False
    if (shorter, longer) == ("", "es"):  # a plural, or Spain
        return not one.letters[:stem].endswith(("s", "x", "z", "ch", "sh", "o"))
    if one.core == two.core or one.stems == two.stems:
        return False
    if not shorter:
        # A name that is cut off within a word is short for the other: #auth, #ホロスタ.
        last_word = max(one, two, key=lambda name: len(name.letters)).last_word
        is_clipped = len(last_word) > len(longer) and not splitter.knows(longer)
        return not (is_clipped or longer.startswith("ー") or _GENERIC_SUFFIX.fullmatch(longer))
    # A letter that was dropped or swapped near the end is a slip: #BidenHaris.
    is_slip = longer[1:] == shorter or sorted(longer) == sorted(shorter)
    return not is_slip and (len(longer) <= MAX_SUFFIX_LENGTH or one.letters[:stem] in parents)


class Editions:
    """Tells #useR2020 from #useR, and not #VeteransDay2020 from that week's #VeteransDay."""

    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles
        self._editions = defaultdict(set)
        for name in profiles.names:
            if name.edition:
                self._editions[name.core].add(name.edition)

    def differ(self, one: int, two: int, same_days: float) -> bool:
        """`one` and `two` are rows of the profiles, and `same_days` is their `days_low`."""
        names = self._profiles.names
        series, edition = sorted((one, two), key=lambda row: len(names[row].edition))
        if names[series].edition:
            return names[series].edition.isdisjoint(names[edition].edition)
        if not names[edition].edition:
            return False
        if any(map(names[edition].edition.isdisjoint, self._editions[names[edition].core])):
            return True
        return same_days < MIN_SAME_DAYS
