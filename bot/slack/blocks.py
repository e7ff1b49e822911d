"""Draws a reply in Block Kit, within Slack's limits whatever its size.

Running text is `rich_text`, which Slack never parses: a post cannot ping anyone or forge a link,
and bold works beside Japanese, where mrkdwn's markers fail.
"""

import html
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..replies.i18n import Language
from ..replies.parts import (
    Bold,
    Bullets,
    Button,
    ChannelLink,
    Code,
    Controls,
    Copyable,
    Divider,
    Field,
    Form,
    Heading,
    Image,
    Line,
    Link,
    Menu,
    Note,
    Paragraph,
    Part,
    Person,
    Quote,
    Reply,
    Span,
    Table,
    clipped,
    joined,
    plain,
    spans,
)

Json = dict[str, Any]

MESSAGE_BLOCKS = 50
VIEW_BLOCKS = 100
MESSAGE_CHARACTERS = 12_000  # undocumented; Slack has been seen to refuse about 13,200
VIEW_CHARACTERS = 25_000  # keeps Japanese text and its JSON under a view's 250 kB
TEXT_CHARACTERS = 3000
LABEL_CHARACTERS = 75
TITLE_CHARACTERS = 24
HEADING_CHARACTERS = 150
BUTTON_VALUE, OPTION_VALUE = 2000, 150
ROW_CONTROLS, MENU_OPTIONS = 25, 100
NOTIFICATION_CHARACTERS = 200

REPEAT_MARK = ":"  # `page`, `page:1`, `page:2`: action ids must differ within a block
MARKUP = re.compile(r"[*_~`]")  # mrkdwn has no way to escape these
SLACK_ID = re.compile(r"[A-Z][A-Z0-9]+")


def message(reply: Reply, language: Language, characters: int = MESSAGE_CHARACTERS) -> Json:
    """The `text` and `blocks` of a message, cut with a note if longer than `characters`."""
    opening = next((text for part in reply.parts if (text := _notification_text(part))), "tagyose")
    return {
        "text": _escape(clipped(opening, NOTIFICATION_CHARACTERS)),
        "blocks": _fit_blocks(reply.parts, language, MESSAGE_BLOCKS, characters),
    }


def home(reply: Reply, language: Language) -> Json:
    return {
        "type": "home",
        "blocks": _fit_blocks(reply.parts, language, VIEW_BLOCKS, VIEW_CHARACTERS),
    }


def modal(content: Reply | Form, language: Language) -> Json:
    if isinstance(content, Reply):
        close = _label(language.text("common.close"))
        return home(content, language) | {
            "type": "modal",
            "title": _label("tagyose"),
            "close": close,
        }
    return {
        "type": "modal",
        "callback_id": content.action,
        "private_metadata": _encode_value(content.value),
        "title": _label(content.title, TITLE_CHARACTERS),
        "submit": _label(content.submit, TITLE_CHARACTERS),
        "close": _label(language.text("common.cancel")),
        "blocks": [_input(field) for field in content.fields],
    }


def _notification_text(part: Part) -> str:
    match part:
        case Heading(line) | Paragraph(line):
            return plain(line)
    return ""


def _fit_blocks(
    parts: Sequence[Part], language: Language, max_blocks: int, room: int
) -> list[Json]:
    """The parts as blocks, cut with a note at `max_blocks` blocks or `room` characters."""
    cut = _note(language.text("common.cut"))
    room -= _text_length(cut)
    blocks: list[Json] = []
    for block in (block for part in parts for block in _blocks(part)):
        if len(blocks) == max_blocks - 1:
            return [*blocks, cut]
        if _text_length(block) > room:
            return [*blocks, *_truncate_block(block, room), cut]
        room -= _text_length(block)
        blocks.append(block)
    return blocks


def _truncate_block(block: Json, room: int) -> list[Json]:
    """As many of a list's items, or of a paragraph's spans, as there is room for."""
    if block["type"] != "rich_text":
        return []
    (content,) = block["elements"]
    kept = []
    for element in content["elements"]:
        room -= _text_length(element)
        if room < 0:
            break
        kept.append(element)
    return [_rich_text(content | {"elements": kept})] if kept else []


def _text_length(node: Any) -> int:
    """Characters of text, counting a mention at about what it takes to show."""
    if isinstance(node, list):
        return sum(map(_text_length, node))
    if not isinstance(node, dict):
        return 0
    shown = (node.get(key) for key in ("text", "url", "user_id", "channel_id"))
    return sum(len(text) for text in shown if isinstance(text, str)) + _text_length(
        [*node.values()]
    )


def _blocks(part: Part) -> Iterator[Json]:
    match part:
        case Heading(text) if text.strip():
            yield {"type": "header", "text": _label(text, HEADING_CHARACTERS)}
        case Paragraph(line, control):
            controls = _controls([control] if control else [])
            if controls and (text := _text_object(line)):
                yield {"type": "section", "text": text, "accessory": controls[0]}
                return
            if spans(line):
                yield _rich_text(_section(line))
            if controls:
                yield {"type": "actions", "elements": controls}
        case Bullets(lines, numbered):
            if items := [_section(line) for line in lines if spans(line)]:
                style = "ordered" if numbered else "bullet"
                yield _rich_text({"type": "rich_text_list", "style": style, "elements": items})
        case Table(_, rows):
            yield from _blocks(Bullets([joined(row, " · ") for row in rows]))
        case Quote(line) if spans(line):
            yield _rich_text(_section(line, "rich_text_quote"))
        case Copyable(text) if text:
            yield _rich_text(_section(text, "rich_text_preformatted"))
        case Note(line) if spans(line):
            yield _note(line)
        case Controls(items):
            if controls := _controls(items):
                yield {"type": "actions", "elements": controls}
        case Image(file_id, alt):
            yield {"type": "image", "slack_file": {"id": file_id}, "alt_text": clipped(alt, 2000)}
        case Divider():
            yield {"type": "divider"}


def _rich_text(content: Json) -> Json:
    return {"type": "rich_text", "elements": [content]}


def _section(line: Line, kind: str = "rich_text_section") -> Json:
    return {"type": kind, "elements": [_rich_element(span) for span in spans(line)]}


def _rich_element(span: Span) -> Json:
    text = clipped(plain(span), TEXT_CHARACTERS)
    match span:
        case Bold():
            return {"type": "text", "text": text, "style": {"bold": True}}
        case Code():
            return {"type": "text", "text": text, "style": {"code": True}}
        case Link(target=str(url)) if len(url) <= TEXT_CHARACTERS:
            return {"type": "link", "url": url, "text": text}
        case Person(slack_id=str(id)) if SLACK_ID.fullmatch(id):
            return {"type": "user", "user_id": id}
        case ChannelLink(slack_id=str(id)) if SLACK_ID.fullmatch(id):
            return {"type": "channel", "channel_id": id}
    return {"type": "text", "text": text}


def _note(line: Line) -> Json:
    text = _text_object(line)
    return {"type": "context", "elements": [text]} if text else _rich_text(_section(line))


def _text_object(line: Line) -> Json | None:
    """The line for a place that takes no `rich_text`, or None if it cannot be put faithfully."""
    parts = spans(line)
    if all(isinstance(span, str) for span in parts):
        return _label(plain(line), TEXT_CHARACTERS) if parts else None
    if MARKUP.search(plain(line)):
        return None
    text = ""
    for span, following in zip(parts, [*parts[1:], " "], strict=True):
        marked = _mrkdwn(span)
        if isinstance(span, Bold | Code):  # markers work only beside a space or ASCII punctuation
            before = "" if not text or text[-1].isspace() else " "
            after = "" if plain(following)[0] in " \n.,:;" else " "
            marked = before + marked + after
        text += marked
    fits = len(text) <= TEXT_CHARACTERS
    return {"type": "mrkdwn", "text": text, "verbatim": True} if fits else None


def _mrkdwn(span: Span) -> str:
    text = _escape(plain(span))
    match _rich_element(span):
        case {"style": {"bold": True}}:
            return f"*{text}*"
        case {"style": {"code": True}}:
            return f"`{text}`"
        case {"url": url}:
            return f"<{_escape(url).replace('|', '%7C')}|{text}>"
        case {"user_id": id}:
            return f"<@{id}>"
        case {"channel_id": id}:
            return f"<#{id}>"
    return text


def _escape(text: str) -> str:
    return html.escape(text, quote=False)


def _label(text: str, limit: int = LABEL_CHARACTERS) -> Json:
    return {"type": "plain_text", "text": clipped(text, limit), "emoji": False}


def _encode_value(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _controls(items: Sequence[Button | Menu]) -> list[Json]:
    """A control whose value is too long for Slack is left out, so that the rest gets through."""
    elements = []
    repeats = Counter[str]()
    for item in items[:ROW_CONTROLS]:
        if element := _button(item) if isinstance(item, Button) else _menu(item):
            repeat = f"{REPEAT_MARK}{repeats[item.action]}" if repeats[item.action] else ""
            elements.append(element | {"action_id": item.action + repeat})
            repeats[item.action] += 1
    return elements


def _button(button: Button) -> Json | None:
    element: Json = {
        "type": "button",
        "text": _label(button.label),
        "value": _encode_value(button.value),
    }
    if button.style:
        element["style"] = button.style
    if confirm := button.confirm:
        element["confirm"] = {
            "title": _label(confirm.title, 100),
            "text": _label(confirm.text, 300),
            "confirm": _label(confirm.yes, 30),
            "deny": _label(confirm.no, 30),
            "style": button.style or "primary",
        }
    return element if len(element["value"]) <= BUTTON_VALUE else None


def _menu(menu: Menu) -> Json | None:
    options = _options([(label, _encode_value(value)) for label, value in menu.options])
    element = {"type": "static_select", "placeholder": _label(menu.label), "options": options}
    return element if options else None


def _options(choices: Sequence[tuple[str, str]]) -> list[Json]:
    labels = {value: label for label, value in choices if len(value) <= OPTION_VALUE}
    return [{"text": _label(label), "value": value} for value, label in labels.items()][
        :MENU_OPTIONS
    ]


def _input(field: Field) -> Json:
    element: Json
    if field.members:
        element = {"type": "multi_users_select"}
    elif options := _options(field.options):
        element = {"type": "static_select", "options": options}
    else:
        element = {"type": "plain_text_input", "multiline": field.multiline}
    block = {
        "type": "input",
        "block_id": field.name,
        "label": _label(field.label, 2000),
        "optional": field.optional,
        "element": element | {"action_id": field.name},
    }
    return block | ({"hint": _label(field.hint, 2000)} if field.hint else {})
