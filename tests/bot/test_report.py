"""The web page of a digest covers the digest's own period."""

import re

import pytest


@pytest.fixture
def report(cli, add, tmp_path, monkeypatch):
    monkeypatch.setenv("TAGYOSE_TIMEZONE", "Asia/Tokyo")
    add(*((f"u{n}", f"2025-03-0{4 + n % 2}T10:0{n}", f"Round {n} #chess") for n in range(5)))
    add(*((f"u{n}", f"2025-03-04T11:0{n}", f"Session {n} #therapy") for n in range(2)))
    add(*((f"u{n}", f"2025-03-12T10:0{n}", f"Loaf {n} #baking") for n in range(3)))

    def report(*options):
        cli("digest", "--html", tmp_path / "report.html", *options)
        return (tmp_path / "report.html").read_text("utf-8")

    return report


def on_map(html):
    return set(re.findall(r"<text[^>]*>([^<]*)", html))


def test_the_map_and_the_timeline_are_those_of_the_week_shown(report):
    past = report("--week", "2025-03-04")
    assert on_map(past) == {"#chess", "#therapy"}
    assert re.findall(r'class="count">(\d+)', past) == ["0", "5", "2", "0", "0", "0", "0"]
    assert on_map(report("--week", "2025-03-12")) == {"#baking"}


def test_the_map_leaves_out_sensitive_tags(report, monkeypatch):
    monkeypatch.setenv("TAGYOSE_SENSITIVE_TAGS", "therapy")
    assert on_map(report("--week", "2025-03-04")) == {"#chess"}


def test_one_channels_page_maps_that_channel_alone(report, add):
    add(("u1", "2025-03-05T12:00", "Try the #sicilian", {"channel": "openings"}))
    page = report("--week", "2025-03-04", "--channel", "openings")
    assert on_map(page) == {"#openings", "#sicilian"}


def test_a_page_holds_no_control_characters(add, cli, tmp_path):
    add(*((f"u{n}", "2025-03-03T10:00", "Hello", {"tags": ["a\x1b\u202eb"]}) for n in range(12)))
    cli("digest", "--html", "page.html")
    assert "#ab" in (tmp_path / "page.html").read_text("utf-8")
