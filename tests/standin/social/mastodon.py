"""Mastodon's REST API: tag timelines, an account's statuses, and statuses by id."""

import html
import re
import time

from .posts import HASHTAG, iso, normalised
from .server import FediverseServer, Raw

VISIBILITY = {"followers": "private", "local": "public"}
NOT_FOUND = {"error": "Record not found"}


class Mastodon(FediverseServer):
    has_batches = True  # since 4.3
    remaining = 299

    def new_id(self, ts, number):
        return f"{int(ts * 1000) << 16 | number % 65536:018}"

    def uri(self, author, id):
        return f"{self.url}/users/{author.name}/statuses/{id}"

    def reply_headers(self):
        return {
            "X-RateLimit-Limit": 300,
            "X-RateLimit-Remaining": self.remaining,
            "X-RateLimit-Reset": iso(time.time() + self.retry_after),
        }

    def rate_limited(self):
        headers = self.reply_headers() | {"X-RateLimit-Remaining": 0}
        return Raw(429, {"error": "Too many requests"}, headers)

    def route(self, call):
        self.require(call.method == "GET", "only reading is expected")
        if not self.is_signed_in(call):
            if "Authorization" in call.headers:
                raise Raw(401, {"error": "The access token is invalid"})
            raise Raw(422, {"error": "This method requires an authenticated user"})
        if found := re.fullmatch(r"/api/v1/timelines/tag/([^/#]+)", call.path):
            tag = normalised(found[1])
            return self._list(call, ("public", "local"), lambda post: tag in post.tags)
        if found := re.fullmatch(r"/api/v1/accounts/(\d+)/statuses", call.path):
            people = {post.author.id: post.author for post in self.posts.values()}
            if (person := people.get(found[1])) is None or person.closed:
                raise Raw(404, NOT_FOUND)
            shown = ("public", "local", "unlisted")
            return self._list(call, shown, lambda post: post.author is person)
        if call.path == "/api/v1/statuses" and self.has_batches:
            self.require(len(call.query["id[]"]) <= 20, "at most 20 ids")
            return [self.status(id) for id in call.query["id[]"] if self._is_readable(id)]
        found = re.fullmatch(r"/api/v1/statuses/(\d+)", call.path)
        self.require(found or call.path == "/api/v1/statuses", f"no such method: {call.path}")
        if not (found and self._is_readable(found[1])):
            raise Raw(404, NOT_FOUND)
        return self.status(found[1])

    def _is_readable(self, id):
        post = self.posts.get(id)
        return post and post.exists and post.visibility != "followers"

    def _list(self, call, shown, wanted):
        query = {name: values[0] for name, values in call.query.items()}
        self.require(query.keys() <= {"max_id", "limit", "exclude_reblogs"}, f"unknown: {query}")
        limit = int(query.get("limit", 20))
        self.require(1 <= limit <= 40, "limit is at most 40")
        ids = self.page(lambda p: p.visibility in shown and wanted(p), query.get("max_id"), limit)
        return [self.status(id) for id in ids]

    def status(self, id):
        post = self.posts[id]
        author, local = post.author, post.author.host == self.host
        link = (
            rf'<a href="{self.url}/tags/\1" class="mention hashtag" rel="tag">#<span>\1</span></a>'
        )
        content = HASHTAG.sub(link, html.escape(post.text, quote=False)).replace("\n", "<br />")
        account = {
            "id": author.id,
            "username": author.name,
            "acct": author.name if local else f"{author.name}@{author.host.partition(':')[0]}",
            "display_name": author.name.title(),
            "url": f"http://{author.host}/@{author.name}",
            "note": f"<p>{author.bio}</p>",
            "bot": author.bot,
            "discoverable": None,
            "indexable": author.indexable,
        }
        return {
            "id": id,
            "uri": post.uri,
            "url": post.uri.replace("/users/", "/@").replace("/statuses/", "/"),
            "created_at": iso(post.ts),
            "edited_at": post.edited_at and iso(post.edited_at),
            "in_reply_to_id": None,
            "visibility": VISIBILITY.get(post.visibility, post.visibility),
            "local_only": post.visibility == "local",  # as the forks that have it say
            "spoiler_text": "",
            "content": f"<p>{content}</p>",
            "favourites_count": post.likes,
            "reblog": None,
            "card": None,
            "tags": [{"name": tag, "url": f"{self.url}/tags/{tag}"} for tag in post.tags],
            "account": account | ({"noindex": author.hidden} if local else {}),
        }
