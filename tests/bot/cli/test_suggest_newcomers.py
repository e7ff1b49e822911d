"""Drafts as a newcomer asks them: no author, and often only a few words. All posts are made up."""

import json
from random import Random

import pytest
from standin import wait_for

from tagyose.bot.services import suggest_choice, suggest_model, training
from tagyose.storage.posts import channels, writer
from tagyose.storage.records import Channel

SUBJECTS = {
    "translation": "weblate glossary locale plural strings spanish translate catalogue",
    "events": "meetup agenda venue speaker tickets calendar workshop zoom",
    "compilers": "linker segfault makefile pointer header toolchain clang debugger",
}
SMALL_TALK = "new happy year thanks again today great really server question idea work".split()  # noqa: SIM905


def chatter(subjects, size=150):
    """(subject, row) pairs, each a few words of its subject among small talk."""
    random = Random(0)
    for number in range(size):
        subject = random.choice(list(subjects))
        words = [*random.sample(subjects[subject].split(), 3), *random.sample(SMALL_TALK, 3)]
        random.shuffle(words)
        ts = 1_700_000_000 + 9000 * number
        yield subject, {"user": f"u{random.randrange(12)}", "ts": ts, "text": " ".join(words)}


def shown(cli, draft):
    return [cluster["tags"] for cluster in cli("suggest", draft, "--json").json["clusters"]]


@pytest.fixture
def workspace_with_channels(cli):
    cli("import", rows=[row | {"channel": subject} for subject, row in chatter(SUBJECTS)])
    cli("train")


def test_a_workspace_answers_by_subject(cli, workspace, workspace_with_channels):
    answer = cli("suggest", "Weblate is down again", "--json").json
    assert (answer["clusters"][0]["tags"], answer["sure"]) == (["translation"], True)
    assert answer["clusters"][0]["words"] == ["weblate"]
    assert shown(cli, "Happy new year!") == []
    assert shown(cli, "My cat threw up on the carpet again") == []

    torn = cli("suggest", "glossary venue linker", "--json").json
    assert {cluster["tags"][0] for cluster in torn["clusters"]} == SUBJECTS.keys()


def test_a_reply_about_channels_says_so_and_thanks_alone_get_no_guess(cli, workspace_with_channels):
    assert cli("suggest", "Weblate is down again").out.startswith("Where to post your draft")
    assert shown(cli, "Thanks again, really great work today") == []


def test_a_channel_with_no_posts_is_found_by_its_purpose(cli, workspace, workspace_with_channels):
    draft = "Is anyone hiring? I am looking for internships"
    assert shown(cli, draft) == []
    jobs = Channel("C9", "careers", description="Hiring, internships and vacancies")
    channels.upsert(workspace.store, [jobs])
    assert shown(cli, draft)[0] == ["careers"]
    assert "no posts yet" in cli("suggest", draft).out
    training.train(workspace)
    assert shown(cli, draft)[0] == ["careers"]

    channels.upsert(workspace.store, [Channel("C9", "careers", description="Gardening")])
    assert shown(cli, draft) == []
    channels.upsert(workspace.store, [jobs])
    channels.hide(workspace.store, "C9")
    assert "careers" not in cli("suggest", draft, "--json").out


def test_a_channel_is_found_by_a_word_of_its_name_or_by_an_alias(cli):
    subjects = {"patches-for-review": "diff hunk rebase", "kubernetes": "pod ingress helm"}
    rows = [row | {"channel": subject} for subject, row in chatter(SUBJECTS | subjects)]
    cli("import", rows=rows)
    cli("train")
    for draft, channel, word in [
        ("Could someone review my patch?", "patches-for-review", "patch"),
        ("Does anyone run k8s at home?", "kubernetes", "k8s"),
    ]:
        first, *others = cli("suggest", draft, "--json").json["clusters"]
        assert (first["tags"], others) == ([channel], [])
        assert word in first["words"]


def test_a_common_word_that_a_few_posts_happen_to_share_is_given_as_no_reason(cli):
    rows = [row | {"channel": subject} for subject, row in chatter(SUBJECTS)]
    for row in [row for row in rows if row["channel"] == "translation"][:4]:
        row["text"] += " bring gettext"
    cli("import", rows=rows)
    cli("train")
    (cluster,) = cli("suggest", "Shall I bring the gettext", "--json").json["clusters"]
    assert (cluster["tags"], cluster["words"]) == (["translation"], ["gettext"])


def test_an_export_gives_each_channels_purpose_and_topic(cli, workspace, tmp_path):
    notes = {"purpose": {"value": "Seeds &amp; soil"}, "topic": {"value": "Beans"}}
    (tmp_path / "export" / "garden").mkdir(parents=True)
    (tmp_path / "export/channels.json").write_text(
        json.dumps([{"id": "C1", "name": "garden"} | notes])
    )
    said = {"type": "message", "user": "U1", "ts": "1583141400.000100", "text": "hello"}
    (tmp_path / "export/garden/2020-03-02.json").write_text(json.dumps([said]))
    cli("import", tmp_path / "export")
    assert channels.by_id(workspace.store)["C1"].description == "Seeds & soil\nBeans"


def test_the_tag_that_posts_were_gathered_by_is_no_evidence_and_displaces_nothing(cli):
    rows = [
        row | {"tags": ["harborconf", *([subject] if number % 3 == 0 else [])]}
        for number, (subject, row) in enumerate(chatter(SUBJECTS))
    ]
    cli("import", rows=rows)
    cli("train")
    answer = cli("suggest", "A segfault in the linker, says the debugger", "--json").json
    assert answer["clusters"][0]["tags"][:2] == ["compilers", "harborconf"]
    assert answer["copy"] == ["compilers", "harborconf"]
    stranger = cli("suggest", "My cat threw up on the carpet again", "--json").json
    assert stranger["clusters"] == []
    assert stranger["tags"][0]["confidence"] < 0.3


def test_a_tag_that_the_draft_names_is_offered_in_place_of_a_new_variant(demo, cli, add):
    for user in ("aoi", "ren"):
        add(
            (user, "2025-09-20T10:00", "依存関係の解決が遅い #Gradle"),
            (user, "2025-09-20T11:00", "クロージャが便利 #groovy"),
        )
    offered = [tag for tags in shown(cli, "GradleでGroovyのビルドスクリプトを書く") for tag in tags]
    assert sorted(offered) == ["Gradle", "groovy"]


def test_an_alias_of_a_tag_in_use_is_not_proposed_as_a_new_tag(demo, cli, add):
    for user in ("aoi", "ren"):
        add((user, "2025-09-20T10:00", "ポッドが起動しない #Kubernetes"))
    cli("train")
    assert shown(cli, "K8s 入門") == [["Kubernetes"]]


def test_a_stored_tag_that_the_model_has_no_room_for_is_offered_by_name(cli, add, monkeypatch):
    add(("aoi", "2025-09-20T10:00", "依存関係の解決が遅い #Gradle"))
    cli("train")
    monkeypatch.setattr(suggest_model, "MAX_UNTRAINED", 1)
    for threshold in ("IN_DOMAIN", "WORTH_SHOWING", "WORTH_COINING"):
        monkeypatch.setattr(suggest_choice, threshold, 0)
    add(("aoi", "2025-09-21T10:00", "縞模様 #Zebra"), ("ren", "2025-09-21T11:00", "笑顔 #Wombat"))
    clusters = cli("suggest", "Zebra と Quokka", "--json").json["clusters"]
    assert {each["tags"][0]: each["words"] for each in clusters}["Zebra"] == ["zebra"]


def test_a_tag_that_nobody_has_used_is_marked_as_new(cli, add):
    add(("aoi", "2025-09-20T10:00", "依存関係の解決が遅い #Gradle"))
    cli("train")
    answer = cli("suggest", "Kubernetes 入門", "--json").json
    assert {each["tag"]: each["new"] for each in answer["tags"]}["Kubernetes"]


def test_the_server_reads_a_channels_purpose_from_slack(slack, workspace):
    garden = slack.add_channel("garden", purpose={"value": "Seeds &amp; soil"})
    slack.dispatcher.directory.expire()
    slack.dispatcher.directory.channels()
    assert channels.by_id(workspace.store)[garden].description == "Seeds & soil"


def test_the_shortcut_never_sends_a_message_to_its_own_channel(slack, workspace):
    people = [slack.add_user(f"u{number}") for number in range(12)]
    places = {subject: slack.add_channel(subject) for subject in SUBJECTS}
    slack.dispatcher.directory.expire()
    slack.dispatcher.directory.channels()
    for subject, row in chatter(SUBJECTS, 60):
        slack.post(people[int(row["user"][1:])], places[subject], row["text"])
    wait_for(lambda: writer.last_id(workspace.store) == 60, "the posts to be stored")
    training.train(workspace)

    def shortcut(name, text):
        last = writer.last_id(workspace.store)
        ts = slack.post(people[0], places[name], text)
        wait_for(lambda: writer.last_id(workspace.store) > last, "the message to be stored")
        return slack.shortcut(people[0], places[name], ts).text.partition("Discussed")[0]

    misplaced = shortcut("events", "a segfault in the linker, says the debugger")
    assert f"Post in <#{places['compilers']}" in misplaced
    assert places["events"] not in misplaced
    well_placed = shortcut("translation", "the weblate glossary has plural strings")
    assert "already in the channel" in well_placed
    assert "<#" not in well_placed
