"""What the stand-ins share: a JSON server with injected faults, and a list of posts by id."""

import json
import threading
import time
from bisect import bisect_left, insort
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, islice
from urllib.parse import parse_qs, unquote, urlsplit

from .posts import Person, Post


@dataclass
class Raw(Exception):
    """A reply to send as it is. An API raises one to refuse a call, and a test may inject one."""

    status: int = 200
    body: object = b""  # bytes, or a value to send as JSON
    headers: dict = field(default_factory=dict)


@dataclass
class Call:
    method: str
    path: str
    query: dict
    body: bytes
    headers: dict


class JsonServer:
    """Each of `faults` meets one call: None, a `Raw`, 429, "cut", "hang" or `f(reply) -> reply`.

    `misuses` lists the calls that break the API's documented rules. Leaving the block checks it.
    """

    retry_after = 0

    def __init__(self):
        self.calls, self.misuses, self.faults = [], [], deque()
        self.lock, self.closing = threading.RLock(), threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.api = self
        self._http.handle_error = lambda *_: None  # a caller was killed
        self.host = f"127.0.0.1:{self._http.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.close()
        assert self.misuses == []

    def close(self):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def require(self, condition, rule):
        if not condition:
            self.misuses.append(rule)
            raise Raw(400, {"error": rule})

    def reply_headers(self):
        return {}

    def answer(self, call):
        """The reply as a `Raw`, and whether to cut it short."""
        with self.lock:
            self.calls.append(call)
            fault = self.faults.popleft() if self.faults else None
        if fault == "hang":
            self.closing.wait()
        if fault == 429:
            return self.rate_limited(), False
        if isinstance(fault, Raw):
            return fault, False
        try:
            with self.lock:
                value = self.route(call)
        except Raw as refusal:
            return refusal, False
        value = fault(value) if callable(fault) else value
        return Raw(200, value, self.reply_headers()), fault == "cut"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format, *args):
        pass

    def do_GET(self):
        url = urlsplit(self.path)
        length = int(self.headers.get("Content-Length") or 0)
        body = self.rfile.read(length)
        if len(body) < length:  # the caller was killed
            return
        call = Call(self.command, unquote(url.path), parse_qs(url.query), body, dict(self.headers))
        reply, cut = self.server.api.answer(call)
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(body)} | reply.headers
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if cut else body)
        self.close_connection |= cut

    do_POST = do_GET


class FediverseServer(JsonServer):
    """A server's own posts and its copies of others', under ids that sort by a post's time."""

    def __init__(self, token=None):
        """With a `token`, the server shows nothing to visitors."""
        super().__init__()
        self.token = token
        self.posts, self._ids, self._numbers = {}, [], count(1)

    def add_person(self, name, **fields):
        return Person(name, self.host, f"{self._http.server_port}{next(self._numbers)}", **fields)

    def post(self, author, text, at=None, **fields):
        post = Post(author, text, round(at or time.time(), 3), "", **fields)
        with self.lock:
            post.uri = self.uri(author, self.deliver(post))
        return post

    def deliver(self, post):
        with self.lock:
            id = self.new_id(post.ts, next(self._numbers))
            self.posts[id] = post
            insort(self._ids, id)
        return id

    def page(self, wanted, before, limit):
        """The ids of the newest `limit` posts below `before` of which `wanted` is true."""
        end = bisect_left(self._ids, before) if before else len(self._ids)
        ids = (self._ids[place] for place in range(end - 1, -1, -1))
        found = (id for id in ids if self.posts[id].exists and wanted(self.posts[id]))
        return list(islice(found, limit))

    def is_signed_in(self, call):
        return call.headers.get("Authorization") == (self.token and f"Bearer {self.token}")
