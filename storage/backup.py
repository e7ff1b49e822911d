"""A consistent copy of the database, made while others go on writing to it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.problems import UserError
from .store import Store


def back_up(store: Store, target: Path) -> None:
    """The copy has its name only once it is whole, and is readable by its owner only."""
    if target.exists():
        raise UserError("operation.backup_exists", path=str(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".tagyose-", dir=target.parent) as folder:
        partial = Path(folder) / target.name
        partial.touch(0o600)
        store.execute("VACUUM INTO ?", [str(partial.absolute())])
        partial.rename(target)
