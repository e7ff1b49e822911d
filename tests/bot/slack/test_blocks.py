"""Any reply, of any size and with any text in it, is a message that Slack takes as written."""

import pytest
import standin
from hypothesis import given, settings
from hypothesis import strategies as st
from standin.blocks import walk

from tagyose.bot.replies.i18n import Language
from tagyose.bot.replies.parts import (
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
    Link,
    Menu,
    Note,
    Paragraph,
    Person,
    Quote,
    Reply,
    Table,
)
from tagyose.bot.slack import blocks

HOSTILE = ["<!channel>", "@here", "<@U1>", "<https://a.example|b>", "*x*", "`", "&amp;", "_", ""]
texts = st.one_of(st.sampled_from([*HOSTILE, " ", "長" * 4000]), st.text(max_size=8))
links = st.builds(Link, texts, st.sampled_from(["https://a.example/|><!here>", "javascript:x"]))
styled = [st.builds(kind, texts) for kind in (Bold, Code)]
named = [
    st.builds(kind, texts, st.sampled_from([None, "x><!here"])) for kind in (Person, ChannelLink)
]
lines = st.lists(st.one_of(texts, links, *styled, *named), max_size=4)
options = st.lists(st.tuples(st.just("option"), texts), max_size=3)
controls = st.one_of(
    st.builds(Button, st.just("長" * 99), st.just("go"), texts),
    st.builds(Menu, st.just("menu"), st.just("go"), options),
)
parts = st.one_of(
    st.builds(Heading, texts),
    st.builds(Copyable, texts),
    st.builds(Paragraph, lines, st.none() | controls),
    st.builds(Note, lines),
    st.builds(Quote, lines),
    st.builds(Bullets, st.lists(lines, max_size=3), st.booleans()),
    st.builds(Table, st.just(["a"]), st.lists(st.lists(lines, max_size=2), max_size=2)),
    st.builds(Controls, st.lists(controls, max_size=3)),
    st.just(Divider()),
)


def shown(*parts):
    message = blocks.message(Reply(parts), Language())
    standin.check_message(message)
    return standin.Reply("in_channel", message)


@settings(max_examples=40)
@given(st.lists(parts, max_size=5), st.sampled_from([1, 25]))
def test_any_reply_is_within_slacks_limits_and_pings_nobody(some, times):
    reply, language = Reply(some * times), Language("ja")
    message = shown(*reply.parts)
    assert message.pings == []
    assert not any(node.get("url", "").startswith("javascript") for node in walk(message.blocks))
    standin.check_view(blocks.home(reply, language))
    standin.check_view(blocks.modal(reply, language))
    form = Form("長" * 30, "go", "長" * 30, [Field("a", "長" * 4000, hint="長" * 4000)])
    standin.check_view(blocks.modal(form, language))


@pytest.mark.parametrize("text", HOSTILE[:-1])
@pytest.mark.parametrize("part", [Paragraph, Note, Quote, Heading, Copyable])
def test_markup_in_text_is_shown_as_typed(part, text):
    assert shown(part(text)).text == text


@pytest.mark.parametrize("count", [0, 1, 500])
def test_a_list_of_any_length_gets_through_and_says_when_it_is_cut(count):
    people = [f"person {number} " * 5 for number in range(count)]
    reply = shown(Heading("People"), Bullets(people), Controls([Button("x", "go")] * count))
    assert all(person in reply.text for person in people[:100])
    assert ("does not fit" in reply.text) == (count == 500)


def test_many_small_parts_are_cut_at_the_limit_of_blocks():
    reply = shown(*[Paragraph("x")] * 80)
    assert len(reply.blocks) == 50
    assert "does not fit" in reply.text


def test_a_marker_never_touches_japanese():
    reply = shown(Note(["これは", Bold("太字"), "と", Code("コード"), "です"]))
    assert reply.text == "これは *太字* と `コード` です"


def test_a_note_keeps_its_link_when_its_text_would_be_read_as_markup():
    reply = shown(Note(["#_a_ ", Link("post", "https://a.example/1")]))
    assert reply.text == "#_a_ post"
    assert [node["url"] for node in walk(reply.blocks) if "url" in node] == ["https://a.example/1"]


def test_only_this_workspaces_people_and_channels_become_mentions():
    line = [Person("ana", "U1"), Person("U2"), ChannelLink("#a", "C1"), ChannelLink("#b", "#b")]
    assert shown(Paragraph(line)).text == "<@U1>U2<#C1>#b"
