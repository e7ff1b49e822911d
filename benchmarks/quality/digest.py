"""Whether the digest links to the stories that a week's roundup should carry."""

import json
import re

from ..corpora import EverydayCase
from .install import Install, Scores
from .metrics import mean

STORIES_READ = 7


def stories(install: Install, case: EverydayCase) -> Scores:
    install.learn(case.files)
    musts: list[bool] = []
    worthwhile: list[bool] = []
    for week in case.questions:
        told: list[str] = []
        shown = json.loads(install.run("digest", "--week", week["week"], "--json"))["stories"]
        for story in shown[:STORIES_READ]:
            post = _slack_ts(story["link"] or "")
            titles = {each["title"] for each in week["stories"] if post in each["posts"]}
            worthwhile.append(bool(titles) and titles.isdisjoint(told))
            told += titles
        musts += [each["title"] in told for each in week["stories"] if each["grade"] == "must"]
    return {
        "essential stories told": mean(musts),
        "stories worth telling": mean(worthwhile),
        "stories a week": len(worthwhile) / len(case.questions),
    }


def _slack_ts(link: str) -> str | None:
    found = re.search(r"/p(\d+)(\d{6})", link)
    return found and ".".join(found.groups())
