"""One bad post never stops anything else. For a longer search, set FUZZ_ROUNDS."""

import os
import random
import time

import pytest

from tagyose.bot.services import suggest_model
from tagyose.core.text.tags import MAX_BODY_LENGTH, MAX_TAGS_PER_POST, normalised_text
from tagyose.core.text.tokenizer import Analyser
from tagyose.storage.records import MAX_TAGS

START = 1_735_722_000
WORDS = """
    # # # ＃ & &# &#x ; < > | ` ``` @ : / \\ % _ ' " { } ++ - . , * 0 1 9 a z é İ ß ﷺ ㍿
    猫 の ー ｶﾞ ﾞ ・ 〜 ² ٣ 😀 𠮷 <#C1> <#C1|x> <@U1> <!here> https:// www. :tada: &amp; &#0;
    &#xd800; #giants #a #猫 #general keynote 到着 vs
"""
UNSEEN = "   \0\t\n\r\x1b\x7f\x85\xa0\u0301\u0316\u200b\u200d\u2028\u202e\u3000\ufe0f\ufeff\uffff"
PIECES = [*WORDS.split(), *UNSEEN]
MANY_TAGS = " ".join(f"#t{n}" for n in range(4000))


def noise(rng, limit):
    """Awkward pieces strung together, now and then one of them many times over."""
    pieces = rng.choices(PIECES, k=rng.randint(1, limit))
    return "".join(piece * rng.choices((1, 2, 150, 4400), (100, 5, 1, 0.2))[0] for piece in pieces)


def random_rows(rng):
    tags = ["giants", *(noise(rng, 3)[:150] for _ in range(6))]
    users = ["ana", "ben", "cy", *(noise(rng, 2)[:50] for _ in range(4))]
    texts = [noise(rng, 12) for _ in range(20)]
    for number in range(80):
        typed = " ".join(f"#{tag}" for tag in rng.sample(tags, rng.randint(0, 2)))
        optional = {
            "id": noise(rng, 2)[:50] + str(number),
            "tags": rng.sample(tags, 2),
            "channel": rng.choice(tags),
            "channel_id": rng.choice(["C1", users[-1]]),
            "network": rng.choice(["slack", "x", users[-1]]),
            "version": rng.choice([-1, 1, START, 1e300]),
            "name": noise(rng, 3)[:50],
            "thread": rng.choice(users),
            "url": noise(rng, 3)[:50],
        }
        yield {
            "user": rng.choice(users),
            "ts": START + rng.choice((0, 0, 8 * 86_400)) + 60 * number,
            "text": f"{rng.choice(texts)} {typed} {noise(rng, 5)}"[:100_000],
            **{field: value for field, value in optional.items() if rng.random() < 0.2},
        }


def ask_everything(cli, drafts, tags):
    """Each answer comes, or is refused in words: any other exception fails the test."""
    cli("train")
    questions = {
        "suggest": [{"text": text} for text in drafts],
        "who-attended": [{"tag": tag} for tag in tags],
        "related": [{"tag": tag} for tag in tags] + [{"tag": tags[0], "other": tags[-1]}],
    }
    for command, rows in questions.items():
        assert len(cli(command, "--batch", rows=rows).lines) == len(rows)
    for command in ("who-attended", "related"):
        cli(command, "--", tags[0], code=None)
    cli("digest", "--week", "2025-01-01")
    cli("digest", "--html", "digest.html")
    cli("clusters")
    return cli("export").lines


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_ROUNDS", "2"))))
def test_any_text_and_tags_go_through_import_training_answers_and_export(cli, seed, monkeypatch):
    rng = random.Random(seed)
    rows = list(random_rows(rng))
    stored = cli("import", "--json", rows=rows, code=None).json["stored"]
    assert stored > len(rows) / 3
    assert cli("import", "--json", rows=rows, code=None).json["stored"] == 0
    tags = sorted({tag for row in cli("export").lines for tag in row["tags"]})
    exported = ask_everything(cli, [row["text"] for row in rows[:5]], rng.choices(tags, k=6))
    assert len(exported) == stored
    monkeypatch.setenv("TAGYOSE_DB", "copy.db")
    cli("import", rows=exported)
    assert cli("export").lines == exported


def test_the_worst_posts_known_stop_nothing(cli, workspace):
    worst = ["&#" + "9" * 4301, MANY_TAGS, "ﷺ" * 99_000, "a" + "\u0301\u0316" * 49_000]
    rows = [
        {"user": user, "ts": START + 60 * n, "text": f"#giants {text}"}
        for n, text in enumerate(worst)
        for user in ("ana", "ben", "cy")
    ]
    rows[0] |= {"channel_id": "C1"}
    rows[1] |= {"channel": "\0"}
    rows[2] |= {"id": "a\0b", "tags": ["t\0"]}
    cli("import", rows=rows)
    assert cli("import", "--json", rows=rows).json["known"] == len(rows)
    exported = ask_everything(cli, worst, ["giants", "t1", "t3999"])
    assert [row["text"] for row in exported] == [row["text"] for row in rows]
    assert exported[1]["channel"] == "\0"
    assert workspace.model.tags == MAX_TAGS_PER_POST + len(["c1", "t"])
    assert max(len(normalised_text(text)) for text in worst) <= MAX_BODY_LENGTH


def test_heavy_posts_in_a_released_database_stay_whole_but_weigh_no_more(cli, released_database):
    with released_database as old:
        old.execute("INSERT INTO authors VALUES (1, 'file', 'ana', NULL, 0, NULL)")
        old.execute(
            "INSERT INTO posts (id, network, source_id, author, ts, text)"
            " VALUES (1, 'file', '1', 1, ?, ?)",
            [START, MANY_TAGS],
        )
        old.executemany(
            f"INSERT INTO uses VALUES (:tag, {START}, 1, 'typed', :tag, 1, NULL, NULL)",
            [{"tag": tag} for tag in ("t1\0", "unwritten", *MANY_TAGS.replace("#", "").split())],
        )
    (row,) = cli("export").lines
    assert row["text"] == MANY_TAGS
    assert row["tags"] == ["unwritten"]
    cli("train")
    assert cli("status", "--json").json["model"]["tags"] == MAX_TAGS_PER_POST


def test_every_listed_tag_is_kept(cli):
    tags = sorted(f"t{n}" for n in range(MAX_TAGS))
    cli("import", rows=[{"user": "ana", "ts": START, "text": "hello #typed", "tags": tags}])
    assert cli("export").json["tags"] == tags


def test_a_post_that_the_analyser_fails_on_only_loses_its_words(
    add, workspace, monkeypatch, caplog
):
    add(("ana", "2025-01-01T10:00", "poison #x"), ("ben", "2025-01-01T11:00", "keynote #x"))
    monkeypatch.setattr(Analyser, "words", lambda self, text: {"keynote": ("keynote",)}[text])
    posts = workspace.reader.posts([1, 2])
    assert [(post.words, post.tags) for post in posts] == [((), ("x",)), (("keynote",), ("x",))]
    assert "Post 1 could not be analysed" in caplog.text
    assert "poison" not in caplog.text


def test_an_edit_dated_in_the_future_hides_no_other_edit(cli, workspace):
    post = {"user": "ana", "ts": START, "text": "keynote #x"}
    cli("import", rows=[post | {"id": 1}, post | {"id": 2, "version": 1e300}])
    cli("train")
    suggest_model.load_current(workspace)
    cli("import", rows=[post | {"id": 1, "text": "keynote #edited", "version": time.time()}])
    assert "edited" in suggest_model.load_current(workspace).model.index.tags
