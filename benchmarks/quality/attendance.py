"""Whether the right event and the right people are found."""

import json
from collections import defaultdict
from math import nan
from random import Random

from tagyose.bot.replies.attendance import CONFIDENCE

from ..corpora import Case, EverydayCase, Row, seconds
from .install import Install, Refused, Scores
from .metrics import mean, set_scores

PEOPLE_COLUMNS = ("F1", "precision", "recall")
WRITERS_PER_ATTENDEE = 20


def events(install: Install, case: EverydayCase) -> Scores:
    """Events asked for in a member's words, among busy days that were no event."""
    install.learn(case.files)
    asked = [(question, _answer(install, question["ask"])) for question in case.questions]
    named, true, absent = set(), set(), set()
    for number, (question, answer) in enumerate(asked):
        if "yes" in question:
            named |= {(number, user) for user in _users(answer) - set(question["unsure"])}
            true |= {(number, user) for user in question["yes"]}
            absent |= {(number, user) for user in question["absent"]}
    return (set_scores(named, true) if true else dict.fromkeys(PEOPLE_COLUMNS, nan)) | {
        "dates right": mean(_dates_right(q, answer) for q, answer in asked if "since" in q),
        "absent people named": mean(person in named for person in absent),
        "busy days called events": mean(
            answer.get("kind") == "burst" for q, answer in asked if q.get("no_event")
        ),
    }


def hidden_tags(install: Install, case: Case) -> Scores:
    """People whose tags were removed, among decoys whose posts were moved in from other days."""
    install.add(case.posts)
    install.run("train")
    named, true, decoys = set(), set(), 0
    answers = install.ask("who-attended", case.questions)
    for number, (event, answer) in enumerate(zip(case.questions, answers, strict=True)):
        named |= {(number, user) for user in _users(answer) & {*event["yes"], *event["no"]}}
        true |= {(number, user) for user in event["yes"]}
        decoys += len(event["no"])
    return set_scores(named, true) | {"share of decoys named": len(named - true) / decoys}


def rare_attendees(install: Install, case: Case) -> Scores:
    """How often each stated confidence is right when only one writer in twenty took part."""
    posts, questions = with_more_decoys(case)
    install.add(case.posts + posts)
    install.run("train")
    named, true, bands = set(), set(), {label: [] for label in CONFIDENCE.values()}
    answers = install.ask("who-attended", questions)
    for number, (event, answer) in enumerate(zip(questions, answers, strict=True)):
        true |= {(number, user) for user in event["yes"]}
        judged = {*event["yes"], *event["no"]}
        for person in (each for each in answer["people"] if each["user"] in judged):
            named.add((number, person["user"]))
            label = next(label for at, label in CONFIDENCE.items() if person["confidence"] >= at)
            bands[label].append(person["user"] in event["yes"])
    scores = set_scores(named, true)
    scores["share who took part"] = len(true) / sum(len(q["yes"] + q["no"]) for q in questions)
    for label, right in bands.items():
        words = label.partition(".")[2].replace("_", " ")
        scores |= {f"{words}: right": mean(right), f"{words}: share": len(right) / len(named)}
    return scores


def with_more_decoys(case: Case) -> tuple[list[Row], list[Row]]:
    """New posts, and the questions with their writers among `no`.

    The decoys of the other events are copied into each window, as far as they last.
    """
    random, by_user = Random(0), defaultdict(list)
    for post in case.posts:
        by_user[post["user"]].append((seconds(post["ts"]), post["text"]))
    windows = [(seconds(each["since"]), seconds(each["until"])) for each in case.questions]
    decoys = [
        (since, [(ts - since, text) for ts, text in by_user[user] if since <= ts < until])
        for event, (since, until) in zip(case.questions, windows, strict=True)
        for user in event["no"]
    ]
    posts, questions = [], []
    for number, (event, (since, until)) in enumerate(zip(case.questions, windows, strict=True)):
        pool = [written for start, written in decoys if start != since]
        wanted = (WRITERS_PER_ATTENDEE - 1) * len(event["yes"]) - len(event["no"])
        copied = random.sample(pool, min(max(wanted, 0), len(pool)))
        users = [f"decoy-{number}-{n}" for n in range(len(copied))]
        posts += [
            {"id": f"{user}-{n}", "user": user, "ts": since + late % (until - since), "text": text}
            for user, written in zip(users, copied, strict=True)
            for n, (late, text) in enumerate(written)
        ]
        questions.append(event | {"no": event["no"] + users})
    return posts, questions


def _answer(install: Install, question: str) -> Row:
    try:
        return json.loads(install.run("who-attended", "--json", question))
    except Refused:
        return {"people": []}


def _users(answer: Row) -> set[str]:
    return {person["user"] for person in answer["people"]}


def _dates_right(question: Row, answer: Row) -> bool:
    """The question gives the earliest and latest acceptable time for each end."""
    return all(
        end in answer and question[end][0] <= seconds(answer[end]) <= question[end][1]
        for end in ("since", "until")
    )
