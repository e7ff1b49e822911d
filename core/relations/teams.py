"""The tags of teams, whether a team's own account writes them or its fans do.

Where each tag has one author, no two tags share people, so that alone shows nothing: colleagues
look the same. A team's tag is one that its authors keep to, all season, in posts about contests.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..ml.sparse import normalize_rows
from .name_forms import plain
from .profiles import Profiles
from .types import Pair

MIN_USES = 10
MIN_LOYALTY = 0.1
MIN_SEASON_SHARE = 0.3  # of the time that the posts span; a campaign or an event is shorter
MIN_CONTEST_SHARE = 0.1  # of a tag's posts
MAX_AUTHOR_SIMILARITY = 0.1
MAX_TEAMS = 150  # every pair of them is measured
POSTS_READ = 40
MIN_FIXTURES_PER_CODE = 3

# Not `win` or `kick off` alone, which election campaigns say as often.
_CONTEST = re.compile(
    r"\b(?:vs|final score|game ?(?:day|time)|match ?(?:day|up)|(?:pre|post|off)-?(?:game|season)"
    r"|(?:tonight['’]s|today['’]s|next|home|away|the) (?:game|match)|game \d|tip-?off|half-?time"
    r"|line-?up|roster|playoffs?|innings?|touchdowns?|homers?|coach|\d+-\d+ (?:win|lead|loss))\b"
    r"|試合|先制|[連完惜]敗|連勝|スタメン|先発|得点|失点|開幕戦"
)
_VERSUS = re.compile(r"(.+?)(?:vs|対)(.+?)戦?")
# #GBatCHI, #ARSvCHE and #ARSCHE. So are `senator`, `covid` and `python`, but for their codes.
_CODES = re.compile(r"([a-z]{2,4})(?:vs|v|at)([a-z]{2,4})|([a-z]{3})([a-z]{3})")


def find_fixtures(tags: Sequence[str]) -> dict[int, Pair | None]:
    """The rows of the tags that name a match, each with its two sides if those are tags too."""
    row_of = {plain(tag): row for row, tag in reversed(list(enumerate(tags)))}
    fixtures: dict[int, Pair | None] = {}
    coded = {}
    for row, name in enumerate(map(plain, tags)):
        if found := _CODES.fullmatch(name):
            coded[row] = tuple(filter(None, found.groups()))
        if found := _VERSUS.fullmatch(name):
            sides = sorted({row_of[side] for side in found.groups() if side in row_of})
            if len(sides) == 2:
                fixtures[row] = sides[0], sides[1]
            elif row in coded:
                fixtures[row] = None
    # A team's code recurs, at home and away.
    home, away = (Counter(codes[side] for codes in coded.values()) for side in (0, 1))
    teams = {code for code in home & away if home[code] + away[code] >= MIN_FIXTURES_PER_CODE}
    return {row: None for row, codes in coded.items() if teams.issuperset(codes)} | fixtures


def team_pairs(profiles: Profiles, fixtures: Sequence[int]) -> dict[Pair, int | None]:
    """Pairs of teams' tags with separate authors, each with a fixture that both sides used."""
    teams = _team_tags(profiles, fixtures)
    authors = normalize_rows(profiles.authors[teams])
    similarity = (authors @ authors.T).toarray()
    # (teams, fixtures): how far the fixture's authors are the team's
    played = (authors @ normalize_rows(profiles.authors[list(fixtures)]).T).toarray()
    pairs: dict[Pair, int | None] = {}
    for one, two in combinations(range(len(teams)), 2):
        if similarity[one, two] <= MAX_AUTHOR_SIMILARITY:
            both = np.minimum(played[one], played[two])
            met = both.max(initial=0) > MAX_AUTHOR_SIMILARITY
            pairs[teams[one], teams[two]] = fixtures[both.argmax()] if met else None
    return pairs


def _team_tags(profiles: Profiles, fixtures: Sequence[int]) -> list[int]:
    """Their rows, in order."""
    first, last = profiles.periods.T
    lasting = last - first >= MIN_SEASON_SHARE * profiles.duration
    kept_to = (profiles.uses >= MIN_USES) & (profiles.loyalty >= MIN_LOYALTY) & lasting
    kept_to[list(fixtures)] = False
    fixture_tags = {profiles.tags[row] for row in fixtures}

    def contest_share(row: int) -> float:
        posts = profiles.sample(row, POSTS_READ)
        about = [_CONTEST.search(p.body) or not fixture_tags.isdisjoint(p.tags) for p in posts]
        return sum(map(bool, about)) / len(posts)

    rows = np.flatnonzero(kept_to).tolist()
    return [row for row in rows if contest_share(row) >= MIN_CONTEST_SHARE][:MAX_TEAMS]
