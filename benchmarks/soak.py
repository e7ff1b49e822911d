"""A seeded beating for the real server: repeats, reordering, rate limits, cut sockets and kills.

It must end with the store equal to the stand-in's channels, and with exactly one digest.
"""

import random
import time
from contextlib import suppress
from typing import Any

from tagyose.bot.services import schedule
from tagyose.bot.settings import load_settings
from tagyose.bot.workspace import Workspace
from tagyose.core.corpus import DAY, WEEK

from .bench import Bench, Figures

ROUNDS, EVENTS_PER_ROUND = 100, 200
KILL_EVERY, CUT_EVERY = 10, 7  # rounds
REPEATED = 0.1
RETRIES = 3  # as many as Slack makes
PATIENCE = 600  # seconds, for the end state
WORDS = (
    "chess",
    "rook",
    "endgame",
    "野球",
    "逆転",
    "先発",
    "release",
    "#tagyose",
    "#野球",
    "#chess",
)


def soak(bench: Bench) -> Figures:
    from standin import Server, Slack, wait_for

    store, chance = bench.new_store(), random.Random(0)
    workspace = Workspace(load_settings(db=store))
    schedule.begin(workspace, time.time() - WEEK)  # so that a digest is owed
    last_week = schedule.upcoming(workspace, time.time()).until - DAY
    with Slack() as slack:
        people = [slack.add_user(f"member{n}") for n in range(30)]
        channels = [slack.add_channel(f"room{n}") for n in range(4)]
        news = slack.add_channel("news")
        with slack.holding():
            for n, user in enumerate(people):
                slack.post(user, channels[0], f"#chess opening {n}", at=last_week + 60 * n)
        slack.fail("chat.postMessage", "drop", times=len(channels) + 2)  # greetings and the digest
        with Server(slack, store.parent, digest_channel="news") as server:
            for turn in range(1, ROUNDS + 1):
                with slack.holding() as held:
                    for _ in range(EVENTS_PER_ROUND):
                        _act(slack, chance, chance.choice(people), chance.choice(channels))
                sending = held + [envelope for envelope in held if chance.random() < REPEATED]
                chance.shuffle(sending)
                slack.fail(chance.choice(["conversations.history", "conversations.replies"]), 429)
                for number, envelope in enumerate(sending):
                    slack.send(envelope)
                    if number == len(sending) // 2 and turn % CUT_EVERY == 0:
                        slack.sockets.cut()
                if turn % KILL_EVERY == 0:
                    server.kill()
                    server.start()
                _retry(slack)

            def is_whole() -> bool:
                return all(
                    _stored(workspace, each) == slack.human_messages(each) for each in channels
                )

            def digests() -> int:
                return sum("The week's stories" in message.text for message in slack.posted(news))

            wait_for(lambda: is_whole() and digests(), "the end state", timeout=PATIENCE)
            wait_for(
                lambda: schedule.upcoming(workspace, time.time()).due > time.time(),
                "the run",
                timeout=PATIENCE,
            )
            assert server.stop() == 0
        assert is_whole()
        assert digests() == 1
        posts = sum(len(slack.human_messages(channel)) for channel in channels)
        deliveries = sum(envelope.attempts for envelope in slack.envelopes)
    faults = f"{ROUNDS // KILL_EVERY} kills, {ROUNDS // CUT_EVERY} cuts"
    yield (
        f"{ROUNDS * EVENTS_PER_ROUND:,} events in {deliveries:,} deliveries, {faults}",
        f"all {posts:,} posts equal, one digest",
    )


def _act(slack: Any, chance: random.Random, user: str, channel: str) -> None:
    text, roll = " ".join(chance.choices(WORDS, k=6)), chance.random()
    recent = list(slack.human_messages(channel))[-60:]
    target = chance.choice(recent) if recent else None
    if target is None or roll < 0.6:
        slack.post(user, channel, text)
    elif roll < 0.7:
        parent = slack.messages[channel][target].get("thread_ts", target)
        alive = parent in slack.messages[channel]
        slack.post(
            user, channel, text, thread=parent if alive else None, broadcast=alive and roll < 0.62
        )
    elif roll < 0.9:
        slack.edit(channel, target, text if roll < 0.85 else None)
    else:
        slack.delete(channel, target)


def _retry(slack: Any) -> None:
    from standin import wait_for

    for _ in range(RETRIES):
        wait_for(lambda: slack.sockets.connections, "a socket", timeout=60)
        with suppress(AssertionError):
            wait_for(lambda: not slack.unacknowledged(), "acknowledgements", timeout=3)
            return
        for envelope in slack.unacknowledged():
            slack.send(envelope)


def _stored(workspace: Workspace, channel: str) -> dict[str, str]:
    rows = workspace.store.execute("SELECT source_id, text FROM posts WHERE channel = ?", [channel])
    return {source.partition("/")[2]: text for source, text in rows}
