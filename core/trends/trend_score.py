"""How many people wrote about something, against how many usually do."""

import math
from dataclasses import dataclass
from enum import StrEnum

FADE = 0.7  # Each earlier week weighs this much of the one after it.
RISE = 1.5  # Rising means this many times the usual number of people,
SURPRISING = 1.8  # and this much surprise: 3 people for the usual 0.5, or 17 for the usual 10.
STRAYS = 0.5  # People expected on any subject by chance, so that nothing is infinitely surprising.


class Trend(StrEnum):
    NEW = "new"
    RISING = "rising"
    STEADY = "steady"


@dataclass(frozen=True)
class AuthorCounts:
    """Distinct people: however much one account posts, it counts once."""

    people: int
    earlier: tuple[int, ...] = ()  # in each earlier week on record, the latest first
    debut: bool = False  # nobody had written about it before

    @property
    def usual(self) -> float:
        weights = [FADE**age for age in range(len(self.earlier))]
        total = sum(weight * people for weight, people in zip(weights, self.earlier, strict=True))
        return total / sum(weights) if weights else 0.0

    @property
    def surprise(self) -> float:
        return surprise(self.people, self.usual)

    @property
    def trend(self) -> Trend | None:
        """None in the first week on record, when everything would look new."""
        if not self.earlier:
            return None
        if self.debut:
            return Trend.NEW
        grew = self.people >= RISE * self.usual and self.people > self.earlier[0]
        return Trend.RISING if grew and self.surprise >= SURPRISING else Trend.STEADY


def surprise(people: int, usual: float) -> float:
    """The Poisson log-likelihood ratio of seeing so many people; 0 if it is no more than usual."""
    expected = max(usual, STRAYS)
    if people <= expected:
        return 0.0
    return people * math.log(people / expected) - (people - expected)
