"""The bounded sample that a large store is trained on, with its bounds made small."""

import pytest

from tagyose.storage.posts import training_sample

START = 1_700_000_000
OLDEST_FIRST = ["#ancient"] * 5 + ["#rare"] * 5 + ["#busy"] * 20 + ["untagged"] * 5


@pytest.fixture
def sample(cli, workspace, monkeypatch):
    """Gives the sampled posts by their places in `OLDEST_FIRST`."""
    rows = [{"user": "ana", "ts": START + n, "text": text} for n, text in enumerate(OLDEST_FIRST)]
    cli("import", rows=rows)
    for name, bound in {"NEWEST_TAGGED": 6, "NEWEST_OF_ANY_KIND": 2, "MIN_PER_TAG": 3}.items():
        monkeypatch.setattr(training_sample, name, bound)

    def sample(**options):
        ids = training_sample.training_posts(workspace.reader, **options)
        return {post.ts - START for post in workspace.reader.posts(ids)}

    return sample


def test_a_busy_tag_does_not_crowd_out_the_others(sample):
    assert sample() == {2, 3, 4, 7, 8, 9, *range(24, 30), 33, 34}


def test_when_room_runs_out_the_tags_used_last_get_it(sample, monkeypatch):
    monkeypatch.setattr(training_sample, "MAX_ADDED_FOR_TAGS", 3)
    assert sample() == {7, 8, 9, *range(24, 30), 33, 34}


def test_nothing_after_the_cut_off_is_read(sample):
    assert sample(until=START + 8) == {2, 3, 4, 5, 6, 7}
