"""What has gone out of sight is in no answer, even before the next training."""

import pytest

from tagyose.storage.curation import dropped_stories
from tagyose.storage.posts import channels

QUESTION = "Does anyone know how to reset the quokka controller?"
COMPARISON = "The quokka merger is on, round {}: #acme vs #bolt"


@pytest.fixture
def studio(add, cli):
    """#acme and #bolt are compared only in #deals. Returns a function that asks for JSON."""

    def post(number, channel, text, **more):
        at = f"2025-03-{number // 10 + 1:02}T1{number % 10}:00"
        return f"user{number % 6}", at, text, {"id": f"p{number}", "channel": channel, **more}

    add(
        *(post(n, "pottery", f"Glaze test {n} left the kiln #acme") for n in range(12)),
        *(post(n, "general", f"Lunch {n} was soup #bolt") for n in range(20, 32)),
        *(post(n, "deals", COMPARISON.format(n)) for n in range(40, 50)),
        post(60, "deals", QUESTION),
        post(61, "deals", "Hold the red button", thread="p60"),
    )
    cli("train")
    return lambda *question: cli(*question, "--json").json


def test_a_hidden_channel_shapes_no_relation_or_suggestion(studio, workspace, cli):
    def related(tag):
        return {each["tag"] for each in studio("related", tag)["related"]}

    def suggested(draft):
        return {each["tag"] for each in studio("suggest", draft)["tags"]}

    assert "bolt" in related("acme")
    assert "bolt" in suggested("The quokka merger")
    channels.hide(workspace.store, "#deals")
    assert (related("acme"), related("pottery")) == ({"pottery"}, {"acme"})
    assert studio("related", "acme", "bolt")["related"] == []
    assert suggested("The quokka merger").isdisjoint({"acme", "bolt", "deals"})
    assert "acme" in suggested("A glaze for the kiln")
    cli("train")
    assert channels.newly_hidden(workspace.store) == []


def test_a_dropped_story_is_quoted_nowhere(studio, workspace, cli):
    def quoting():
        answers = cli("suggest", QUESTION).out, cli("related", "acme", "bolt").out
        return [QUESTION in answers[0], "The quokka merger is on" in answers[1]]

    assert quoting() == [True, True]
    posts = workspace.store.execute("SELECT id FROM posts WHERE channel = '#deals'").fetchall()
    dropped_stories.add(workspace.store, [id for (id,) in posts])
    assert quoting() == [False, False]


def test_training_leaves_no_deleted_text_in_the_files(studio, workspace, cli, tmp_path):
    workspace.store.execute("DELETE FROM posts WHERE channel = '#deals'")
    cli("train")
    assert not any(b"quokka" in file.read_bytes() for file in tmp_path.glob("tagyose.db*"))
