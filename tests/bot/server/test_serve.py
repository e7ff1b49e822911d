"""The real `tagyose serve`, in a process of its own, against the stand-in."""

import subprocess
import sys
import time
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from standin import Server, Slack, wait_for

from tagyose.bot.demo.posts import made_up_posts
from tagyose.bot.services import retraining

DEMO_POSTS = len(made_up_posts())


@pytest.fixture
def slack(monkeypatch):
    """With no app attached, and its tokens in the environment."""
    with Slack() as slack:
        for name, value in slack.env.items():
            monkeypatch.setenv(name, value)
        yield slack


@pytest.mark.parametrize("http", [False, True])
def test_from_an_invitation_to_answers_and_a_clean_stop(
    slack, tmp_path, cli, ana, games, stored, http
):
    with slack.holding():
        slack.post(ana, games, "an old knight endgame #chess", at=time.time() - 10**6)
    with Server(slack, tmp_path, http=http) as server:
        wait_for(lambda: cli("status", "--json").json["model"], "a first model")
        slack.post(ana, games, "a secret rook endgame #chess")
        slack.settle()
        assert len(stored(games)) == 2
        assert "#chess" in slack.command(ana, "/suggest-tags chess: my drafted rook endgame").text
        assert "#chess" in slack.command(ana, "/related-tags #games").text
        assert "Used the tag: 1 person" in slack.command(ana, "/who-attended #chess").text
        assert server.stop() == 0
    assert not any(secret in server.log for secret in ("endgame", slack.bot_token, slack.app_token))
    with Server(slack, tmp_path, http=http):
        slack.command(ana, "/tagyose status")
    (greeting,) = slack.posted(games)
    assert "/tagyose optout" in greeting.text


def test_forget_beside_a_server_that_is_training(slack, tmp_path, cli, workspace, ana, games):
    with slack.holding():
        slack.post(ana, games, "a quokka opening #numbat", at=time.time() - 200)
        slack.post(slack.add_user("bo"), games, "a rook endgame #chess", at=time.time() - 100)
    with Server(slack, tmp_path) as server:
        wait_for(lambda: workspace.store.scalar("SELECT count(*) FROM models"), "a training")
        cli("forget", ana)
        stored = b"".join(file.read_bytes() for file in tmp_path.glob("tagyose.db*"))
        assert b"quokka" not in stored and b"numbat" not in stored
        assert cli("status", "--json").json["troubles"] == []
    assert "Traceback" not in server.log


def test_http_has_a_health_check_and_refuses_what_is_not_signed(slack, tmp_path):
    with Server(slack, tmp_path, http=True) as server:
        site = f"http://127.0.0.1:{server.port}"
        assert urlopen(f"{site}/healthz").status == 200
        with pytest.raises(HTTPError, match="401"):
            urlopen(f"{site}/slack/events", b"{}")


def test_a_second_server_is_refused_and_an_uninstall_stops_the_first(slack, tmp_path, cli):
    with Server(slack, tmp_path) as server:
        assert "Stop it first" in cli("serve", code=1).err
        assert cli("status", "--json").json["serving"]
        slack.uninstall()
        assert server.process.wait(30) == 1
    assert "tagyose purge" in server.log


def test_the_server_starts_while_slack_limits_its_channel_list(slack, tmp_path, ana, games, stored):
    slack.retry_after = 3600
    slack.fail("conversations.list", 429)
    with Server(slack, tmp_path) as server:
        slack.post(ana, games, "meanwhile")
        wait_for(lambda: stored(games), "the post")
        assert "opted out" in slack.command(ana, "/tagyose optout").text
        assert server.stop() == 0


def test_a_kill_or_a_cut_socket_loses_no_post(slack, tmp_path, ana, games, stored):
    with Server(slack, tmp_path) as server:
        slack.post(ana, games, "acknowledged")
        slack.settle()
        server.kill()
        assert list(stored(games).values()) == ["acknowledged"]
        slack.post(ana, games, "while it was down")
        server.start()
        wait_for(lambda: len(stored(games)) == 2, "the catch-up")
        slack.sockets.cut()
        slack.post(ana, games, "while the socket was cut")
        wait_for(lambda: stored(games) == slack.human_messages(games), "the second catch-up")


def test_commands_are_answered_during_training_and_a_burst(
    demo, slack, tmp_path, workspace, ana, games
):
    first = workspace.model
    retraining.request(workspace)

    def burst_and_ask():
        for n in range(30):
            slack.post(ana, games, f"burst {n}")
        assert "Rivals" in slack.command(ana, "/related-tags #giants").text  # within 3 s
        return workspace.model != first

    with Server(slack, tmp_path):
        wait_for(burst_and_ask, "a new model", timeout=120)
        slack.settle()


@pytest.mark.parametrize(
    ("command", "under_way"),
    [
        ("import", f"SELECT count(*) > {DEMO_POSTS} FROM posts"),
        ("train", "SELECT count(*) > 1 FROM models"),
    ],
)
def test_a_kill_during_other_work_leaves_the_last_model_serving(
    demo, workspace, cli, tmp_path, command, under_way
):
    rows = [post | {"id": f"{n} {post['id']}"} for n in range(30) for post in made_up_posts()]
    cli("import", "--dry-run", rows=rows)
    arguments = [command, *[tmp_path / "rows.jsonl"] * (command == "import")]
    good = workspace.model
    with subprocess.Popen([sys.executable, "-m", "tagyose.bot.cli", *arguments]) as process:
        wait_for(lambda: workspace.store.scalar(under_way), "the work to be under way")
        process.kill()
    assert workspace.model == good
    assert cli("suggest", "free threading keynote", "--json").json["tags"]
    cli(*arguments)
    assert cli("status", "--json").json["posts"] == DEMO_POSTS + len(rows) * (command == "import")


def test_doctor_names_each_fault_with_its_fix(slack, cli, games, monkeypatch):
    assert "✗" not in cli("doctor").out
    slack.scopes.remove("files:write")
    slack.add_channel("news", bot=False)
    monkeypatch.setenv("TAGYOSE_DIGEST_CHANNEL", "news")
    said = cli("doctor", code=1).out
    assert "lacks these scopes: files:write" in said
    assert "/invite @tagyose in #news" in said
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-wrong")
    assert "Slack refuses SLACK_BOT_TOKEN" in cli("doctor", code=1).out


def test_an_admin_has_the_bot_join_every_public_channel(slack, tmp_path):
    admin, channel = slack.add_user("boss", admin=True), slack.add_channel("quiet", bot=False)
    shared = slack.add_channel("partners", bot=False, shared=True)
    with Server(slack, tmp_path):
        slack.press(slack.command(admin, "/tagyose join-all"), "Join them")
        wait_for(lambda: slack.posted(channel), "a greeting")
    assert shared not in [call["channel"] for call in slack.calls("conversations.join")]


def test_the_operator_has_the_bot_join_every_public_channel(slack, cli):
    quiet = slack.add_channel("quiet", bot=False)
    slack.add_channel("partners", bot=False, shared=True)
    said = cli("join-all").out
    assert "Joined 1 channel" in said
    assert "#partners" in said
    assert [call["channel"] for call in slack.calls("conversations.join")] == [quiet]
