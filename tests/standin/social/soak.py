"""A seeded run of posts, edits, deletions and faults on all three networks, with its own oracle."""

import random
import time

from .server import Raw

TAGS = ("giants", "プリキュア", "pycon")
WORDS = ("inning", "pitch", "talk", "slides", "変身", "最高", "今日", "<b>", "a & b", "🎉")
FAULTS = (429, 429, "cut", Raw(503), Raw(200, b"<html>"), Raw(200, {"error": "?"}))


class Soak:
    def __init__(self, mastodon, misskey, bluesky, seed, people=12):
        self.servers = self.mastodon, self.misskey, self.bluesky = mastodon, misskey, bluesky
        self.random = random.Random(seed)
        self.homes = {}  # the server on which each post was written
        self.edits = self.deletions = self.faults = 0
        self.people = {
            server: [
                server.add_person(f"{type(server).__name__.lower()}{n}", bot=n % 12 == 11)
                for n in range(people)
            ]
            for server in self.servers
        }
        self.follow_arguments = (
            *("follow", *TAGS, "--bluesky"),
            *("--mastodon", mastodon.url, "--misskey", misskey.url),
        )

    def act(self, posts):
        """Write this many posts, change some old ones and an account, and queue faults."""
        for _ in range(posts):
            self._post()
        living = [post for post in self.homes if post.exists]
        for post in self.random.sample(living, min(posts // 8, len(living))):
            self._change(post)
        self._lose_someone()
        for server in self.servers:
            for _ in range(2):
                server.faults += [None] * self.random.randrange(posts // 40 + 3)
                server.faults.append(self.random.choice(FAULTS))
        self.bluesky.stream_faults.append(self.random.randrange(1, posts // 3))
        self.faults += 7

    def stop_faults(self):
        for faults in (*(server.faults for server in self.servers), self.bluesky.stream_faults):
            self.faults -= sum(fault is not None for fault in faults)
            faults.clear()

    def expected(self):
        """`{uri: (text, likes)}` of what should be in the store."""
        return {
            post.uri: (post.text, post.likes)
            for post in self.homes
            if post.exists
            and post.visibility == "public"
            and not (post.author.bot or post.author.hidden)
            and set(post.tags) & set(TAGS)
        }

    def _text(self):
        tags = self.random.choices(
            [*TAGS, "Giants", "other"], k=self.random.choice([0, 1, 1, 1, 2])
        )
        words = self.random.choices(WORDS, k=5)
        return " ".join([*words, str(self.random.randrange(10**6)), *(f"#{tag}" for tag in tags)])

    def _post(self):
        server = self.random.choice(self.servers)
        author = self.random.choice([each for each in self.people[server] if not each.closed])
        if server is self.bluesky:
            self.homes[server.post(author, self._text())] = server
            return
        visibility = self.random.choices(
            ["public", "unlisted", "local", "followers"], [22, 1, 1, 1]
        )
        late = self.random.choice([0] * 30 + [600])  # its id is below those of posts already read
        post = server.post(author, self._text(), time.time() - late, visibility=visibility[0])
        self.homes[post] = server
        if post.visibility != "local" and self.random.random() < 0.3:
            (self.misskey if server is self.mastodon else self.mastodon).deliver(post)

    def _change(self, post):
        server, roll = self.homes[post], self.random.random()
        if roll < 0.35:
            self.deletions += 1
            self.bluesky.delete(post) if server is self.bluesky else setattr(post, "deleted", True)
        elif roll < 0.7 and server is not self.misskey:
            self.edits += 1
            self.bluesky.edit(post, self._text()) if server is self.bluesky else post.edit(
                self._text()
            )
        else:
            post.likes += self.random.randrange(1, 9)

    def _lose_someone(self):
        server = self.random.choice(self.servers)
        person = self.random.choice(self.people[server][1:])
        fate = self.random.choice(["closed", "hidden", "bot"])
        if server is not self.bluesky:
            setattr(person, fate, True)
        elif fate == "closed":
            server.set_status(person, self.random.choice(["deactivated", "deleted", "takendown"]))
        else:
            server.update_profile(person, **{fate: True})


def stored(connection):
    """The store's posts, as `Soak.expected` gives them. A repeat would be lost in a dict."""
    rows = connection.execute("SELECT source_id, text, reactions FROM posts").fetchall()
    assert len({uri for uri, _, _ in rows}) == len(rows)
    return {uri: (text, likes) for uri, text, likes in rows}
