"""What is measured for a pair of tags.

Every feature is symmetric, and is a share or a ratio that means the same in any corpus. One that
has a direction is given twice, as its `_low` and its `_high`.
"""

from functools import cache
from typing import TypeAlias

import numpy as np

from ..corpus import Corpus, Post
from ..ml.sparse import Array, normalize_rows
from ..ml.vectors import entries, paired_products
from .agreement import agreement
from .name_similarity import NameSimilarity, name_similarity
from .profiles import MIN_USES, Profiles, weighted

PairFeatures: TypeAlias = dict[str, Array]  # each array has a value for each pair

HALF_KNOWN = 10  # uses, at which what a tag's posts show is as much chance as fact
RARELY_NAMED = 0.05  # stands in for the rate of a tag whose own posts never spell it out


def pair_features(profiles: Profiles, one: Array, two: Array) -> PairFeatures:
    """The features of the pairs `one[k]`, `two[k]`, which are rows of `profiles`."""
    first, second = np.minimum(one, two), np.maximum(one, two)
    found: PairFeatures = {}
    for measure in (_names, _content, _use, _audience, _naming):
        found |= measure(profiles, first, second)
    found["short_and_agreeing"] = found["short_form"] * found["words"]
    found["parts_and_agreeing"] = found["name_parts"] * found["words"]
    found["sound_and_agreeing"] = found["sound"] * np.maximum(found["words"], found["subject"])
    found["alike_and_co_occurring"] = found["alike"] * found["co_occurrence"]
    return found


@cache
def feature_names() -> list[str]:
    """The keys of `pair_features`, in order, found by measuring one made-up pair."""
    posts = (Post(n, n, n, "word", "word", ("word",), ("one", "two")) for n in range(MIN_USES))
    return list(pair_features(Profiles(Corpus(posts), reading=str), np.array([0]), np.array([1])))


def _names(profiles: Profiles, first: Array, second: Array) -> PairFeatures:
    names = profiles.names
    pairs = zip(first.tolist(), second.tolist(), strict=True)
    rows = np.fromiter(
        (name_similarity(names[a], names[b]) for a, b in pairs),
        np.dtype((np.float32, len(NameSimilarity._fields))),
        len(first),
    )
    found = dict(zip(NameSimilarity._fields, rows.T, strict=True))

    def any_of(*fields: str) -> Array:
        return np.max([found[field] for field in fields], axis=0)

    found["same_name"] = any_of("same_words", "same_reading", "typo")
    found["alike"] = any_of("same_name", "same_core", "loanword", "initials")
    found["short_form"] = any_of("prefix", "clipped", "initials")
    found["name_parts"] = paired_products(profiles.name_parts, first, second)
    return found


def _content(profiles: Profiles, first: Array, second: Array) -> PairFeatures:
    named = profiles.mentions
    per_post = {
        "words": profiles.post_words,
        "days": profiles.post_days,
        "names": named,
        "topics": (profiles.post_tags + named).sign(),
    }
    found: PairFeatures = {}
    for name, table in per_post.items():
        agreed = agreement(profiles.posts_of, normalize_rows(weighted(table)), first, second)
        found |= {
            name: agreed.mutual,
            f"{name}_low": agreed.weaker,
            f"{name}_high": agreed.stronger,
        }
    hours = agreement(profiles.posts_of, profiles.post_hours, first, second)
    found["hours"] = hours.mutual
    for name in ("text", "subject", "things_named"):
        found[name] = paired_products(getattr(profiles, name), first, second).clip(0, 1)
    return found


def _use(profiles: Profiles, first: Array, second: Array) -> PairFeatures:
    together = entries(profiles.together, first, second)
    a, b = profiles.uses[first], profiles.uses[second]
    return {
        **_sorted("together", np.sqrt(together / (a + 1)), np.sqrt(together / (b + 1))),
        "together_lift": _lift(together, a * b / profiles.post_tags.shape[0]),
        "co_occurrence": paired_products(profiles.co_occurrence, first, second),
        "size_gap": np.log(a / b),
        "evidence": b / (b + HALF_KNOWN),
    }


def _audience(profiles: Profiles, first: Array, second: Array) -> PairFeatures:
    shared = paired_products(profiles.authors.sign(), first, second)
    a, b = profiles.people[first], profiles.people[second]
    fewer = np.minimum(a, b)
    return {
        "shared_authors": shared / (fewer + 1),
        "authors_lift": _lift(shared, a * b / profiles.authors.shape[1]),
        "audience": paired_products(profiles.audience_embedding, first, second),
        "loyalty_low": np.minimum(profiles.loyalty[first], profiles.loyalty[second]),
        "crowd": (fewer - 1) / (fewer + 1),  # 0 if one of the tags is a single person's
    }


def _naming(profiles: Profiles, first: Array, second: Array) -> PairFeatures:
    """Posts tagged #golang say "Go" as readily as those tagged #go; #gin's say it less."""
    named, uses = profiles.mentions, profiles.uses
    anywhere = named.sum(axis=0)
    own_rate = profiles.naming.diagonal() / (uses + 1)
    also_tagged = profiles.posts_of @ (named * profiles.post_tags)
    together = entries(profiles.together, first, second)

    def one_way(a: Array, b: Array) -> PairFeatures:
        times = entries(profiles.naming, a, b)
        rate = times / (uses[a] + 1)
        readily = ((rate - anywhere[b] / named.shape[0]) / (own_rate[b] + RARELY_NAMED)).clip(0, 1)
        claimed = times / (anywhere[b] + 2)
        untagged = (times - entries(also_tagged, a, b)) / (uses[a] - together + 2)
        return {
            "own_name": own_rate[a],
            "named": np.sqrt(rate),
            "named_readily": readily,
            "name_claimed": claimed,
            "name_owned": np.sqrt(readily * claimed),
            "named_untagged": np.sqrt(untagged),
            "named_instead": np.sqrt((rate - own_rate[a]).clip(0)),
        }

    there, back = one_way(first, second), one_way(second, first)
    found: PairFeatures = {}
    for name in there:
        found |= _sorted(name, there[name], back[name])
    return found


def _sorted(name: str, one: Array, two: Array) -> PairFeatures:
    return {f"{name}_low": np.minimum(one, two), f"{name}_high": np.maximum(one, two)}


def _lift(seen: Array, by_chance: Array) -> Array:
    return np.log((seen + 0.5) / (by_chance + 0.5))
