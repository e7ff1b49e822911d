"""A server that fails loses nothing, delays no other, and is shown with its fix."""

import gzip
import time
from email.utils import formatdate

import pytest
from standin import wait_for
from standin.social import Raw
from standin.social.soak import Soak, stored

from tagyose.bot.social import session
from tagyose.bot.social.collector import collect_once
from tagyose.storage.follow import cursors

BOMB = Raw(200, gzip.compress(b" " * (9 << 20), 1), {"Content-Encoding": "gzip"})


@pytest.mark.parametrize(
    ("server", "fault", "advice"),
    [
        ("mastodon", Raw(503), "HTTP error 503"),
        ("misskey", Raw(404, b"<html>"), "does not answer as a Misskey server"),
        (
            "mastodon",
            Raw(301, headers={"Location": "http://127.0.0.1:1/"}),
            "redirects to http://127.0.0.1:1,",
        ),
        ("misskey", "cut", "broke off"),
        ("mastodon", Raw(200, b"<html>secret"), "is not what"),
        ("misskey", Raw(200, b"[" * 100_000), "is not what"),
        ("misskey", Raw(200, [1, {"id": "../x"}]), "is not what"),
        ("mastodon", BOMB, "over 8 MB"),
    ],
    ids=["down", "no API", "moved", "cut", "HTML", "nested", "no ids", "huge"],
    indirect=["server"],
)
def test_a_bad_reply_is_shown_and_asked_for_again(server, cli, texts, fault, advice):
    server.post(server.add_person("ana"), "go #giants")
    server.faults.append(fault)
    failed = cli("collect", code=1)
    assert advice in failed.err and "secret" not in failed.err
    assert advice in cli("status", "--json").json["sources"][0]["failure"]
    cli("collect")
    assert texts() == ["go #giants"]
    assert "⚠" not in cli("status").out


def test_a_server_that_is_down_shows_in_doctor_with_no_slack_token(mastodon, cli):
    cli("follow", "giants", "--mastodon", mastodon.url)
    mastodon.close()
    cli("collect", code=1)
    assert f"✗ {mastodon.host} cannot be reached: Connection refused" in cli("doctor", code=1).out


def test_a_server_that_ignores_the_cursor_ends_the_walk(mastodon, cli):
    cli("follow", "giants", "--mastodon", mastodon.url)
    mastodon.post(mastodon.add_person("ana"), "go #giants")
    mastodon.faults += [Raw(200, [mastodon.status(*mastodon.posts)])] * 5
    cli("collect", code=1)
    assert len(mastodon.calls) == 2


def test_a_deletion_arrives_where_look_ups_are_blocked(server, cli, texts, monkeypatch):
    ana, route = server.add_person("ana"), server.route
    kept, gone = (server.post(ana, f"{n} #giants") for n in range(2))
    cli("collect")

    def only_timelines(call):
        if "tag" not in call.path:
            raise Raw(403, b"<html>")
        return route(call)

    monkeypatch.setattr(server, "route", only_timelines)
    gone.deleted = True
    assert "refuses to show earlier ones" in cli("collect", code=1).err
    assert texts() == [kept.text]
    gone.deleted = False
    cli("collect", code=None)
    assert texts() == [kept.text, gone.text]


def test_one_tag_that_fails_holds_up_no_other(server, cli, texts):
    cli("follow", "tigers")
    server.post(server.add_person("ana"), "go #tigers")
    server.faults.append(Raw(500))
    assert "Reading #giants failed" in cli("collect", code=1).err
    assert texts() == ["go #tigers"]


def test_a_slow_server_delays_no_other(mastodon, misskey, cli, workspace):
    cli("follow", "giants", "--mastodon", mastodon.url, "--misskey", misskey.url)
    misskey.post(misskey.add_person("ana"), "go #giants")
    mastodon.faults.append("hang")
    outcomes = collect_once(workspace)
    first = next(outcomes)
    assert (first.source.network, first.tally.stored) == ("misskey", 1)
    wait_for(lambda: mastodon.calls)
    mastodon.closing.set()
    assert [outcome.failure for outcome in outcomes] == [None]


def test_a_reply_that_never_comes_is_given_up(server, cli, monkeypatch):
    monkeypatch.setattr(session, "TIMEOUT_SECONDS", 0.05)
    server.faults.append("hang")
    assert "did not answer in time" in cli("collect", code=1).err


def test_a_short_rate_limit_is_sat_out_and_a_long_one_is_kept(server, cli, texts):
    server.post(server.add_person("ana"), "go #giants")
    server.faults.append(429)
    cli("collect")
    assert texts() == ["go #giants"]
    server.retry_after = 300
    server.faults.append(429)
    cli("collect", code=1)
    server.calls.clear()
    assert "limits the rate" in cli("collect", code=1).err
    assert server.calls == []


def test_no_request_is_made_once_the_allowance_is_spent(mastodon, cli):
    cli("follow", "giants", "tigers", "--mastodon", mastodon.url)
    mastodon.remaining, mastodon.retry_after = 0, 300
    cli("collect", code=1)
    assert len(mastodon.calls) == 1


def test_authors_leave_part_of_the_allowance_to_tags(mastodon, cli, texts):
    cli("follow", "giants", "--mastodon", mastodon.url, "--untagged")
    ana = mastodon.add_person("ana", indexable=True)
    posts = [mastodon.post(ana, text).text for text in ("#giants", "untagged")]
    mastodon.remaining, mastodon.retry_after = 50, 300
    cli("collect")
    assert texts() == posts[:1]
    mastodon.remaining = 250
    cli("collect")
    assert texts() == posts


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": formatdate(1_800_000_060), "Date": formatdate(1_800_000_000)}, 60),
        ({"X-RateLimit-Reset": "2027-01-15T08:05:00Z", "Date": formatdate(1_800_000_000)}, 300),
        ({"RateLimit-Reset": "1800000020", "Date": formatdate(1_800_000_000)}, 20),
        ({"Retry-After": "999999"}, 3600),
        ({"Retry-After": "nan", "RateLimit-Reset": "soon"}, None),
    ],
)
def test_a_pause_is_read_by_the_servers_own_clock(headers, seconds):
    assert session.pause_seconds(headers) == seconds


def test_a_source_that_nothing_collects_from_is_pointed_out(bluesky, cli, workspace):
    cli("follow", "giants", "--bluesky")
    workspace.store.execute("UPDATE follow_tags SET since = ?", [time.time() - 86_400])
    assert "keeps only about a day" in cli("status").out


def test_a_soak_ends_with_the_store_equal_to_what_should_be_visible(
    bluesky, mastodon, misskey, cli, workspace, monkeypatch
):
    soak, save, saves = Soak(mastodon, misskey, bluesky, seed=1), cursors.save, []

    def save_or_die(*arguments):
        """As a kill does, between a page's posts and its cursor."""
        saves.append(arguments)
        if len(saves) % 11 == 0:
            raise OSError
        save(*arguments)

    cli(*soak.follow_arguments)
    with monkeypatch.context() as patch:
        patch.setattr(cursors, "save", save_or_die)
        for _ in range(6):
            soak.act(posts=90)
            cli("collect", code=None)
    soak.stop_faults()
    cli("collect")
    cli("collect", "--recheck")
    assert stored(workspace.store.connection) == soak.expected()
    assert min(soak.edits, soak.deletions, soak.faults, len(saves) // 11) >= 3
