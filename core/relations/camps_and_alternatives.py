"""The two kinds of conflict, each as a product of conditions that must all hold.

A corpus usually has only one kind, so trees that learned from politics find no rival among
programming tools, and the reverse. Both kinds are therefore put on one scale here, and only
how much of it makes a conflict is learned.
"""

import numpy as np

from ..ml.sparse import Array
from .features import PairFeatures

SAME_CAMP = 0.5  # the `audience` feature from which two tags count as one camp's
CAMPS_SCALE = 3  # puts that kind, which has more conditions to multiply, on the scale of the other
MIN_CAMP_AGREEMENT = 0.4  # in words and in hours
MIN_CAMP_SUBJECT = 0.25  # at one conference, every tag's posts share some words and all hours
MIN_CAMP_LOYALTY = 0.08  # a holiday's tag has many authors too, who use it once
MAX_CAMP_LIFT = -0.6  # at most about half of the shared authors that chance would give
MAX_CAMP_OVERLAP = 0.1
MIN_CAMPS_SCORE = 0.1


def camps(pair: PairFeatures) -> Array:
    """One subject, argued by separate groups of people: #giants and #baystars."""
    subject = np.cbrt(pair["things_named"] * pair["subject"] * pair["words"])
    apart = (SAME_CAMP - pair["audience"]).clip(0, 1) * (1 - pair["shared_authors"])
    # Where most people post once, any two tags share few authors. Chance must not explain it.
    return subject * apart * (1 - pair["authors_lift"].clip(0, 1)) * _two_things(pair)


def opposed_camps(pair: PairFeatures) -> Array:
    """(pairs,): whether the two are camps beyond doubt, as in Kimura and Miyamori's hypothesis.

    They share a subject and its hours, each has its regulars, and these avoid the other tag.
    """
    return (
        (np.minimum(pair["words"], pair["hours"]) >= MIN_CAMP_AGREEMENT)
        & (pair["subject"] >= MIN_CAMP_SUBJECT)
        & (pair["loyalty_low"] >= MIN_CAMP_LOYALTY)
        & (pair["authors_lift"] <= MAX_CAMP_LIFT)
        & (pair["shared_authors"] <= MAX_CAMP_OVERLAP)
        & (pair["audience"] < 0)
        & (camps(pair) >= MIN_CAMPS_SCORE)
    )


def alternatives(pair: PairFeatures) -> Array:
    """Two things that fill one role among the same neighbours: #mysql and #postgresql."""
    role = np.sqrt(pair["co_occurrence"] * pair["subject"])
    each_its_own = np.sqrt(pair["own_name_low"]) * (1 - pair["things_named"])
    return role * each_its_own * _two_things(pair)


def rivalry(pair: PairFeatures) -> Array:
    """Rivals of either kind also share particular words, not just a field."""
    return np.maximum(CAMPS_SCALE * camps(pair), alternatives(pair)) * np.sqrt(pair["text"])


def _two_things(pair: PairFeatures) -> Array:
    """Neither is a name for the other or a part of it, and each is more than one person's."""
    one_name = np.max([pair["alike"], pair["clipped"], np.sqrt(pair["within"])], axis=0)
    independent = (1 - pair["together_high"]) * (1 - pair["named_readily_high"])
    established = pair["evidence"] * np.sqrt(pair["crowd"])
    return (1 - one_name) * (1 - pair["other_number"]) * independent * established
