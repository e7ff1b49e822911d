"""`tagyose who-attended`, on the demo's made-up posts."""

import csv
import io
import time

import pytest

from tagyose.storage.curation.events import declared
from tagyose.storage.state import StateKey

pytestmark = pytest.mark.usefixtures("demo")


@pytest.fixture
def ask(cli):
    return lambda *asked: cli("who-attended", *asked, "--json").json


def named(answer, basis="inferred"):
    return {person["user"] for person in answer["people"] if person["basis"] == basis}


def test_those_who_left_the_tag_off_are_found_and_those_who_only_wished_are_not(ask):
    answer = ask("harborconf")
    assert named(answer) == {"felix", "nina", "hugo"}
    assert len(named(answer, "tagged")) == 10
    assert not {"carla", "dev"} & (named(answer) | named(answer, "tagged"))
    assert (answer["kind"], answer["since"][:10]) == ("burst", "2025-09-25")
    assert all(person["post"]["text"] for person in answer["people"])


def test_each_weeks_episode_is_an_event_of_its_own(ask):
    latest = ask("precure")
    assert [each["since"][:10] for each in (latest, *latest["others"])] == [
        "2025-09-28", "2025-09-21", "2025-09-14", "2025-09-07",
    ]  # fmt: skip
    assert {"kaho", "riko"} <= named(latest)
    for typed in ("last week", "9月21日", "2025-09-21"):
        assert ask("precure", typed)["since"] == latest["others"][0]["since"]


def test_typed_hours_are_the_window(ask):
    answer = ask("#precure 9/21 8:45-9:00")
    assert (answer["since"], answer["until"]) == (
        "2025-09-21T08:45:00+09:00",
        "2025-09-21T09:00:00+09:00",
    )


def test_fans_of_the_other_side_are_not_inferred(ask):
    answer = ask("giants")
    assert {"chihiro", "tetsuya"} <= named(answer)
    assert not named(answer) & named(ask("baystars"), "tagged")


def test_a_standing_topic_gets_its_last_week_and_says_so(cli):
    assert "I found no event" in cli("who-attended", "help-python").out


def test_an_event_with_no_tag_is_found_by_its_words(ask):
    answer = ask("月食")
    assert (answer["kind"], answer["since"][:10]) == ("burst", "2025-09-26")
    assert len(named(answer)) >= 9
    assert not named(answer, "tagged")


def test_a_tag_first_used_an_hour_ago_is_answered(ask, add):
    said = "the quiz master asked about {} and our table guessed the pub quiz round"
    add(
        *(
            (user, f"2025-09-29T19:{n}0", said.format(user) + " #pubquiz")
            for n, user in enumerate("abcd")
        ),
        ("eve", "2025-09-29T19:15", "our table lost the quiz round, the quiz master is merciless"),
        ("fay", "2025-09-29T19:16", "reading on the train home"),
    )
    assert (named(ask("pubquiz"), "tagged"), named(ask("pubquiz"))) == (set("abcd"), {"eve"})


def test_a_correction_lasts_and_holds_for_that_occasion_only(cli, ask):
    cli("curate", "attended", "kaho", "precure", "--no")
    cli("curate", "attended", "tom", "precure")
    cli("train")
    assert named(ask("プリキュア")) & {"kaho", "tom"} == {"tom"}
    assert named(ask("precure", "last week")) & {"kaho", "tom"} == {"kaho"}


def test_a_declared_event_is_asked_by_name_and_can_be_removed(cli, ask):
    cli("curate", "event", "Morning run", "--tag", "running", "--when", "9/27 6:00-10:00")
    for asked in ("morning run", "running"):
        assert (ask(asked)["kind"], ask(asked)["since"]) == (
            "declared",
            "2025-09-27T06:00:00+09:00",
        )
    assert "31 days" in cli("curate", "event", "All year", "--when", "2025", code=1).err
    assert "None yet" in cli("curate", "events", "--remove", 1).out


def test_a_declared_event_asked_by_name_is_not_a_later_burst_of_its_tag(cli, ask):
    cli("curate", "event", "Season opener", "--tag", "precure", "--when", "9/7 8:00-10:00")
    for asked in ("season opener", "season opener September"):
        assert ask(asked)["since"] == "2025-09-07T08:00:00+09:00"
    assert ask("precure")["since"][:10] == "2025-09-28"


def test_typed_evening_hours_are_in_the_evening(ask):
    assert ask("giants", "昨夜8時〜10時")["since"][10:] == "T20:00:00+09:00"


def test_a_month_is_not_passed_off_as_a_week(cli):
    assert "one week at a time" in cli("digest", "--week", "last month", code=1).err
    assert cli("digest", "--week", "9/21 evening", "--json").json["since"][:10] == "2025-09-15"


def test_someone_who_opted_out_is_in_no_list(cli, ask):
    cli("optout", "felix")
    cli("optout", "priya")
    assert not {"felix", "priya"} & {person["user"] for person in ask("harborconf")["people"]}


def test_csv_opens_in_japanese_excel_and_runs_no_formula(cli, add):
    add(("=cmd", "2025-09-25T12:00", "=1+1 基調講演 #HarborConf"))
    people, posts = (
        cli("who-attended", "harborconf", "--csv", *more).out for more in ([], ["--posts"])
    )
    assert people.startswith("\ufeffuser,")
    rows = {row["\ufeffuser"]: row["text"] for row in csv.DictReader(io.StringIO(people))}
    assert rows["'=cmd"] == "'=1+1 基調講演 #HarborConf"
    assert posts.count("\n") > people.count("\n") == 15


def test_a_batch_takes_exact_windows_and_reports_what_it_cannot_answer(cli):
    window = {"since": "2025-09-25T00:00:00Z", "until": "2025-09-26T00:00:00Z"}
    rows = [
        {"tag": "harborconf", **window},
        {"tag": "nosuchtag"},
        {"tag": "giants", "since": "2030-01-01"},
    ]
    found, unknown, backwards = cli("who-attended", "--batch", rows=rows).lines
    assert (found["since"], named(found)) == (
        "2025-09-25T09:00:00+09:00",
        {"felix", "nina", "hugo"},
    )
    assert unknown["people"] == backwards["people"] == []
    assert "#nosuchtag" in unknown["error"]


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ([], "Name an event"),
        (["#giants", "someday"], "“someday”"),
        (["giants", "someday"], "“someday” as a time"),
        (["giants", "blursday", "8am"], "“blursday 8am” as a time"),
        (["live demo", "2/30"], "“2/30” as a time"),
        (["giants parade"], "No post says “giants parade”"),
        (["#giant"], "Did you mean #giants"),
    ],
)
def test_a_question_that_cannot_be_answered_says_what_to_do(cli, asked, said):
    assert said in cli("who-attended", *asked, code=1).err


@pytest.mark.parametrize("method", ["centroid", "neighbours"])
def test_the_papers_methods_need_five_posts(ask, add, method):
    add(
        *(
            ("zed", f"2025-09-25T1{n}:00", f"keynote speaker, slides and live demo {n}")
            for n in range(1, 6)
        )
    )
    assert named(ask("harborconf", "--method", method)) == {"zed"}


def test_a_workspace_that_has_long_been_quiet_still_declares_the_coming_saturday(cli, workspace):
    workspace.store.put(StateKey.TEAM, "T1")
    cli("curate", "event", "Picnic", "--when", "saturday")
    (event,) = declared(workspace.store)
    assert 0 < event.until - time.time() <= 7 * 86_400
