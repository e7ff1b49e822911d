"""Decisions as a table, to keep, to edit in a spreadsheet, or to carry to another install."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from ...core.clusters.curation import RELATIONS, Action, ActiveDecisions, Decision
from ...core.errors import Phrase, UserError
from ...core.text.tags import fold, tag_key
from ...storage.curation import decisions
from ...storage.curation.decisions import Signature
from ...storage.files.spreadsheets import read_table, write_csv
from ..workspace import Workspace
from .curation import as_written, statement

MAX_ROWS = 20_000  # two for each tag of the largest store that training is built for
COLUMNS = {
    "action": ["action", "decision", "relation", "label", "操作", "関係"],
    "tag": ["tag", "a", "タグ"],
    "other": ["other", "other tag", "b", "相手", "相手のタグ"],
}
ACTIONS = (
    {str(action): action for action in Action}
    | {str(relation): action for action, relation in RELATIONS.items()}
    | {"rival": Action.RIVALS, "同義": Action.MERGE, "関連": Action.LINK}
    | dict.fromkeys(("ライバル", "競合", "対立"), Action.RIVALS)
    | {"無関係": Action.SPLIT, "優先": Action.PREFER, "非表示": Action.HIDE}
)


@dataclass(frozen=True)
class Imported:
    added: int
    known: int
    unused: list[str]  # tags that no post has yet: slips, unless the posts are still to come


def export_decisions(workspace: Workspace, file: BinaryIO) -> None:
    """Those in force, oldest first. The `#` keeps a spreadsheet from reading a tag as a date."""
    rows = [
        [
            decision.action,
            f"#{decision.spelling or decision.tag}",
            decision.other and f"#{decision.other}",
        ]
        for decision in workspace.thesaurus.active.decisions
    ]
    write_csv(file, list(COLUMNS), rows)


def read_decisions(path: Path) -> list[Decision]:
    wanted = []
    for line, row in read_table(path, COLUMNS, required=["action", "tag"]):
        # Rows are numbered below zero until they are stored, so that a refusal can cite them.
        wanted.append(replace(_decision(line, row), id=-line))
        if len(wanted) > MAX_ROWS:
            raise UserError("curation.too_many_rows", limit=MAX_ROWS)

    return wanted


def import_decisions(workspace: Workspace, path: Path) -> Imported:
    """Add every new decision in a table, or none if any row is at fault."""
    store, wanted, fresh = workspace.store, read_decisions(path), []
    with store.transaction():
        active = ActiveDecisions(decisions.active(store))
        for decision in wanted:
            if against := active.against(decision):
                cited = [_citation(earlier) for earlier in against]
                raise UserError("curation.row_contradicts", line=-decision.id, decisions=cited)
            if not active.repeated_by(decision):
                active.add(decision)
                fresh.append(decision)
        decisions.add(store, fresh, Signature(time.time(), None))

    named = {tag for decision in fresh for tag in decision.tags}
    unused = sorted(named - workspace.reader.tags().keys())
    return Imported(len(fresh), len(wanted) - len(fresh), unused)


def _decision(line: int, row: dict[str, str]) -> Decision:
    action = ACTIONS.get(fold(row["action"]).strip())
    if action is None:
        raise UserError("curation.row_action", line=line, given=row["action"], actions=list(Action))
    tag, other = tag_key(row["tag"]), tag_key(row.get("other", "")) or None
    if action in RELATIONS:
        if not tag or other in (None, tag):
            raise UserError("curation.row_two_tags", line=line, action=action)
    elif not tag or other:
        raise UserError("curation.row_one_tag", line=line, action=action)
    spelling = as_written(row["tag"], tag) if action is Action.PREFER else None
    return Decision(action, tag, other, spelling)


def _citation(decision: Decision) -> Phrase:
    where = "curation.cited" if decision.id > 0 else "curation.cited_row"
    return Phrase(
        where, number=str(abs(decision.id)), said=statement(decision.action, decision.tags)
    )
