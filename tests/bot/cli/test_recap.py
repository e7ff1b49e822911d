"""`tagyose recap` and the Recap button, on a made-up conference of two days."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

SLIDES = "https://slides.example/wood?a=1&b=2"
NEWS = "The guild released an open recipe book of <b>lead-free glazes"
NAMED = "Ada Byron released a wonderful new catalogue of porcelain clays"


def crowd(tag, day, people, hours=(9, 10, 10, 10, 10, 11, 12, 13, 14)):
    return [
        (f"potter{n}", f"{day}T{hours[n % len(hours)]:02}:{2 * n:02}", f"Pot {day} {n} #{tag}")
        for n in people
    ]


@pytest.fixture
def conference(add, monkeypatch):
    monkeypatch.setenv("TAGYOSE_TIMEZONE", "Asia/Tokyo")
    liked = {"reactions": 40, "url": "https://social.example/1"}
    add(
        ("potter0", "2024-01-05T09:00", "A quiet winter in the studio"),
        *crowd("clayconf2024", "2024-05-11", range(15, 27)),
        *crowd("clayconf2025", "2025-05-10", range(20)),
        *crowd("clayconf2025", "2025-05-11", range(10)),
        *crowd("clayconf2025_raku", "2025-05-11", range(4), hours=[13]),
        *[
            (f"potter{n}", f"2025-05-11T13:3{n}", "Hot #clayconf2025 #clayconf2025_raku")
            for n in (0, 1)
        ],
        ("potter1", "2025-05-10T11:30", f"{NEWS} #clayconf2025", liked | {"id": "news"}),
        ("potter2", "2025-05-10T12:30", f"{NAMED} #clayconf2025", {"reactions": 90}),
        (
            "potter3",
            "2025-05-14T09:00",
            f"Slides for my #clayconf2025 talk on wood firing {SLIDES}",
        ),
    )


def test_it_counts_people_beside_last_years_tag(conference, cli):
    found = cli("recap", "clayconf2025", "--json").json
    listed = cli("who-attended", "clayconf2025", "--json").json["people"]
    assert found["people"] == found["tagged"] == len(listed) == 20
    assert (found["posts"], found["reactions"]) == (38, 130)
    assert sum(step["posts"] for step in found["timeline"]) == 38
    previous = found["previous"]
    assert [previous[key] for key in ("label", "people", "returning", "new")] == [
        "#clayconf2024",
        12,
        5,
        15,
    ]
    assert [session["since"][:10] for session in found["sessions"]] == ["2025-05-10", "2025-05-11"]
    assert [(tag["tag"], tag["people"]) for tag in found["side_tags"]] == [("clayconf2025_raku", 4)]
    assert found["peaks"][0]["since"].startswith("2025-05-10")
    assert [story["headline"] for story in found["stories"]] == [NEWS]
    assert [(link["title"], link["url"]) for link in found["materials"]] == [
        ("Wood firing", SLIDES)
    ]


def test_no_form_names_anybody_and_text_stays_text(conference, cli):
    cli("recap", "clayconf2025", "--html", "recap.html")
    page = Path("recap.html").read_text("utf-8")
    text, markdown, data = (
        cli("recap", "clayconf2025", *form).out for form in ((), ["--markdown"], ["--json"])
    )
    assert not re.search("potter|Byron", page + text + markdown + data)
    assert "&lt;b&gt;lead-free" in page and 'href="https://slides.example/wood?a=1&amp;b=2"' in page
    assert "<b>20</b>people" in page and 'class="peak"' in page
    assert markdown.startswith("# Recap of #clayconf2025\n") and r"\<b\>lead-free" in markdown
    assert "15 new and 5 returning" in text


def test_it_follows_opt_outs_and_refuses_a_sensitive_tag(conference, cli, monkeypatch):
    cli("optout", "potter1")
    cli("optout", "potter3")
    found = cli("recap", "clayconf2025", "--json").json
    assert (found["people"], found["stories"], found["materials"]) == (18, [], [])
    monkeypatch.setenv("TAGYOSE_SENSITIVE_TAGS", "clayconf2024")
    assert cli("recap", "clayconf2025", "--json").json["previous"] is None
    assert not cli("recap", "clayconf2024", code=1).out


def test_it_says_when_there_was_no_event(add, cli):
    now = datetime.now(UTC)
    add(("ana", f"{now - timedelta(days=2):%Y-%m-%dT%H:%M}", "Mixed a new #glaze"))
    cli("curate", "event", "Spring fair", "--when", f"{now + timedelta(days=9):%Y-%m-%d}")
    assert "Name an event" in cli("recap", code=1).err
    assert "I found no event" in cli("recap", "glaze").out
    assert "Nobody wrote" in cli("recap", "glaze", "2001-02-03", code=1).err
    assert "yet to come" in cli("recap", "Spring fair", code=1).err


def test_the_button_gives_it_privately_in_the_askers_language(demo, slack):
    aki = slack.add_user("aki", locale="ja-JP", tz="Asia/Tokyo")
    listed = slack.command(aki, "/who-attended #harborconf")
    reply = slack.press(listed, "開催レポート")
    assert (reply.surface, reply.pings) == ("ephemeral", [])
    assert "#HarborConf 開催レポート" in reply.text and "参加したとみられる人" in reply.text
    assert "felix" in listed.text and "felix" not in reply.text
