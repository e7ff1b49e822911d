"""Many long posts cost no more than a bounded number of characters."""

import pytest

from tagyose.core.relations import mentions

TEXTS = ["short", "middling " * 50, "long " * 400 + "finale", "longer " * 900]


@pytest.fixture
def read(cli, workspace):
    rows = [{"user": "ana", "ts": 1_700_000_000 + n, "text": text} for n, text in enumerate(TEXTS)]
    cli("import", rows=rows)
    return lambda **options: workspace.reader.posts(workspace.reader.between(), **options)


def test_the_longest_posts_are_cut_to_share_what_the_others_leave(read):
    assert [len(post.text) for post in read(characters=2_455)] == [5, 450, 1_000, 1_000]


def test_a_cut_post_is_never_cached_as_the_whole_one(read, monkeypatch):
    monkeypatch.setattr("tagyose.storage.posts.token_cache.WORTH_SAVING", 0)
    assert "finale" not in read(characters=2_000)[2].words
    assert "finale" in read()[2].words
    assert [post.text for post in read()] == TEXTS


def test_names_are_found_the_same_in_pieces(monkeypatch):
    texts, names = ["go or rust", "", "ago", "rust, go", "rust"], ["go", "rust"]
    whole = [field.tolist() for field in mentions.find_names(texts, names)]
    monkeypatch.setattr(mentions, "MAX_CHARACTERS", 4)
    assert [field.tolist() for field in mentions.find_names(texts, names)] == whole
    assert whole[0] == [0, 0, 3, 3, 4]
