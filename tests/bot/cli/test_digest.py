"""The digest and its web page, on the demo's made-up posts."""

import re
from html.parser import HTMLParser

import pytest

pytestmark = pytest.mark.usefixtures("demo")


def leaders(digest):
    return [topic["tags"][0]["spelling"] for topic in digest["topics"]]


def test_the_digest_tells_the_news_and_not_the_routine(cli):
    digest = cli("digest", "--json").json
    conference = digest["topics"][0]
    assert (leaders(digest)[0], conference["trend"]) == ("HarborConf", "rising")
    assert "HarborConf2025" in [variant["spelling"] for variant in conference["variants"]]
    assert not {"おはよう", "MegaSale", "precure", "HarborConf2025"} & set(leaders(digest))
    assert [talk["proposed"] for talk in digest["untagged"]] == ["皆既月食"]
    assert {tag["tag"] for tag in digest["rivalries"][0]["tags"]} == {"giants", "baystars"}
    counts = {event["name"]: (event["tagged"], event["inferred"]) for event in digest["events"]}
    assert counts["#HarborConf"] == (10, 3)


def test_it_names_nobody(cli, workspace):
    handles = {handle for (handle,) in workspace.store.execute("SELECT handle FROM authors")}
    assert not handles & set(re.findall(r"\w+", cli("digest").out.lower()))


def test_a_sensitive_tag_gets_no_head_count_and_a_hidden_one_no_line(cli, monkeypatch):
    monkeypatch.setenv("TAGYOSE_SENSITIVE_TAGS", "harborconf2025")
    cli("curate", "hide", "giants")
    assert "#HarborConf" not in [event["name"] for event in cli("digest", "--json").json["events"]]
    assert "#giants" not in cli("digest").out


def test_any_past_week_can_be_asked_for(cli):
    assert cli("digest", "--week", "9/10", "--json").json["since"] == "2025-09-08T00:00:00+09:00"
    assert "run from Mon 1 Sep 2025" in cli("digest", "--week", "2020-01-01", code=1).err


def test_a_quiet_week_is_not_padded(cli, add):
    add(("ana", "2025-10-15T10:00", "anyone here? #python"))
    assert "A quiet week" in cli("digest", "--week", "2025-10-15").out


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, name, attributes):
        self.elements.append((name, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_page_is_self_contained_and_text_stays_text(cli, add, tmp_path, monkeypatch, language):
    monkeypatch.setenv("TAGYOSE_LANGUAGE", language)
    hostile = {"tags": ['<script>"$x$'], "url": "javascript:alert(1)"}
    add(
        *(
            (f"u{n}", f"2025-09-24T10:{n:02}", f"<img src=x onerror=a{n}>", hostile)
            for n in range(30)
        )
    )
    cli("train")
    cli("digest", "--html", tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert page.text.count('#<script>"$x$') >= 2  # in the digest and on the map
    assert "#HarborConf = #HarborConf2025" in page.text
    assert "script" not in dict(page.elements)
    (chart,) = (attributes for name, attributes in page.elements if name == "img")
    assert chart["src"].startswith("data:image/png")
    assert "#HarborConf" in chart["alt"]
    assert all(a["href"].startswith("https://") for name, a in page.elements if name == "a")
    assert {"class": "rival"}.items() <= [a for name, a in page.elements if name == "line"][
        -1
    ].items()


def test_a_story_is_under_its_tag_however_its_writers_spell_that(cli):
    stories = cli("digest", "--json").json["stories"]
    talks = [story for story in stories if "Live demo" in story["headline"]]
    assert [story["tag"] and story["tag"]["spelling"] for story in talks] == ["HarborConf"]
