"""How far each file of the watched folder has been read."""

import zlib
from collections.abc import Iterator
from dataclasses import astuple, dataclass

from ..database import Store
from ..files.input_file import Folder, InputFile

_COLUMNS = "size, modified, checksum, line, settled, ends_rows, import, last_row_import"


@dataclass(frozen=True)
class Checkpoint:
    """A file as it was when last read."""

    size: int = 0
    modified: float = 0.0
    checksum: int = 0
    lines: int = 0  # that need not be read again if the file has only grown
    settled: bool = False  # it had stopped changing, so nothing more is to be read from it
    ends_rows: bool = False  # its writer has been seen to end the last row with a line break
    import_id: int | None = None
    last_row_import: int | None = None  # holds a last row that may turn out to be half of one


def load_all(store: Store) -> dict[str, Checkpoint]:
    """Every checkpoint, by the `path_key` of its file."""
    rows = store.execute(f"SELECT path, {_COLUMNS} FROM watched")
    return {path: Checkpoint(*fields) for path, *fields in rows}


def save(store: Store, path: str, checkpoint: Checkpoint) -> None:
    """An import that has been undone meanwhile is saved as none."""
    existing = "(SELECT id FROM imports WHERE id = ?)"
    store.execute(
        f"INSERT OR REPLACE INTO watched (path, {_COLUMNS})"
        f" VALUES (?, ?, ?, ?, ?, ?, ?, {existing}, {existing})",
        (path_key(path), *astuple(checkpoint)),
    )


def path_key(path: str) -> str:
    """A file's name may be any bytes, but SQLite's text must be Unicode."""
    return path.encode(errors="backslashreplace").decode()


def size_and_time(entry: InputFile | Folder) -> tuple[int, float]:
    """Of a file, or the total size and latest change of a folder."""
    stats = [source.path.stat() for source in _sources(entry) if source.path]
    return sum(s.st_size for s in stats), max((s.st_mtime for s in stats), default=0.0)


def fingerprint(source: InputFile, size: int) -> tuple[int, int]:
    """The checksum of a file's first bytes, and the number of whole lines in them."""
    checksum = lines = 0
    plain = True  # in a packed file or in UTF-16, a newline's byte need not end a line
    with source.opener() as file:
        while chunk := file.read(min(size, 1 << 20)):
            size -= len(chunk)
            checksum = zlib.crc32(chunk, checksum)
            lines += chunk.count(b"\n")
            plain = plain and b"\0" not in chunk and not chunk.startswith(b"\x1f\x8b")
    return checksum, lines if plain else 0


def ends_in_newline(source: InputFile, size: int) -> bool:
    with source.opener() as file:
        file.seek(max(size - 1, 0))
        return file.read(1) == b"\n"


def _sources(entry: InputFile | Folder) -> Iterator[InputFile]:
    if isinstance(entry, InputFile):
        yield entry
    else:
        for part in entry.values():
            yield from _sources(part)
