"""Whether the right event and the right people are found."""

import json
from math import nan

from ..corpora import Case, EverydayCase, Row, seconds
from .install import Install, Refused, Scores
from .metrics import mean, set_scores

PEOPLE_COLUMNS = ("F1", "precision", "recall")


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
