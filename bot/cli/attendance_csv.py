"""An event's people, or the posts that were matched to it, as a table for a spreadsheet."""

from datetime import datetime
from typing import BinaryIO

from ...storage.files.spreadsheets import write_csv
from ...storage.posts.reader import PostSource
from ..services.attendance import Attendance, Attendee
from ..workspace import Workspace

COLUMNS = ("user", "name", "network", "basis", "confidence", "time", "text", "url")


def write_people(workspace: Workspace, result: Attendance, file: BinaryIO) -> None:
    """A row for each person, with the post behind them."""
    write_csv(file, COLUMNS, [_row(workspace, *each) for each in result.evidence(result.named)])


def write_posts(workspace: Workspace, result: Attendance, file: BinaryIO) -> None:
    """Every marked post of those listed, and the post behind each who is inferred."""
    reader, occasion = result.reader, result.event.occasion
    listed = {each.account.id: each for each in result.named}
    marks = result.event.subject.marks(reader, occasion.since, occasion.until)
    writers = {mark.post: listed[mark.author] for mark in marks if mark.author in listed}
    writers |= {each.post: each for each in result.named if each.post}
    posts = sorted(reader.sources(writers).values(), key=lambda post: post.ts)
    write_csv(file, COLUMNS, [_row(workspace, writers[post.post], post) for post in posts])


def _row(workspace: Workspace, attendee: Attendee, post: PostSource | None) -> list[object]:
    account = attendee.account
    person = [
        account.handle,
        account.name,
        account.network,
        attendee.basis,
        round(attendee.confidence, 2),
    ]
    if post is None:
        return [*person, "", "", ""]
    at = datetime.fromtimestamp(post.ts, workspace.settings.timezone)
    return [*person, f"{at:%Y-%m-%d %H:%M:%S}", post.text, post.url]
