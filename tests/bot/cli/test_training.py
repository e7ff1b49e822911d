"""What `train` learns reaches the answers."""

import json

from made_up import COMMON, TAGS, community, native_rows

from tagyose.storage.model.snapshots import SHIPPED_WEIGHTS


def test_the_author_decides_a_draft_whose_words_do_not(cli):
    cli("import", rows=native_rows(community(300)))
    cli("train")
    drafts = [{"text": " ".join(COMMON[:5]), "user": f"user{author}"} for author in range(1, 11)]
    answers = cli("suggest", "--batch", rows=drafts).lines
    own = [answer["tags"][0]["tag"] == TAGS[n] for n, answer in enumerate(answers, 1)]
    assert sum(own) >= 7


def test_weights_for_other_features_are_refused_with_the_cause(demo, cli, tmp_path, monkeypatch):
    weights = json.loads((SHIPPED_WEIGHTS / "relate.json").read_bytes())
    expected, weights["features"][1] = weights["features"][1], "retired"
    (tmp_path / "relate.json").write_text(json.dumps(weights))
    monkeypatch.setenv("TAGYOSE_WEIGHTS", str(tmp_path))
    refusal = " ".join(cli("train", code=1).err.split())
    assert "relate.json were learned for other features: number 2 is “retired”" in refusal
    assert expected in refusal
    assert cli("suggest", "keynote slides", "--json").json["tags"]  # the last model still answers
