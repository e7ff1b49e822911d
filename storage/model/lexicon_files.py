"""Reads the lexicon: the shipped files, and an operator's own. docs/lexicon.md has the format."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.errors import UserError
from ...core.relations.lexicon import EntryGroup, Lexicon, Role
from ...core.relations.types import Category
from ..files.input_file import InputFile

SHIPPED = Path(__file__).with_name("lexicon")
MAX_CHARACTERS = 1_000_000  # of one file; the largest shipped one has 20,000
MAX_RIVALS = 200  # in one section, since every pair of them is a relation
_KEYS = ("ja", "context", *(role.value for role in Role))


def load(own: Path | None = None, shipped: bool = True) -> Lexicon:
    """`own` is a file, or a folder of them. One with a shipped file's name takes its place."""
    paths = sorted(SHIPPED.glob("*.toml")) if shipped else []
    if own:
        paths += _files_in(own) if own.is_dir() else [own]
    chosen = {path.stem: path for path in paths}
    return Lexicon(section for path in chosen.values() for section in _read(path))


def _files_in(folder: Path) -> list[Path]:
    paths = sorted(p for p in folder.glob("[!.]*") if p.suffix.lower() == ".toml")
    if not paths:
        raise UserError("lexicon.no_files", folder=str(folder))
    return paths


def _read(path: Path) -> list[EntryGroup]:
    try:
        encoding = "utf-8" if path.parent == SHIPPED else None  # detecting it takes 70 ms
        with replace(InputFile.on_disk(path), encoding=encoding).text() as file:
            text = file.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise UserError("lexicon.too_long", limit=MAX_CHARACTERS)
        try:
            tables = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise UserError("lexicon.not_toml", reason=str(error)) from None
        return list(_sections(path.stem, tables))
    except UserError as problem:
        raise UserError("lexicon.unreadable", file=str(path), problem=problem) from problem


def _sections(domain: str, tables: dict[str, Any]) -> Iterator[EntryGroup]:
    domain_context = _text(tables.pop("context", ""), "context")
    for title, table in tables.items():
        if not isinstance(table, dict):
            raise UserError("lexicon.no_title", key=title)
        if unknown := [key for key in table if key not in _KEYS]:
            raise UserError("lexicon.unknown_key", title=title, key=unknown[0], keys=list(_KEYS))
        texts = {key: _text(value, key) for key, value in table.items()}
        category = Category(title, texts.get("ja", title))
        for role in (role for role in Role if role in texts):
            if role is not Role.THINGS and len(texts[role].strip().splitlines()) > MAX_RIVALS:
                raise UserError("lexicon.too_many_rivals", title=title, limit=MAX_RIVALS)
            context = texts.get("context", "")
            yield EntryGroup(domain, category, role, texts[role], context, domain_context)


def _text(value: Any, key: str) -> str:
    """A list of strings is taken as their lines."""
    lines = value if isinstance(value, list) else [value]
    if not all(isinstance(line, str) for line in lines):
        raise UserError("lexicon.not_text", key=key)
    return "\n".join(lines)
