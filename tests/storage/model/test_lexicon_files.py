"""An operator's own lexicon files, as people save them."""

import pytest

from tagyose.bot.replies.i18n import Language
from tagyose.core.errors import UserError
from tagyose.storage.model import lexicon_files

TEXT = '''["chat products"]
rivals = """
Harbor Chat、ハーバーチャット，ＨＣ？,

Lighthouse
"""
'''


@pytest.fixture
def load(tmp_path):
    def load(text, name="ours.toml", encoding="utf-8", shipped=False):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return lexicon_files.load(tmp_path, shipped)

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_a_file_reads_the_same_however_it_was_saved(load, encoding):
    (entry,) = load(TEXT.replace("\n", "\r\n"), encoding=encoding).named("hc")
    assert entry.names == {"harborchat", "ハーバーチャット", "hc"}
    assert entry.ambiguous == {"hc"}
    assert [rival.names for rival, _ in entry.rivals()] == [{"lighthouse"}]


def test_lines_may_be_a_list(load):
    assert len(load('[a]\ncontext = ["x", "y"]\nrivals = ["b, c", "d"]').entries) == 2


def test_a_file_with_a_shipped_name_takes_its_place(load):
    lexicon = load("", name="brands.toml", shipped=True)
    assert lexicon.named("vim")
    assert not lexicon.named("docomo")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[chat products]", "needs quotes"),
        ('rivals = "a"', "before the first title"),
        ('[a]\nrival = "b"', "the key “rival”"),
        ("[a]\nthings = 3", "must be text"),
        ("[a]\nrivals = '''" + "b\n" * 201 + "'''", "more than 200 rivals"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(load, text, cause):
    with pytest.raises(UserError) as refused:
        load(text)
    said = Language().text(refused.value.key, **refused.value.fields)
    assert "ours.toml" in said
    assert cause in said
