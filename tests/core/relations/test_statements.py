"""What a post says outright about two names."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagyose.core.corpus import Post
from tagyose.core.relations.statements import find_statements
from tagyose.core.text.tags import normalised_text

TAGS = ["mysql", "postgres", "react", "reactnative", "vs", "巨人", "阪神"]


def stated(text):
    found = find_statements([Post(1, 1, 0, text, normalised_text(text), ())], TAGS)
    return {
        (kind, TAGS[one], TAGS[two]) for kind, pairs in vars(found).items() for one, two in pairs
    }


@pytest.mark.parametrize(
    "text",
    [
        "MySQL vs. Postgres",
        "#MySQL vs #Postgres",
        "We moved from MySQL to Postgres",
        "Postgres or MySQL?",
        "Use Postgres instead of MySQL",
        "the difference between MySQL and Postgres",
        "ＭｙＳＱＬからPostgresに移行した",
        "「MySQL」と「Postgres」の違い",
        "MySQLかPostgres、どっち",
    ],
)
def test_a_contrast(text):
    assert stated(text) == {("contrasts", "mysql", "postgres")}


@pytest.mark.parametrize(
    "text",
    [
        "MySQL and Postgres are up",
        "works with MySQL or Postgres",
        "MySQLからPostgresを呼ぶ",
        "MySQL vs MySQL",
        "ghostmysql vs postgres",
    ],
)
def test_no_contrast(text):
    assert not stated(text)


def test_the_longest_name_is_the_one_meant():
    assert stated("MySQL vs React Native") == {("contrasts", "mysql", "reactnative")}


def test_other_kinds_of_statement():
    assert stated("巨人対阪神") == {("contrasts", "巨人", "阪神")}
    assert stated("巨人ことMySQL") == {("aliases", "mysql", "巨人")}
    assert stated("巨人（React）") == {("brackets", "react", "巨人")}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*TAGS, " ", "(", ")", "\0", "\U000f0003", "\U000f9999", "İ"])))
def test_only_names_that_the_text_holds_are_related(pieces):
    for _, one, two in stated("".join(pieces)):
        assert {one, two} <= {*pieces, "reactnative"}
