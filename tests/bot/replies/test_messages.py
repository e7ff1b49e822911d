"""The catalogue has no gaps: between its two languages, or between it and the code."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

from tagyose.bot.replies.i18n import MESSAGES, entries

ROOT = Path(__file__).parents[3]
AREAS = sorted(file.stem for file in MESSAGES.glob("*.toml"))
ENTRIES = {f"{area}.{name}": entry for area in AREAS for name, entry in entries(area).items()}
JAPANESE = re.compile("[ぁ-んァ-ヶ一-龥]")


@pytest.fixture(scope="module")
def nodes():
    files = [file for part in ("bot", "core", "storage") for file in (ROOT / part).rglob("*.py")]
    return [node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]


def fields(template):
    pieces = template.split("`")
    return {name for piece in pieces for _, name, _, _ in Formatter().parse(piece) if name}


def prose(template):
    return re.sub(r"`[^`]*`|\{[^}]*\}", "", template)


def test_every_entry_is_in_both_languages_with_the_same_fields():
    assert [key for key, entry in ENTRIES.items() if set(entry) != {"en", "ja"}] == []
    assert [
        key for key, entry in ENTRIES.items() if fields(entry["en"]) != fields(entry["ja"])
    ] == []
    texts = [text for entry in ENTRIES.values() for text in entry.values()]
    assert [text for text in texts if not text or text.count("`") % 2] == []


def test_no_japanese_entry_is_an_english_sentence():
    untranslated = [
        key
        for key, entry in ENTRIES.items()
        if re.search("[a-z]{2,} [a-z]{2,}", prose(entry["ja"])) and not JAPANESE.search(entry["ja"])
    ]
    assert untranslated == []


@pytest.mark.parametrize(
    ("word", "variants"),
    [
        ("オプトアウト", "除外|収集を停止"),
        ("アカウント名", "ハンドル"),
        ("運用者", "tagyose の管理者"),
        ("社外", "外部の方"),
        ("サブタグ", "関連タグ"),
        ("オンライン", "リモート"),
        ("フォルダー", "フォルダ(?!ー)"),
    ],
)
def test_japanese_has_one_word_for_each_idea(word, variants):
    assert any(word in entry["ja"] for entry in ENTRIES.values())
    assert [key for key, entry in ENTRIES.items() if re.search(variants, entry["ja"])] == []


def test_the_code_asks_only_for_entries_that_exist_and_fills_their_fields(nodes):
    gaps, checked = [], 0
    for node in nodes:
        match node:
            case ast.Call(
                func=ast.Name(id="UserError") | ast.Attribute(attr="text" | "line"),
                args=[ast.Constant(value=str(key)), *_],
            ):
                given = {keyword.arg for keyword in node.keywords}
                checked += 1
                if key not in ENTRIES or not (None in given or fields(ENTRIES[key]["en"]) <= given):
                    gaps.append(key)
    assert checked > 100
    assert gaps == []


def test_every_entry_is_used(nodes):
    literals = {node.value for node in nodes if isinstance(node, ast.Constant)}
    for template in (ROOT / "bot").rglob("*.html"):
        literals.update(re.findall(r"say\(.([\w.]+)", template.read_text("utf-8")))
    built = [  # f"time.{unit}_ago"
        "".join(re.escape(p.value) if isinstance(p, ast.Constant) else ".+" for p in node.values)
        for node in nodes
        if isinstance(node, ast.JoinedStr) and re.match(r"f['\"]\w+\.", ast.unparse(node))
    ]
    pattern = re.compile("|".join(built))
    assert [key for key in ENTRIES if key not in literals and not pattern.fullmatch(key)] == []
