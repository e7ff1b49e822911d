from tagyose.core.corpus import DAY, Post
from tagyose.core.text.phrases import key_phrases
from tagyose.core.text.tags import normalised_text


def posts(*texts, one_day=False):
    return [
        Post(n, n, 0 if one_day else n * DAY, text, normalised_text(text), ())
        for n, text in enumerate(texts)
    ]


ELSEWHERE = posts(*["the studio door is locked"] * 20)


def test_phrases_are_names_and_nouns_as_people_write_them():
    talk = posts(*["we fired it at the Open Kiln Night in the studio, firing slowly"] * 3)
    assert key_phrases(talk, ELSEWHERE) == ["Open Kiln Night"]


def test_japanese_compounds_stay_whole_and_verbs_are_left_out():
    assert key_phrases(posts(*["クリップボード使ってみた"] * 3), ELSEWHERE) == ["クリップボード"]


def test_a_lasting_subject_comes_before_one_long_thread():
    talk = posts(*["my glaze"] * 4) + posts(*["my fuse"] * 6, one_day=True)
    assert key_phrases(talk, ELSEWHERE) == ["glaze", "fuse"]
    assert key_phrases(talk, ELSEWHERE, allowed=lambda phrase: phrase != "glaze") == ["fuse"]
