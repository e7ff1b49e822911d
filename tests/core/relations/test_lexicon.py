"""An entry of the shipped lexicon counts only where a tag's posts agree with it."""

from itertools import count

import pytest

from tagyose.core.corpus import Post
from tagyose.core.relations.senses import find_senses, known_pairs
from tagyose.storage.model import lexicon_files

LEXICON = lexicon_files.load()


def known(**texts):
    """The relation of each pair, given what each tag's posts say."""
    ids = count()
    posts = {
        tag: [Post(next(ids), 1, 0, text, text, (), (tag,)) for text in said.split("|")]
        for tag, said in texts.items()
    }
    pairs = known_pairs(find_senses(LEXICON, posts))
    return {" ".join(pair): known.relation for pair, known in pairs.items()}


@pytest.mark.parametrize(
    ("said", "rival"),
    [
        ("東京ドームで逆転ホームラン|先発が好投", "baystars"),
        ("a homer in the ninth inning|mlb is back", "dodgers"),
        ("touchdown|what a game by the quarterback", "gopackgo"),
        ("we stand on their shoulders|tech firms grow", None),
    ],
)
def test_giants_are_three_teams_or_none(said, rival):
    found = known(giants=said, baystars="勝った", dodgers="we won", gopackgo="we won")
    assert found == ({" ".join(sorted(["giants", rival])): "conflict"} if rival else {})


def test_go_is_often_no_language():
    assert known(go="goroutine leak|a struct tag", golang="hi") == {"go golang": "synonym"}
    assert not known(go="a ko fight|my first 19x19 board", golang="hi")
    assert not known(go="build a snowman|off we go", golang="hi")


def test_translations_need_no_words_in_common():
    found = known(深層学習="論文を読む", deeplearning="my first model", 機械学習="入門")
    assert found == {"deeplearning 深層学習": "synonym"}


def test_a_clear_name_loses_its_rivals_when_many_posts_are_about_something_else():
    snakes = "|".join(f"my snake shed its skin {n}" for n in range(10))
    assert known(python="a script", php="a script") == {"php python": "conflict"}
    assert not known(python=snakes, php="a script")


def test_slogans_of_one_side_are_allies_and_no_synonyms():
    found = known(prolife="a vote", marchforlife="a vote", prochoice="a vote")
    assert found == {
        "marchforlife prolife": "relevant",
        "marchforlife prochoice": "conflict",
        "prochoice prolife": "conflict",
    }


def test_a_name_with_a_year_has_the_rivals_and_is_no_synonym():
    assert known(yankees2024="", yankees="", redsox="") == {
        "redsox yankees": "conflict",
        "redsox yankees2024": "conflict",
    }


def test_every_shipped_entry_says_something_and_has_a_japanese_title():
    assert len(LEXICON.entries) >= 2000
    for entry in LEXICON.entries:
        assert len(entry.names) > 1 or any(entry.rivals()), entry
        assert all(group.category.ja != group.category.en for group in entry.groups), entry
