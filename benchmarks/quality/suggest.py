"""How well tags are suggested: for a newcomer's draft, and when later posts are replayed."""

from collections.abc import Iterator
from dataclasses import dataclass

from tagyose.core.corpus import sample_evenly
from tagyose.core.text.tags import tag_key

from ..corpora import Case, EverydayCase, Row
from .install import Install, Scores
from .metrics import calibration_error, mean

TAGS_READ = (4, 1, 1)  # a reader takes in this many tags of each cluster that is shown
RECALL_AT = 5
MAX_DRAFTS_OF_A_TENTH = 600


@dataclass(frozen=True)
class Outcome:
    gold: set[str]  # empty for a draft from another corpus
    ranked: list[str]
    confidence: float  # in the first tag
    shown: list[set[str]]  # the tags read in each cluster

    @classmethod
    def of(cls, draft: Row, answer: Row) -> "Outcome":
        """Tags that are `given`, such as a conference's own, count neither way."""
        given = set(draft.get("given", ()))
        clusters = zip(answer["clusters"], TAGS_READ, strict=False)
        return cls(
            gold=set(draft["gold"]),
            ranked=[tag for each in answer["tags"] if (tag := tag_key(each["tag"])) not in given],
            confidence=answer["tags"][0]["confidence"] if answer["tags"] else 0.0,
            shown=[
                set(map(tag_key, cluster["tags"][:count])) - given for cluster, count in clusters
            ],
        )

    @property
    def first_is_right(self) -> bool:
        return not self.gold.isdisjoint(self.ranked[:1])

    def helps(self, clusters: int = len(TAGS_READ)) -> bool:
        return any(self.gold & tags for tags in self.shown[:clusters])


def newcomers(install: Install, case: EverydayCase) -> Scores:
    install.learn(case.files)
    answers = install.ask("suggest", ({"text": draft["text"]} for draft in case.questions))
    outcomes = list(map(Outcome.of, case.questions, answers))
    real = [each for each in outcomes if each.gold]
    return {
        "first tag right": mean(each.first_is_right for each in real),
        "a right tag shown": mean(each.helps() for each in real),
        "only wrong tags shown": mean(any(each.shown) and not each.helps() for each in real),
        "silent on unrelated text": _silence(outcomes),
    }


def replay(install: Install, case: Case) -> Scores:
    return _replay_scores(list(_replayed(install, case.posts, case.questions)))


def replay_a_tenth(install: Install, case: Case) -> Scores:
    """A small workspace: every tenth post, and a few hundred of the drafts."""
    drafts = sample_evenly(case.questions, MAX_DRAFTS_OF_A_TENTH)
    return _replay_scores(list(_replayed(install, case.posts[::10], drafts)))


def _replay_scores(outcomes: list[Outcome]) -> Scores:
    real = [each for each in outcomes if each.gold]
    right = [each.first_is_right for each in real]
    return {
        "first tag right": mean(right),
        "true tags in the first five": mean(
            len(each.gold.intersection(each.ranked[:RECALL_AT])) / len(each.gold) for each in real
        ),
        "calibration error": calibration_error([each.confidence for each in real], right),
        "right answers that are shown": mean(o.helps(1) for o in real if o.first_is_right),
        "shown answers that are right": mean(o.helps(1) for o in real if o.shown),
        "silent on unrelated text": _silence(outcomes),
    }


def _replayed(install: Install, posts: list[Row], questions: list[Row]) -> Iterator[Outcome]:
    """Train on step 0 alone. Each later step is asked as drafts, and only then stored."""
    for step in range(max(draft["step"] for draft in questions)):
        install.add(post for post in posts if post["step"] == step)
        if step == 0:
            install.run("train")
        drafts = [draft for draft in questions if draft["step"] == step + 1]
        yield from map(Outcome.of, drafts, install.ask("suggest", drafts))


def _silence(outcomes: list[Outcome]) -> float:
    return mean(not any(each.shown) for each in outcomes if not each.gold)
