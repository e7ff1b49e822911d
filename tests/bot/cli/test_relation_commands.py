"""`tagyose related`, `clusters` and `curate`, on the demo's made-up posts."""

import os
import sqlite3

import pytest

pytestmark = pytest.mark.usefixtures("demo")


@pytest.fixture
def relation(cli):
    def relation(*pair):
        found = cli("related", *pair, "--json").json["related"]
        return found[0]["relation"] if found else "unrelated"

    return relation


@pytest.fixture
def cluster(cli):
    return lambda tag: cli("related", tag, "--json").json["cluster"]


def test_synonyms_rivals_and_relevant_tags_are_told_apart(relation, cluster):
    assert relation("precure", "プリキュア") == relation("ramen", "らーめん") == "synonym"
    assert relation("giants", "baystars") == relation("baystars", "giants") == "conflict"
    assert relation("giants", "プロ野球") == "relevant"
    assert relation("giants", "precure") == "unrelated"
    assert "巨人" in cluster("giants")
    assert "baystars" not in cluster("giants")


def test_each_relation_has_a_reason_that_can_be_checked(cli):
    assert "same reading" in cli("related", "プリキュア", "ぷりきゅあ").out
    said = cli("related", "giants", "baystars").out
    assert "competing Japanese baseball teams" in said
    assert "different people use each for the same subject (" in said
    assert "used with the same tags (#プロ野球)" in said


def test_a_young_tag_gets_what_is_known_so_far(cli, add, relation):
    add(("mio", "2025-09-29T10:00", "映画みた #purikyua #nitiasa"))
    assert relation("purikyua", "プリキュア") == relation("プリキュア", "purikyua") == "synonym"
    assert relation("purikyua", "nitiasa") == "relevant"
    assert "known so far" in cli("related", "purikyua").out


def test_a_translation_is_a_firm_synonym_and_shares_its_rivals(cli):
    assert "well-known names for one thing" in cli("related", "giants", "巨人").out
    assert "#giants (#巨人 #ジャイアンツ)" in cli("related", "baystars").out


def test_the_lexicon_speaks_for_tags_that_are_newer_than_the_model(cli, add, relation):
    add(("mio", "2025-09-29T10:00", "my config #vim"), ("ken", "2025-09-29T10:01", "mine #Emacs"))
    assert relation("vim", "emacs") == "conflict"
    assert "The same thing is tagged #vim." in cli("related", "ヴィム").out


def test_an_operator_adds_entries_and_can_leave_the_shipped_ones_out(cli, tmp_path, monkeypatch):
    (file := tmp_path / "ours.toml").write_text('["Sunday plans"]\nrivals = ["ramen", "running"]')
    monkeypatch.setenv("TAGYOSE_LEXICON", str(file))
    monkeypatch.setenv("TAGYOSE_SHIPPED_LEXICON", "false")
    cli("train")
    assert "competing Sunday plans" in cli("related", "ramen", "running").out
    assert "baseball teams" not in cli("related", "giants", "baystars").out
    file.write_text("[oops")
    assert "ours.toml" in cli("train", code=1).err
    assert "competing Sunday plans" in cli("related", "ramen", "running").out


def test_no_link_has_no_confidence_and_few_posts_have_no_verdict(cli, add):
    said = cli("related", "giants", "precure").out
    assert "nothing that connects them" in said
    assert "%" not in said
    add(("mio", "2025-09-29T10:00", "first try #pottery"))
    assert "Too few posts to tell: #pottery" in cli("related", "giants", "pottery").out


def test_a_guess_is_told_only_to_those_who_ask_for_guesses(cli):
    with sqlite3.connect(os.environ["TAGYOSE_DB"]) as database:
        database.execute(
            "UPDATE relations SET firm = 0, confidence = 0.4, relevance = 0.1"
            " WHERE relation = 'conflict'"
        )
    database.close()
    assert "baystars" not in cli("related", "giants").out
    assert "can't tell" in cli("related", "giants", "baystars").out
    assert "perhaps a rival" in cli("related", "giants", "--guesses").out
    guess = cli("related", "giants", "baystars", "--guesses").out
    assert "may be rivals" in guess
    assert "Confidence" not in guess


def test_a_word_that_is_no_tag_leads_to_where_it_is_discussed(cli, add, monkeypatch):
    add(
        ("mio", "2025-09-29T10:00", "a D3 chart of my pace #running"),
        ("ken", "2025-09-29T10:01", "d3 again #running"),
        ("aya", "2025-09-29T10:02", "vitamin D3 helps #recovery"),
        ("aya", "2025-09-29T10:03", "a 3d print, and d30 #ramen"),
    )
    monkeypatch.setenv("TAGYOSE_SENSITIVE_TAGS", "recovery")
    said = cli("related", "d3").out
    assert "#running  2 posts" in said
    assert "recovery" not in said
    assert "ramen" not in said


def test_the_papers_tree_answers_too(cli):
    answer = cli("related", "giants", "--method", "paper", "--json").json
    assert "baystars" in {each["tag"] for each in answer["related"]}
    assert "giants" in answer["cluster"]


def test_an_unknown_tag_in_a_batch_is_an_error_field(cli):
    (answer,) = cli("related", "--batch", rows=[{"tag": "giantz"}]).lines
    assert answer == {
        "related": [],
        "cluster": [],
        "error": "No post has #giantz yet. Did you mean #giants?",
    }


def test_a_decision_applies_at_once_everywhere_and_survives_training(cli, relation, cluster):
    cli("curate", "merge", "giants", "巨人", "ジャイアンツ")
    cli("curate", "prefer", "巨人")
    for _ in range(2):
        assert relation("ジャイアンツ", "巨人") == "synonym"
        assert relation("巨人", "baystars") == "conflict"
        assert cluster("giants")[0] == "巨人"
        assert "#巨人 (8" in cli("digest").out
        people = cli("who-attended", "giants", "--json").json["people"]
        assert sum(person["basis"] == "tagged" for person in people) >= 7
        assert (
            cli("suggest", "東京ドームで巨人が逆転ホームラン", "--json").json["copy"][0] == "巨人"
        )
        cli("train")


def test_a_split_parts_the_models_synonyms_until_it_is_undone(cli, relation, cluster):
    cli("curate", "split", "harborconf", "harborconf2025")
    assert relation("harborconf", "harborconf2025") == "unrelated"
    assert "HarborConf2025" not in cluster("harborconf")
    cli("curate", "undo")
    assert relation("harborconf", "harborconf2025") == "synonym"
    assert cli("curate", "log", "--json").json["decisions"][0]["undone"]


def test_a_contradiction_is_refused_with_its_reason(cli):
    cli("curate", "rivals", "giants", "baystars")
    cli("curate", "merge", "giants", "巨人")
    refusal = cli("curate", "merge", "巨人", "baystars", code=1).err
    assert "#giants" in refusal
    assert len(cli("curate", "log", "--json").json["decisions"]) == 2


def test_decisions_travel_as_csv(cli, tmp_path, monkeypatch):
    cli("curate", "merge", "giants", "巨人")
    cli("curate", "hide", "megasale")
    (file := tmp_path / "decisions.csv").write_text(
        table := cli("curate", "export").out, newline=""
    )
    monkeypatch.setenv("TAGYOSE_DB", str(tmp_path / "other.db"))
    cli("curate", "import", file)
    cli("curate", "import", file)
    assert cli("curate", "export").out == table
    assert table.splitlines()[1:] == ["merge,#giants,#巨人", "hide,#megasale,"]


def test_a_cluster_keeps_its_number_from_training_to_training(cli, add):
    def numbers():
        return {each["name"]: each["number"] for each in cli("clusters", "--json").json["clusters"]}

    before = numbers()
    add(
        *((f"u{n}", f"2025-10-06T10:{n:02}", f"chess opening number {n} #chess") for n in range(60))
    )
    cli("train")
    assert (
        numbers().items()
        >= {tag: before[tag] for tag in ("HarborConf", "giants", "baystars")}.items()
    )
    assert numbers()["chess"] not in before.values()
    assert len(cli("clusters", "giants", "--json").json["weeks"]) == 3


def test_evaluate_puts_the_default_beside_the_papers(cli, tmp_path):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text("Tag;Other;Relation\ngiants;baystars;conflict\nramen;running;Synonym\n")
    scores = cli("evaluate", "--sweep", "--pairs", pairs, "--json").json
    assert len(scores["suggest"]) == len(scores["attend"]) + 2 == 13
    assert scores["suggest"]["default"]["hit@1"] > scores["suggest"]["most popular"]["hit@1"]
    assert scores["attend"]["default"]["F1"] > scores["attend"]["centroid, ratio 0.7"]["F1"]
    assert scores["relate"]["default"] == {"macro F1": 0.5, "synonym": 0, "conflict": 1, "pairs": 2}
