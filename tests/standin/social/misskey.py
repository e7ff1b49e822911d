"""Misskey's API: notes by tag, and a note by id."""

import json

import numpy

from .posts import iso, normalised
from .server import FediverseServer, Raw

EPOCH = 946_684_800  # of its ids
VISIBILITY = {"unlisted": "home", "local": "public"}


def _error(status, code, headers=None):
    return Raw(status, {"error": {"code": code, "message": code, "kind": "client"}}, headers or {})


class Misskey(FediverseServer):
    def new_id(self, ts, number):
        parts = numpy.base_repr(int((ts - EPOCH) * 1000), 36), numpy.base_repr(number, 36)
        return "".join(part.rjust(8, "0") for part in parts).lower()

    def uri(self, author, id):
        return f"{self.url}/notes/{id}"

    def rate_limited(self):
        return _error(429, "RATE_LIMIT_EXCEEDED", {"Retry-After": self.retry_after})

    def route(self, call):
        is_json = call.headers.get("Content-Type") == "application/json"
        self.require(call.method == "POST" and is_json, "calls are JSON POSTs")
        if not self.is_signed_in(call):
            has_token = "Authorization" in call.headers
            raise _error(401, "AUTHENTICATION_FAILED" if has_token else "CREDENTIAL_REQUIRED")
        body = json.loads(call.body)
        self.require(None not in body.values(), "these parameters are not nullable")
        if call.path == "/api/notes/show":
            return self._show(body["noteId"])
        self.require(call.path == "/api/notes/search-by-tag", f"no such method: {call.path}")
        self.require(body.keys() <= {"tag", "untilId", "limit"}, f"unknown: {body}")
        tag, limit = normalised(body["tag"]), body.get("limit", 10)
        self.require(1 <= limit <= 100, "limit is at most 100")
        ids = self.page(
            lambda post: post.visibility != "followers" and tag in post.tags,
            body.get("untilId"),
            limit,
        )
        return [self.note(id) for id in ids]

    def _show(self, id):
        post = self.posts.get(id)
        if not (post and post.exists):
            raise _error(400, "NO_SUCH_NOTE")
        if post.author.hidden and not self.token:
            raise _error(400, "CONTENT_RESTRICTED_BY_USER")
        return self.note(id)

    def note(self, id):
        post = self.posts[id]
        author, local = post.author, post.author.host == self.host
        is_hidden = post.visibility == "followers" or (local and author.hidden and not self.token)
        return {
            "id": id,
            "createdAt": iso(post.ts),
            "userId": author.id,
            "user": {
                "id": author.id,
                "name": None,
                "username": author.name,
                "host": None if local else author.host.partition(":")[0],
                "isBot": author.bot,
                **({"requireSigninToViewContents": True} if local and author.hidden else {}),
            },
            "text": None if is_hidden else post.text,
            "cw": None,
            "visibility": VISIBILITY.get(post.visibility, post.visibility),
            "localOnly": post.visibility == "local",
            "reactionCount": post.likes,
            "reactions": {"❤": post.likes} if post.likes else {},
            "tags": post.tags,
            "fileIds": [],
            "replyId": None,
            "renoteId": None,
            **({"isHidden": True} if is_hidden else {}),
            **({} if local else {"uri": post.uri}),
        }
