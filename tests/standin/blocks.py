"""Slack's documented limits on messages and views."""

import json

MESSAGE_BLOCKS = 50
VIEW_BLOCKS = 100
VIEW_BYTES = 250_000
MESSAGE_CHARACTERS = 13_000  # undocumented; msg_blocks_too_long was reported near 13,200

SELECTS = {"static_select", "multi_static_select", "users_select", "channels_select"}
PICKERS = {"checkboxes", "radio_buttons", "datepicker", "timepicker", "datetimepicker"}
CONTROLS = {"button", "overflow"} | SELECTS | PICKERS
INPUTS = {"plain_text_input", "number_input", "multi_users_select"} | SELECTS | PICKERS
MAX_OPTIONS = {
    "static_select": 100,
    "multi_static_select": 100,
    "checkboxes": 10,
    "radio_buttons": 10,
    "overflow": 5,
}
RICH_LEAVES = {  # type: (required keys, optional keys)
    "text": ({"text"}, {"style"}),
    "link": ({"url"}, {"text", "style", "unsafe"}),
    "user": ({"user_id"}, {"style"}),
    "usergroup": ({"usergroup_id"}, {"style"}),
    "channel": ({"channel_id"}, {"style"}),
    "emoji": ({"name"}, {"unicode"}),
    "broadcast": ({"range"}, set()),
    "date": ({"timestamp", "format"}, {"url", "fallback", "style"}),
}
BLOCK_KEYS = {
    "section": (set(), {"text", "fields", "accessory", "expand"}),
    "header": ({"text"}, set()),
    "divider": (set(), set()),
    "context": ({"elements"}, set()),
    "actions": ({"elements"}, set()),
    "rich_text": ({"elements"}, set()),
    "markdown": ({"text"}, set()),
    "image": ({"alt_text"}, {"image_url", "slack_file", "title"}),
    "table": ({"rows"}, {"column_settings"}),
    "input": ({"label", "element"}, {"hint", "optional", "dispatch_action"}),
}


class Refused(Exception):
    """Slack would answer `ok: false` with this code."""

    def __init__(self, code, detail="", **extra):
        super().__init__(f"{code}: {detail}" if detail else code)
        self.code, self.detail, self.extra = code, detail, extra


def check_message(message):
    """Raise `Refused` unless Slack would take this message."""
    blocks = message.get("blocks") or []
    if not blocks and not message.get("text"):
        raise Refused("no_text", "a message needs text or blocks")
    if len(message.get("text") or "") > 40_000:
        raise Refused("msg_too_long", "text is over 40,000 characters")
    _check_blocks(blocks, MESSAGE_BLOCKS)
    _need(sum(block["type"] == "table" for block in blocks) <= 1, "more than one table")
    length = sum(len(n["text"]) for n in walk(blocks) if isinstance(n.get("text"), str))
    if length > MESSAGE_CHARACTERS:
        raise Refused("msg_blocks_too_long", f"{length} characters")


def check_view(view):
    """Raise `Refused` unless Slack would take this modal or Home tab."""
    _need(view.get("type") in ("modal", "home"), "a view is a modal or home")
    _check_blocks(view.get("blocks"), VIEW_BLOCKS)
    _string(view, "private_metadata", 3000, least=0)
    _string(view, "callback_id", 255, least=0)
    _need(len(json.dumps(view, ensure_ascii=False).encode()) <= VIEW_BYTES, "view over 250 kB")
    labels = [view[key] for key in ("title", "submit", "close") if key in view]
    if view["type"] == "home":
        _need(not labels, "Home has no title, submit or close")
        return
    _need("title" in view, "a modal needs a title")
    for label in labels:
        _text(label, 24, plain=True)
    has_input = any(block["type"] == "input" for block in view["blocks"])
    _need("submit" in view or not has_input, "a modal with inputs needs submit")


def walk(node):
    """Every object in a JSON tree, parents first."""
    if isinstance(node, dict):
        yield node
        yield from walk(list(node.values()))
    elif isinstance(node, list):
        for child in node:
            yield from walk(child)


def _need(condition, detail):
    if not condition:
        raise Refused("invalid_blocks", detail)


def _keys(node, required, optional):
    _need(required <= set(node), f"{node.get('type')} lacks {required - set(node)}")
    extra = set(node) - required - optional - {"type"}
    _need(not extra, f"{node.get('type')} does not take {extra}")


def _string(node, key, limit, least=1):
    if key in node:
        value = node[key]
        fits = isinstance(value, str) and least <= len(value) <= limit
        _need(fits, f"{key} must be {least} to {limit} characters, not {value!r:.80}")


def _items(node, key, limit, least=1):
    items = node.get(key)
    fits = isinstance(items, list) and least <= len(items) <= limit
    _need(fits, f"{node.get('type')} takes {least} to {limit} {key}")
    return items


def _unique(nodes, key):
    values = [node[key] for node in nodes if key in node]
    _need(len(values) == len(set(values)), f"repeated {key} in {values}")


def _text(node, limit, plain=False):
    kinds = ("plain_text",) if plain else ("plain_text", "mrkdwn")
    _need(isinstance(node, dict) and node.get("type") in kinds, f"expected {kinds}: {node!r:.80}")
    _keys(node, {"text"}, {"emoji"} if node["type"] == "plain_text" else {"verbatim"})
    _string(node, "text", limit)


def _check_blocks(blocks, limit):
    _items({"type": "this surface", "blocks": blocks}, "blocks", limit, least=0)
    _unique(blocks, "block_id")
    for block in blocks:
        _check_block(block)


def _check_block(block):
    kind = block.get("type")
    _need(kind in BLOCK_KEYS, f"unknown block {kind}")
    required, optional = BLOCK_KEYS[kind]
    _keys(block, required, optional | {"block_id"})
    _string(block, "block_id", 255)
    match kind:
        case "section":
            _need("text" in block or "fields" in block, "a section needs text or fields")
            if "text" in block:
                _text(block["text"], 3000)
            for field in _items(block, "fields", 10) if "fields" in block else ():
                _text(field, 2000)
            if "accessory" in block:
                _check_element(block["accessory"], CONTROLS | {"image"})
        case "header":
            _text(block["text"], 150, plain=True)
        case "context":
            for element in _items(block, "elements", 10):
                if element.get("type") != "image":
                    _text(element, 3000)
        case "actions":
            _unique(_items(block, "elements", 25), "action_id")
            for element in block["elements"]:
                _check_element(element, CONTROLS)
        case "input":
            for key in {"label", "hint"} & set(block):
                _text(block[key], 2000, plain=True)
            _check_element(block["element"], INPUTS)
        case "markdown":
            _string(block, "text", 12_000)
        case "image":
            _string(block, "alt_text", 2000)
            _need(("image_url" in block) != ("slack_file" in block), "an image needs one source")
        case "table":
            for row in _items(block, "rows", 100):
                _need(1 <= len(row) <= 20, "a table row takes 1 to 20 cells")
        case "rich_text":
            for part in _items(block, "elements", 10_000):
                _check_rich_part(part)


def _check_element(element, allowed):
    kind = element.get("type")
    _need(kind in allowed, f"{kind} is not allowed here")
    _string(element, "action_id", 255)
    _string(element, "initial_value", 3000, least=0)
    if "placeholder" in element:
        _text(element["placeholder"], 150, plain=True)
    if confirm := element.get("confirm"):
        _keys(confirm, {"title", "text", "confirm", "deny"}, {"style"})
        for key, limit in (("title", 100), ("text", 300), ("confirm", 30), ("deny", 30)):
            _text(confirm[key], limit, plain=key != "text")
    if kind == "button":
        optional = {"action_id", "value", "url", "style", "confirm", "accessibility_label"}
        _keys(element, {"text"}, optional)
        _text(element["text"], 75, plain=True)
        _string(element, "value", 2000)
        _string(element, "url", 3000)
        _need(element.get("style", "primary") in ("primary", "danger"), "unknown button style")
    elif kind in MAX_OPTIONS:
        options = _items(element, "options", MAX_OPTIONS[kind])
        _unique(options, "value")
        for option in options:
            _text(option.get("text"), 75, plain=kind not in PICKERS)
            _string(option, "value", 150)
        _need(element.get("initial_option", options[0]) in options, "initial_option is no option")


def _check_rich_part(part):
    kind = part.get("type")
    if kind == "rich_text_list":
        _keys(part, {"style", "elements"}, {"indent", "offset", "border"})
        _need(part["style"] in ("bullet", "ordered"), "unknown list style")
        for item in _items(part, "elements", 10_000):
            _need(item.get("type") == "rich_text_section", "a list holds only sections")
            _check_rich_part(item)
        return
    known = ("rich_text_section", "rich_text_quote", "rich_text_preformatted")
    _need(kind in known, f"{kind} is not allowed in rich_text")
    for leaf in _items(part, "elements", 10_000):
        _need(leaf.get("type") in RICH_LEAVES, f"{leaf.get('type')} is not allowed in {kind}")
        _keys(leaf, *RICH_LEAVES[leaf["type"]])
        for key in ("text", "url", "user_id", "channel_id"):
            _string(leaf, key, MESSAGE_CHARACTERS)
        styles = {"bold", "italic", "strike", "underline", "code"}
        _need(set(leaf.get("style", {})) <= styles, f"unknown style in {leaf}")
