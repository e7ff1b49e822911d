"""Bluesky: Jetstream, and the methods of the public API that need no login."""

import json
import logging
import threading
import time
from bisect import bisect_left
from collections import deque
from contextlib import suppress
from itertools import count
from urllib.parse import parse_qs, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from .posts import HASHTAG, Person, Post, iso
from .server import JsonServer, Raw

POST, PROFILE = "app.bsky.feed.post", "app.bsky.actor.profile"
DECLARATION = "app.bsky.actor.contentVisibilityDeclaration"
PARAMETERS = {"wantedCollections", "cursor", "maxMessageSizeBytes"}


class Bluesky(JsonServer):
    """Each of `stream_faults` meets one connection.

    It is a `Raw` to refuse it with, a number of events after which to cut it, or a first message.
    """

    is_busy = True  # like the real stream, which is never silent for long

    def __init__(self):
        super().__init__()
        self.people, self.posts, self.cursors, self.stream_faults = {}, {}, [], deque()
        self.declarations = {}  # by DID
        self._events, self._numbers = [], count(1)
        self._changed = threading.Condition(self.lock)
        quiet = logging.Logger("jetstream", logging.CRITICAL)
        self._socket = serve(
            self._stream, "127.0.0.1", 0, process_request=self._admit, logger=quiet
        )
        threading.Thread(target=self._socket.serve_forever, daemon=True).start()
        self.env = {
            "TAGYOSE_BLUESKY_API_URL": self.url,
            "TAGYOSE_BLUESKY_JETSTREAM_URL": "ws://{}:{}/subscribe".format(
                *self._socket.socket.getsockname()
            ),
        }

    def close(self):
        super().close()
        self._socket.shutdown()

    def add_person(self, name, **fields):
        person = Person(name, "bsky.test", f"did:plc:{next(self._numbers):a>24}", **fields)
        self.people[person.id] = person
        return person

    def post(self, author, text, at=None, **fields):
        uri = f"at://{author.id}/{POST}/3{next(self._numbers):a>12}"
        with self.lock:
            self.posts[uri] = post = Post(author, text, round(at or time.time(), 3), uri, **fields)
            self._commit(author, "create", uri, record(post))
        return post

    def edit(self, post, text):
        post.edit(text)
        self._commit(post.author, "update", post.uri, record(post))

    def delete(self, post):
        post.deleted = True
        self._commit(post.author, "delete", post.uri, None)

    def update_profile(self, person, **fields):
        vars(person).update(fields)
        labels = {"$type": "com.atproto.label.defs#selfLabels", "values": _labels(person)}
        self._commit(person, "update", f"{PROFILE}/self", {"$type": PROFILE, "labels": labels})

    def declare(self, person, *, hidden):
        declaration = {"$type": DECLARATION, "hideFromAlgorithmicRecommendations": hidden}
        self.declarations[person.id] = declaration
        self._commit(person, "update", f"{DECLARATION}/self", declaration)

    def set_status(self, person, status):
        """`status` is "deactivated", "deleted" and so on, or None for an active account."""
        person.closed = status is not None
        account = {"did": person.id, "active": not status} | ({"status": status} if status else {})
        self.emit({"did": person.id, "kind": "account", "account": account})

    def forget_events(self):
        """As Jetstream does after a day, so that nothing is replayed."""
        with self.lock:
            self._events = [(time_us, "expired", "") for time_us, _, _ in self._events]

    def emit(self, event):
        with self._changed:
            time_us = max(time.time_ns() // 1000, self._events[-1][0] + 1 if self._events else 0)
            message = json.dumps(event | {"time_us": time_us}, ensure_ascii=False)
            self._events.append((time_us, event.get("commit", {}).get("collection"), message))
            self._changed.notify_all()

    def _commit(self, author, operation, path, content):
        *_, collection, rkey = path.split("/")
        commit = {"rev": "3a", "operation": operation, "collection": collection, "rkey": rkey}
        commit |= {"record": content, "cid": "bafyrei" + "a" * 52} if content else {}
        self.emit({"did": author.id, "kind": "commit", "commit": commit})

    def _admit(self, connection, request):
        url = urlsplit(request.path)
        query = parse_qs(url.query)
        if url.path != "/subscribe" or not query.keys() <= PARAMETERS:
            self.misuses.append(request.path)
        connection.query = query
        connection.fault = self.stream_faults.popleft() if self.stream_faults else None
        if isinstance(connection.fault, Raw):
            response = connection.respond(connection.fault.status, "")
            response.headers.update(connection.fault.headers)
            return response
        return None

    def _stream(self, connection):
        query, fault = connection.query, connection.fault
        wanted = {None, *query.get("wantedCollections", [POST, PROFILE])}
        self.cursors.append(cursor := int(query.get("cursor", [time.time_ns() // 1000])[0]))
        pause, max_size = 0, int(query.get("maxMessageSizeBytes", [0])[0])
        first = place = bisect_left(self._events, (cursor,))
        with suppress(ConnectionClosed):
            if isinstance(fault, str | bytes):
                connection.send(fault)
            while not self.closing.is_set() and connection.close_code is None:
                with self._changed:
                    if place == len(self._events) and not self._changed.wait(pause):
                        pause = 0.1
                        if self.is_busy:
                            self.emit({"did": "did:plc:someone", "kind": "identity"})
                    if place == len(self._events):
                        continue
                if place - first == fault:
                    connection.close_socket()
                    return
                _, collection, message = self._events[place]
                place += 1
                if collection in wanted and not 0 < max_size < len(message):
                    connection.send(message)

    def rate_limited(self):
        headers = {"RateLimit-Remaining": 0, "RateLimit-Reset": int(time.time() + self.retry_after)}
        return Raw(429, {"error": "RateLimitExceeded"}, headers)

    def route(self, call):
        self.require(call.method == "GET", "queries are GETs")
        self.require("Authorization" not in call.headers, "the public API takes no token")
        match call.path.removeprefix("/xrpc/"):
            case "app.bsky.actor.getProfiles":
                self.require(len(call.query["actors"]) <= 25, "at most 25 actors")
                people = filter(None, map(self.people.get, call.query["actors"]))
                return {"profiles": [_profile(person) for person in people if not person.closed]}
            case "app.bsky.feed.getPosts":
                self.require(len(call.query["uris"]) <= 25, "at most 25 URIs")
                posts = filter(None, map(self.posts.get, call.query["uris"]))
                return {"posts": [view(post) for post in posts if post.exists]}
            case "app.bsky.feed.getAuthorFeed":
                return self._author_feed(call.query["actor"][0], int(call.query["limit"][0]))
            case "com.atproto.repo.getRecord" if call.query["collection"] == [DECLARATION]:
                self.require(call.query["rkey"] == ["self"], "a declaration's key is self")
                if declaration := self.declarations.get(call.query["repo"][0]):
                    return {"value": declaration}
                raise Raw(400, {"error": "RecordNotFound", "message": "Could not locate record"})
        return self.require(False, f"not for collectors: {call.path}")

    def _author_feed(self, did, limit):
        self.require(1 <= limit <= 100, "limit is at most 100")
        if did not in self.people or self.people[did].closed:
            raise Raw(400, {"error": "InvalidRequest", "message": "Profile not found"})
        posts = [post for post in self.posts.values() if post.author.id == did and post.exists]
        return {"feed": [{"post": view(post)} for post in reversed(posts[-limit:])]}


def _labels(person):
    values = {"bot": person.bot, "!no-unauthenticated": person.hidden}
    return [{"val": value} for value, applies in values.items() if applies]


def _profile(person):
    labels = [label | {"src": person.id} for label in _labels(person)]
    return {"did": person.id, "handle": f"{person.name}.{person.host}", "labels": labels}


def record(post):
    def offset(place):
        return len(post.text[:place].encode())

    facets = [
        {
            "index": {"byteStart": offset(tag.start()), "byteEnd": offset(tag.end())},
            "features": [{"$type": "app.bsky.richtext.facet#tag", "tag": tag[1]}],
        }
        for tag in HASHTAG.finditer(post.text)
    ]
    content = {"$type": POST, "createdAt": iso(post.ts), "langs": ["en"], "text": post.text}
    return content | ({"facets": facets} if facets else {})


def view(post):
    return {
        "uri": post.uri,
        "author": _profile(post.author),
        "record": record(post),
        "likeCount": post.likes,
        "indexedAt": iso(post.ts),
        "labels": [],
    }
