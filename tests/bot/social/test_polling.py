"""Collecting from Mastodon and Misskey: no gaps, no repeats, and only what may be shown."""

import json
import time
from dataclasses import replace

import pytest
from standin.social import Mastodon, Misskey, Raw

from tagyose.core.corpus import DAY


def write(server, count, tag="giants", at=None):
    ana = server.add_person("ana")
    first = len(server.posts)
    return [server.post(ana, f"{first + n:04} #{tag}", at) for n in range(count)]


def test_history_is_bounded_and_later_posts_leave_no_gap(server, cli, texts, monkeypatch):
    monkeypatch.setenv("TAGYOSE_FOLLOW_BACKFILL", "45")
    history = write(server, 60)
    assert "45 new posts" in cli("collect").out
    later = write(server, 130)
    cli("collect")
    cli("collect", "--recheck")
    assert texts() == [post.text for post in history[-45:] + later]


def test_a_pass_with_nothing_new_is_one_request(server, cli):
    write(server, 50)
    cli("collect")
    server.calls.clear()
    assert "0 new posts" in cli("collect").out
    assert len(server.calls) == 1


def test_an_interrupted_walk_goes_on_from_its_page(server, cli, texts):
    cli("collect")
    posts = write(server, 130)
    server.faults += [None, "cut"]
    cli("collect", code=1)
    posts += write(server, 30)
    cli("collect")
    assert texts() == [post.text for post in posts]


def test_a_post_that_federates_late_is_found(server, cli, texts, monkeypatch):
    write(server, 1, at=time.time() - 900)
    write(server, 30)
    cli("collect")
    (late,) = write(server, 1, at=time.time() - 600)
    monkeypatch.setattr("tagyose.bot.social.polling.SWEEP_SECONDS", 0)
    cli("collect")
    assert late.text in texts()


def test_a_post_dated_in_the_future_hides_no_later_one(server, cli, texts):
    write(server, 1, at=time.time() + 1800)
    cli("collect")
    write(server, 45)
    cli("collect")
    assert len(texts()) == 46


def test_only_public_posts_by_people_who_may_be_shown_are_kept(server, cli, texts):
    ana = server.add_person("ana")
    for visibility in ("public", "unlisted", "local", "followers"):
        server.post(ana, f"{visibility} #Giants", visibility=visibility)
    server.post(ana, "no tag")
    server.post(server.add_person("scores", bot=True), "3-2 #giants")
    server.post(server.add_person("shy", hidden=True), "psst #giants")
    cli("collect")
    assert texts() == ["public #Giants"]


def test_a_profile_can_ask_programs_to_stay_away(mastodon, cli, texts):
    cli("follow", "giants", "--mastodon", mastodon.url)
    mastodon.post(mastodon.add_person("ana", bio="<a>#<span>NoBot</span></a>"), "go #giants")
    assert "1 left out" in cli("collect").out
    assert texts() == []


def test_recent_deletions_and_likes_arrive_with_no_recheck(server, cli, texts):
    oldest, kept, newest = write(server, 3)
    cli("collect")
    oldest.deleted, kept.likes, newest.deleted = True, 7, True
    assert "2 removed" in cli("collect").out
    assert [(row["text"], row["reactions"]) for row in cli("export").lines] == [(kept.text, 7)]


@pytest.mark.parametrize("fate", ["closed", "hidden", "bot"])
def test_a_recheck_removes_an_account_that_has_left(server, cli, texts, fate):
    (old,) = write(server, 1, at=time.time() - 90 * DAY)
    others = [server.post(server.add_person("bo"), f"{n:02} #giants") for n in range(25)]
    cli("collect")
    setattr(old.author, fate, True)
    cli("collect", "--recheck")
    assert texts() == [post.text for post in others]


@pytest.mark.parametrize("has_batches", [True, False])
def test_old_posts_are_asked_about_when_they_are_due(mastodon, cli, texts, workspace, has_batches):
    mastodon.has_batches = has_batches
    cli("follow", "giants", "--mastodon", mastodon.url)
    edited, untagged, gone, *rest = write(mastodon, 26, at=time.time() - 3 * DAY)
    cli("collect")
    edited.edit("rained off #giants")
    untagged.edit("never mind")
    gone.deleted = True
    workspace.store.execute("UPDATE follow_copies SET check_at = check_at - ?", [2 * DAY])
    assert "1 edited, 2 removed" in cli("collect").out
    assert texts() == sorted(post.text for post in [edited, *rest])


def test_an_error_page_deletes_nothing(mastodon, cli, texts):
    cli("follow", "giants", "--mastodon", mastodon.url)
    posts = write(mastodon, 2)
    cli("collect")
    mastodon.faults += [Raw(200, []), Raw(200, []), Raw(404, b"<h1>Not Found</h1>")]
    cli("collect", code=1)
    cli("collect")
    assert texts() == [post.text for post in posts]


def test_an_unreadable_post_is_counted_and_asked_for_again(server, cli, texts):
    posts = write(server, 30)

    def spoil_oldest(page):
        return [*page[:-1], page[-1] | {"created_at": [], "createdAt": []}]

    server.faults.append(spoil_oldest)
    assert "29 new posts, 1 unreadable" in cli("collect").out
    assert "could not be read" in cli("status").out
    cli("collect")
    assert texts() == [post.text for post in posts]
    assert "could not be read" not in cli("status").out


def test_a_post_is_stored_once_whichever_servers_and_files_bring_it(
    mastodon, misskey, cli, tmp_path
):
    toot = mastodon.post(mastodon.add_person("ana"), "toot #giants", likes=2)
    note = misskey.post(misskey.add_person("bo"), "note #giants")
    export = misskey.note(*misskey.posts) | {"user": None}
    (tmp_path / "notes.json").write_text(json.dumps([export]))
    cli("import", "notes.json", "--user", "bo@127.0.0.1")
    misskey.deliver(toot)
    mastodon.deliver(note)
    cli("follow", "giants", "--misskey", misskey.url)
    cli("collect")
    cli("follow", "giants", "--mastodon", mastodon.url)
    assert "0 new posts" in cli("collect").out
    cli("import", rows=[mastodon.status(id) for id in mastodon.posts])
    found = [(row["network"], row["user"]) for row in cli("export").lines]
    assert sorted(found) == [("mastodon", "ana@127.0.0.1"), ("misskey", "bo@127.0.0.1")]

    toot.deleted = True
    cli("collect")
    toot.deleted = False  # as in a file written earlier
    cli("import", rows=[misskey.note(id) for id in misskey.posts])
    assert cli("status", "--json").json["posts"] == 1


def test_a_wish_shown_by_one_server_holds_against_the_others(mastodon, misskey, cli, texts):
    shy = mastodon.add_person("shy", hidden=True)
    misskey.deliver(mastodon.post(shy, "psst #giants"))
    cli("follow", "giants", "--misskey", misskey.url, "--mastodon", mastodon.url)
    cli("collect")
    cli("collect", "--recheck")
    assert texts() == []
    shy.hidden = False
    cli("collect")
    assert texts() == ["psst #giants"]


def test_a_post_that_only_another_server_has_dropped_stays(mastodon, misskey, cli, texts):
    post = mastodon.post(mastodon.add_person("ana"), "go #giants")
    id = misskey.deliver(post)
    cli("follow", "giants", "--misskey", misskey.url, "--mastodon", mastodon.url)
    cli("collect")
    misskey.posts[id] = replace(post, deleted=True)
    cli("collect", "--recheck")
    assert texts() == ["go #giants"]
    assert [each["posts"] for each in cli("status", "--json").json["sources"]] == [1, 0]


def test_an_edit_that_leaves_a_tag_followed_elsewhere_keeps_the_post(mastodon, misskey, cli, texts):
    post = mastodon.post(mastodon.add_person("ana"), "#giants #tigers")
    cli("follow", "giants", "--mastodon", mastodon.url)
    cli("follow", "tigers", "--misskey", misskey.url)
    cli("collect")
    post.edit("only #tigers")
    cli("collect")
    assert texts() == ["only #tigers"]


def test_erasure_holds_on_every_server(mastodon, misskey, cli, texts, workspace):
    ana = mastodon.add_person("ana", indexable=True)
    mastodon.post(ana, "first #giants")
    cli("follow", "giants", "--misskey", misskey.url, "--mastodon", mastodon.url, "--untagged")
    cli("collect")
    cli("forget", "ana@127.0.0.1")
    misskey.deliver(mastodon.post(ana, "second #giants"))
    mastodon.calls.clear()
    cli("collect", "--recheck")
    assert texts() == []
    assert [call.path for call in mastodon.calls if "accounts" in call.path] == []
    assert workspace.store.scalar("SELECT count(*) FROM follow_copies") == 0


def test_retention_ends_the_history(server, cli, texts, monkeypatch):
    monkeypatch.setenv("TAGYOSE_RETENTION_DAYS", "7")
    write(server, 3, at=time.time() - 8 * DAY)
    (new,) = write(server, 1)
    cli("collect")
    assert texts() == [new.text]


def test_untagged_posts_need_the_option_a_tagged_post_and_consent(mastodon, misskey, cli, texts):
    willing = mastodon.add_person("willing", indexable=True)
    people = {
        willing: mastodon,
        mastodon.add_person("silent"): mastodon,
        misskey.add_person("noter", indexable=True): misskey,
    }
    for person, home in people.items():
        home.post(person, f"{person.name} #giants")
        home.post(person, f"{person.name} at the dome")
    mastodon.post(willing, "quietly", visibility="unlisted")
    mastodon.post(mastodon.add_person("stranger", indexable=True), "stranger at the dome")
    tagged = sorted(f"{person.name} #giants" for person in people)

    cli("follow", "giants", "--mastodon", mastodon.url, "--misskey", misskey.url)
    cli("collect")
    assert texts() == tagged
    assert "never collected on Misskey" in cli("follow", "giants", "--untagged").out
    cli("collect")
    assert texts() == [*tagged, "willing at the dome"]
    willing.indexable = False
    cli("collect", "--recheck")
    assert texts() == tagged


def test_a_token_goes_to_its_own_server_and_is_never_printed(misskey, cli, texts, monkeypatch):
    with Mastodon(token="s3cret") as closed:
        write(closed, 1)
        cli("follow", "giants", "--mastodon", closed.url, "--misskey", misskey.url)
        assert f"TAGYOSE_FOLLOW_TOKENS={closed.url}=TOKEN" in cli("collect", code=1).err
        monkeypatch.setenv("TAGYOSE_FOLLOW_TOKENS", f"{closed.url}/=s3cret")
        closed.faults.append(Raw(302, headers={"Location": f"{misskey.url}/?token=s3cret"}))
        failed = cli("collect", code=1)
        assert "s3cret" not in failed.out + failed.err + cli("status", "--json").out
        cli("collect")
    assert len(texts()) == 1
    assert all(
        call.method == "POST" and "Authorization" not in call.headers for call in misskey.calls
    )


def test_nobot_in_a_profile_field_keeps_posts_out(mastodon, cli, texts):
    mastodon.post(mastodon.add_person("ana"), "go #giants")
    status = mastodon.status(*mastodon.posts)
    status["account"]["fields"] = [{"name": "Bots", "value": "<a>#<span>NoBot</span></a>"}]
    mastodon.faults.append(Raw(200, [status]))
    cli("follow", "giants", "--mastodon", mastodon.url)
    assert "1 left out" in cli("collect").out
    assert texts() == []


def test_notes_that_share_an_id_on_two_servers_are_two_posts(misskey, cli, texts):
    with Misskey() as other:
        first = misskey.post(misskey.add_person("ana"), "here #giants")
        other.post(other.add_person("bo"), "there #giants", at=first.ts)
        assert misskey.posts.keys() == other.posts.keys()
        cli("follow", "giants", "--misskey", misskey.url, "--misskey", other.url)
        cli("collect")
    assert texts() == ["here #giants", "there #giants"]
