"""The stand-in's HTTP side: the Web API, `response_url`, uploads, and injected faults."""

import json
import threading
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from . import webapi
from .blocks import Refused, check_message
from .replies import Reply

RESPONSE_URL_USES = 5


class WebServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, slack):
        super().__init__(("127.0.0.1", 0), Handler)
        self.slack = slack
        self.calls = []
        self.faults = defaultdict(deque)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, format, *args):
        pass

    def do_POST(self):
        url = urlsplit(self.path)
        length = int(self.headers.get("Content-Length") or 0)
        body = self.rfile.read(length)
        if len(body) == length:  # else the caller was killed
            self.serve(url, body)

    def serve(self, url, body):
        kind, _, name = url.path.strip("/").partition("/")
        if kind == "upload":
            self.server.slack.files[name]["content"] = body
            return self.answer(200, {})
        is_json = "json" in self.headers.get("Content-Type", "")
        args = dict(parse_qsl(url.query))
        args |= json.loads(body) if is_json and body else dict(parse_qsl(body.decode()))
        method = name if kind == "api" else "response_url"
        with self.server.slack.lock:
            self.server.calls.append((method, args))
            faults = self.server.faults[method]
            fault = faults.popleft() if faults else None
        if fault == 429:
            wait = {"Retry-After": str(self.server.slack.retry_after)}
            return self.answer(429, {"ok": False, "error": "ratelimited"}, wait)
        if isinstance(fault, int):
            return self.answer(fault, {"ok": False, "error": "internal_error"})
        if isinstance(fault, str) and fault != "drop":
            return self.answer(200 if kind == "api" else 400, {"ok": False, "error": fault})
        status, result = self.perform(kind, name, args)
        if isinstance(fault, slice):
            result["messages"] = result["messages"][fault]
        if callable(fault):
            fault()
        scopes = {"x-oauth-scopes": ",".join(self.server.slack.scopes)}
        return None if fault == "drop" else self.answer(status, result, scopes)

    do_GET = do_POST

    def perform(self, kind, name, args):
        slack = self.server.slack
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        try:
            with slack.lock:
                if kind == "api":
                    return 200, {"ok": True} | webapi.call(slack, name, token, args)
                return 200, {"ok": True} | respond(slack, slack.interactions[name], args)
        except Refused as refusal:
            if refusal.detail:
                slack.refusals.append(f"{name}: {refusal}")
            status = 200 if kind == "api" else 404 if refusal.code == "used_url" else 400
            return status, {"ok": False, "error": refusal.code} | refusal.extra

    def answer(self, status, result, headers=None):
        body = json.dumps(result).encode()
        own = {"Content-Type": "application/json; charset=utf-8", "Content-Length": len(body)}
        try:
            self.send_response(status)
            for name, value in (own | (headers or {})).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # the caller was killed


def respond(slack, interaction, message):
    if interaction.responses == RESPONSE_URL_USES:
        raise Refused("used_url")
    interaction.responses += 1
    show_message(slack, interaction, message)
    return {}


def show_message(slack, interaction, message):
    surface = "deleted" if message.get("delete_original") else message.get("response_type")
    if surface != "deleted":
        check_message(message)
    where = interaction.user, interaction.channel, interaction.id
    slack.shown.append(Reply(surface or "ephemeral", message, *where))
