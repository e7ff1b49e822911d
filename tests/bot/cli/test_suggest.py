"""`tagyose suggest`, on the demo's made-up posts."""

import time

import pytest

from tagyose.bot.services.suggest import suggest
from tagyose.bot.services.suggest_model import load_current

pytestmark = pytest.mark.usefixtures("demo")

KEYNOTE = "Great keynote on free threading, slides are up"


def tags(answer):
    return [each["tag"] for each in answer["tags"]]


def test_a_cluster_leads_with_the_spelling_to_use(cli):
    answer = cli("suggest", KEYNOTE, "--json").json
    first = answer["clusters"][0]
    assert first["tags"][0] == "HarborConf"
    assert "HarborConf2025" in first["variants"]
    assert "keynote" in first["words"]
    assert answer["copy"] == ["HarborConf"]


@pytest.mark.parametrize("method", ["default", "centroid", "neighbours"])
def test_every_method_answers_in_japanese(cli, method):
    answer = cli(
        "suggest", "変身シーンの作画がすごい、妖精もかわいい", "--method", method, "--json"
    ).json
    assert answer["clusters"][0]["tags"][0] in ("precure", "プリキュア")


def test_habit_alone_shows_nothing(cli):
    answer = cli("suggest", "My tax return is overdue", "--user", "aoi", "--json").json
    assert answer["tags"]
    assert answer["clusters"] == []
    assert "Nothing fits" in cli("suggest", "My tax return is overdue").out


def test_a_typed_tag_is_not_suggested_and_a_rare_spelling_gets_a_pointer(cli):
    answer = cli("suggest", f"{KEYNOTE} #harborconf25", "--json").json
    assert not {"HarborConf", "HarborConf2025", "harborconf25"} & set(tags(answer))
    assert answer["respellings"] == {"harborconf25": "HarborConf"}
    assert cli("suggest", "hello #harbor_conf", "--json").json["respellings"] == {
        "harbor_conf": "HarborConf"
    }


def test_a_tag_counts_the_moment_that_it_is_stored(cli, add):
    said = "Sourdough starter doubled overnight, baking the loaf at noon"
    assert "breadclub" not in tags(cli("suggest", said, "--json").json)
    add(*((user, "2025-09-29T10:00", f"{said} #breadclub") for user in ("sam", "tom")))
    answer = cli("suggest", "My sourdough starter doubled too, baking a loaf", "--json").json
    assert answer["clusters"][0]["tags"] == ["breadclub"]


def test_a_channel_is_a_place_to_post_until_it_is_archived(cli, workspace):
    (said,) = workspace.store.execute(
        "SELECT max(text) FROM posts WHERE channel NOTNULL"
    ).fetchone()
    assert "Post in #help-python" in cli("suggest", said).out
    assert "help-python" not in cli("suggest", said, "--json").json["copy"]
    workspace.store.execute("UPDATE channels SET archived = 1")
    assert "help-python" not in cli("suggest", said, "--json").out


def test_a_hidden_tag_never_appears(cli):
    cli("curate", "hide", "harborconf")
    answer = cli("suggest", f"HarborConf: {KEYNOTE}", "--json").json
    assert "HarborConf" not in tags(answer)
    assert answer["clusters"][0]["tags"][0] == "HarborConf2025"


def test_a_deleted_post_gives_no_evidence(cli, workspace):
    workspace.store.execute("DELETE FROM posts WHERE text LIKE '%keynote%'")
    assert "keynote" not in str(cli("suggest", KEYNOTE, "--json").json["clusters"])


def test_a_draft_is_not_stored(cli, tmp_path):
    cli("suggest", f"{KEYNOTE} zanzibarsecret")
    assert not any(b"zanzibarsecret" in file.read_bytes() for file in tmp_path.glob("*.db*"))


def test_each_line_of_a_batch_is_answered_on_its_own(cli):
    rows = [
        {"text": KEYNOTE, "user": "sam", "at": "2025-09-25T15:00:00"},
        {"user": "x"},
        {"text": ""},
    ]
    first, bad, empty = cli("suggest", "--batch", rows=rows).lines
    assert first == cli("suggest", "--batch", rows=rows[:1]).json
    assert len(first["tags"]) == 10
    assert bad == {
        "tags": [],
        "clusters": [],
        "discussed": [],
        "error": "Line 2 is not a question: text: Field required.",
    }
    assert empty["clusters"] == []


def test_a_post_votes_once_however_often_it_is_edited(cli, workspace):
    post = {"id": "1", "user": "ana", "ts": 1_700_000_000, "text": "sourdough starter #zymology"}
    cli("import", rows=[post])
    cli("train")
    for edit in range(1, 4):
        text = f"sourdough starter, take {edit} #baking"
        cli("import", rows=[post | {"text": text, "version": time.time()}])
        index = load_current(workspace).model.index
    votes = dict(zip(index.tags, index.timeline.uses.sum(axis=0), strict=True))
    assert (votes["baking"], votes["zymology"]) == (1, 0)
    ranked = [tag.tag for tag in suggest(workspace, "my sourdough starter", "ana").ranked]
    assert "baking" in ranked
    assert "zymology" not in ranked
