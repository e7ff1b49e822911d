import pytest

from tagyose.core.conversations.grouping import group_conversations
from tagyose.core.corpus import DAY, Post
from tagyose.core.text.tags import normalised_text
from tagyose.core.trends.new_tags import propose_tags


def proposed(text, before="nothing much", tags=()):
    rows = [(0, before, ())] * 40 + [(9 * DAY, text, tags)] * 10
    posts = [
        Post(n, n, ts + n, said, normalised_text(said), (), used)
        for n, (ts, said, used) in enumerate(rows, 1)
    ]
    return [each.tag for each in propose_tags(group_conversations(posts), 7 * DAY, bool)]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("今夜は皆既月食が見える", ["皆既月食"]),
        ("off to the Clay Fair on Saturday", ["ClayFair"]),
        ("仲間の行動がネタになる", []),
        ("Reporting that everything works", []),
        ("I was in hospital at Saint Mary", []),
    ],
)
def test_only_a_name_is_proposed(text, tags):
    assert proposed(text) == tags


def test_a_name_that_is_usual_or_has_a_tag_is_not_proposed():
    assert proposed("off to the Clay Fair", before="the clay fair again") == []
    assert proposed("off to the Clay Fair", tags=("pots",)) == []
