"""How far each file of the watched folder has been read."""

import zlib
from collections.abc import Iterator
from dataclasses import astuple, dataclass

from .sources import Folder, Source
from .store import Store


@dataclass(frozen=True)
class Mark:
    """A file as it was when last read."""

    import_id: int | None
    size: int
    modified: float
    checksum: int
    lines: int  # that need not be read again if the file has only grown
    settled: bool  # it had stopped changing, so its last row was read too


def load(store: Store, path: str) -> Mark | None:
    query = "SELECT import, size, modified, checksum, line, settled FROM watched WHERE path = ?"
    row = store.sql(query, (_printable(path),)).fetchone()
    return row and Mark(*row)


def keep(store: Store, path: str, mark: Mark) -> None:
    query = "INSERT OR REPLACE INTO watched VALUES (?, ?, ?, ?, ?, ?, ?)"
    store.sql(query, (_printable(path), *astuple(mark)))


def size_and_time(entry: Source | Folder) -> tuple[int, float]:
    """Of a file, or the total size and latest change of a folder."""
    stats = [source.path.stat() for source in _sources(entry) if source.path]
    return sum(s.st_size for s in stats), max((s.st_mtime for s in stats), default=0.0)


def fingerprint(source: Source, size: int) -> tuple[int, int]:
    """The checksum of a file's first bytes, and the whole lines in them."""
    checksum = lines = 0
    plain = True  # in a packed file or in UTF-16, a newline's byte need not end a line
    with source.opener() as file:
        while chunk := file.read(min(size, 1 << 20)):
            size -= len(chunk)
            checksum = zlib.crc32(chunk, checksum)
            lines += chunk.count(b"\n")
            plain = plain and b"\0" not in chunk and not chunk.startswith(b"\x1f\x8b")
    return checksum, lines if plain else 0


def _sources(entry: Source | Folder) -> Iterator[Source]:
    if isinstance(entry, Source):
        yield entry
    else:
        for part in entry.values():
            yield from _sources(part)


def _printable(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()
