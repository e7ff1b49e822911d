"""Events in a Slack workspace, which are told by what people write and not by how much."""

import pytest

LINK = "https://example.zoom.us/j/123"


@pytest.fixture(autouse=True)
def in_japan(monkeypatch):
    monkeypatch.setenv("TAGYOSE_TIMEZONE", "Asia/Tokyo")


@pytest.fixture
def post(add):
    """Import lines of `MM-DD HH:MM user text` into a channel, in 2025."""

    def post(channel, script, **more):
        lines = (line.strip().split(" ", 3) for line in script.strip().splitlines())
        fields = {"channel": channel, **more}
        add(*((user, f"2025-{day}T{at}", text, fields) for day, at, user, text in lines))

    return post


@pytest.fixture
def ask(cli):
    def ask(question):
        answer = cli("who-attended", question, "--json").json
        window = answer["since"][5:16], answer["until"][5:16]
        return answer | {"window": window, "by": {p["user"]: p for p in answer["people"]}}

    return ask


@pytest.fixture
def hackathon(post):
    post("news", "05-02 10:00 ana Winter Hackathon 2025 is on 10-12 June in Sapporo, all welcome")
    post(
        "winter-hackathon",
        """
        06-07 09:00 gus Sadly I can't make it this year
        06-09 15:00 ben On my way from Hakodate, the train is packed
        06-10 09:30 ana We are in room 4, come and find a seat
        06-10 14:00 gus Here is the issue that I would start with
        06-11 10:00 cho Does anyone have a spare adapter for the projector?
        06-11 11:00 dee I'm joining remotely from Lima this morning
        06-12 12:00 eve I have a fever, so I am resting at the hotel
        06-13 10:00 fay Thank you all for a wonderful week, I learned a lot
        07-20 10:00 hal Are the photos from June anywhere?
        """,
    )
    post(
        "parser",
        """
        06-11 13:00 ida Our goal for the hackathon is to finish the new lexer
        06-11 13:10 jon I can take the string literals then
        06-11 20:00 kim Unrelated: which editor do people use?
        """,
    )


@pytest.mark.parametrize(
    "question",
    ["winter-hackathon", "Winter Hackathon 2025", "last winter hackathon", "winter hackathon June"],
)
def test_an_event_lasts_through_its_nights_by_any_of_its_names(hackathon, ask, question):
    answer = ask(question)
    assert (answer["kind"], answer["window"]) == ("burst", ("06-10T00:00", "06-13T00:00"))


def test_people_are_read_before_during_and_after_and_in_other_channels(hackathon, ask):
    people = ask("winter-hackathon")["by"]
    assert set(people) == {"ana", "ben", "cho", "dee", "eve", "fay", "ida", "jon"}
    assert (people["ana"]["place"], people["dee"]["place"]) == ("on_site", "remote")
    assert (people["ida"]["reason"], people["jon"]["reason"]) == ("name", "conversation")
    assert people["eve"]["post"] is None


def test_a_meeting_of_three_messages_is_found_and_a_busy_day_is_not(post, ask, cli):
    post(
        "design",
        f"""
        03-04 16:55 ana Design clinic starting in 5 minutes: {LINK}
        03-04 18:05 ben Thanks for the session, that cleared up a lot for me
        04-01 16:58 ana Design clinic is starting now {LINK}
        """
        + "\n".join(f"04-20 10:{n}0 user{n} I prefer option {n} for the menu" for n in range(6)),
    )
    assert ask("design clinic")["window"][0] == "04-01T16:58"
    assert set(ask("design clinic March")["by"]) == {"ana", "ben"}
    assert ask("design 4/20")["kind"] == "asked"
    assert "declare it with" in cli("who-attended", "design 4/20").out


def test_a_japanese_study_group_is_found_by_its_announcement(post, ask):
    post(
        "go",
        """
        05-01 12:00 aoi 5月15日(木) 19時〜21時 にGo勉強会をやります
        05-14 09:00 ren Go勉強会、今回は欠席します
        05-15 19:10 mio Go勉強会にオンラインで参加しています
        05-15 19:30 ren スライドの3枚目が気になる
        05-16 08:00 ken 昨日のGo勉強会、楽しかったです。ありがとうございました
        """,
    )
    answer = ask("前回のGo勉強会")
    assert answer["window"] == ("05-15T19:00", "05-15T21:00")
    assert {user: p["place"] for user, p in answer["by"].items()} == {"mio": "remote", "ken": None}


def test_a_future_event_says_that_it_is_yet_to_come(post, cli):
    post("news", "05-02 10:00 ana The summer party is on 5 July, do join us")
    cli("curate", "event", "Autumn walk", "--when", "10/4")
    for question in ("summer party", "autumn walk"):
        assert "yet to come" in cli("who-attended", question).out
    post("news", "07-06 10:00 ben Thanks for organising the summer party")
    assert "no date for the next" in cli("who-attended", "next summer party", code=1).err


def test_a_conference_has_its_side_tags_and_neither_its_afterglow_nor_its_host(add, ask):
    def crowd(day, people, text, hours=range(9, 18, 2)):
        return [(f"u{n}", f"2025-06-{day}T{h:02}:{n:02}", text) for n in people for h in hours]

    add(
        *crowd(10, range(20), "a good talk #devconf"),
        *crowd(11, range(20), "another good talk #devconf"),
        *crowd(11, range(4), "about parsers #devconf #langtrack", [14]),
        *crowd(11, [40], "parsers all afternoon #langtrack", [15]),
        *crowd(11, [41], "a hard look at parsers #devconf", [15]),
        *crowd(14, range(4), "first day back at work #devconf", [9]),
    )
    answer = ask("devconf")
    assert [end[:5] for end in answer["window"]] == ["06-10", "06-11"]
    assert (len(answer["sessions"]), answer["side_tags"]) == (2, ["langtrack"])
    assert answer["by"]["u40"]["reason"] == "side_tag"
    assert "u41" not in ask("langtrack")["by"]


def test_words_find_the_tag_that_they_spell_and_a_year_is_part_of_a_name_first(add, ask):
    add(
        *((f"u{n}", f"2024-03-01T10:0{n}", "#datajam") for n in range(4)),
        *((f"v{n}", f"2024-11-01T10:0{n}", "#expo2025") for n in range(4)),
    )
    assert set(ask("data jam")["by"]) == {"u0", "u1", "u2", "u3"}
    assert ask("Expo 2025")["window"][0][:5] == ask("expo")["window"][0][:5] == "11-01"


def test_a_post_that_says_little_is_shown_with_what_it_answers(hackathon, cli):
    (line,) = (
        each for each in cli("who-attended", "winter-hackathon").out.split("•") if "jon" in each
    )
    assert "after “Our goal for the hackathon" in " ".join(line.split())


def test_a_crowd_in_a_channel_is_an_event_only_if_the_channel_is_for_live_chat(post, ask):
    crowd = "\n".join(f"06-20 19:{n}0 u{n}{m} what a hit" for n in range(4) for m in range(3))
    chat = "\n".join(f"06-{day:02} 12:00 u{day % 3} hello" for day in range(1, 20))
    post("giants", "06-01 12:00 ana tickets?\n" + crowd)
    post("python", f"{chat}\n{crowd}".replace("hit", "bug").replace("hello", "hi"))
    assert (ask("giants")["kind"], ask("python")["kind"]) == ("burst", "last_week")


@pytest.mark.parametrize("text", ["Hope the hackathon goes well", "winter hackathon楽しそう"])
def test_an_onlooker_is_not_listed(hackathon, post, ask, text):
    post("random", f"06-10 13:00 lou {text}")
    assert "lou" not in ask("winter-hackathon")["by"]


def test_a_thin_post_is_never_more_than_possible(hackathon, post, ask):
    post("parser", "06-10 13:00 lou winter hackathon")
    assert ask("winter-hackathon")["by"]["lou"]["confidence"] < 0.75


def test_a_member_adds_themselves_and_a_curator_adds_one_who_never_posted(hackathon, slack):
    lee, max_, boss = slack.add_user("lee"), slack.add_user("max"), slack.add_user("b", admin=True)

    def answer(user):
        return slack.command(user, "/who-attended Winter Hackathon 2025")

    assert "says they were there" in slack.press(answer(lee), "I was there").text
    form = slack.press(answer(boss), "Correct the list")
    said = slack.submit(form, {"add_members": [max_], "remove_members": [lee]}).text
    assert "Added to the list: 1 person" in said
    assert "added by a curator" in said
    slack.press(answer(max_), "I wasn't there")
    assert "Added to the list" not in answer(boss).text


@pytest.mark.parametrize(
    "notice",
    [
        "Sorry, we have to cancel the spring meetup",
        "No spring meetup this week",
        "The spring meetup on 15 May is postponed",
        "明日のspring meetupは中止にします",
    ],
)
def test_a_cancelled_event_did_not_take_place(post, ask, cli, notice):
    post("news", f"05-01 10:00 ana Spring meetup on 15 May, 7pm\n05-14 10:00 ana {notice}")
    post("chat", "05-20 10:00 ben hello")
    assert ask("spring meetup")["kind"] == "last_week"
    said = cli("who-attended", "spring meetup").out
    assert "Wrote about it: 1 person" in said
    assert "likely" not in said


@pytest.mark.parametrize(
    ("notice", "day"),
    [
        ("The spring meetup has moved from May 15 to May 22, 7pm", "05-22"),
        ("5/15のspring meetupは5/22(木) 19:00に延期します", "05-22"),
        ("The spring meetup dinner is cancelled", "05-15"),
        ("The spring meetup is cancelled if it rains", "05-15"),
    ],
)
def test_an_event_is_on_its_last_announced_date(post, ask, notice, day):
    post("news", f"05-01 10:00 ana Spring meetup on 15 May, 7pm\n05-10 10:00 ana {notice}")
    post("chat", "05-30 10:00 ben hello")
    answer = ask("spring meetup")
    assert (answer["window"][0], answer["others"]) == (f"{day}T19:00", [])


def test_a_thread_shows_who_turned_up_and_who_sent_regrets(add, ask):
    def post(user, at, text, **more):
        return user, f"2025-{at}", text, {"channel": "study", "id": f"study/{at}", **more}

    add(
        post("kei", "05-20T10:00", "輪読会は5/28(水) 20:00から", id="study/1"),
        post("kei", "05-20T18:00", "6/4(水) 20:00-21:00 に延期します", thread="1"),
        post("tomo", "05-21T10:00", "その日は欠席します", thread="1"),
        post("tomo", "06-04T20:10", "2章の図は先に読んでおきました", thread="1"),
        post("rin", "06-04T20:30", "分離レベルの話、実務でもハマった", thread="1"),
    )
    assert set(ask("輪読会")["by"]) == {"rin"}


def test_each_day_of_a_daily_meeting_is_its_own_and_work_is_no_event(post, ask):
    post(
        "team",
        f"""
        06-05 09:30 aoi 朝会はじめます {LINK}
        06-06 09:30 aoi 朝会はじめます {LINK}
        06-07 10:00 ren 障害対応はじめます
        06-07 12:00 mio 障害対応お疲れ様でした
        """,
    )
    assert ask("朝会")["window"][0] == "06-06T09:30"
    assert ask("障害対応")["kind"] == "last_week"


def test_a_list_of_events_gives_each_the_date_on_its_line(add, ask):
    text = "Grants cover the code sprint:\nDocs day, 10 July\nCode sprint, 1-3 September"
    add(("ana", "2025-05-01T10:00", text, {"channel": "news"}))
    assert ask("code sprint")["window"] == ("09-01T00:00", "09-04T00:00")


def test_a_conference_collected_alone_keeps_its_quieter_days_and_no_subject_tags(add, ask):
    def day(number, people, text="a good talk #devconf", hours=range(9, 18)):
        at = f"2025-06-{number}T"
        return [
            (f"u{n}", f"{at}{h:02}:{n:02}", f"{text} {h}") for n in range(people) for h in hours
        ]

    add(*day(10, 7), *day(11, 7), *day(12, 20), *day(13, 20), *day(15, 2, hours=[9]))
    add(*day(12, 4, "on #empathy #devconf", [18]))
    answer = ask("devconf")
    assert (answer["window"][0][:5], answer["side_tags"]) == ("06-10", [])
