"""Sensitive tags and removals protect posts and occasions, however the question is spelt."""

import pytest

MEMBERS = [f"member{n}" for n in range(8)]


@pytest.fixture
def ask(cli):
    return lambda asked: {p["user"] for p in cli("who-attended", asked, "--json").json["people"]}


@pytest.fixture
def meeting(demo, add, monkeypatch):
    monkeypatch.setenv("TAGYOSE_SENSITIVE_TAGS", "union,mental-health")
    said = "at the union meeting, the ballot on overtime pay is open {} #union #hall2"
    add(
        *((user, f"2025-09-29T18:{n}5", said.format(n)) for n, user in enumerate(MEMBERS[:6])),
        *(
            (user, f"2025-09-29T18:{n}7", "the ballot on overtime pay, pass the biscuits")
            for n, user in enumerate(["ida", "joe", "kim"])
        ),
        *(
            (
                user,
                f"2025-09-22T12:0{n}",
                "mental health sharing circle",
                {"channel": "mental-health"},
            )
            for n, user in enumerate(MEMBERS)
        ),
    )


@pytest.mark.parametrize(
    "asked",
    [
        "union meeting",
        "ballot",
        "hall2",
        "biscuits",
        "mental health",
        "mentalhealth",
        "sharing circle",
    ],
)
def test_a_sensitive_occasion_names_nobody_by_any_words(meeting, cli, asked):
    for form in ("--json", "--posts"):
        said = cli("who-attended", asked, form, code=None).out
        assert not any(user in said for user in (*MEMBERS, "ida", "joe", "kim"))


def test_a_wider_window_does_not_show_what_was_said_there(meeting, add, ask):
    voters = {f"voter{n}" for n in range(20)}
    add(
        *((user, "2025-09-29T10:00", "I am at the ballot box") for user in sorted(voters)),
        *((user, "2025-09-29T18:30", "I am at the ballot count") for user in MEMBERS[:6]),
    )
    assert ask("ballot 9/29 9:00-20:00") == voters


def test_a_sensitive_post_is_no_evidence_of_another_event(meeting, add, ask):
    add(("lee", "2025-09-25T12:00", "the keynote was hard to sit through #HarborConf #union"))
    assert "priya" in ask("harborconf")
    assert "lee" not in ask("harborconf")


def test_a_longer_word_is_not_the_sensitive_one(meeting, add, ask):
    add(*((user, "2025-09-20T18:00", "class reunion dinner") for user in "abc"))
    assert ask("reunion") == set("abc")


@pytest.mark.parametrize("corrected", ["devconf", "devconf keynote", "keynote hall"])
def test_a_removal_holds_for_the_occasion_and_for_no_other(demo, add, cli, ask, corrected):
    add(
        *(
            (user, f"2025-09-29T1{n}:00", "in the devconf keynote hall #devconf")
            for n, user in enumerate(MEMBERS[:5])
        ),
        *(
            (user, "2025-09-29T13:20", f"kick-off {n}! #derby")
            for n, user in enumerate(("member0", *"abcd"))
        ),
    )
    cli("curate", "attended", "member0", corrected, "--no")
    for asked in ("devconf", "devconf keynote", "keynote hall"):
        assert ask(asked) & set(MEMBERS) == set(MEMBERS[1:5])
    assert "member0" in ask("derby")
