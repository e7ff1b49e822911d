"""What a person sees: a message, a modal or the Home tab."""

import html
import re
import time
from dataclasses import dataclass, field

from .blocks import walk


@dataclass(frozen=True)
class Button:
    """A button, or one option of a menu."""

    label: str
    action_id: str
    value: str | None
    block_id: str
    element: dict


@dataclass(frozen=True, eq=False)
class Reply:
    """`surface` is ephemeral, in_channel, modal, home, errors (a refused form) or deleted."""

    surface: str
    payload: dict
    user: str | None = None
    channel: str | None = None
    cause: str | None = None  # the interaction that this answers, where Slack knows it
    at: float = field(default_factory=time.monotonic)

    def __repr__(self):
        return f"<{self.surface} {self.text!r} {[button.label for button in self.buttons]}>"

    @property
    def blocks(self):
        return self.payload.get("blocks") or []

    @property
    def text(self):
        """The visible words, without controls. Mentions read `<@U1>` and `<#C1>`."""
        if self.surface == "errors":
            return "\n".join(self.payload["errors"].values())
        if not self.blocks:
            return html.unescape(self.payload.get("text", ""))
        return "\n".join(filter(None, map(_words, [self.payload.get("title", {}), *self.blocks])))

    @property
    def buttons(self):
        found = []
        for block in self.blocks:
            for element in walk(block) if block["type"] != "input" else ():
                choices = [element] if element.get("type") == "button" else element.get("options")
                for choice in choices or ():
                    label, action = choice["text"]["text"], element.get("action_id", "")
                    value, block_id = choice.get("value"), block.get("block_id", "")
                    found.append(Button(label, action, value, block_id, element))
        return found

    def button(self, name):
        """The first button with this label, action id or value, else with it in its label."""
        exact = [b for b in self.buttons if name in (b.label, b.action_id, b.value)]
        found = exact or [b for b in self.buttons if name in b.label]
        assert found, f"No button {name!r} in {self!r}"
        return found[0]

    @property
    def pings(self):
        """Everyone that this would notify if it were posted: user ids, `here`, `channel`."""
        token = r"<[@!]((?!date)[^>|]+)"
        found = re.findall(token, self.payload.get("text") or "")
        for node in walk(self.blocks):
            if node.get("type") == "mrkdwn":
                found += re.findall(token, node["text"])
                if not node.get("verbatim"):
                    found += re.findall(r"@(here|channel|everyone)\b", node["text"])
            found += [node[key] for key in ("range", "user_id", "usergroup_id") if key in node]
        return found


def _words(node):
    children = node.get("elements", [])
    match node.get("type"):
        case "text" | "plain_text" | "raw_text" | "markdown":
            return node["text"]
        case "mrkdwn":
            return html.unescape(node["text"])
        case "link":
            return node.get("text", node["url"])
        case "user":
            return f"<@{node['user_id']}>"
        case "channel":
            return f"<#{node['channel_id']}>"
        case "emoji":
            return f":{node['name']}:"
        case "date":
            return node.get("fallback", "")
        case "image":
            return node["alt_text"]
        case "rich_text_section" | "rich_text_quote" | "rich_text_preformatted":
            return "".join(map(_words, children))
        case "rich_text" | "rich_text_list" | "context":
            return "\n".join(map(_words, children))
        case "section" | "header":
            return "\n".join(map(_words, filter(None, [node.get("text"), *node.get("fields", [])])))
        case "input":
            return _words(node["label"])
        case "table":
            return "\n".join("\t".join(map(_words, row)) for row in node["rows"])
    return ""
