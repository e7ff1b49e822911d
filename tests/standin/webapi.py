"""The Web API methods, one function each, named as in Slack with `_` for `.`."""

import json
import re
import time
from collections import defaultdict

from .blocks import Refused, check_message, check_view, walk
from .replies import Reply
from .workspace import APP, BOT, BOT_ID, TEAM

SCOPES = {
    "apps.connections.open": None,
    "auth.test": None,
    "blocks.validate": None,
    "chat.getPermalink": None,
    "chat.postEphemeral": "chat:write",
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "conversations.history": "channels:history",
    "conversations.info": "channels:read",
    "conversations.join": "channels:join",
    "conversations.list": "channels:read",
    "conversations.members": "channels:read",
    "conversations.replies": "channels:history",
    "files.completeUploadExternal": "files:write",
    "files.getUploadURLExternal": "files:write",
    "users.conversations": "channels:read",
    "users.info": "users:read",
    "users.list": "users:read",
    "views.open": None,
    "views.publish": None,
    "views.push": None,
    "views.update": None,
}
TRIGGER_SECONDS = 3
WORKSPACE_URL = "https://standin.slack.test/"


def call(slack, method, token, args):
    if method not in SCOPES:
        raise Refused("unknown_method", method)
    if token != (slack.app_token if method == "apps.connections.open" else slack.bot_token):
        known = token in (slack.app_token, slack.bot_token)
        raise Refused("not_allowed_token_type" if known else "invalid_auth")
    if not slack.installed:
        raise Refused("account_inactive")
    if SCOPES[method] not in (None, *slack.scopes):
        raise Refused("missing_scope", needed=SCOPES[method], provided=",".join(slack.scopes))
    for key in ("blocks", "view", "metadata", "files"):
        if isinstance(args.get(key), str):
            args[key] = json.loads(args[key])
    return globals()[method.replace(".", "_").lower()](slack, args)


def _flag(args, name):
    return args.get(name) in (True, 1, "1", "true")


def _page(slack, args, name, items, key, descending=False):
    """Cursors name the next item, as Slack's do, so they survive changes between pages."""
    items = sorted(items, key=key, reverse=descending)
    if cursor := args.get("cursor"):
        items = [i for i in items if (key(i) <= cursor if descending else key(i) >= cursor)]
    size = min(int(args.get("limit") or 100), slack.page_size)
    following = key(items[size]) if len(items) > size else ""
    metadata = {"next_cursor": following}
    return {name: items[:size], "has_more": bool(following), "response_metadata": metadata}


def _channel(slack, channel, member=False, transaction=False):
    found = slack.channels.get(channel)
    if not found or (found["is_private"] and not (transaction and BOT in slack.members[channel])):
        raise Refused("channel_not_found")
    if (member or transaction) and BOT not in slack.members[channel]:
        raise Refused("not_in_channel")
    if transaction and found["is_archived"]:
        raise Refused("is_archived")
    members = slack.members[channel]
    return found | {"is_member": BOT in members, "num_members": len(members)}


def _user(user, args):
    return {k: v for k, v in user.items() if k != "locale" or _flag(args, "include_locale")}


def auth_test(slack, args):
    names = {"url": WORKSPACE_URL, "team": "Stand-in", "user": "tagyose"}
    return names | {"team_id": TEAM, "user_id": BOT, "bot_id": BOT_ID}


def apps_connections_open(slack, args):
    return {"url": slack.sockets.url}


def blocks_validate(slack, args):
    check_message(args)
    return {}


def users_info(slack, args):
    if args.get("user") not in slack.users:
        raise Refused("user_not_found")
    return {"user": _user(slack.users[args["user"]], args)}


def users_list(slack, args):
    ours = [user for user in slack.users.values() if user["team_id"] == TEAM]
    page = _page(slack, args, "members", ours, lambda user: user["id"])
    return page | {"members": [_user(user, args) for user in page["members"]]}


def conversations_list(slack, args):
    if args.get("types", "public_channel") != "public_channel":
        raise Refused("missing_scope", needed="groups:read")
    public = [found for found in slack.channels.values() if not found["is_private"]]
    listed = [c for c in public if not (c["is_archived"] and _flag(args, "exclude_archived"))]
    page = _page(slack, args, "channels", listed, lambda channel: channel["id"])
    return page | {"channels": [_channel(slack, found["id"]) for found in page["channels"]]}


def users_conversations(slack, args):
    joined = [c for id, c in slack.channels.items() if slack.bot_reads(id)]
    return _page(slack, args, "channels", joined, lambda channel: channel["id"])


def conversations_info(slack, args):
    return {"channel": _channel(slack, args.get("channel"))}


def conversations_members(slack, args):
    members = slack.members[_channel(slack, args.get("channel"))["id"]]
    return _page(slack, args, "members", members, str)


def conversations_join(slack, args):
    channel = _channel(slack, args.get("channel"))
    if channel["is_archived"]:
        raise Refused("is_archived")
    if not channel["is_member"]:
        slack.invite(channel["id"])
    return {"channel": channel | {"is_member": True}}


def _messages(slack, args, wanted, descending):
    stored = slack.messages[_channel(slack, args.get("channel"), member=True)["id"]]
    if "oldest" in args and not float(args["oldest"]):  # as with limited retention
        raise Refused("invalid_ts_oldest")
    margin = 5e-7 if _flag(args, "inclusive") else 0
    oldest = max(float(args.get("oldest") or 0) - margin, slack.hidden_before)
    latest = float(args.get("latest") or "inf") + margin
    replies = defaultdict(list)
    for ts, message in stored.items():
        if message.get("thread_ts", ts) != ts:
            replies[message["thread_ts"]].append(ts)
    found = [m for ts, m in stored.items() if wanted(m) and oldest < float(ts) < latest]
    page = _page(slack, args, "messages", found, lambda message: message["ts"], descending)
    page["messages"] = [dict(message) for message in page["messages"]]
    for message in page["messages"]:
        if thread := replies.get(message["ts"]):
            message.update(reply_count=len(thread), latest_reply=max(thread))
        if "metadata" in message and not _flag(args, "include_all_metadata"):
            message["metadata"] = {"event_type": message["metadata"]["event_type"]}
    return page


def conversations_history(slack, args):
    def in_channel(message):
        broadcast = message.get("subtype") == "thread_broadcast"
        return broadcast or message.get("thread_ts", message["ts"]) == message["ts"]

    # Given only `oldest`, Slack starts from there and pages forwards, each page newest first.
    forwards = "oldest" in args and "latest" not in args
    page = _messages(slack, args, in_channel, descending=not forwards)
    page["messages"].sort(key=lambda message: message["ts"], reverse=True)
    hidden = any(float(ts) <= slack.hidden_before for ts in slack.messages[args["channel"]])
    return page | ({"is_limited": True} if hidden and slack.reports_limit else {})


def conversations_replies(slack, args):
    ts = args.get("ts")
    page = _messages(slack, args, lambda m: m.get("thread_ts", m["ts"]) == ts, descending=False)
    if ts not in slack.messages[args["channel"]] or float(ts) <= slack.hidden_before:
        raise Refused("thread_not_found")
    return page


def _content(slack, args):
    check_message(args)
    for node in walk(args.get("blocks")):
        if "slack_file" in node and not slack.files.get(node["slack_file"].get("id"), {}).get("ok"):
            raise Refused("invalid_blocks", "slack_file was never uploaded")
    content = {"text": ""} | {k: args[k] for k in ("text", "blocks", "metadata") if args.get(k)}
    if not re.fullmatch(r"[\w-]+", content.get("metadata", {}).get("event_type", "")):
        content.pop("metadata", None)  # Slack drops bad metadata with only a warning
    return content


def _post_as_bot(slack, channel, content, thread):
    text = content.pop("text")
    ts = slack.post(BOT, channel, text, thread=thread, bot_id=BOT_ID, app_id=APP, **content)
    return {"channel": channel, "ts": ts, "message": slack.messages[channel][ts]}


def chat_postmessage(slack, args):
    channel = _channel(slack, args.get("channel"), transaction=True)["id"]
    return _post_as_bot(slack, channel, _content(slack, args), args.get("thread_ts"))


def chat_update(slack, args):
    channel = _channel(slack, args.get("channel"), transaction=True)["id"]
    if args.get("ts") not in slack.messages[channel]:
        raise Refused("message_not_found")
    if slack.messages[channel][args["ts"]]["user"] != BOT:
        raise Refused("cant_update_message")
    slack.messages[channel][args["ts"]].update(_content(slack, args))
    return {"channel": channel, "ts": args["ts"]}


def chat_postephemeral(slack, args):
    channel = _channel(slack, args.get("channel"), transaction=True)["id"]
    slack.shown.append(Reply("ephemeral", _content(slack, args), args["user"], channel))
    return {"message_ts": slack.stamp()}


def chat_getpermalink(slack, args):
    path = f"{_channel(slack, args.get('channel'))['id']}/p{args['message_ts'].replace('.', '')}"
    return {"permalink": f"{WORKSPACE_URL}archives/{path}"}


def files_getuploadurlexternal(slack, args):
    id = slack.new_id("F")
    slack.files[id] = {"id": id, "name": args["filename"], "size": int(args["length"])}
    return {"file_id": id, "upload_url": f"{slack.url}upload/{id}"}


def files_completeuploadexternal(slack, args):
    files = [slack.files.get(file["id"], {}) for file in args["files"]]
    if any(len(file.get("content", b"")) != file.get("size") for file in files):
        raise Refused("file_not_found")
    listed = [{"id": file["id"], "name": file["name"]} for file in files]
    if args.get("channel_id"):
        channel = _channel(slack, args["channel_id"], transaction=True)["id"]
        content = {"text": args.get("initial_comment", ""), "files": listed}
        _post_as_bot(slack, channel, content, args.get("thread_ts"))
    for file in files:
        file["ok"] = True
    return {"files": listed}


def show_view(slack, view, user, id=None, cause=None):
    check_view(view)
    view = view | {"id": id or slack.new_id("V"), "hash": slack.new_id("h")}
    slack.views[view["id"]] = reply = Reply(view["type"], view, user, cause=cause)
    slack.shown.append(reply)
    return {"view": view}


def views_open(slack, args):
    interaction = slack.interactions.get(args.get("trigger_id"))
    if not interaction:
        raise Refused("invalid_trigger_id")
    if interaction.opened_view:
        raise Refused("exchanged_trigger_id")
    if time.monotonic() - interaction.started > TRIGGER_SECONDS:
        raise Refused("expired_trigger_id")
    interaction.opened_view = True
    return show_view(slack, args["view"], interaction.user, cause=interaction.id)


views_push = views_open


def views_update(slack, args):
    current = slack.views.get(args.get("view_id"))
    if not current:
        raise Refused("not_found")
    if args.get("hash") not in (None, current.payload["hash"]):
        raise Refused("hash_conflict")
    return show_view(slack, args["view"], current.user, id=args["view_id"])


def views_publish(slack, args):
    if args["view"].get("type") != "home":
        raise Refused("invalid_arguments", "only a home view can be published")
    return show_view(
        slack, args["view"], users_info(slack, {"user": args["user_id"]})["user"]["id"]
    )
