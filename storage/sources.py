"""Files as streams of bytes or text, whether on disk, gzipped or inside a ZIP."""

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, TextIO

from charset_normalizer import from_bytes

from ..core.problems import Problem

MOST_EXPANSION = 200  # real exports unpack to between 5 and 30 times their size
ALWAYS_UNPACKED = 50 << 20  # bytes; too little to do harm, however well it packs
LONGEST_LINE = 32 << 20  # characters; a full page of the X API has about 2 million
SAMPLE = 4 << 20  # bytes from which the encoding is told
ENCODINGS = ["utf_8", "cp932", "cp1252"]  # with UTF-16, what editors and spreadsheets write

Folder = dict[str, "Source | Folder"]


@dataclass(frozen=True)
class Source:
    """One file, which can be opened any number of times."""

    name: str  # as shown in messages
    opener: Callable[[], IO[bytes]]
    path: Path | None = None  # unless it is inside a ZIP
    encoding: str | None = None  # if the user named it
    lines_read: int = 0  # by an earlier import, before the file grew
    growing: bool = False  # its last row may be half-written

    @classmethod
    def on_disk(cls, path: Path) -> "Source":
        return cls(str(path), partial(path.open, "rb"), path)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with _explained(), self.opener() as file:
            packed = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            yield io.BufferedReader(_Gunzipped(file)) if packed else file

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """Bytes that the encoding lacks become lone surrogates, and so spoil only their row."""
        encoding = self.encoding or self._encoding()
        if codecs.lookup(encoding).name == "utf-8":
            encoding = "utf-8-sig"
        with self.binary() as file:
            yield io.TextIOWrapper(file, encoding, "surrogateescape")

    def is_zip(self) -> bool:
        with _explained(), self.opener() as file:
            return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")

    @contextmanager
    def unzipped(self) -> Iterator[Folder]:
        # Slack writes Japanese names in UTF-8 without saying so; Windows writes them in cp932.
        with _explained(), self.opener() as file:
            try:
                archive = zipfile.ZipFile(file, metadata_encoding="utf-8")
            except UnicodeDecodeError:
                archive = zipfile.ZipFile(file, metadata_encoding="cp932")
            members = archive.infolist()
            _check_expansion(sum(member.file_size for member in members), file.seek(0, io.SEEK_END))
            root: Folder = {}
            for member in members:
                *parents, name = member.filename.replace("\\", "/").split("/")
                folder: Any = root
                for parent in parents:
                    if not isinstance(folder.get(parent), dict):
                        folder[parent] = {}
                    folder = folder[parent]
                if name:
                    opener = partial(_open_member, archive, member)
                    folder[name] = Source(f"{self.name}/{member.filename}", opener)
            yield root

    def _encoding(self) -> str:
        with self.binary() as file:
            # One read at a time, so that a gzip stream that was cut short still gives its start.
            head = bytearray()
            with suppress(EOFError):
                while len(head) < SAMPLE and (chunk := file.read(1 << 13)):
                    head += chunk
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return "utf-16"
        # Only whole fields that are not ASCII say anything about the encoding.
        fields = head.replace(b"\n", b",").split(b",")
        if len(head) >= SAMPLE or self.growing:
            fields.pop()
        sample = b"\n".join(islice((field for field in fields if not field.isascii()), 200))
        best = from_bytes(sample, threshold=1, cp_isolation=ENCODINGS).best()
        return best.encoding if best else "utf-8"


def walk(path: Path) -> "Source | Folder":
    """A file, or everything below a folder. Links to folders are not followed."""
    if not path.is_dir():
        return Source.on_disk(path)
    with _explained():
        children = sorted(path.iterdir())
    return {c.name: walk(c) for c in children if c.is_file() or (c.is_dir() and not c.is_symlink())}


def lines(file: TextIO) -> Iterator[str]:
    """The lines of a file, refusing one so long that it would fill the memory."""
    while line := file.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise Problem("files.long_line", most=LONGEST_LINE)
        yield line


class _Gunzipped(io.RawIOBase):
    """A gzip stream does not state its size, so its expansion is checked as it is read."""

    def __init__(self, packed: IO[bytes]) -> None:
        self._packed = packed
        self._unpacked = gzip.GzipFile(fileobj=packed, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        size = self._unpacked.readinto1(buffer)
        _check_expansion(self._unpacked.tell(), self._packed.tell())
        return size


def _check_expansion(unpacked: int, packed: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED, packed * MOST_EXPANSION):
        raise Problem("files.expands", most=MOST_EXPANSION)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError as error:  # a password, or a method of compression that Python lacks
        raise Problem("files.locked") from error


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise Problem("files.missing") from error
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, UnicodeError) as error:
        raise Problem("files.damaged", reason=str(error)) from error
    except OSError as error:
        raise Problem("files.unreadable", reason=error.strerror or str(error)) from error
