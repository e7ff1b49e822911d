"""Files as streams of bytes or text, whether on disk, gzipped or inside a ZIP."""

import codecs
import gzip
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, TextIO

import chardet
import regex

from ...core.errors import UserError

MAX_EXPANSION = 200  # real exports unpack to between 5 and 30 times their size
ALWAYS_UNPACKED = 50 << 20  # bytes; too little to do harm, however well it packs
MAX_LINE_LENGTH = 32 << 20  # characters; a full page of the X API has about 2 million
DETECTION_BYTES = 4 << 20  # from which a table's encoding is detected
# What editors and spreadsheets write for English and Japanese. On a short file, a wider choice
# only gives wrong answers.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp", "cp1252"]
# A Western letter and the next can form one Japanese character by chance, but in mid-word.
_JAPANESE_WORD = regex.compile(r"(?<![A-Za-z])[、-ヿ一-鿿！-～①-⑳]++(?![A-Za-z])")

Folder = dict[str, "InputFile | Folder"]


@dataclass(frozen=True)
class InputFile:
    """One file, which can be opened any number of times."""

    name: str  # as shown in messages
    opener: Callable[[], IO[bytes]]
    path: Path | None = None  # unless it is inside a ZIP
    encoding: str | None = None  # if the user named it
    lines_read: int = 0  # by an earlier import, before the file grew
    growing: bool = False  # a last row without its line break is left for later

    @classmethod
    def on_disk(cls, path: Path) -> "InputFile":
        return cls(str(path), partial(path.open, "rb"), path)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with _file_errors(), self.opener() as file:
            packed = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            yield io.BufferedReader(_Gunzipped(file)) if packed else file

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """A table or a word list, neither of which states its encoding."""
        with self._decoded(self.encoding or self._detect_encoding()) as file:
            yield file

    @contextmanager
    def json_text(self) -> Iterator[TextIO]:
        """JSON is Unicode by its specification, so nothing is guessed."""
        with self._decoded(self.encoding or json.detect_encoding(self._head(4))) as file:
            yield file

    def is_zip(self) -> bool:
        with _file_errors(), self.opener() as file:
            return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")

    @contextmanager
    def unzipped(self) -> Iterator[Folder]:
        # Slack writes Japanese names in UTF-8 without saying so; Windows writes them in cp932.
        with _file_errors(), self.opener() as file:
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
                    folder[name] = InputFile(f"{self.name}/{member.filename}", opener)
            yield root

    @contextmanager
    def _decoded(self, encoding: str) -> Iterator[TextIO]:
        """Bytes that the encoding lacks become lone surrogates, and so spoil only their row."""
        # A file that starts as ASCII may go on as UTF-8, and either may have a byte-order mark.
        if codecs.lookup(encoding).name in ("ascii", "utf-8"):
            encoding = "utf-8-sig"
        with self.binary() as file:
            yield io.TextIOWrapper(file, encoding, "surrogateescape")

    def _head(self, size: int) -> bytes:
        with self.binary() as file:
            return file.read(size)

    def _detect_encoding(self) -> str:
        head = self._head(DETECTION_BYTES)
        guess = chardet.detect(
            head,
            max_bytes=DETECTION_BYTES,
            include_encodings=ENCODINGS,
            no_match_encoding=None,
            compat_names=False,
        )
        encoding = guess["encoding"] or "utf-8"  # whose rows then say which bytes do not fit
        if not encoding.startswith("utf") and _is_damaged_utf8(head):
            raise UserError("files.damaged_utf8")
        if encoding == "cp1252" and (japanese := _japanese_reading(head)):
            raise UserError("files.ambiguous_encoding", encoding=japanese)
        return encoding


def _japanese_reading(data: bytes) -> str | None:
    """The encoding in which all of it is valid and has a Japanese word, if there is one.

    Among English rows, chardet takes a few such words for Western letters.
    """
    for encoding in ("cp932", "euc-jp"):
        with suppress(UnicodeDecodeError):
            if _JAPANESE_WORD.search(codecs.getincrementaldecoder(encoding)().decode(data)):
                return encoding
    return None


def _is_damaged_utf8(data: bytes) -> bool:
    """One broken byte rules UTF-8 out for chardet, whose next choice would garble every row."""
    text = data.decode(errors="replace")
    broken = text.count("\N{REPLACEMENT CHARACTER}")
    intact = len(text) - len(text.encode("ascii", "ignore")) - broken
    return 0 < broken <= intact


def walk(path: Path) -> "InputFile | Folder":
    """A file, or everything below a folder. Links to folders are not followed."""
    if not path.is_dir():
        return InputFile.on_disk(path)
    with _file_errors():
        children = sorted(path.iterdir())
    return {c.name: walk(c) for c in children if c.is_file() or (c.is_dir() and not c.is_symlink())}


def lines(file: TextIO) -> Iterator[str]:
    """The lines of a file, refusing one so long that it would fill the memory."""
    while line := file.readline(MAX_LINE_LENGTH):
        if len(line) == MAX_LINE_LENGTH:
            raise UserError("files.long_line", limit=MAX_LINE_LENGTH)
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
    if unpacked > max(ALWAYS_UNPACKED, packed * MAX_EXPANSION):
        raise UserError("files.expands", limit=MAX_EXPANSION)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError as error:  # a password, or a method of compression that Python lacks
        raise UserError("files.locked") from error


@contextmanager
def _file_errors() -> Iterator[None]:
    """Turns what reading a file can raise into messages for the user."""
    try:
        yield
    except FileNotFoundError as error:
        raise UserError("files.missing") from error
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, UnicodeError) as error:
        raise UserError("files.damaged", reason=str(error)) from error
    except NotImplementedError as error:  # a version of the ZIP format that Python lacks
        raise UserError("files.locked") from error
    except OSError as error:
        raise UserError("files.unreadable", reason=error.strerror or str(error)) from error
