"""The two kinds of conflict, each as a product of conditions that must all hold.

A corpus usually has only one kind, so trees that learned from politics find no rival among
programming tools, and the reverse. Both kinds are therefore put on one scale here, and only
how much of it makes a conflict is learned.
"""

import numpy as np

from ..ml.sparse import Array
from .features import PairFeatures

SAME_CAMP = (
    0.5  # the product of two `Profiles.audience_embedding` rows from which they count as one camp
)
CAMPS = 3  # puts that kind, which has more conditions to multiply, on the scale of the other


def camps(pair: PairFeatures) -> Array:
    """One subject, argued by separate groups of people: #giants and #baystars."""
    subject = np.cbrt(pair["things_named"] * pair["subject"] * pair["words"])
    apart = (SAME_CAMP - pair["camp"]).clip(0, 1) * (1 - pair["shared_authors"])
    return subject * apart * _two_things(pair)


def alternatives(pair: PairFeatures) -> Array:
    """Two things that fill one role among the same neighbours: #mysql and #postgresql."""
    role = np.sqrt(pair["company"] * pair["subject"])
    each_its_own = np.sqrt(pair["own_name_low"]) * (1 - pair["things_named"])
    return role * each_its_own * _two_things(pair)


def rivalry(pair: PairFeatures) -> Array:
    """Rivals of either kind also share particular words, not just a field."""
    return np.maximum(CAMPS * camps(pair), alternatives(pair)) * np.sqrt(pair["text"])


def _two_things(pair: PairFeatures) -> Array:
    """Neither is a name for the other or a part of it, and each is more than one person's."""
    one_name = np.max([pair["alike"], pair["clipped"], np.sqrt(pair["within"])], axis=0)
    independent = (1 - pair["together_high"]) * (1 - pair["named_readily_high"])
    established = pair["evidence"] * np.sqrt(pair["crowd"])
    return (1 - one_name) * (1 - pair["other_number"]) * independent * established
