"""The database file: connections, short write transactions, migrations and backups."""

import json
import sqlite3
import stat
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ..core.errors import UserError
from .server import lock
from .state import StateKey

if TYPE_CHECKING:
    from sqlite_utils import Database

MIN_SQLITE = (3, 34, 0)  # as in RHEL 9 and Debian 11; it has no RETURNING or DROP COLUMN
BUSY_SECONDS = 30
PAUSE_SECONDS = 0.025  # the longest that a waiting writer sleeps in its first tenth of a second
ROWS_PER_STATEMENT = 100
IN_JSON_LIST = "IN (SELECT value FROM json_each(?))"  # takes what `json_list` gives
Parameters = Sequence[Any] | Mapping[str, Any]

_SCHEMA = {file.stem: file for file in Path(__file__).with_name("schema").glob("*.sql")}
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",  # a post that was acknowledged survives a power cut
    "foreign_keys = ON",
    "secure_delete = ON",  # deleted text is overwritten, not just unlinked
    "temp_store = MEMORY",  # for sorting, and for undoing a statement; neither leaves text on disk
    "journal_size_limit = 67108864",
)


class Store:
    """One connection, for one thread. Statements outside `transaction` commit at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if sqlite3.sqlite_version_info < MIN_SQLITE:
            found, needed = (
                ".".join(map(str, v)) for v in (sqlite3.sqlite_version_info, MIN_SQLITE)
            )
            raise UserError("errors.old_sqlite", found=found, needed=needed)
        try:
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(0o600)  # SQLite gives its journal files the same mode
            self.connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
            outdated = self._is_outdated()
            _restrict_to_owner(path)
            for pragma in _PRAGMAS:
                self.execute(f"PRAGMA {pragma}")
        except (OSError, sqlite3.DatabaseError) as error:
            if is_damage(error):
                raise UserError("errors.damaged", path=str(path)) from error
            raise UserError("errors.unopenable", path=str(path), reason=str(error)) from error
        if outdated:
            self._migrate()

    def close(self) -> None:
        self.connection.close()

    @cached_property
    def tables(self) -> "Database":
        """sqlite-utils on this connection, to write rows of the small tables by column name.

        Use it inside `transaction`, since its own transactions cannot wait for the lock. Importing
        it takes a fifth of a second, so reads stay plain SQL.
        """
        from sqlite_utils import Database

        return Database(self.connection, execute_plugins=False)

    def execute(self, query: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        return self.connection.execute(query, parameters)

    def insert(self, query: str, parameters: Parameters = ()) -> int:
        """Run an INSERT of one row, and return the row's id."""
        return self.execute(query, parameters).lastrowid or 0

    def executemany(self, query: str, rows: Iterable[Parameters]) -> sqlite3.Cursor:
        """Run a statement for each row, in one transaction."""
        with self.transaction():
            return self.connection.executemany(query, rows)

    def insert_rows(self, target: str, rows: Sequence[Sequence[object]]) -> None:
        """Insert into `table (columns)`, in one transaction.

        Many rows go into each statement, since SQLite sets up a table's checks again for each one.
        The rest go one by one: a statement of every length would be compiled and cached apart.
        """
        if not rows:
            return
        one = f"({placeholders(rows[0])})"
        many = f"INSERT INTO {target} VALUES {', '.join([one] * ROWS_PER_STATEMENT)}"
        rest = len(rows) - len(rows) % ROWS_PER_STATEMENT
        with self.transaction():
            for start in range(0, rest, ROWS_PER_STATEMENT):
                self.execute(many, [*chain.from_iterable(rows[start : start + ROWS_PER_STATEMENT])])
            self.executemany(f"INSERT INTO {target} VALUES {one}", rows[rest:])

    def scalar(self, query: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        with closing(self.execute(query, parameters)) as cursor:
            row = cursor.fetchone()
        return row and row[0]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """A transaction, or part of the enclosing one. Live messages wait for it: keep it short."""
        if self.connection.in_transaction:
            yield
            return
        # A deferred transaction that reads first cannot wait for the lock; it just fails.
        self.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield

    def yield_to_writers(self) -> None:
        """Let a server's messages in between a job's transactions: SQLite queues no writers."""
        if lock.is_served(self.path):
            time.sleep(PAUSE_SECONDS)

    def get(self, key: StateKey, default: Any = None) -> Any:
        """A small JSON value kept between runs."""
        value = self.scalar("SELECT value FROM state WHERE key = ?", [key])
        return default if value is None else json.loads(value)

    def put(self, key: StateKey, value: Any) -> None:
        self.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", [key, json.dumps(value)])

    def is_sound(self) -> bool:
        """Whether SQLite finds no damage. It reads the whole file."""
        try:
            return self.scalar("PRAGMA quick_check(1)") == "ok"
        except sqlite3.DatabaseError as error:
            if is_damage(error):
                return False
            raise

    def _is_outdated(self) -> bool:
        """Only reads, so that a file which is not ours to change stays untouched."""
        tables = {name for (name,) in self.execute("SELECT name FROM sqlite_master")}
        if not tables:
            return True
        query = "SELECT name FROM _sqlite_migrations WHERE migration_set = 'tagyose'"
        applied = (
            {name for (name,) in self.execute(query)} if "_sqlite_migrations" in tables else None
        )
        if not applied:
            raise UserError("errors.foreign", path=str(self.path))
        if applied - _SCHEMA.keys():
            raise UserError("errors.newer", path=str(self.path))
        return applied != _SCHEMA.keys()

    def _migrate(self) -> None:
        from sqlite_utils import Migrations

        migrations = Migrations("tagyose")
        for name, file in sorted(_SCHEMA.items()):
            script = file.read_text("utf-8")
            migrations(name=name)(lambda db, script=script: db.executescript(script).close())
        with self.transaction():
            migrations.apply(self.tables)


def is_damage(error: Exception) -> bool:
    """Whether SQLite found the file corrupt or truncated."""
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return primary_code == sqlite3.SQLITE_CORRUPT


def _restrict_to_owner(path: Path) -> None:
    """A file that was made beforehand, or copied from a backup, is usually readable by all."""
    for suffix in ("", "-wal", "-shm"):
        file = Path(f"{path.resolve()}{suffix}")
        with suppress(OSError):  # missing, or another user's, which `doctor` reports
            mode = file.stat().st_mode
            if stat.S_ISREG(mode) and mode & 0o077:
                file.chmod(mode & 0o700)


def json_list(values: Iterable[object]) -> str:
    """Any number of values as one parameter."""
    return json.dumps(list(values))


def placeholders(values: Sized) -> str:
    """`?, ?, ?`, with one for each value."""
    return ", ".join("?" * len(values))


def back_up(store: Store, target: Path) -> None:
    """The copy has its name only once it is whole, and is readable by its owner only."""
    if target.exists():
        raise UserError("admin.backup_exists", path=str(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".tagyose-", dir=target.parent) as folder:
        partial = Path(folder) / target.name
        partial.touch(0o600)
        store.execute("VACUUM INTO ?", [str(partial.absolute())])
        partial.rename(target)
