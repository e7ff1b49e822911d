"""Which column holds what, and what collectors leave in the cells."""

import json

import pytest

AT = "2024-05-11T09:15:20+00:00"
FIRST_ID = (1715418920_123 - 1_288_834_974_657) << 22  # given out at that time
ID = str(FIRST_ID + 1_234_567)
LINK = f"https://x.com/ana/status/{ID}"
POST = ("ana", AT, "Sown at last #beans")
TEXT = POST[2]


def essentials(posts):
    return [(post["user"], post["ts"], post["text"]) for post in posts]


TABLES = {
    "a link card": f"username,ts,Text,Embedded_text\nana,{AT},{TEXT},Ten steps",
    "a byline": f'username,ts,Text,Embedded_text\nana,{AT},"Ana\n@ana\n·\n2h",{TEXT}',
    "a name as the handle": f"UserScreenName,UserName,ts,text\nAna G,@ana,{AT},{TEXT}",
    "a count called post": f"user,ts,post,comment\nana,{AT},12,{TEXT}",
    "full texts of long posts only": f"user,ts,full_text,text\nana,{AT},,{TEXT}",
    "an author by another name": f"text,created_at,tweeted_by\n{TEXT},{AT},ana",
    "unknown names": f"who,stamp,text\n@ana,{AT},{TEXT}",
    "a link by another name": f"where,text\n{LINK},{TEXT}",
    "no header": f"{ID},{LINK},2024-05-11 18:15:20,{TEXT},1",
    "a day without its time": f'tweet id,user,date,text\n{ID},ana,"Sat, May 11, 2024",{TEXT}',
    "local time": f"id,user,date,text\n{ID},ana,2024-05-11 11:15:20,{TEXT}",
    "a date in two ways": f"id,user,date,text\n{ID},ana,11/05/2024,{TEXT}",
    "the day the account was made": f"url,created_at,text\n{LINK},2009-01-02,{TEXT}",
    "a title with a date": f"Exported,2024-06-01,by hand\nuser,ts,text\nana,{AT},{TEXT}",
}


@pytest.mark.parametrize("name", TABLES)
def test_columns_are_chosen_by_their_values_too(load, name):
    assert essentials(load("posts.csv", TABLES[name])) == [POST]


def test_a_column_can_be_chosen_by_its_position(load):
    table = f"ana,{AT},{TEXT},a note here\nben,{AT},hello there,another note\n"
    assert load("posts.csv", table, code=1) == []
    posts = load("posts.csv", table, "--map", "user=1,ts=2,text=3")
    assert essentials(posts) == [POST, ("ben", AT, "hello there")]
    load("posts.csv", table, "--map", "text=9", code=1)
    assert "no column named 9" in load.run.err


@pytest.mark.parametrize("other", ["followers,12", f"id,{ID}"])
def test_a_profile_is_not_taken_for_a_post(load, other):
    name, value = other.split(",")
    assert load("a.csv", f"user,ts,description,{name}\nana,{AT},I like cats,{value}", code=1) == []
    assert "--map text=COLUMN" in load.run.err


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (r"b'We\xe2\x80\x99re open.\n#beans'", "We’re open.\n#beans"),
        (r"Open.\n\n#beans\nbring bags", "Open.\n\n#beans\nbring bags"),
        ("Sown <U+0001F331> #beans", "Sown 🌱 #beans"),
        (r"Caf\u00e9 \ud83c\udf31 \U0001f331 #beans", "Café 🌱 🌱 #beans"),
        (r'"""Say \""hi\""\n#beans"""', 'Say "hi"\n#beans'),
        ("Tea<br><a rel='tag'>#<span>beans</span></a>", "Tea\n#beans"),
        ("<p>Tea &amp; <a>#<span>beans</span></a></p>", "Tea & #beans"),
        (r"Saved in C:\notes #beans", r"Saved in C:\notes #beans"),
        ("Use <p> and </p> #beans", "Use <p> and </p> #beans"),
    ],
)
def test_escapes_and_markup_are_undone_and_other_text_is_left(load, cell, text):
    (post,) = load("posts.csv", f"user,ts,text\nana,{AT},{cell}")
    assert (post["text"], post["tags"]) == (text, ["beans"])


def test_a_true_id_that_ends_in_zeros_is_kept(load):
    id = str(FIRST_ID // 10_000 * 10_000 + 10_000)
    posts = load("posts.csv", f"id,user,ts,text\n{id},ana,{AT},one\n{ID},ana,{AT},two")
    assert [post["id"] for post in posts] == [id, ID]


def test_a_name_is_not_a_missing_value(load):
    table = "user,ts,text\n" + "".join(f"{user},{AT},hi\n" for user in ("Nan", "na", "Null", "NaN"))
    assert [post["user"] for post in load("posts.csv", table, code=1)] == ["Nan", "na", "Null"]


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_an_unknown_visibility_is_private(load, form):
    rows = [
        {"user": "ana", "ts": AT, "text": f"to {who}", "visibility": who}
        for who in ("Public", "specified", "home", "mutuals", "")
    ]
    table = "\n".join(map(",".join, [rows[0], *(row.values() for row in rows)]))
    posts = load(f"posts.{form}", table if form == "csv" else "\n".join(map(json.dumps, rows)))
    assert [post["text"] for post in posts] == ["to Public"]
