"""The three commands, the digest and Home, through real Bolt, on the demo's made-up posts."""

import time

import pytest
from standin import wait_for

from tagyose.bot.demo.posts import made_up_posts

pytestmark = pytest.mark.usefixtures("demo")

KEYNOTE = "Great keynote on free threading, slides are up"


@pytest.fixture
def ana(slack):
    return slack.add_user("ana", tz="Asia/Tokyo")


@pytest.fixture
def admin(slack):
    return slack.add_user("boss", admin=True, tz="Asia/Tokyo")


@pytest.fixture
def felix(slack, workspace):
    """One of the demo's untagged attendees, as a member of this workspace."""
    member = slack.add_user("felix", tz="Asia/Tokyo")
    query = "UPDATE authors SET network = 'slack', handle = ?, name = handle WHERE handle = 'felix'"
    workspace.store.execute(query, [member])
    return member


def labels(reply):
    return [button.label for button in reply.buttons]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (f"/suggest-tags {KEYNOTE} <!here> @channel", "#HarborConf"),
        ("/who-attended #harborconf", "Inferred from what they wrote: 3 people"),
        ("/related-tags #giants", "Rivals"),
        ("/related-tags #giants and #baystars", "opposing sides"),
        ("/tagyose digest", "皆既月食"),
        ("/who-attended", "Name an event"),
        ("/related-tags", "Name a tag"),
        ("/related-tags #giant", "Did you mean #giants"),
    ],
)
def test_commands_answer_privately_in_a_dm_and_where_the_bot_is_not(slack, ana, line, said):
    for channel in ("D0DIRECT", slack.add_channel("elsewhere", bot=False)):
        reply = slack.command(ana, line, channel)
        assert (reply.surface, reply.pings) == ("ephemeral", [])
        assert said in reply.text


def test_replies_are_in_the_askers_language_and_zone(slack):
    aki = slack.add_user("aki", locale="ja-JP", tz="America/New_York")
    said = slack.command(aki, "/who-attended #harborconf").text
    assert "#HarborConf の参加者" in said
    assert "2025年9月24日(水) 21:00" in said


def test_with_no_draft_a_form_opens_and_a_shortcut_works_on_a_message(slack, ana, workspace):
    form = slack.command(ana, "/suggest-tags")
    assert "#HarborConf" in slack.submit(form, {"draft": KEYNOTE}).text
    channel = slack.add_channel("chat", bot=False)
    assert "#HarborConf" in slack.shortcut(ana, channel, slack.post(ana, channel, KEYNOTE)).text


def test_a_channel_counts_at_once_and_leaves_when_it_turns_private(slack, ana, admin):
    said = "sourdough starter doubled overnight, baking the loaf"
    bakery = slack.add_channel("bakery")
    for user in (ana, admin):
        slack.post(user, bakery, f"{said} #ramen")
    slack.settle()
    lines = [f"/suggest-tags {said}", "/related-tags #ramen", "/who-attended sourdough"]
    assert bakery in str(slack.command(ana, lines[0]).blocks)
    assert (
        "Posted in the channel: 2 people" in slack.command(ana, f"/who-attended <#{bakery}|>").text
    )
    slack.make_private(bakery)
    slack.dispatcher.directory.expire()
    for line in [*lines, f"/related-tags <#{bakery}|>", "/tagyose digest"]:
        shown = str(slack.command(ana, line).blocks)
        assert not any(word in shown for word in ("bakery", bakery, "starter"))


def test_a_tag_added_by_an_edit_counts_at_once(slack, ana):
    general = slack.add_channel("general", is_general=True)
    said = "sourdough starter doubled overnight, baking the loaf"
    ts = slack.post(ana, general, said, at=time.time() - 60)
    slack.settle()
    assert "#breadclub" not in slack.command(ana, f"/suggest-tags {said}").text
    slack.edit(general, ts, f"{said} #breadclub")
    slack.settle()
    assert "#breadclub" in slack.command(ana, f"/suggest-tags {said}").text


def test_for_a_standing_topic_inferred_people_are_only_counted(slack, ana, add):
    add(("quiet_one", "2025-09-27T20:00", "Windy 10k run along the river, my pace is improving"))
    for line in ("/who-attended #running 2025-09", "/who-attended #running 9/1-9/28"):
        assert "quiet_one" not in slack.command(ana, line).text
    said = slack.command(ana, "/who-attended improving").text
    assert "Wrote about it" in said
    assert "profiled by subject" in said
    assert "quiet_one" not in said


def test_settings_withhold_names_or_the_whole_answer(slack, ana, admin, configure):
    configure(names="curators", sensitive_tags={"giants"})
    assert "priya" not in slack.command(ana, "/who-attended #harborconf").text
    assert "priya" in slack.command(admin, "/who-attended #harborconf").text
    assert "set not to say" in slack.command(admin, "/who-attended giants").text


def test_other_occasions_are_buttons(slack, ana):
    earlier = slack.press(slack.command(ana, "/who-attended #precure"), "Sun 14 Sep 2025, 08:30")
    assert "Sun 14 Sep 2025, 08:30 – 09:00, going by when people posted" in earlier.text
    assert "kaho" in earlier.text


def test_five_hundred_people_are_paged(slack, ana, add):
    add(*((f"fan{n:03}", f"2025-09-28T20:{n % 60:02}", f"<!here> {n} #gig") for n in range(500)))
    first = slack.command(ana, "/who-attended #gig")
    second = slack.press(first, "Next")
    assert "Showing 16–30 of 500" in second.text
    assert second.pings == []
    assert slack.press(second, "Previous").text == first.text


def test_a_member_can_say_that_they_were_not_there(slack, ana, felix):
    def counted():
        return "wrote: 3 people" in slack.command(ana, "/who-attended #harborconf").text

    assert "I wasn't there" not in labels(slack.command(ana, "/who-attended #harborconf"))
    left = slack.press(slack.command(felix, "/who-attended #harborconf2025"), "I wasn't there")
    assert not counted()
    slack.press(left, "Undo")
    assert counted()


def test_a_curator_corrects_the_list_but_not_a_persons_own_word(
    slack, ana, admin, felix, workspace
):
    slack.press(slack.command(felix, "/who-attended #harborconf"), "I wasn't there")
    nina = str(workspace.store.scalar("SELECT id FROM authors WHERE handle = 'nina'"))
    for values in ({"add": "carla", "remove": nina}, {"add": "felix"}):
        form = slack.press(slack.command(admin, "/who-attended #harborconf"), "Correct the list")
        said = slack.submit(form, values).text
    assert "carla · added by a curator" in said
    assert "wrote: 1 person" in said
    assert "Correct the list" not in labels(slack.command(ana, "/who-attended #harborconf"))


def test_a_curator_declares_an_event_in_a_form(slack, ana, admin):
    form = slack.press(slack.command(admin, "/tagyose events"), "Declare an event")
    assert slack.submit(form, {"name": "Run", "when": "whenever"}).surface == "errors"
    listed = slack.submit(form, {"name": "Run", "tags": "#running", "when": "9/27 6:00-10:00"})
    assert "06:00 – 10:00 · Run" in slack.command(ana, "/who-attended #running").text
    assert "None yet" in slack.press(listed, "Remove").text


def test_a_curator_corrects_a_relation_from_the_reply(slack, ana, admin):
    pair = slack.press(slack.command(admin, "/related-tags #giants"), "#巨人")
    assert "Only curators" in slack.press(pair, "curation.decide", user=ana).text
    slack.press(pair, "curation.decide")
    assert "decided by a curator" in slack.command(ana, "/related-tags #巨人 #giants").text


def test_a_curator_decides_and_undoes_by_typing(slack, ana, admin):
    def is_decided():
        return "decided by a curator" in slack.command(ana, "/related-tags #giants #ramen").text

    decided = slack.command(admin, "/tagyose merge #giants #ramen")
    assert "Decision 1" in decided.text
    assert is_decided()
    assert "contradicts" in slack.command(admin, "/tagyose rivals #giants #ramen").text
    assert "Undid decision 1" in slack.press(decided, "Undo").text
    assert not is_decided()
    for number, undo in ((2, "undo"), (3, "undo 3"), (4, "undo #ramen")):
        slack.command(admin, "/tagyose rivals #giants #ramen")
        assert f"Undid decision {number}" in slack.command(admin, f"/tagyose {undo}").text
    assert "already been undone" in slack.command(admin, "/tagyose undo 3").text
    assert slack.command(admin, "/tagyose log").text.count("undone by") == 4
    assert "Only curators" in slack.command(ana, "/tagyose log").text


def test_the_log_hides_the_name_of_a_channel_that_turned_private(slack, admin):
    bakery = slack.add_channel("bakery")
    slack.post(admin, bakery, "first loaf")
    slack.command(admin, "/tagyose link #bakery #ramen")
    assert "bakery" in slack.command(admin, "/tagyose log").text
    slack.make_private(bakery)
    slack.dispatcher.directory.expire()
    shown = slack.command(admin, "/tagyose log")
    assert "a tag no longer in use" in shown.text
    assert "bakery" not in str(shown.payload)


def test_home_shows_the_week_and_what_is_inferred_about_me(slack, felix):
    home = slack.open_home(felix)
    assert "Keynote speaker says" in home.text
    assert "I infer that you took part in #HarborConf" in home.text
    assert "Retrain now" not in labels(home)
    form = slack.press(home, "Look up a tag")
    slack.after(form)  # Home is drawn again
    found = slack.submit(form, {"tags": "giants"})
    assert "Rivals" in found.text
    slack.press(home, "Opt out")
    wait_for(lambda: "You have opted out" in slack.open_home(felix).text, "Home to be redrawn")


def test_home_gives_curators_pairs_to_decide_and_the_status(slack, admin, cli):
    home = slack.open_home(admin)
    assert f"Posts: {len(made_up_posts())}" in home.text
    slack.press(home, "curation.decide")
    slack.press(home, "Retrain now")
    assert len(cli("curate", "log", "--json").json["decisions"]) == 1
    assert cli("status", "--json").json["training_due"]


def test_a_renamed_channel_keeps_its_event_and_is_learned_again(slack, ana, cli):
    bakery = slack.add_channel("bakery")
    slack.post(ana, bakery, "first loaf")
    slack.command(ana, "/tagyose status")
    cli("train")
    cli("curate", "event", "Bake-off", "--tag", "bakery", "--when", "today")
    assert not cli("status", "--json").json["training_due"]
    slack.rename(bakery, "bread")
    slack.settle()
    assert "Bake-off" in slack.command(ana, "/who-attended #bread").text
    assert cli("status", "--json").json["training_due"]
